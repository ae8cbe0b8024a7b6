// A character is a code point, so that a part of a text never ends in half of one.

export function characterCount(text: string): number {
  const pair = /[\ud800-\udbff]/g;
  let count = text.length;
  while (pair.test(text)) count -= 1;
  return count;
}

/** The index that lies so many characters after `from`, and at most `end`. */
export function advance(text: string, from: number, characters: number, end: number): number {
  let at = from;
  for (let left = characters; left > 0 && at < end; left -= 1) {
    at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
  }
  return at;
}
