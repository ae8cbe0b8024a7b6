import type { CommandOf, Decider } from '../commands';
import { Amendments, RUN } from '../copy/amendments';
import { hasTextOrFingerprint } from '../copy/fingerprints';
import { type Pending, pendingInCopy } from '../copy/pending';
import type { CopyEdit, CopyFiling, EditResult } from '../copy-contract';
import { checkChangesetSize } from '../draft/net-effect';
import { simplest } from '../effects';
import { filed, resolved, type StateChange } from '../events';
import type { Facts, VaultFacts } from '../facts';
import { sameLabel } from '../keys/key';
import { labelOf } from '../keys/principal';
import { LIMITS } from '../limits';
import { type Effect, type Filing, sameEffect } from '../proposal';
import { isRefused, type Refused, refuse } from '../refusal';
import { inspect } from '../staleness';
import { bytesOf, checkQueueLimits, MAX_FILED } from './filing';
import { carryEachOver } from './carry-each-over';
import { applyAtOnce, mayApplyAtOnce } from './write';

type FileCopy = CommandOf<'fileCopy'>;

/**
 * Files what a command has done in the key's working copy, and reconciles the key's proposals with
 * the person's saves. An edit that is refused holds up no other.
 */
export const fileCopy: Decider<'fileCopy'> = (command, facts) => {
  const { vault } = facts;
  const pending = pendingInCopy(vault, (key) => vault.index.filesNamed(key));
  const amendments = new Amendments(
    vault,
    command.goneFolders,
    pending,
    proposalOfRun(command, pending),
  );
  const live = liveEdits(command, amendments, facts);
  const proposed = command.edits.filter((edit) => !live.edits.has(edit));
  const outcomes = new Map(amendments.add(proposed).map((result, at) => [proposed[at], result]));

  const filing = fileAmendments(command, amendments, facts);
  if (isRefused(filing)) return filing;
  const results = command.edits.map((edit): EditResult => {
    const result = outcomes.get(edit);
    if (!result) return { outcome: 'applied' };
    if (!isRefused(result)) return { outcome: 'proposed', isInRun: result === amendments.run };
    const isHidden = edit.path !== undefined && !vault.access.canSee(edit.path);
    return { outcome: 'refused', why: result.error.message, isHidden };
  });
  const answer = { results, waitMs: filing.waitMs || undefined };
  if (!live.effect) return { events: filing.events, answer };
  const applied = applyAtOnce(live.effect, command, facts);
  if (isRefused(applied)) return applied;
  return { ...applied, events: [...filing.events, ...applied.events], answer };
};

/** Whether a file may be moved or made at once. Links are then rewritten by an index that must be current. */
export function mayRelinkAtOnce({ edits }: CopyFiling, { access }: VaultFacts): boolean {
  return edits.some(
    ({ path, newPath }) => newPath && path !== newPath && access.at(newPath) === 'write',
  );
}

/** The run's proposal, unless the edits might take it past a changeset's limits. */
function proposalOfRun({ runPaths, edits }: CopyFiling, pending: Pending[]): Pending | undefined {
  const paths = new Set(runPaths);
  const found = pending.find(
    ({ stored, shown }) =>
      stored.tool === RUN && shown.some(({ path, newPath = path }) => paths.has(newPath)),
  );
  if (!found) return undefined;
  const size = edits.reduce(
    (sum, { seen, content = seen }) => sum + seen.length + content.length,
    bytesOf(found.stored),
  );
  const files = found.stored.changes.length + edits.length;
  const hasRoom = files <= LIMITS.changesetFiles && size <= LIMITS.changesetCharacters;
  return hasRoom ? found : undefined;
}

