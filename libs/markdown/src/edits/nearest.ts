import { endOfLine, startOfLine, type Range } from '../text';

const SLOTS = 1 << 16;
const LONGEST_WINDOW = 400;
const MARGIN = 60;

/** The lines that share the most pairs of characters with `wanted`, found in one pass. */
export function nearestText(text: string, wanted: string): Range | null {
  const width = Math.min(wanted.length, LONGEST_WINDOW) - 1;
  const missing = new Int32Array(SLOTS);
  for (let at = 0; at < width; at++) add(missing, pairAt(wanted, at), 1);

  let shared = 0;
  let best = 0;
  let end = 0;
  for (let at = 0; at < text.length - 1; at++) {
    if (add(missing, pairAt(text, at), -1) >= 0) shared++;
    if (at >= width && add(missing, pairAt(text, at - width), 1) > 0) shared--;
    if (shared > best) [best, end] = [shared, at + 1];
  }
  if (best === 0) return null;
  const start = Math.max(0, end - width);
  return {
    from: Math.max(startOfLine(text, start), start - MARGIN),
    to: Math.min(endOfLine(text, end), end + MARGIN),
  };
}

function pairAt(text: string, at: number): number {
  const lowerCase = 0x20;
  return ((text.charCodeAt(at) | lowerCase) * 251 + (text.charCodeAt(at + 1) | lowerCase)) % SLOTS;
}

function add(counts: Int32Array, slot: number, amount: number): number {
  return (counts[slot] = (counts[slot] ?? 0) + amount);
}
