import { ESCAPERS, type WrittenString } from '../syntax/written-string';
import { applySplices, shifted, type Splice } from '../text';
import { printString } from './scalars';

/**
 * The splices that put plain texts in the place of parts of a YAML string. They are escaped for its
 * quotes, and a string without any gets them if it then needs them.
 */
export function respell(source: string, string: WrittenString, splices: Splice[]): Splice[] {
  const { from, to, value, quoting } = string;
  const isPlain = quoting === 'none' && source.slice(from, to) === value && !value.startsWith('[[');
  if (!isPlain || splices.length === 0) {
    return splices.map((splice) => ({ ...splice, text: ESCAPERS[quoting](splice.text) }));
  }
  const within = splices.map((each) => shifted(each, -from));
  const isInFlow =
    /[,[{] *$/.test(source.slice(Math.max(0, from - 8), from)) ||
    /^\s*[,\]}]/.test(source.slice(to, to + 80));
  return [{ from, to, text: printString(applySplices(value, within), isInFlow) }];
}
