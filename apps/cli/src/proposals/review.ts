import type {
  Accepted,
  ChangesetDetail,
  ProposalDetail,
  Receipt,
  ReconcileAnswer,
  Rejected,
} from '#proposals';
import { describeProblem, Failure, wasRefused } from '../exit-codes';
import { Admin, type AdminFlags } from '../rest/admin';
import { paint } from '../terminal/colour';
import { openQuestions } from '../terminal/questions';
import { GROUPS_AT_ONCE } from './changeset';
import { describeReconciled, describeResolved } from './describe';
import { allPending, fetchProposal, shortId, type AgentFlag } from './pending';
import { askAtTheEnd, askWhatToDo, type Choice } from './review-choices';
import { printProposal } from './show';
import { askWhichFiles, describeSplit, requestSplit } from './split';
import { ACCEPT_ANYWAY, describeReveals } from './warnings';

/** A pending proposal. Its id is replaced when it is refreshed. */
interface Waiting {
  id: string;
  place: string;
}

interface Decided extends Waiting {
  status: 'accepted' | 'rejected';
  /** Left out if the server gave none, as for a very large change. */
  receipt?: Receipt;
  /** Whether the decision overrode a lock, which undoing it then does too. */
  overrideLock?: true;
}

export async function review(flags: AgentFlag & AdminFlags): Promise<void> {
  const admin = new Admin(flags);
  const pending = await allPending(admin, flags.agent);
  const queue = pending.map(({ id }, at) => ({ id, place: `${at + 1} of ${pending.length}` }));
  if (queue.length === 0) return console.log('No proposals are waiting.');
  await new ReviewSession(admin, queue).run();
}

class ReviewSession {
  private readonly questions = openQuestions(process.stdout);
  /** Oldest first. Their receipts are kept nowhere else, so undoing ends with the session. */
  private readonly decided: Decided[] = [];
  private at = 0;
  private isOver = false;

  constructor(
    private readonly admin: Admin,
    private readonly queue: Waiting[],
  ) {}

  async run(): Promise<void> {
    try {
      while (!this.isOver) {
        const next = this.queue[this.at];
        if (next) await this.reviewOne(next);
        else if (!this.canUndo() || (await askAtTheEnd(this.questions)) === 'quit') break;
        else await this.undo().catch(showRefusal);
        console.log();
      }
    } finally {
      this.questions.close();
      const accepted = this.decided.filter(({ status }) => status === 'accepted').length;
      const rejected = this.decided.length - accepted;
      console.log(
        `${accepted} accepted, ${rejected} rejected, ${this.queue.length} left for later.`,
      );
    }
  }

  private async reviewOne(next: Waiting): Promise<void> {
    try {
      const proposal = await fetchProposal(this.admin, next.id);
      const choice = await this.showAndAsk(proposal, next.place);
      await this.act(choice, proposal, next).catch(showRefusal);
    } catch (fault) {
      if (!isGone(fault)) throw fault;
      this.queue.splice(this.at, 1);
      console.log(`${shortId(next.id)} was withdrawn or resolved in the meantime.`);
    }
  }

  private async showAndAsk(proposal: ProposalDetail, place: string): Promise<Choice> {
    for (let from = 0; ; from += GROUPS_AT_ONCE) {
      const howToGoOn = 'Answer m for the next ones.';
      await printProposal(this.admin, proposal, { from, howToGoOn });
      console.log();
      const hasMore = 'groups' in proposal && from + GROUPS_AT_ONCE < proposal.groups.length;
      const options = { canGoBack: this.at > 0, canUndo: this.canUndo(), hasMore };
      const choice = await askWhatToDo(this.questions, proposal, place, options);
      if (choice !== 'more') return choice;
    }
  }

  private async act(choice: Choice, proposal: ProposalDetail, next: Waiting): Promise<void> {
    if (choice === 'skip') this.at++;
    else if (choice === 'back') this.at--;
    else if (choice === 'quit') this.isOver = true;
    else if (choice === 'undo') await this.undo();
    else if (choice === 'refresh') await this.refresh(next);
    else if (choice === 'split') await this.split(proposal as ChangesetDetail, next);
    else if (choice === 'reject') await this.resolve('reject', next);
    else if (await this.confirmReveals(proposal))
      await this.resolve('accept', next, choice === 'override' || undefined);
  }

  private async confirmReveals(proposal: ProposalDetail): Promise<boolean> {
    const [warning] = describeReveals(proposal);
    return warning === undefined || this.questions.confirm(`${warning}\n${ACCEPT_ANYWAY}`);
  }

  private async resolve(
    verb: 'accept' | 'reject',
    next: Waiting,
    overrideLock?: true,
  ): Promise<void> {
    const body = { undo: true, overrideLock };
    const answer = await this.admin.call<Accepted | Rejected>(
      'POST',
      `/proposals/${next.id}/${verb}`,
      body,
    );
    console.log(describeResolved(answer));
    if (!answer.undo) console.log('  This one cannot be undone.');
    this.decided.push({ ...next, status: answer.status, receipt: answer.undo, overrideLock });
    this.queue.splice(this.at, 1);
  }

  private canUndo(): boolean {
    return this.decided.some(({ receipt }) => receipt);
  }

  /** Undoes the last decision that has a receipt. One that is refused is not offered again. */
  private async undo(): Promise<void> {
    const last = this.decided.findLast(({ receipt }) => receipt) as Decided;
    const { id, place, status, receipt, overrideLock } = last;
    last.receipt = undefined;
    await this.admin.call('POST', '/undo', { ...receipt, overrideLock }).catch((fault: unknown) => {
      // A lock ends, so that undo may work later.
      if (fault instanceof Failure && fault.problem.code === 'softLocked') last.receipt = receipt;
      throw fault;
    });
    console.log(`Undone: ${shortId(id)} is no longer ${status}, and waits again.`);
    this.decided.splice(this.decided.indexOf(last), 1);
    this.queue.splice(this.at, 0, { id, place });
  }

  private async refresh(next: Waiting): Promise<void> {
    const { results } = await this.admin.call<ReconcileAnswer>('POST', '/reconcile', {
      ids: [next.id],
    });
    for (const result of results) {
      console.log(`${shortId(next.id)} ${describeReconciled(result)}`);
      if (result.newId) next.id = result.newId;
      else if (result.outcome !== 'kept') this.queue.splice(this.at, 1);
    }
  }

  private async split(proposal: ChangesetDetail, { id, place }: Waiting): Promise<void> {
    const paths = await askWhichFiles(this.questions, proposal);
    if (!paths) return;
    const answer = await requestSplit(this.admin, id, paths);
    const picked = { id: answer.picked, place: `${place}, picked` };
    this.queue.splice(this.at, 1, picked, { id: answer.rest, place: `${place}, the rest` });
    console.log((await describeSplit(this.admin, answer)).join('\n'));
  }
}

/** After a refusal the proposal is shown again, as it now stands. Other faults are thrown again. */
function showRefusal(fault: unknown): void {
  if (!(fault instanceof Failure && wasRefused(fault.problem)) || isGone(fault)) throw fault;
  console.log(paint('red', describeProblem(fault.problem)));
}

function isGone(fault: unknown): boolean {
  return fault instanceof Failure && fault.problem.code === 'proposalNotFound';
}
