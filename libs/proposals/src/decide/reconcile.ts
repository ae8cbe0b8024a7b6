import type { OnConflict, ReconcileResult } from '../answers';
import type { CommandOf, Decider, PassCursor, PassSlice } from '../commands';
import { resolved, type StateChange } from '../events';
import { labelOf } from '../keys/principal';
import {
  dataIn,
  headline,
  oldestFirst,
  type Position,
  positionAfter,
  type Proposal,
  sameEffect,
} from '../proposal';
import { isRefused, type Refused } from '../refusal';
import { isDue } from '../keys/schedule';
import { inspectAsOwner, type Inspection } from '../staleness';
import { fromStored } from '../stored-proposal';
import { carryProposalOver } from './carry-over';
import type { Decision, Facts, VaultFacts } from '../facts';
import { fileUnlessPending, MAX_FILED } from './filing';

/** A pass is a series of commands, each this small, so that other commands get in between. */
const SLICE = { proposals: 200, events: 2 * MAX_FILED - 1, characters: 750_000 };
/** A note that changed more recently than this may be halfway through a save. */
const SETTLE_MS = 500;
/** After this many waits a pass stops waiting, and keeps the proposals whose notes are still changing. */
const MAX_WAITS = 10;

type Pass = Omit<CommandOf<'reconcile'>, 'type' | 'principal'>;

export function reconcile(pass: Pass, facts: Facts): Decision<PassSlice> {
  const chosen = pass.ids && new Set(pass.ids);
  const all = facts.vault.proposals.pending(pass.agentLabel);
  const queue = chosen ? all.filter(({ id }) => chosen.has(id)) : all;
  const last = pass.cursor?.last ?? queue.at(-1);
  const events: StateChange[] = [];
  const results: ReconcileResult[] = [];
  if (!last) return { events, answer: { results } };

  const waits = pass.cursor?.waits ?? 0;
  let done = pass.cursor?.done;
  const start = done ? positionAfter(queue, done) : 0;
  let characters = 0;
  for (const next of queue.slice(start, start + SLICE.proposals)) {
    if (oldestFirst(next, last) > 0) return { events, answer: { results } };
    const proposal = facts.vault.proposals.get(next.id);
    if (proposal) {
      const ofOwner = { ...facts, vault: facts.vault.asOwner(proposal.agentLabel) };
      const inspections = inspectAsOwner(proposal, ofOwner.vault);
      const waitMs = msUntilSettled(inspections, ofOwner);
      if (waitMs > 0 && waits < MAX_WAITS) {
        return { events, answer: { results, cursor: cursorOf(done, last, waits + 1), waitMs } };
      }
      const onConflict = waitMs > 0 ? 'leave' : pass.onConflict;
      results.push(reconcileOne(proposal, inspections, onConflict, ofOwner, events));
      characters += charactersRead(proposal, inspections);
    }
    done = next;
    if (events.length >= SLICE.events || characters >= SLICE.characters) break;
  }
  const isOver = !done || done === pass.cursor?.done || oldestFirst(done, last) >= 0;
  return { events, answer: { results, cursor: isOver ? undefined : cursorOf(done, last, waits) } };
}

/** How long until every stale file has been left alone for long enough to be judged. */
export function msUntilSettled(inspections: Inspection[] | Refused, { vault, now }: Facts): number {
  if (isRefused(inspections)) return 0;
  const stale = inspections.filter(
    ({ staleReason }) => staleReason && staleReason !== 'invalidPath',
  );
  const paths = stale.flatMap(({ note, destination, missingTarget }) => [
    missingTarget ?? note.path,
    ...(destination && destination.kind !== 'absent' ? [destination.path] : []),
  ]);
  // A time in the future comes from another machine's clock, and says nothing.
  const ages = paths.map((path) => Math.abs(now - vault.files.changedAt(path)));
  return Math.ceil(SETTLE_MS - Math.min(SETTLE_MS, ...ages));
}

function charactersRead(proposal: Proposal, inspections: Inspection[] | Refused): number {
  const notes = isRefused(inspections) ? [] : inspections.map(({ note }) => note);
  const contents = [
    ...proposal.changes.flatMap(({ before, after }) => [dataIn(before), dataIn(after)]),
    ...notes.map((note) => (note.kind === 'present' ? note.text : '')),
  ];
  return contents.reduce((sum, each) => sum + (each?.length ?? 0), 0);
}

