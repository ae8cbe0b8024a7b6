import { count } from '#clients';
import {
  LIMITS,
  type Accepted,
  type BatchAnswer,
  type ListedProposal,
  type Rejected,
} from '#proposals';
import { describeProblem, exitCodeOf, failure, Failure, type Problem } from '../exit-codes';
import type { Admin } from '../rest/admin';
import { confirm } from '../terminal/questions';
import { visibleLine } from '../terminal/visible';
import { describeResolved } from './describe';
import { allPending, fetchProposal, shortId, wholeId, wholeIds, type AgentFlag } from './pending';
import { ACCEPT_ANYWAY, describeReveals } from './warnings';

type Verb = 'accept' | 'reject';
type Result = Accepted | Rejected | { id: string; error: Problem };

export interface ResolveFlags extends AgentFlag {
  all?: boolean;
  overrideLock?: boolean;
}

export const accept = (admin: Admin, prefixes: string[], flags: ResolveFlags): Promise<void> =>
  resolve(admin, 'accept', prefixes, flags);
export const reject = (admin: Admin, prefixes: string[], flags: ResolveFlags): Promise<void> =>
  resolve(admin, 'reject', prefixes, flags);

async function resolve(
  admin: Admin,
  verb: Verb,
  prefixes: string[],
  { all, agent, overrideLock }: ResolveFlags,
): Promise<void> {
  const wellFormed = prefixes.length > 0 ? !all && agent === undefined : all && agent;
  if (!wellFormed) throw failure('wrongUsage', 'Give either ids, or --all with --agent LABEL.');
  if (overrideLock && prefixes.length !== 1) {
    throw failure('wrongUsage', '--override-lock takes exactly one id.');
  }
  if (all) return resolveAll(admin, verb, agent);
  if (prefixes.length > 1) return resolveSeveral(admin, verb, prefixes);

  const id = await wholeId(admin, prefixes[0] as string);
  if (verb === 'accept' && !(await confirmReveals([await fetchProposal(admin, id)]))) return;
  const route = `/proposals/${id}/${verb}`;
  const answer = await admin.call<Accepted | Rejected>('POST', route, { overrideLock });
  admin.print(answer, () => describeResolved(answer));
}

async function resolveSeveral(admin: Admin, verb: Verb, prefixes: string[]): Promise<void> {
  const ids = await wholeIds(admin, prefixes);
  const known = ids.filter((id) => typeof id === 'string');
  const wanted = new Set(known);
  const pending = verb === 'accept' ? await allPending(admin) : [];
  if (!(await confirmReveals(pending.filter(({ id }) => wanted.has(id))))) return;
  const unknown = ids.flatMap((id, at) =>
    id instanceof Failure ? { id: prefixes[at] ?? '', error: id.problem } : [],
  );
  report(admin, [...(await resolveInBatches(admin, verb, known)), ...unknown]);
}

async function resolveAll(admin: Admin, verb: Verb, agent?: string): Promise<void> {
  const proposals = await allPending(admin, agent);
  const ids = proposals.map(({ id }) => id);
  if (ids.length === 0) return admin.print({ results: [] }, () => 'That agent has none waiting.');
  const question = `Reject ${count(ids.length, 'proposal')}? That cannot be undone.`;
  if (verb === 'reject' && process.stdin.isTTY && !(await confirm(question))) return;
  if (verb === 'accept' && !(await confirmReveals(proposals))) return;
  report(admin, await resolveInBatches(admin, verb, ids));
}

/** Warns of what would show a key something hidden. A person is asked; a script carries on. */
async function confirmReveals(proposals: ListedProposal[]): Promise<boolean> {
  const warnings = proposals.flatMap(describeReveals);
  for (const warning of warnings) console.error(warning);
  return warnings.length === 0 || !process.stdin.isTTY || confirm(ACCEPT_ANYWAY);
}

async function resolveInBatches(admin: Admin, verb: Verb, ids: string[]): Promise<Result[]> {
  const waiting = [...new Set(ids)];
  const results: Result[] = [];
  while (waiting.length > 0) {
    const batch = waiting.splice(0, LIMITS.idsPerBatch);
    try {
      const route = `/proposals/${verb}`;
      const answer = await admin.call<BatchAnswer<Result>>('POST', route, { ids: batch });
      results.push(...answer.results);
    } catch (fault) {
      // What earlier batches did must still be told.
      if (results.length === 0 || !(fault instanceof Failure)) throw fault;
      results.push(...batch.map((id) => ({ id, error: fault.problem })));
    }
  }
  return results;
}

function report(admin: Admin, results: Result[]): void {
  const done = results.filter((result) => 'status' in result);
  const refused = results.filter((result) => 'error' in result);
  admin.print({ results }, () => done.map(describeResolved));
  for (const { id, error } of refused) {
    console.error(`${visibleLine(shortId(id))} ${describeProblem(error)}`);
  }
  process.exitCode = Math.max(0, ...refused.map(({ error }) => exitCodeOf(error)));
}
