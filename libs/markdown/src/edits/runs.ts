/** The longest part of a needle that is looked up in a set of runs. */
export const REACH = 32;
const RUN = 4;
const MAX_RUNS_WEIGHED = 512;

/** A 17-bit hash of each run of four characters. */
export function runsOf(text: string): Int32Array {
  const runs = new Int32Array(Math.max(0, text.length - RUN + 1));
  for (let at = 0, last = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    last = (last << 8) | ((code ^ (code >> 8)) & 0xff);
    if (at >= RUN - 1) runs[at - RUN + 1] = Math.imul(last, 0x9e3779b1) >>> 15;
  }
  return runs;
}

export function runSet(text: string): Uint8Array {
  const bits = new Uint8Array(1 << 14);
  for (const run of runsOf(text)) bits[run >> 3] = (bits[run >> 3] ?? 0) | (1 << (run & 7));
  return bits;
}

/** Never wrongly false. Text that has no set may hold anything. */
export function mayHold(set: Uint8Array | null, run: number): boolean {
  return set === null || ((set[run >> 3] ?? 0) & (1 << (run & 7))) !== 0;
}

/** The part of the needle around the run that the fewest pieces hold. */
export function rarestPart(needle: string, pieces: { runs: Uint8Array | null }[]): string {
  if (needle.length <= REACH) return needle;
  const weighed = new Set<number>();
  let [rarest, fewest] = [0, Infinity];
  for (const [at, run] of runsOf(needle).entries()) {
    if (weighed.has(run)) continue;
    const count = pieces.reduce((sum, { runs }) => sum + Number(mayHold(runs, run)), 0);
    if (count < fewest) [rarest, fewest] = [at, count];
    if (fewest <= 1 || weighed.add(run).size > MAX_RUNS_WEIGHED) break;
  }
  const from = Math.min(Math.max(0, rarest - REACH / 2), needle.length - REACH);
  return needle.slice(from, from + REACH);
}