/** The edits that are applied at once: those in `write` folders to files that are as the command saw them. */
function liveEdits(
  { edits, goneFolders, onlyPropose, principal }: FileCopy,
  amendments: Amendments,
  { vault, now }: Facts,
): { edits: Set<CopyEdit>; effect?: Effect | null } {
  const isFree = (path: string | undefined): boolean => {
    if (path === undefined) return true;
    const lock = vault.lockOn(path, now);
    const isLocked = lock && !sameLabel(lock.holder, labelOf(principal));
    return vault.access.at(path) === 'write' && !isLocked && !amendments.has(path);
  };
  const isCurrent = ({ path, newPath = '', seen, isNote }: CopyEdit): boolean => {
    const found = vault.files.note(path ?? newPath, { exact: true, withBytes: !isNote });
    return path === undefined ? found.kind === 'absent' : hasTextOrFingerprint(found, seen);
  };
  const writable = onlyPropose
    ? []
    : edits.filter((edit) => isFree(edit.path) && isFree(edit.newPath) && isCurrent(edit));

  // A move, or a new file, needs review if it affects links that the key may not rewrite.
  // So all the edits are tried, then all but the moves, and then only the edits in place.
  const choices = [
    writable,
    writable.filter(({ path, newPath }) => !path || !newPath || path === newPath),
    writable.filter(({ path, newPath }) => path === newPath),
  ];
  for (const chosen of choices.filter(({ length }) => length > 0)) {
    const trial = new Amendments(vault, goneFolders);
    const results = trial.add(chosen);
    const effect = simplest(trial.effectOf(trial.run));
    if (effect && !(isFresh(effect, vault) && mayApplyAtOnce(effect, vault))) continue;
    return { edits: new Set(chosen.filter((_, at) => !isRefused(results[at]))), effect };
  }
  return { edits: new Set() };
}

function isFresh(effect: Effect, vault: VaultFacts): boolean {
  const inspections = inspect(effect, vault.files);
  return !isRefused(inspections) && inspections.every(({ staleReason }) => !staleReason);
}

/** Re-issues each proposal that the edits or the person's saves have changed. */
function fileAmendments(
  command: FileCopy,
  amendments: Amendments,
  facts: Facts,
): { events: StateChange[]; waitMs: number } | Refused {
  const { vault, newPosition } = facts;
  const agentLabel = labelOf(command.principal);
  const [filings, withdrawals]: [StateChange[], StateChange[]] = [[], []];
  let waitMs = 0;
  // The edited proposals come first, since a command files only so many. Each group is oldest first.
  const all = amendments.all.toReversed().sort((a, b) => Number(b.isTouched) - Number(a.isTouched));
  for (const amendment of all) {
    const { pending, isTouched } = amendment;
    const mayChange = isTouched || pending?.isStale || (pending && command.goneFolders.length > 0);
    if (!mayChange) continue;
    if (filings.length === MAX_FILED) {
      if (isTouched) return refuse('tooLarge', `It would amend more than ${MAX_FILED} proposals.`);
      waitMs ||= 1;
      break;
    }
    const old = pending?.stored;
    const reason = old ? old.reason : command.reason;
    const position = newPosition(filings.length);
    const filing: Filing = { ...position, agentLabel, tool: old?.tool ?? RUN, reason };
    const drafted = amendments.effectOf(amendment);
    const carried = carryEachOver(drafted, old ?? filing, facts);
    waitMs = Math.max(waitMs, carried.waitMs);
    const hasNewFolders = drafted.folders.length > (old?.folders.length ?? 0);
    if (!isTouched && !hasNewFolders && carried.effect === drafted) continue;

    const simple = simplest(carried.effect);
    const effect = simple && vault.withActualLinks(simple);
    if (effect && old && sameEffect(effect, old)) continue;
    if (effect && !vault.proposals.identicalTo(effect, agentLabel)) {
      const refused = checkChangesetSize(effect.changes) ?? checkQueueLimits(effect, vault, old);
      if (refused && isTouched) return refused;
      if (refused) continue;
      filings.push(filed({ ...filing, ...effect }));
    }
    const isReissued = effect && !isTouched;
    if (old) withdrawals.push(resolved(isReissued ? 'proposalReissued' : 'proposalWithdrawn', old));
  }
  return { events: [...filings, ...withdrawals], waitMs };
}
