import type { Accepted, ProposalDetail, ReconcileAnswer, Rejected } from '#proposals';
import { describeProblem, Failure, wasRefused } from '../exit-codes';
import { Admin, type AdminFlags } from '../rest/admin';
import { paint } from '../terminal/colour';
import { openQuestions, type Questions } from '../terminal/questions';
import { FILES_AT_ONCE } from './changeset';
import { describeReconciled, describeResolved } from './describe';
import { allPending, fetchProposal, shortId, type AgentFlag } from './pending';
import { askWhatToDo, type Choice } from './review-choices';
import { printProposal } from './show';

interface Session {
  admin: Admin;
  questions: Questions;
  /** What is still pending. An id is replaced when its proposal is refreshed. */
  queue: { id: string; place: string }[];
  at: number;
  tally: { accepted: number; rejected: number };
}

export async function review(flags: AgentFlag & AdminFlags): Promise<void> {
  const admin = new Admin(flags);
  const pending = await allPending(admin, flags.agent);
  const queue = pending.map(({ id }, at) => ({ id, place: `${at + 1} of ${pending.length}` }));
  if (queue.length === 0) return console.log('No proposals are waiting.');

  const questions = openQuestions(process.stdout);
  const session: Session = { admin, questions, queue, at: 0, tally: { accepted: 0, rejected: 0 } };
  try {
    for (let next = queue[0]; next; next = queue[session.at]) {
      await reviewOne(session, next.id, next.place).catch((fault: unknown) =>
        skipIfGone(session, fault),
      );
    }
  } finally {
    questions.close();
    const { accepted, rejected } = session.tally;
    console.log(`${accepted} accepted, ${rejected} rejected, ${queue.length} left for later.`);
  }
}

async function reviewOne(session: Session, id: string, place: string): Promise<void> {
  const proposal = await fetchProposal(session.admin, id);
  let choice: Choice = 'more';
  for (let from = 0; choice === 'more'; from += FILES_AT_ONCE) {
    const part = { from, files: FILES_AT_ONCE, howToGoOn: 'Answer m for the next ones.' };
    await printProposal(session.admin, proposal, part);
    console.log();
    choice = await askWhatToDo(session.questions, proposal, place, {
      canGoBack: session.at > 0,
      hasMore: from + FILES_AT_ONCE < proposal.files,
    });
  }
  await act(session, proposal, choice).catch(showRefusal);
  console.log();
}

async function act(
  session: Session,
  { id }: ProposalDetail,
  choice: Exclude<Choice, 'more'>,
): Promise<void> {
  switch (choice) {
    case 'accept':
    case 'reject':
      return resolve(session, `/proposals/${id}/${choice}`, {});
    case 'override':
      return resolve(session, `/proposals/${id}/accept`, { overrideLock: true });
    case 'refresh':
      return refresh(session, id);
    case 'skip':
      return void session.at++;
    case 'back':
      return void session.at--;
    case 'quit':
      session.at = session.queue.length;
  }
}

async function resolve(session: Session, route: string, body: object): Promise<void> {
  const answer = await session.admin.call<Accepted | Rejected>('POST', route, body);
  console.log(describeResolved(answer));
  session.tally[answer.status]++;
  session.queue.splice(session.at, 1);
}

async function refresh({ admin, queue, at }: Session, id: string): Promise<void> {
  const { results } = await admin.call<ReconcileAnswer>('POST', '/reconcile', { ids: [id] });
  for (const result of results) {
    console.log(`${shortId(id)} ${describeReconciled(result)}`);
    if (result.newId && queue[at]) queue[at].id = result.newId;
    else if (result.outcome !== 'kept') queue.splice(at, 1);
  }
}

/** After a refusal the proposal is shown again, as it now stands. Other faults are thrown again. */
function showRefusal(fault: unknown): void {
  if (!(fault instanceof Failure && wasRefused(fault.problem)) || isGone(fault)) throw fault;
  console.log(paint('red', describeProblem(fault.problem)));
}

function skipIfGone({ queue, at }: Session, fault: unknown): void {
  if (!isGone(fault)) throw fault;
  for (const { id } of queue.splice(at, 1)) {
    console.log(`${shortId(id)} was withdrawn or resolved in the meantime.\n`);
  }
}

function isGone(fault: unknown): boolean {
  return fault instanceof Failure && fault.problem.code === 'proposalNotFound';
}
