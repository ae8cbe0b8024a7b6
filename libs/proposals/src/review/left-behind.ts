import { bodyStartOf, foldName, foldTag, frontmatterFaultIn, holdsName, isWithin } from '#markdown';
import { candidatesFor, isLeftBy } from '../draft/jobs';
import type { FileFacts } from '../facts';
import { LIMITS } from '../limits';
import type { Notes } from '../note-state';
import { type Effect, type Job, pathsOf } from '../proposal';
import type { Work } from '../work';
import type { Finding } from './findings';
import type { LinkForecast, LinkIndex } from './link-forecast';

/** What follows `tags:`, on its line and in the list below it. */
const TAGS_VALUE = /(?<=^tags?:).*(?:(?:\r\n?|\n)[ \t-].*)*/m;
/** A tag may be a common word, so only this many of the notes with that word are read. */
const MAX_NAMING = 5000;
/** Characters times names. An unreadable note that would take a longer search may have any name. */
const MAX_SEARCHED = 10_000_000;

/** The files that an effect should cover and does not: unreadable, not the key's to change, or new. */
export function* findLeftBehind(
  effect: Effect,
  forecast: LinkForecast,
  files: Pick<FileFacts, 'filesIn' | 'note'>,
  index: LinkIndex,
): Work<Finding[]> {
  const { changes, skipped, folders, redirects, headings, jobs = [] } = effect;
  const details = new Map(skipped.map((path) => [path, 'its links cannot be rewritten']));
  const relinks = redirects.length + headings.length > 0 || changes.some(({ newPath }) => newPath);
  for (const path of relinks || jobs.length > 0 ? index.unreadableNotes() : []) {
    const change = forecast.changeTo(path);
    if (change?.operation === 'delete') continue;
    const newPath = change?.newPath ?? path;
    const text = legibleTextOf(path, files);
    const mayHave = (names: ReadonlySet<string>): boolean =>
      text === undefined || text.length * names.size > MAX_SEARCHED || holdsName(text, names);
    const job = jobs.find(
      (each) => isWithin(path, each.folder ?? '') && mayHave(new Set([firstWordOf(each)])),
    );
    if (job) details.set(newPath, `cannot be read, and may have ${subjectOf(job)}`);
    else if (relinks && mayHave(forecast.relocation.keys))
      details.set(newPath, 'cannot be read, and may have links to rewrite');
    yield;
  }
  const covered = new Set(folders.length + jobs.length > 0 ? pathsOf(effect) : []);
  for (const folder of folders) {
    // Any more than a changeset can hold are left behind for certain, and need not be listed.
    for (const path of files.filesIn(folder.path, 2 * LIMITS.changesetFiles) ?? []) {
      if (!covered.has(path)) details.set(path, `stays in ${folder.path}/`);
    }
    yield;
  }
  for (const job of jobs) {
    // The index has no tags from broken frontmatter, but it has the words.
    const naming = job.tool === 'rename_tag' ? index.notesNaming(job.tag).slice(0, MAX_NAMING) : [];
    const candidates = new Set(candidatesFor(job, index));
    for (const path of new Set([...candidates, ...naming])) {
      if (covered.has(path) || !isWithin(path, job.folder ?? '')) continue;
      const text = index.textOf(path) ?? '';
      if ((candidates.has(path) && isLeftBy(job, path, text)) || hasTagInBrokenYaml(job, text))
        details.set(path, `still has ${subjectOf(job)}`);
      yield;
    }
  }
  return [...details].map(([path, detail]) => ({ kind: 'leftBehind', path, detail }));
}

/**
 * Enough of an unreadable note's text to look for a name in. Its bytes are decoded both as UTF-8 and
 * as Latin-1, without the NULs of UTF-16. Undefined if it is too large, or cannot be opened.
 */
function legibleTextOf(path: string, files: Notes): string | undefined {
  const note = files.note(path, { exact: true });
  if (note.kind === 'present') return note.text;
  if (note.kind !== 'unreadable' || note.error.code === 'tooLarge') return undefined;
  const whole = files.note(path, { exact: true, withBytes: true });
  const bytes = whole.kind === 'unreadable' ? whole.bytes : undefined;
  return bytes && `${bytes.toString()}\n${bytes.toString('latin1')}`.replaceAll('\0', '');
}

/** A folded word that every note has which the job should change. */
function firstWordOf(job: Job): string {
  if (job.tool === 'rename_tag') return foldTag(job.tag);
  const words = job.tool === 'rename_property' ? job.key : job.oldText;
  return foldName(words.trim().split(/\s/, 1)[0] ?? '');
}

function hasTagInBrokenYaml(job: Job, text: string): boolean {
  if (job.tool !== 'rename_tag') return false;
  const value = TAGS_VALUE.exec(foldName(text.slice(0, bodyStartOf(text))))?.[0] ?? '';
  const isListed = value.split(/[\s,"'#[\]]+/).some((tag) => isWithin(tag, foldTag(job.tag)));
  return isListed && frontmatterFaultIn(text) !== undefined;
}

function subjectOf(job: Job): string {
  if (job.tool === 'rename_tag') return `#${job.tag.replace(/^#/, '')}`;
  return job.tool === 'rename_property' ? `the property ${job.key}` : `“${job.oldText}”`;
}
