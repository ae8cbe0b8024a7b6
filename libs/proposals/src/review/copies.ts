// Text that an effect adds to a note, and that other notes have already.
import { type Effect, textIn } from '../proposal';
import type { Work } from '../work';
import { changedLines, spanOf } from './changed-lines';
import type { LinkIndex } from './link-forecast';
import { composed, inSentences, piecesOf, wordsIn } from './trace/pieces';

export interface Copy {
  /** All the notes that have the text now. */
  from: string[];
  /** A path after the change. */
  to: string;
}

/** Shorter sentences are alike by chance. */
const MIN_WORDS = 4;
const MAX_WORDS = 12;
/** Each sentence takes a search, so of more than this many an even sample is taken. */
const MAX_SEARCHES = 200;
/** A sentence that is in more notes comes from a template. */
const MAX_HOLDERS = 50;
const MAX_SPAN = 1_000_000;

export function* findCopies({ changes }: Effect, index: LinkIndex): Work<Copy[]> {
  const gaining = changes.filter((change) => !change.linksOnly && spanOf(change).now !== '');
  const share = Math.ceil(MAX_SEARCHES / gaining.length);
  const copies = new Map<string, Copy>();
  for (const change of sample(gaining, MAX_SEARCHES)) {
    const [span, to] = [spanOf(change), change.newPath ?? change.path];
    const start = { ...span, old: span.old.slice(0, MAX_SPAN), now: span.now.slice(0, MAX_SPAN) };
    const lines = changedLines(textIn(change.before) ?? '', textIn(change.after) ?? '', start);
    const added = piecesOf(
      { change, path: to, removed: [], added: [] },
      'after',
      lines?.added ?? [],
    );
    const sentences = inSentences(added).filter(({ text }) => wordsIn(text).length >= MIN_WORDS);
    for (const { text } of sample(sentences, share)) {
      const from = notesWith(text, index);
      if (from.length > 0) copies.set([to, ...from].join('\n'), { from, to });
      yield;
    }
    yield;
  }
  return [...copies.values()];
}

/** The sentence may have become a quotation or a list item on its way. */
function notesWith(sentence: string, index: LinkIndex): string[] {
  const text = composed(sentence.replace(/^[^\p{L}\p{N}]+/u, '').trimEnd());
  const candidates = index.notesNaming(text.split(' ', MAX_WORDS).join(' ').slice(0, 1000));
  if (candidates.length > MAX_HOLDERS) return [];
  return candidates.filter((path) => composed(index.textOf(path) ?? '').includes(text));
}

function sample<Item>(items: Item[], count: number): Item[] {
  const step = Math.ceil(items.length / count);
  return items.filter((_, at) => at % step === 0);
}