function cursorOf(done: Position | undefined, last: Position, waits: number): PassCursor {
  const position = ({ timestamp, id }: Position): Position => ({ timestamp, id });
  return { done: done && position(done), last: position(last), waits };
}

/** Adds one proposal's events to `events`. With `leave`, a stale proposal is kept untried. */
function reconcileOne(
  proposal: Proposal,
  inspections: Inspection[] | Refused,
  onConflict: OnConflict | 'leave',
  facts: Facts,
  events: StateChange[],
): ReconcileResult {
  const { id, agentLabel } = proposal;
  const { path } = headline(proposal);
  // A note that cannot or may not be read just now is no reason to drop a proposal, or to stop the pass.
  if (isRefused(inspections)) return { id, path, outcome: 'kept' };
  const staleReason = inspections.find((each) => each.staleReason)?.staleReason;
  if (!staleReason) return { id, path, outcome: 'kept' };
  // An offloaded note is not gone, and cannot be judged until it is back.
  const isOffloaded = inspections.some(({ note }) => note.kind === 'offloaded');
  if (onConflict === 'leave' || isOffloaded) return { id, path, outcome: 'kept', staleReason };

  const carried = carryProposalOver(proposal, inspections, facts.vault);
  if (carried === 'alreadyApplied') {
    events.push(resolved('proposalWithdrawn', proposal));
    return { id, path, outcome: carried };
  }
  if ('conflicts' in carried) {
    const { conflicts } = carried;
    const first = inspections.find(({ change }) => change.path === conflicts[0]);
    if (onConflict === 'withdraw') events.push(resolved('proposalWithdrawn', proposal));
    const outcome = onConflict === 'withdraw' ? 'withdrawn' : 'kept';
    return { id, path, outcome, staleReason: first?.staleReason ?? staleReason, conflicts };
  }

  const earlier = events.flatMap((event) =>
    event.type === 'proposalFiled' ? fromStored(event.proposal) : [],
  );
  const twin = earlier.find(
    (other) => other.agentLabel === agentLabel && sameEffect(other, carried),
  );
  const reissued = { ...proposal, ...carried, ...facts.newPosition(earlier.length) };
  const newId = twin?.id ?? fileUnlessPending(reissued, facts.vault, events);
  events.push(resolved('proposalReissued', proposal));
  return { id, path, outcome: 'reissued', newId };
}

/** What a pass would do with a stale proposal. Undefined if that is more work than one slice. */
export function previewReconcile(
  proposal: Proposal,
  vault: VaultFacts,
): 'kept' | 'alreadyApplied' | 'reissued' | undefined {
  const isTooLarge = (inspections: Inspection[]): boolean =>
    charactersRead(proposal, inspections) > SLICE.characters;
  if (proposal.changes.length > SLICE.proposals || isTooLarge([])) return undefined;
  const ofOwner = vault.asOwner(proposal.agentLabel);
  const inspections = inspectAsOwner(proposal, ofOwner);
  if (isRefused(inspections)) return 'kept';
  if (isTooLarge(inspections)) return undefined;
  const carried = carryProposalOver(proposal, inspections, ofOwner);
  if (carried === 'alreadyApplied') return carried;
  return 'conflicts' in carried ? 'kept' : 'reissued';
}

/** A run that is not due does nothing, so runs that queued up during an outage count as one. */
export const runSchedule: Decider<'runSchedule'> = ({ principal, cursor }, facts) => {
  const key = facts.vault.key(labelOf(principal));
  if (!key?.schedule || (!cursor && !isDue(key.schedule, facts.now))) {
    return { events: [], answer: { results: [] } };
  }
  const { onConflict } = key.schedule;
  const slice = reconcile({ onConflict, cursor }, facts);
  if (cursor) return slice;
  const schedule = { ...key.schedule, lastRunAt: new Date(facts.now).toISOString() };
  return {
    ...slice,
    events: [...slice.events, { type: 'scheduleRan', key: { ...key, schedule } }],
  };
};
