// A proposal's JSON can be 64 MiB, and one character beyond Latin-1 doubles that as a string. These
// two keep it out of the JavaScript heap, where there is room for little more than its texts.
import { isAscii, isUtf8, transcode } from 'node:buffer';
import { randomUUID } from 'node:crypto';

const LONG_TEXT = 100;
/** So many characters of long texts are turned into JSON at a time. */
const PIECE = 1 << 20;
/** Holds the place of a long text. It never leaves this file, so no text can contain it. */
const PLACEHOLDER = randomUUID();

/** `JSON.stringify` and a line end, as UTF-8. */
export function jsonLine(value: unknown, indent?: number): Buffer {
  const texts: string[] = [];
  let characters = 0;
  const setAside = (_key: string, each: unknown): unknown => {
    if (typeof each !== 'string' || each.length <= LONG_TEXT) return each;
    characters += each.length;
    return characters > PIECE && texts.push(each) ? PLACEHOLDER : each;
  };
  const line = `${JSON.stringify(value, setAside, indent)}\n`;
  if (texts.length === 0) return Buffer.from(line);
  const pieces: Buffer[] = [];
  for (const [at, frame] of line.split(PLACEHOLDER).entries()) {
    pieces.push(Buffer.from(frame));
    const text = texts[at] ?? '';
    for (let from = 0; from < text.length; from += PIECE) {
      pieces.push(Buffer.from(JSON.stringify(text.slice(from, from + PIECE))).subarray(1, -1));
    }
  }
  return Buffer.concat(pieces);
}

/** Node keeps a long string outside the heap only if it is given Latin-1 or UTF-16. */
export function decodeLarge(bytes: Buffer): string {
  if (isAscii(bytes)) return bytes.toString('latin1');
  return isUtf8(bytes) ? transcode(bytes, 'utf8', 'utf16le').toString('utf16le') : bytes.toString();
}
