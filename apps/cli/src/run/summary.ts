// What a run has done. It goes to standard error, since standard output is the command's.
import { count, listNames } from '#clients';
import type { CopyOutcome } from '../copy/open-copy';
import { describeProblem, Failure } from '../exit-codes';
import { describeChange } from '../proposals/describe';
import { fetchProposal, shortId } from '../proposals/pending';
import { describeWarnings } from '../proposals/warnings';
import type { Admin } from '../rest/admin';
import { invocation, reviewLink } from '../serve/welcome';
import { paint } from '../terminal/colour';
import { visibleLine } from '../terminal/visible';

const MAX_NAMES = 10;
const MAX_NOT_PROPOSED = 50;

export async function printSummary(
  locate: () => Admin,
  { proposals, applied, notProposed, problem }: CopyOutcome,
  copy: string,
): Promise<void> {
  const lines = await describeProposals(locate, proposals);
  if (applied.length > 0) {
    const names = listNames(applied, MAX_NAMES);
    lines.unshift(visibleLine(`Changed ${count(applied.length, 'file')} without review: ${names}`));
  }
  if (notProposed.length > 0) {
    const rest = notProposed.length - MAX_NOT_PROPOSED;
    lines.push(
      paint('yellow', visibleLine(`Not proposed, and still in ${copy}:`)),
      ...notProposed
        .slice(0, MAX_NOT_PROPOSED)
        .map(({ path, why }) => visibleLine(`  ${path}: ${why}`)),
      ...(rest > 0 ? [`  and ${rest} more`] : []),
    );
  }
  if (problem) lines.push(paint('red', describeProblem(problem)));
  console.error(lines.length > 0 ? `\n${lines.join('\n')}` : 'Nothing is waiting for review.');
}

async function describeProposals(locate: () => Admin, ids: string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const lines: string[] = [];
  try {
    const admin = locate();
    for (const id of ids) lines.push(...(await describeProposal(admin, id)));
    return lines.length > 0 ? [...lines, ...howToReview(admin)] : [];
  } catch (fault) {
    if (!(fault instanceof Failure)) throw fault;
    return [`Proposed ${ids.map(shortId).join(', ')}. ${visibleLine(fault.message)}`];
  }
}

async function describeProposal(admin: Admin, id: string): Promise<string[]> {
  try {
    const proposal = await fetchProposal(admin, id);
    return [
      `Proposed ${paint('yellow', shortId(id))}  ${paint('bold', describeChange(proposal))}`,
      ...describeWarnings(proposal).map((warning) => warning.replace(/^/gm, '  ')),
    ];
  } catch (fault) {
    // The person has resolved it this very moment.
    if (fault instanceof Failure && fault.problem.code === 'proposalNotFound') return [];
    throw fault;
  }
}

function howToReview({ server: { url }, token }: Admin): string[] {
  // The link that signs in holds the admin token, which must not end up in a log.
  const browser = process.stderr.isTTY
    ? paint('green', reviewLink({ url, adminToken: token }))
    : `${url}/ (\`${invocation()} open\` signs you in)`;
  return [`Review in the browser:  ${browser}`, `Review in a terminal:   ${invocation()} review`];
}
