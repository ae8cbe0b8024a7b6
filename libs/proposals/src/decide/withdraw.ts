// An agent takes back a proposal, or some of its files.
import { correctLinks, type PathMap, relocationOf } from '#markdown';
import type { Decider } from '../commands';
import { asSeenWith, isNoOp } from '../effects';
import { resolved, type StateChange } from '../events';
import type { VaultFacts } from '../facts';
import { relinked } from '../merge/relinked';
import { proposalNotFound } from '../not-found';
import { asText, type Change, type Effect, pathMapOf, textIn } from '../proposal';
import { isRefused, type Refused, refuse } from '../refusal';
import { baseTies } from '../split/link-ties';
import { changesAt, finalPath, partWith, pathTies } from '../split/parts';
import { fileUnlessPending } from './filing';

export const withdraw: Decider<'withdraw'> = ({ id, paths }, { vault, newPosition }) => {
  const proposal = vault.proposals.get(id);
  if (!proposal) return proposalNotFound(id);
  const rest = paths && restWithout(paths, proposal, vault);
  if (isRefused(rest)) return rest;
  const events: StateChange[] = [];
  const newId =
    rest && fileUnlessPending({ ...proposal, ...rest, id: newPosition(0).id }, vault, events);
  events.push(resolved('proposalWithdrawn', proposal));
  return { events, answer: { id, status: 'withdrawn', newId } };
};

/** The other changes, with their links following the withdrawn moves back. Undefined if there are none. */
function restWithout(
  paths: string[],
  whole: Effect,
  vault: VaultFacts,
): Effect | Refused | undefined {
  const named = changesAt(whole, paths);
  if (isRefused(named)) return named;
  if (named.size === 0) {
    return refuse(
      'invalidArguments',
      'paths is empty.',
      'Leave it out to withdraw all of the proposal.',
    );
  }
  // An accept rewrites the links in a note that no step edited by itself, if they still need it.
  const onlyFollows = ({ operation, linksOnly }: Change): boolean =>
    operation === 'modify' && !!linksOnly;
  const rest = partWith(whole, (change) => !named.has(change) && !onlyFollows(change));
  const withdrawn = partWith(whole, (change) => named.has(change));
  const tie = [...pathTies(whole), ...baseTies(rest, withdrawn)].find(
    ([change, needed]) => !named.has(change) && named.has(needed),
  );
  if (tie) {
    const message = `The change to ${tie[0].path} cannot stand without that to ${tie[1].path}.`;
    return refuse('invalidArguments', message, 'Withdraw both, or neither.');
  }
  // No link is to follow a section into a note that will not get it.
  const dropped = new Set(withdrawn.changes.map(finalPath));
  const headings = rest.headings.filter(({ newPath }) => !newPath || !dropped.has(newPath));
  const changes = rest.changes
    .map((change) => asSeenWith(vault.access, change))
    .map(linkRestorer(whole, withdrawn, { ...rest, headings }, vault));
  return changes.every(isNoOp) ? undefined : vault.withActualLinks({ ...rest, changes, headings });
}

/** Makes a function that takes what the withdrawn changes did to links out of a change of the rest. */
function linkRestorer(
  whole: Effect,
  withdrawn: Effect,
  rest: Effect,
  vault: VaultFacts,
): (change: Change) => Change {
  const onDisk = (key: string): readonly string[] => vault.index.filesNamed(key);
  const afterAll = relocationOf(pathMapOf(whole), onDisk).filesNamed;
  const back = relocationOf(reversed(pathMapOf(withdrawn)), afterAll);
  // A redirect cannot be reversed, since its target has links of its own. The old text tells which are which.
  const deletes = withdrawn.changes.filter(({ operation }) => operation === 'delete');
  const redirected = relocationOf(
    pathMapOf({
      ...rest,
      changes: [...rest.changes, ...deletes],
      redirects: [...rest.redirects, ...withdrawn.redirects],
    }),
    onDisk,
  );
  const wanted = relocationOf(pathMapOf(rest), onDisk);
  return (change) => {
    const [path, before, planned] = [
      finalPath(change),
      textIn(change.before),
      textIn(change.after),
    ];
    if (planned === null) return change;
    let after = relinked(path, planned, back);
    if (before !== null && withdrawn.redirects.length > 0) {
      after = correctLinks({ path, before, after }, redirected, wanted);
    }
    return { ...change, after: asText(after) } as Change;
  };
}

/** Takes back the moves, and the headings and blocks that are renamed or go to another note. */
function reversed({ moves, headings = [], outlines = [] }: PathMap): PathMap {
  const oldPaths = new Map(moves.map(({ from, to }) => [to, from]));
  const oldPath = (path: string): string => oldPaths.get(path) ?? path;
  return {
    moves: moves.map(({ from, to }) => ({ from: to, to: from })),
    headings: headings.map(({ path, newPath, heading, nth, newHeading, newNth }) => ({
      path: oldPath(newPath ?? path),
      newPath: newPath && oldPath(path),
      heading: newHeading,
      nth: newNth,
      newHeading: heading,
      newNth: nth,
    })),
    outlines: outlines.map(({ path, before, after }) => ({
      path: oldPath(path),
      before: after,
      after: before,
    })),
  };
}
