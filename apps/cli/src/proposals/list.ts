import { count, listNames, relativeTime } from '#clients';
import type { ListedProposal } from '#proposals';
import type { Admin } from '../rest/admin';
import { paint } from '../terminal/colour';
import { table } from '../terminal/layout';
import { visibleLine } from '../terminal/visible';
import { describeChange } from './describe';
import { allPending, shortId, type AgentFlag } from './pending';

export async function list(admin: Admin, { agent }: AgentFlag): Promise<void> {
  const proposals = await allPending(admin, agent);
  admin.print({ proposals, total: proposals.length }, () => {
    if (proposals.length === 0) return 'No proposals are waiting.';
    const rows = proposals.map((proposal) => [
      paint('yellow', shortId(proposal.id)),
      visibleLine(proposal.agentLabel),
      relativeTime(proposal.timestamp),
      describeChange(proposal) +
        (proposal.staleReason ? paint('red', `  (stale: ${proposal.staleReason})`) : '') +
        gravestWarningOf(proposal),
    ]);
    const total = count(proposals.length, 'proposal');
    return `${table(['ID', 'AGENT', 'FILED', 'CHANGE'], rows)}\n\n${total} waiting.`;
  });
}

function gravestWarningOf({ warnings = [] }: ListedProposal): string {
  const texts = warnings.map(({ text }) => text);
  return texts.length > 0 ? paint('yellow', `  (${visibleLine(listNames(texts, 1))})`) : '';
}
