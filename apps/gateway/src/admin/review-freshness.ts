import { type Change, inspectChange, isRefused, type Notes, type StaleReason } from '#proposals';

export interface Freshness {
  staleReason: StaleReason | null;
  /** The note's text now, if it has drifted. */
  current?: string;
}

/** Only a preview: an accept looks again, in the worker. */
export function freshnessOf(
  change: Change,
  notes: Notes,
  vacated: ReadonlySet<string> = new Set(),
): Freshness {
  const inspection = inspectChange(change, vacated, notes);
  // One unreadable note must not hide the whole list. Accepting it will name the cause.
  if (isRefused(inspection)) return { staleReason: null };
  const { staleReason, note } = inspection;
  const drifted = staleReason === 'contentDrifted' && note.kind === 'present';
  return { staleReason, current: drifted ? note.text : undefined };
}
