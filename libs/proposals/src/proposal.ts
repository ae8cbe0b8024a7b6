import type { FrontmatterChange } from '#markdown';

export type Operation = 'create' | 'modify' | 'delete' | 'move';

export type StaleReason =
  | 'contentDrifted'
  | 'sourceMissing'
  | 'targetAlreadyExists'
  | 'destinationOccupied'
  | 'invalidPath';

/** What is to happen to one note, with its whole text on both sides. */
export type Change =
  | { operation: 'create'; path: string; newPath?: undefined; before: null; after: string }
  | { operation: 'modify'; path: string; newPath?: undefined; before: string; after: string }
  | { operation: 'delete'; path: string; newPath?: undefined; before: string; after: null }
  | { operation: 'move'; path: string; newPath: string; before: string; after: string };

/** What reconciling needs to make an append or a frontmatter update again. */
export type RepeatableArgs = { content: string; heading?: string } | FrontmatterChange;

/** The content of one proposal file. It never changes once filed. */
export type Proposal = Change & {
  id: string;
  agentLabel: string;
  tool: string;
  timestamp: string;
  args?: RepeatableArgs;
  reason?: string;
};

/** A proposal without its texts. */
export interface ProposalSummary {
  id: string;
  agentLabel: string;
  tool: string;
  timestamp: string;
  operation: Operation;
  path: string;
  newPath?: string;
  reason?: string;
}

/** A place in the oldest-first order. */
export type Position = Pick<ProposalSummary, 'timestamp' | 'id'>;

export const PROPOSAL_ID = /^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$/;

export function oldestFirst(a: Position, b: Position): number {
  const apart =
    isAsStamped(a.timestamp) && isAsStamped(b.timestamp)
      ? compare(a.timestamp, b.timestamp)
      : Date.parse(a.timestamp) - Date.parse(b.timestamp);
  return apart || compare(a.id, b.id);
}

/** In UTC with milliseconds, as the worker writes them, times sort as text, and much faster. */
function isAsStamped(timestamp: string): boolean {
  return timestamp.length === 24 && timestamp.endsWith('Z');
}

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function summarize(proposal: Proposal): ProposalSummary {
  const { id, agentLabel, tool, timestamp, operation, path, newPath, reason } = proposal;
  return { id, agentLabel, tool, timestamp, operation, path, newPath, reason };
}

/** The index of the first of `sorted` that is newer than `position`. */
export function positionAfter(sorted: readonly Position[], position: Position): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (oldestFirst(sorted[middle] as Position, position) <= 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function sameChange(a: Change, b: Change): boolean {
  const fields = ['operation', 'path', 'newPath', 'before', 'after'] as const;
  return fields.every((field) => a[field] === b[field]);
}
