import type { OnConflict, ReconcileResult } from '../answers';
import type { CommandOf, PassCursor, PassSlice } from '../commands';
import { resolved, type StateChange } from '../events';
import { labelOf } from '../principal';
import { oldestFirst, type Position, positionAfter, type Proposal, sameChange } from '../proposal';
import { isRefused, type Refused } from '../refusal';
import { isDue } from '../schedule';
import { inspect, type Inspection } from '../staleness';
import { carry } from './carry';
import { type Decision, type Facts, MAX_FILED } from './facts';

/** A pass is a series of commands, each this small, so that other commands get in between. */
const SLICE = { proposals: 200, events: 2 * MAX_FILED - 1, characters: 750_000 };

type Pass = Omit<CommandOf<'reconcile'>, 'type' | 'principal'>;

export function reconcile(pass: Pass, facts: Facts): Decision<PassSlice> {
  const chosen = pass.ids && new Set(pass.ids);
  const all = facts.vault.pending(pass.agentLabel);
  const queue = chosen ? all.filter(({ id }) => chosen.has(id)) : all;
  const last = pass.cursor?.last ?? queue.at(-1);
  const events: StateChange[] = [];
  const results: ReconcileResult[] = [];
  if (!last) return { events, answer: { results } };

  const start = pass.cursor ? positionAfter(queue, pass.cursor.done) : 0;
  let characters = 0;
  let done: Position | undefined;
  for (const next of queue.slice(start, start + SLICE.proposals)) {
    if (oldestFirst(next, last) > 0) return { events, answer: { results } };
    const proposal = facts.vault.proposal(next.id);
    if (proposal) {
      const inspection = inspect(proposal, facts.vault);
      results.push(reconcileOne(proposal, inspection, pass.onConflict, facts, events));
      characters += charactersRead(proposal, inspection);
    }
    done = next;
    if (events.length >= SLICE.events || characters >= SLICE.characters) break;
  }
  const cursor = done && oldestFirst(done, last) < 0 ? cursorOf(done, last) : undefined;
  return { events, answer: { results, cursor } };
}

function charactersRead({ before, after }: Proposal, inspection: Inspection | Refused): number {
  const now =
    'note' in inspection && inspection.note.kind === 'present' ? inspection.note.text : '';
  return (before?.length ?? 0) + (after?.length ?? 0) + now.length;
}

function cursorOf(done: Position, last: Position): PassCursor {
  const position = ({ timestamp, id }: Position): Position => ({ timestamp, id });
  return { done: position(done), last: position(last) };
}

/** Adds what is to happen to one proposal to `events`. */
function reconcileOne(
  proposal: Proposal,
  inspection: Inspection | Refused,
  onConflict: OnConflict,
  facts: Facts,
  events: StateChange[],
): ReconcileResult {
  const { id, path, agentLabel } = proposal;
  // A note that cannot be read just now is no reason to drop a proposal, or to stop the pass.
  if (isRefused(inspection) || !inspection.staleReason) return { id, path, outcome: 'kept' };
  const { staleReason } = inspection;

  const carried = carry(proposal, inspection);
  if (carried === 'conflict' && onConflict === 'keep') {
    return { id, path, outcome: 'kept', staleReason };
  }
  if (typeof carried === 'string') {
    events.push(resolved('proposalWithdrawn', proposal));
    if (carried === 'conflict') return { id, path, outcome: 'withdrawn', staleReason };
    return { id, path, outcome: carried };
  }

  const filed = events.flatMap((event) => (event.type === 'proposalFiled' ? [event.proposal] : []));
  const twin = filed.find((other) => other.agentLabel === agentLabel && sameChange(other, carried));
  let newId = twin?.id ?? facts.vault.identicalTo(carried, agentLabel);
  if (newId === undefined) {
    const reissued = { ...proposal, ...carried, ...facts.stamps[filed.length] } as Proposal;
    events.push({ type: 'proposalFiled', proposal: reissued });
    newId = reissued.id;
  }
  events.push(resolved('proposalReissued', proposal));
  return { id, path, outcome: 'reissued', newId };
}

/** A run that is not due does nothing, so runs that queued up during an outage count as one. */
export function runSchedule(
  { principal, cursor }: CommandOf<'runSchedule'>,
  facts: Facts,
): Decision<PassSlice> {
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
}
