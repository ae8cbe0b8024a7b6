import { setImmediate as yieldToEvents } from 'node:timers/promises';
import {
  inspect,
  isRefused,
  type ListedProposal,
  type Position,
  positionAfter,
  type Proposal,
  PROPOSAL_ID,
  type ProposalDetail,
  type ProposalList,
  proposalNotFound,
  type Refused,
  refuse,
  summarize,
} from '#proposals';
import type { Vault } from '#vault';
import { unifiedDiff } from './unified-diff';

/** Each listed proposal reads two files. Other requests get a turn this often. */
const TURN_MS = 10;

export async function listProposals(
  vault: Vault,
  { agent, limit = 100, cursor }: { agent?: string; limit?: number; cursor?: string },
): Promise<ProposalList | Refused> {
  const absence = vault.absence();
  if (absence) return absence;
  const after = cursor ? positionOf(cursor) : undefined;
  if (after === null) return refuse('invalidArguments', 'cursor is not one that this route gave.');

  const all = vault.proposals.pending(agent);
  const start = after ? positionAfter(all, after) : 0;
  const page = all.slice(start, start + limit);
  const last = start + limit < all.length ? page.at(-1) : undefined;
  const total = all.length;
  const proposals: ListedProposal[] = [];
  let turnEnds = performance.now() + TURN_MS;
  for (const { id } of page) {
    const proposal = vault.proposals.get(id);
    if (proposal)
      proposals.push({ ...summarize(proposal), staleReason: preview(vault, proposal).staleReason });
    if (performance.now() < turnEnds) continue;
    await yieldToEvents();
    turnEnds = performance.now() + TURN_MS;
  }
  const gone = page.length - proposals.length;
  return { proposals, total: total - gone, nextCursor: last && cursorOf(last) };
}

export function showProposal(vault: Vault, id: string): ProposalDetail | Refused {
  const proposal = vault.proposals.get(id);
  if (!proposal) return vault.absence() ?? proposalNotFound(id);
  if (proposal.operation === 'changeset') return refuse('unsupportedFile', 'It is a changeset.');
  const { operation, path, newPath } = proposal;
  const { staleReason, current } = preview(vault, proposal);
  const others = [path, newPath ?? path].flatMap((each) => vault.proposals.pendingOn(each));
  const movesLinks =
    (operation === 'move' || operation === 'delete') && staleReason !== 'invalidPath';
  return {
    ...proposal,
    files: 1,
    staleReason,
    current,
    diff: unifiedDiff(proposal),
    overlaps: [...new Set(others.map((other) => other.id))].filter((other) => other !== id),
    affectedLinks: movesLinks ? vault.index.affectedLinks({ path, newPath }) : [],
    incomplete: movesLinks && !vault.index.isReady() ? true : undefined,
    lock: vault.state.lockOn(path, Date.now()),
  };
}

/** Only a preview: an accept looks again, in the worker. */
function preview(
  vault: Vault,
  proposal: Proposal,
): Pick<ProposalDetail, 'staleReason' | 'current'> {
  const inspection = inspect(proposal, vault.notes);
  // One unreadable note must not hide the whole list. Accepting it will name the cause.
  if (isRefused(inspection)) return { staleReason: null };
  const first = inspection.find((each) => each.staleReason);
  if (!first) return { staleReason: null };
  const { staleReason, note } = first;
  const drifted = staleReason === 'contentDrifted' && note.kind === 'present';
  return { staleReason, current: drifted ? note.text : undefined };
}

function cursorOf({ timestamp, id }: Position): string {
  return Buffer.from(`${timestamp} ${id}`).toString('base64url');
}

function positionOf(cursor: string): Position | null {
  const [timestamp = '', id = ''] = Buffer.from(cursor, 'base64url').toString().split(' ');
  return PROPOSAL_ID.test(id) && !Number.isNaN(Date.parse(timestamp)) ? { timestamp, id } : null;
}
