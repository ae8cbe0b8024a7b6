import { ancestorsOf, foldName } from '#markdown';
import type { FolderRule } from './access';
import type { KeyAnswer } from '../answers';
import type { Decider, KeyRequest } from '../commands';
import type { StateChange } from '../events';
import { type Key, rulesOf } from './key';
import { isRefused, type Refused, refuse } from '../refusal';
import { describeSchedule, readTiming } from './schedule';
import type { Facts, VaultFacts } from '../facts';

export const createKey: Decider<'createKey'> = (command, facts) => {
  const key = newKey(command, facts);
  return isRefused(key) ? key : { events: [{ type: 'keyCreated', key }], answer: keyAnswer(key) };
};

export function newKey(
  { label, mode, hash, rules: given = [], takeOver }: KeyRequest & { label: string },
  facts: Facts,
): Key | Refused {
  const taken = facts.vault.key(label);
  if (taken) {
    return refuse(
      'labelTaken',
      `There is already a key labelled ${taken.label}.`,
      'Choose another label, or rotate that key to get a new token for it.',
    );
  }
  const left = facts.vault.proposals.pending(label).length;
  if (left > 0 && !takeOver) {
    return refuse(
      'labelTaken',
      `A revoked key left ${left} pending ${left === 1 ? 'proposal' : 'proposals'} under the label ${label}, which a new key could read and withdraw.`,
      'Choose another label, review those proposals first, or hand them over with takeOver (--take-over).',
    );
  }
  const rules = readRules(given, facts.vault);
  if (isRefused(rules)) return rules;
  return { label, mode, rules, hash, createdAt: new Date(facts.now).toISOString() };
}

export const changeKey: Decider<'changeKey'> = (
  { label, mode, rules: given, show = [], keepHidden = [] },
  { vault },
) => {
  const found = vault.key(label);
  if (!found) return keyNotFound(label);
  const rules = given ? readRules(given, vault, found.rules) : found.rules;
  if (isRefused(rules)) return rules;
  const stillHidden = vault.stillHidden(found).map(({ path }) => path);
  const shown = choosePaths(show, stillHidden);
  if (isRefused(shown)) return shown;
  const kept = choosePaths(keepHidden, stillHidden);
  if (isRefused(kept)) return kept;
  const key = { ...found, mode: mode ?? found.mode, rules };
  const events: StateChange[] = [{ type: 'keyChanged', key }];
  if (shown.length > 0) events.push({ type: 'pathsShown', label, paths: shown });
  if (kept.length > 0) events.push({ type: 'pathsKeptHidden', label, paths: kept });
  return { events, answer: keyAnswer(key) };
};

/** The paths that are still hidden, and that the person has named themselves or by a folder. */
function choosePaths(named: string[], stillHidden: string[]): string[] | Refused {
  const fold = (path: string): string =>
    foldName(path)
      .replaceAll('\\', '/')
      .replace(/^\.?\/|\/$/g, '');
  const namesOf = (path: string): string[] => [...ancestorsOf(fold(path)), fold(path)];
  const known = new Set(stillHidden.flatMap(namesOf));
  const unknown = named.find((path) => path === '' || !known.has(fold(path)));
  if (unknown !== undefined) {
    const folder = stillHidden.find((path) => fold(unknown).startsWith(`${fold(path)}/`));
    return refuse(
      'invalidArguments',
      `${JSON.stringify(unknown)} is not among the paths that are still hidden from this key.`,
      folder
        ? `It lies in ${folder}, which is hidden or shown as a whole.`
        : 'List the keys to see them.',
    );
  }
  const wanted = new Set(named.map(fold));
  return stillHidden.filter((path) => namesOf(path).some((name) => wanted.has(name)));
}

/** A folder must exist, unless one of the `present` rules names it. Undefined if there are no rules. */
function readRules(
  given: FolderRule[],
  vault: VaultFacts,
  present: FolderRule[] = [],
): FolderRule[] | undefined | Refused {
  const rules = new Map<string, FolderRule>();
  for (const { folder, access } of given) {
    const path = vault.files.folder(folder);
    if (isRefused(path)) return refuse('invalidArguments', path.error.message, path.error.hint);
    if (folder === '') {
      return refuse('invalidArguments', 'A rule has no folder.', 'Use "/" for the whole vault.');
    }
    const dormant = present.find((rule) => foldName(rule.folder) === foldName(path));
    const found = path === '' ? '/' : (vault.files.existingFolder(path) ?? dormant?.folder);
    if (!found) return noSuchFolder(path, vault);
    if ((rules.get(foldName(path))?.access ?? access) !== access) {
      return refuse('invalidArguments', `There are two different rules for ${found}.`);
    }
    rules.set(foldName(path), { folder: found, access });
  }
  return rules.size > 0 ? [...rules.values()] : undefined;
}

function noSuchFolder(path: string, vault: VaultFacts): Refused {
  const near = vault.files.nearFolders(path);
  const hint =
    near.length > 0 ? `Folders with similar names: ${near.join(', ')}` : 'Make the folder first.';
  return refuse('invalidArguments', `There is no folder ${JSON.stringify(path)}.`, hint);
}

export function keyAnswer(key: Key): KeyAnswer {
  return { label: key.label, mode: key.mode, rules: rulesOf(key) };
}

/** A key is rotated to shut out whoever holds it, so its OAuth grants end too. */
export const rotateKey: Decider<'rotateKey'> = ({ label, hash }, facts) => {
  const key = facts.vault.key(label);
  if (!key) return keyNotFound(label);
  return {
    events: [{ type: 'keyRotated', key: { ...key, hash, grants: undefined } }],
    answer: keyAnswer(key),
  };
};

export const revokeKey: Decider<'revokeKey'> = ({ label }, facts) => {
  const key = facts.vault.key(label);
  if (!key) return keyNotFound(label);
  return {
    events: [{ type: 'keyRevoked', label: key.label }],
    answer: { label: key.label, status: 'revoked' },
  };
};

export const setSchedule: Decider<'setSchedule'> = (command, facts) => {
  const timing = readTiming(command, facts.now);
  if (isRefused(timing)) return timing;
  const key = facts.vault.key(command.label);
  if (!key) return keyNotFound(command.label);
  const setAt = new Date(facts.now).toISOString();
  const schedule = { ...timing, onConflict: command.onConflict ?? 'keep', setAt };
  return {
    events: [{ type: 'scheduleChanged', key: { ...key, schedule } }],
    answer: describeSchedule(schedule, facts.now),
  };
};

export const removeSchedule: Decider<'removeSchedule'> = ({ label }, facts) => {
  const found = facts.vault.key(label);
  if (!found) return keyNotFound(label);
  const { schedule, ...key } = found;
  return {
    events: schedule ? [{ type: 'scheduleChanged', key }] : [],
    answer: { label: key.label, schedule: null },
  };
};

export function keyNotFound(label: string): Refused {
  return refuse('keyNotFound', `There is no key labelled ${label}.`, 'List the keys.');
}
