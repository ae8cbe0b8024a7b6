import { isRefused, type Refused } from '#proposals';
import { giveWay, type IndexReader, type VaultView } from '#vault';

type TextsArguments = Parameters<IndexReader['texts']>[0];
type Batch = ReturnType<IndexReader['texts']>;

export interface Scan<Match> {
  matches: Match[];
  /** The index is still being built, or is catching up. */
  incomplete?: true;
}

/** Matches the indexed notes in path order, a batch at a time, until it has enough. */
export async function scanTexts<Match>(
  vault: VaultView,
  filter: TextsArguments,
  match: (notes: Batch['notes']) => Promise<Match[] | Refused>,
  isEnough: (matches: Match[]) => boolean,
): Promise<Scan<Match> | Refused> {
  const scan: Scan<Match> = { matches: [] };
  const read = (from: string): Batch => vault.index.texts({ ...filter, from });
  let batch: Batch | undefined = read(filter.from);
  while (batch && !isEnough(scan.matches)) {
    scan.incomplete ??= batch.incomplete;
    // The next batch is read while a thread is at work on this one.
    const from: string | undefined = batch.next;
    const start = performance.now();
    const [found, next]: [Match[] | Refused, Batch | undefined] = await Promise.all([
      match(batch.notes),
      from === undefined ? undefined : giveWay(start).then(() => read(from)),
    ]);
    if (isRefused(found)) return found;
    scan.matches.push(...found);
    batch = next;
  }
  return scan;
}
