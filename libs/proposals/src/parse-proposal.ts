import type { Proposal } from './proposal';

const TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

/** Reads the text of the proposal file `<id>.json`; undefined if it is not that proposal. */
export function parseProposal(json: string, id: string): Proposal | undefined {
  let stored: Record<string, unknown>;
  try {
    stored = { ...(JSON.parse(json.replace(/^\ufeff/, '')) as object) };
  } catch {
    return undefined;
  }
  const { agentLabel, tool, timestamp, operation, path, before, after } = stored;
  const newPath = stored.newPath ?? undefined;
  const reason = stored.reason ?? undefined;
  const args = stored.args ?? undefined;
  const valid =
    stored.id === id &&
    [agentLabel, tool, path].every(isText) &&
    isText(timestamp) &&
    TIMESTAMP.test(timestamp) &&
    !Number.isNaN(Date.parse(timestamp)) &&
    (reason === undefined || isText(reason)) &&
    (args === undefined || typeof args === 'object') &&
    (operation === 'move' ? isText(newPath) : newPath === undefined) &&
    textsFit(operation, before, after);
  if (!valid) return undefined;
  const known = { id, agentLabel, tool, timestamp, operation, path, newPath, before, after };
  return { ...known, args, reason } as Proposal;
}

function textsFit(operation: unknown, before: unknown, after: unknown): boolean {
  switch (operation) {
    case 'create':
      return before === null && isText(after);
    case 'modify':
      return isText(before) && isText(after);
    case 'delete':
      return isText(before) && after === null;
    case 'move':
      return isText(before) && after === before;
    default:
      return false;
  }
}

/** Half a surrogate pair has no UTF-8 form, and would be written as a replacement character. */
function isText(value: unknown): value is string {
  return typeof value === 'string' && value.isWellFormed();
}
