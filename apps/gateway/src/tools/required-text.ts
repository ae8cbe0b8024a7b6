// Text that every line matching a pattern has. SQLite looks for it several times faster than the
// pattern can be matched, so the notes that lack it are never read.

/** SQLite's search can take as long as the text's length times the note's. */
const MAX_LENGTH = 10;
/** Each is one more pass over the notes. */
const MAX_ALTERNATIVES = 5;
/** An escape, a class in brackets, a count in braces, a group's opening, or one character. */
const TOKEN =
  /\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\\d+|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|\{[\d,]*\}|\(\?[^:>)]*[:>)]|./gs;
const LITERAL = /^(?:[^.^$*+?]|\\[^a-zA-Z\d])$/;

/** A matching line has one of these ASCII texts, in some case. Empty if none is known. */
export function requiredTexts(pattern: string, isRegex: boolean): string[] {
  const source = pattern.normalize();
  if (!isRegex) return longestRunIn(source);
  // Between \Q and \E, nothing means what it seems to.
  return source.includes('\\Q') ? [] : readGroup(source.match(TOKEN) ?? []);
}

/** Takes the tokens up to the end of the group off the list. */
function readGroup(tokens: string[]): string[] {
  const branches = [readBranch(tokens)];
  while (tokens.shift() === '|') branches.push(readBranch(tokens));
  const texts = branches.flat();
  return branches.every(({ length }) => length > 0) && texts.length <= MAX_ALTERNATIVES
    ? texts
    : [];
}

function readBranch(tokens: string[]): string[] {
  const choices: string[][] = [];
  // A line break stands for everything that is not literal.
  let literals = '';
  while (tokens.length > 0 && tokens[0] !== '|' && tokens[0] !== ')') {
    const token = tokens.shift() as string;
    const inner = token.startsWith('(') && !token.endsWith(')') ? readGroup(tokens) : undefined;
    // A count may also stand behind a change of flags, such as "(?i)", or behind another count.
    const isOptional = /^[?*{+]|^\(.*\)$/.test(tokens[0] ?? '');
    if (inner && !isOptional) choices.push(inner);
    literals += !inner && !isOptional && LITERAL.test(token) ? token.slice(-1) : '\n';
  }
  const strength = (texts: string[]): number =>
    texts.length === 0 ? 0 : Math.min(...texts.map(({ length }) => length));
  return choices.reduce((a, b) => (strength(b) > strength(a) ? b : a), longestRunIn(literals));
}

function longestRunIn(text: string): string[] {
  const run = text.split(/[^ -~]/).reduce((a, b) => (b.length > a.length ? b : a));
  return run === '' ? [] : [run.slice(0, MAX_LENGTH)];
}
