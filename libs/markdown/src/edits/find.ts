/** `indexOf` is quadratic for long needles in repetitive text. */
const LONGEST_NATIVE_NEEDLE = 64;
const FALSE_STARTS = 16;

/** Counts the characters that had to be searched the slow way. */
export interface Effort {
  slow: number;
}

/** Where `needle` starts, at most `max` times. Matches may overlap only if `overlapping`. */
export function findAll(
  text: string,
  needle: string,
  max: number,
  overlapping: boolean,
  effort: Effort,
): number[] {
  const head = needle.slice(0, LONGEST_NATIVE_NEEDLE);
  const found: number[] = [];
  let falseStarts = 0;
  for (let at = text.indexOf(head); at >= 0; at = text.indexOf(head, at)) {
    if (head === needle || text.startsWith(needle, at)) {
      if (found.push(at) === max) break;
      at += overlapping ? 1 : needle.length;
    } else if (++falseStarts > FALSE_STARTS) {
      effort.slow += text.length;
      return knuthMorrisPratt(text, needle, max, overlapping);
    } else at++;
  }
  return found;
}

function knuthMorrisPratt(
  text: string,
  needle: string,
  max: number,
  overlapping: boolean,
): number[] {
  const border = new Int32Array(needle.length + 1);
  const extend = (matched: number, code: number): number => {
    while (matched > 0 && needle.charCodeAt(matched) !== code) matched = border[matched] ?? 0;
    return needle.charCodeAt(matched) === code ? matched + 1 : 0;
  };
  for (let at = 1; at < needle.length; at++) {
    border[at + 1] = extend(border[at] ?? 0, needle.charCodeAt(at));
  }
  const found: number[] = [];
  for (let at = 0, matched = 0; at < text.length; at++) {
    matched = extend(matched, text.charCodeAt(at));
    if (matched < needle.length) continue;
    if (found.push(at + 1 - matched) === max) break;
    matched = overlapping ? (border[matched] ?? 0) : 0;
  }
  return found;
}
