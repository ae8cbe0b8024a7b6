import { count } from '#clients';
import type { ListedProposal } from '#proposals';
import { showToast } from '../controls/toast';
import { freezeList, inbox, moveOnFrom } from '../navigation/inbox';
import { splitSelection } from '../navigation/selection';
import { startGlance } from '../proposal/decision';
import { forgetDecided, recordDecision, undoable, type Decision } from '../proposal/receipts';
import { mayRefresh } from '../proposal/refusals';
import { requestFor, WORDS, type Act, type Result, type Verdict } from '../proposal/requests';
import { queue } from '../queue/pending';
import { askUntilAnswered, sendAndVerify } from '../server/lost-answers';
import { showProgress } from '../server/mutations';
import { refetch } from '../server/queries';
import { refusalOf } from '../server/request';
import { recall, remember } from '../remembered';
import { Store } from '../store';
import { emptyTally, addReport, isClean, type Tally } from './reports';

export interface Question {
  act: Act;
  proposals: ListedProposal[];
  /** Selected but no longer in the list or, for an undo, decided without a receipt. */
  dropped: ListedProposal[];
}

interface Batch {
  question: Question | null;
  running: { tally: Tally; awaited: ListedProposal; isAnswerLost?: boolean } | null;
  isStopping: boolean;
}

const SUBJECT = 'running batch';

export const batch = new Store<Batch>({ question: null, running: null, isStopping: false });

addEventListener('pagehide', () => keepForReload(batch.get().running));

function keepForReload(running: Batch['running']): void {
  remember(SUBJECT, running && JSON.stringify(running), 'sessionStorage');
}

/** How many files these proposals change and delete. A file counts once for each proposal on it. */
export function countFiles(proposals: ListedProposal[]): { files: number; deletes: number } {
  const total = { files: 0, deletes: 0 };
  for (const { operation, files, deletes = Number(operation === 'delete') } of proposals) {
    total.files += files;
    total.deletes += deletes;
  }
  return total;
}

export function askAboutSelection(verdict: Verdict): void {
  const { chosen, dropped } = splitSelection();
  const proposals = verdict === 'refresh' ? chosen.filter(mayRefresh) : chosen;
  if (chosen.length === 0) showToast('None of the selected proposals is still in the list.');
  else if (proposals.length === 0) showToast('None of the selected proposals can be refreshed.');
  else if (verdict === 'accept' && chosen.every(({ staleReason }) => staleReason)) {
    showToast('All of the selected proposals are stale.');
  } else askToConfirm({ act: verdict, proposals, dropped });
}

export function askToUndo(decision: Decision): void {
  const proposals = undoable(decision);
  const held = new Set(proposals);
  askToConfirm({
    act: 'undo',
    proposals,
    dropped: decision.proposals.filter((one) => !held.has(one)),
  });
}

/** Every batch needs confirming, since some of its proposals may be off screen. */
export function askToConfirm(question: Question): void {
  if (batch.get().running) showToast('The last batch has not ended yet.');
  else batch.set({ question });
}

/** One request at a time, so that an interruption leaves at most one outcome to find out. */
export async function runBatch({ act, proposals, dropped }: Question): Promise<void> {
  let tally = emptyTally(act, proposals.length);
  const done: ListedProposal[] = [];
  batch.set({ question: null, isStopping: false });
  showProgress(SUBJECT, `${WORDS[act].doing} ${count(tally.total, 'proposal')}…`);
  freezeList(true);
  for (const awaited of proposals) {
    if (batch.get().isStopping || tally.cutShortBy) break;
    batch.set({ running: { tally, awaited } });
    const onLost = (): void => batch.set({ running: { tally, awaited, isAnswerLost: true } });
    const before = tally;
    tally = await addOutcome(tally, awaited, sendAndVerify(requestFor(act, awaited), onLost));
    if (tally.done > before.done) done.push(awaited);
  }
  freezeList(false);

  const doneIds = idsOf(done);
  const refused = tally.refused.map(({ proposal }) => proposal);
  if (act === 'undo') forgetDecided(idsOf([...done, ...refused, ...dropped]));
  else {
    if (act !== 'refresh' && done.length > 0) recordDecision({ verdict: act, proposals: done });
    moveOnFrom([...doneIds, ...idsOf(tally.withdrawn)]);
    const selected = new Map(inbox.get().selected);
    for (const { id } of [...dropped, ...refused, ...tally.unknown]) selected.delete(id);
    inbox.set({ selected });
  }
  // Shortcuts act on the open proposal again. The second press of a double press must not.
  inbox.set({ openedBy: 'page' });
  startGlance();
  await finishBatch(tally, doneIds);
}

function idsOf(proposals: { id: string }[]): string[] {
  return proposals.map(({ id }) => id);
}

/** Stops once the request in flight is answered. */
export function stopBatch(): void {
  batch.set({ isStopping: true });
  freezeList(false);
}

/** Says how far a batch came, if this tab was reloaded or left while one ran. */
export async function reportInterruptedBatch(): Promise<void> {
  const running = JSON.parse(recall(SUBJECT, 'sessionStorage') ?? 'null') as Batch['running'];
  keepForReload(null);
  if (!running) return;
  const { tally, awaited } = running;
  batch.set({ running, isStopping: true });
  showProgress(SUBJECT, 'Asking the server how far the last batch came…');
  const { verify } = requestFor(tally.act, awaited);
  const result = await askUntilAnswered(verify).catch((): Result => ({ outcome: 'unknown' }));
  const total = result ? await addOutcome(tally, awaited, Promise.resolve(result)) : tally;
  await finishBatch({ ...total, cutShortBy: 'reload' }, []);
}

async function addOutcome(
  tally: Tally,
  { id, path, summary }: ListedProposal,
  result: Promise<Result>,
): Promise<Tally> {
  const proposal = { id, path, summary };
  try {
    const { outcome, skipped = [] } = await result;
    if (outcome !== 'done') return { ...tally, [outcome]: [...tally[outcome], proposal] };
    return { ...tally, done: tally.done + 1, skipped: [...tally.skipped, ...skipped] };
  } catch (error) {
    const refusal = refusalOf(error);
    // Every later request would fare the same.
    if (['unavailable', 'unauthorized'].includes(refusal.code)) {
      return { ...tally, cutShortBy: 'outage' };
    }
    return { ...tally, refused: [...tally.refused, { proposal, refusal }] };
  }
}

async function finishBatch(tally: Tally, doneIds: string[]): Promise<void> {
  // The report says whether each refusal still applies, so refetch the queue and locks first.
  if (!isClean(tally) || tally.act === 'undo') {
    await Promise.all([queue.reload(), refetch('locks')]);
  }
  keepForReload(null);
  showProgress(SUBJECT, null);
  addReport(tally, doneIds);
  batch.set({ running: null });
  if (isClean(tally)) showToast(`${WORDS[tally.act].done} ${count(tally.done, 'proposal')}.`);
}
