// Which words say nothing by themselves, and which are other forms of a word. All words are folded.
import { stem } from 'porter2';
import {
  ara,
  dan,
  deu,
  eng,
  fas,
  fra,
  heb,
  ita,
  nld,
  pol,
  por,
  rus,
  spa,
  swe,
  tur,
} from 'stopword';
import type { Vocabulary } from './vocabulary';
import { wordsOf } from './words';

/** Words of questions that the library's English list lacks. */
const MORE_ENGLISH = `when why whose whom does doing done not no so its will shall may just
  anyone anything something someone s t`;
const ENGLISH = new Set(wordsOf(`${eng.join(' ')} ${MORE_ENGLISH}`));
const OTHER_LANGUAGES = [ara, dan, deu, fas, fra, heb, ita, nld, pol, por, rus, spa, swe, tur].map(
  (words) => new Set(wordsOf(words.join(' '))),
);

/** What Arabic, Persian and Hebrew join to a word's front: articles, prepositions and the like. */
const ATTACHED = [
  ...wordsOf('می نمی'),
  ...'ال وال بال كال فال لل ولل وبال و ب ل'.split(' '),
  ...'ה ו ב ל מ כ ש וה שה מה וב ול ומ שב כש'.split(' '),
];
/** Persian writes a plural's ending joined to its noun, or after a space, or after a half-space. */
const PLURAL_ENDINGS = wordsOf('ها های هایی');
/** What Korean joins to the end of a noun. Each syllable is a word here. */
const PARTICLE =
  /(?<=\S) (?:에 서|에 게|한 테|으 로|부 터|까 지|처 럼|보 다|이 랑|[은는이가을를의에와과도만로랑])(?: [은는도만의])?$/;
const MIN_ROOT = 3;
/** The shortest part of a compound, and the shortest start that two inflected words must share. */
const MIN_PART = 4;
const MAX_ENDING = 3;

/** The stop words of the language that these words seem to be in: English, without good evidence. */
export function stopWordsFor(words: readonly string[]): ReadonlySet<string> {
  const distinct = [...new Set(words)];
  const hitsIn = (list: Set<string>): number => distinct.filter((word) => list.has(word)).length;
  return OTHER_LANGUAGES.reduce(
    (best, list) => (hitsIn(list) > Math.max(1, hitsIn(best)) ? list : best),
    ENGLISH,
  );
}

/** The position of a Korean particle among a term's words, or else their number. */
export function particleStartIn(words: readonly string[]): number {
  return words.join(' ').replace(PARTICLE, '').split(' ').length;
}

export function stemOf(word: string): string {
  return /^[a-z]{3,64}$/.test(word) ? stem(word) : word;
}

/** The word itself, then those with its English stem, and those that differ by what is attached to them. */
export function closeFormsOf(word: string, vocabulary: Vocabulary): string[] {
  const roots = /^[\p{sc=Arabic}\p{sc=Hebrew}]/u.test(word) ? rootsOf(word) : [];
  const attached = roots.flatMap((root) => ['', ...ATTACHED].map((front) => front + root));
  const plurals = roots.flatMap((root) => PLURAL_ENDINGS.map((ending) => root + ending));
  const wordStem = stemOf(word);
  // A stem may end in a letter that some of its forms lack: "studi", "hope".
  const start = wordStem.length > MIN_ROOT ? wordStem.replace(/[ei]$/, '') : wordStem;
  const alike = vocabulary.containing(start);
  const forms = [
    ...[...attached, ...plurals].filter((other) => vocabulary.has(other)),
    ...alike.filter((other) => other.startsWith(start) && stemOf(other) === wordStem),
  ];
  return [...new Set([word, ...forms])];
}

/**
 * Forms that are likelier to mislead: compounds that hold the word, its own parts, and words that
 * differ only in their last letters, as inflections do in many languages. The nearest in length come first.
 */
export function looseFormsOf(word: string, vocabulary: Vocabulary): string[] {
  if (word.length < MIN_PART) return [];
  const forms = vocabulary
    .containing(word.slice(0, Math.max(MIN_PART, word.length - MAX_ENDING)))
    .filter((other) => isPartOf(word, other) || differsInEnding(word, other));
  for (let length = MIN_PART; length <= word.length - MIN_ROOT; length++) {
    const parts = [word.slice(0, length), word.slice(-length)];
    forms.push(...parts.filter((part) => vocabulary.has(part) && !ENGLISH.has(part)));
  }
  const wordStem = stemOf(word);
  const gap = (other: string): number => Math.abs(other.length - word.length);
  return [...new Set(forms)]
    .filter((other) => stemOf(other) !== wordStem)
    .sort((a, b) => gap(a) - gap(b) || (a < b ? -1 : 1));
}

/** The word, and what is left of it without anything that may be attached. */
function rootsOf(word: string): string[] {
  const rests = ATTACHED.filter((front) => word.startsWith(front)).map((front) =>
    word.slice(front.length),
  );
  const singulars = PLURAL_ENDINGS.filter((ending) => word.endsWith(ending))
    .map((ending) => word.slice(0, -ending.length))
    .filter((rest) => rest.length > 1);
  return [word, ...rests.filter((rest) => rest.length >= MIN_ROOT), ...singulars];
}

function isPartOf(part: string, compound: string): boolean {
  const at = compound.lastIndexOf(part);
  return at >= MIN_ROOT || (at === 0 && compound.length - part.length >= MIN_ROOT);
}

function differsInEnding(word: string, other: string): boolean {
  let shared = 0;
  while (shared < word.length && word[shared] === other[shared]) shared++;
  const ending = Math.max(word.length, other.length) - shared;
  return shared >= MIN_PART && ending <= Math.min(MAX_ENDING, shared - 2);
}
