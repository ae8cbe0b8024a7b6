import type {
  Accepted,
  ProposalDetail,
  ProposalSummary,
  ReconcileResult,
  Rejected,
  StaleReason,
} from '#proposals';
import { paint } from '../terminal/colour';
import { count, relativeTime } from '../terminal/layout';
import { visibleLine } from '../terminal/visible';
import { describeDiff } from './diff';
import { shortId } from './pending';

const STALE_BECAUSE: Record<StaleReason, string> = {
  contentDrifted: 'the note has changed since this was proposed',
  sourceMissing: 'the note is gone',
  targetAlreadyExists: 'something is already at that path',
  destinationOccupied: 'something is already at the new path',
  invalidPath: 'that path is not allowed',
};

export function describeChange({ operation, path, newPath }: ProposalSummary): string {
  return visibleLine(`${operation} ${path}${newPath ? ` -> ${newPath}` : ''}`);
}

export function describeProposal(proposal: ProposalDetail): string {
  const { id, agentLabel, tool, timestamp, reason } = proposal;
  const origin = visibleLine(`by ${agentLabel}, ${relativeTime(timestamp)}, with ${tool}`);
  const heading = [
    paint('bold', describeChange(proposal)),
    `${paint('yellow', id)} ${paint('dim', origin)}`,
    ...(reason ? [`Reason: ${visibleLine(reason)}`] : []),
  ];
  // Warnings come last: after a long diff, that is where the eye is.
  const parts = [heading.join('\n'), describeDiff(proposal), warnings(proposal).join('\n')];
  return parts.filter(Boolean).join('\n\n');
}

function warnings(proposal: ProposalDetail): string[] {
  const { operation, before, after, affectedLinks, overlaps, lock, staleReason } = proposal;
  const lines: string[] = [];
  const warn = (text: string): unknown => lines.push(paint('yellow', text));
  if (affectedLinks.length > 0) {
    const fate = operation === 'move' ? 'will be rewritten' : 'will be left dangling';
    lines.push(`Links in ${count(affectedLinks.length, 'file')} ${fate}: ${some(affectedLinks)}`);
  }
  if (proposal.incomplete) warn('The index is still being built, so more files may link here.');
  if (operation === 'modify' && before.length > 200 && after.length < before.length / 2) {
    warn(`This removes ${Math.round(100 - (100 * after.length) / before.length)}% of the note.`);
  }
  if (overlaps.length > 0) warn(`Also proposed for this note: ${some(overlaps.map(shortId))}`);
  if (lock) warn(`Locked by ${visibleLine(lock.holder)}; expires ${relativeTime(lock.expiresAt)}.`);
  if (staleReason) lines.push(paint('red', `Stale: ${staleBecause(staleReason)}.`));
  return lines;
}

export function describeResolved(answer: Accepted | Rejected): string {
  if (answer.status === 'rejected') return `Rejected ${shortId(answer.id)}`;
  const { id, path, rewritten, skipped } = answer;
  const lines = [`${paint('green', 'Accepted')} ${shortId(id)}: ${visibleLine(path)}`];
  if (rewritten.length > 0) lines.push(`  Rewrote links in ${count(rewritten.length, 'file')}.`);
  const unfixed = skipped.map((file) => `  Could not rewrite the links in ${visibleLine(file)}`);
  return [...lines, ...unfixed.map((line) => paint('yellow', line))].join('\n');
}

export function describeReconciled({ outcome, staleReason, newId }: ReconcileResult): string {
  const why = staleReason ? `: ${staleBecause(staleReason)}` : '';
  switch (outcome) {
    case 'reissued':
      return `reissued as ${shortId(newId ?? '')}`;
    case 'alreadyApplied':
      return 'withdrawn: the note already has this change';
    case 'withdrawn':
      return `withdrawn${why}`;
    case 'kept':
      return staleReason ? `still stale${why}` : 'fresh';
  }
}

function staleBecause(reason: StaleReason): string {
  return `${STALE_BECAUSE[reason]} (${reason})`;
}

function some(names: string[]): string {
  const rest = names.length > 10 ? ` and ${names.length - 10} more` : '';
  return visibleLine(names.slice(0, 10).join(', ')) + rest;
}
