// The person takes a changeset apart into two proposals.
import { addTo } from '#markdown';
import type { Decider } from '../commands';
import { asSeenWith } from '../effects';
import { resolved, type StateChange } from '../events';
import type { VaultFacts } from '../facts';
import { proposalNotFound } from '../not-found';
import type { Change, Effect } from '../proposal';
import { isRefused, refuse } from '../refusal';
import { baseTies, linkTies, sectionTies, spellingTies } from '../split/link-ties';
import { changesAt, partWith, pathTies, type Tie } from '../split/parts';
import { fileUnlessPending } from './filing';

/** Each round reads every text. Links that still pull in more files by then hold all of them together. */
const MAX_ROUNDS = 8;

export const split: Decider<'split'> = ({ id, paths }, { vault, newPosition }) => {
  const proposal = vault.proposals.get(id);
  if (!proposal) return proposalNotFound(id);
  // The owner is shown which files stay together, so that must not depend on its hidden ones.
  const owner = vault.asOwner(proposal.agentLabel);
  const changes = proposal.changes.map((change) => asSeenWith(owner.access, change));
  const seen = { ...proposal, changes };
  const named = changesAt(seen, paths);
  if (isRefused(named)) return named;
  if (named.size === 0 || named.size === proposal.changes.length) {
    const message = `That picks ${named.size === 0 ? 'none' : 'all'} of the proposal's files, so one side would be empty.`;
    return refuse(
      'invalidArguments',
      message,
      'Pick some of its files, or accept or reject it whole.',
    );
  }
  const tied = withAllTied(named, seen, owner);
  if (!tied) {
    const message = 'The other files cannot stand apart from these, so one side would be empty.';
    const hint = "They take each other's places, or their links would lead to the wrong notes.";
    return refuse('invalidArguments', message, hint);
  }
  // The halves keep the proposal's time, so their ids say which is listed first.
  const ids = [newPosition(0).id, newPosition(1).id].sort();
  const events: StateChange[] = [];
  const first = new Set(proposal.changes.filter((_, at) => tied.has(changes[at] as Change)));
  const [picked = '', rest = ''] = [true, false].map((isFirst, at) => {
    const half = partWith(proposal, (change) => first.has(change) === isFirst);
    return fileUnlessPending({ ...proposal, ...half, id: ids[at] as string }, vault, events);
  });
  return { events: [...events, resolved('proposalReissued', proposal)], answer: { picked, rest } };
};

/** The named changes with all that is tied to them. Undefined if that leaves no rest. */
function withAllTied(
  named: Set<Change>,
  whole: Effect,
  vault: VaultFacts,
): Set<Change> | undefined {
  const onDisk = (key: string): readonly string[] => vault.index.filesNamed(key);
  const picked = new Set(named);
  const ties = [...pathTies(whole), ...sectionTies(whole, onDisk)];
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    addTied(picked, ties);
    if (picked.size === whole.changes.length) break;
    const first = partWith(whole, (change) => picked.has(change));
    const second = partWith(whole, (change) => !picked.has(change));
    const more = [
      ...[linkTies(first, second, onDisk), linkTies(second, first, onDisk)].flat(),
      ...[baseTies(first, second), baseTies(second, first)].flat(),
      ...spellingTies(whole, [first, second], vault),
    ];
    if (more.length === 0) return picked;
    for (const change of more.flat()) picked.add(change);
  }
  return undefined;
}

function addTied(changes: Set<Change>, ties: readonly Tie[]): void {
  const tied = new Map<Change, Change[]>();
  for (const [one, other] of [...ties, ...ties.map(([a, b]): Tie => [b, a])]) {
    addTo(tied, one, other);
  }
  // A set's loop also visits what is added to it meanwhile.
  for (const change of changes) for (const other of tied.get(change) ?? []) changes.add(other);
}
