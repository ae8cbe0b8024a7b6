import {
  sameLabel,
  type FolderList,
  type IssuedKey,
  type KeyAnswer,
  type KeyList,
  type KeyMode,
  type ListedKey,
} from '#proposals';
import { failure, Failure } from '../exit-codes';
import type { Admin } from '../rest/admin';
import { paint } from '../terminal/colour';
import { relativeTime, table } from '../terminal/layout';
import { visibleLine } from '../terminal/visible';
import {
  describeSuspension,
  formatRule,
  isSameFolder,
  mergeRules,
  parseRule,
  type RuleFlags,
} from './rules';

export interface KeyFlags extends RuleFlags {
  mode?: KeyMode;
}

export function keyRoute(label: string): string {
  // In a URL these would name another route.
  if (/^\.{0,2}$/.test(label)) throw failure('keyNotFound', `No key is labelled "${label}".`);
  return `/keys/${encodeURIComponent(label)}`;
}

export async function create(admin: Admin, label: string, flags: KeyFlags): Promise<void> {
  const key = await createKey(admin, label, flags);
  printKey(admin, key, `Made a ${key.mode} key for ${key.label}${withRules(key)}.`);
}

export function createKey(admin: Admin, label: string, flags: KeyFlags): Promise<IssuedKey> {
  const rules = flags.folder?.map(parseRule);
  return admin.call('POST', '/keys', { label, mode: flags.mode, rules });
}

export async function edit(admin: Admin, label: string, flags: KeyFlags): Promise<void> {
  const present = await findKey(admin, label);
  if (!present) throw failure('keyNotFound', `No key is labelled "${label}".`);
  const key = await changeKey(admin, present, flags);
  const rules = withRules(key) || ', with no folder rules';
  admin.print(key, () => visibleLine(`${key.label} is now a ${key.mode} key${rules}.`));
  // A new mode alone can leave a key suspended, or turn a missing folder's rule into a restriction.
  const changed = await findKey(admin, label);
  if (changed?.missingFolders.length) console.error(describeSuspension(changed));
}

export async function changeKey(admin: Admin, key: ListedKey, flags: KeyFlags): Promise<KeyAnswer> {
  const rules = mergeRules(key, flags);
  try {
    return await admin.call('PATCH', keyRoute(key.label), { mode: flags.mode, rules });
  } catch (fault) {
    if (!(fault instanceof Failure && fault.problem.code === 'invalidArguments')) throw fault;
    // The server also refuses a kept rule whose folder is gone, which the person did not type.
    const { folders } = await admin.call<FolderList>('GET', '/folders');
    const gone = key.rules.find(
      (rule) =>
        rules?.includes(rule) && !folders.some(({ path }) => isSameFolder(path, rule.folder)),
    );
    if (!gone) throw fault;
    const message = `${key.label} has a rule for "${gone.folder}", and that folder is gone.`;
    const hint = 'Put the folder back, or remove its rule with `lettuce keys edit --remove-rule`.';
    throw failure('invalidArguments', message, hint);
  }
}

export async function findKey(admin: Admin, label: string): Promise<ListedKey | undefined> {
  const { keys } = await admin.call<KeyList>('GET', '/keys');
  return keys.find((key) => sameLabel(key.label, label));
}

function withRules({ rules }: KeyAnswer): string {
  return rules.length > 0 ? `, with ${rules.map(formatRule).join(', ')}` : '';
}

export async function rotate(admin: Admin, label: string): Promise<void> {
  const key = await admin.call<IssuedKey>('POST', `${keyRoute(label)}/rotate`, {});
  printKey(admin, key, `The old key for ${label} no longer works.`);
}

/** The key is alone on standard output, for `KEY=$(lettuce keys create …)`. */
function printKey(admin: Admin, key: IssuedKey, news: string): void {
  if (!admin.json) console.error(`${visibleLine(news)} Copy this now; it is not shown again.`);
  admin.print(key, () => visibleLine(key.token));
}

export async function list(admin: Admin): Promise<void> {
  const answer = await admin.call<KeyList>('GET', '/keys');
  admin.print(answer, () => {
    if (answer.keys.length === 0) return 'There are no keys. `lettuce connect CLIENT` makes one.';
    const hasRules = answer.keys.some(({ rules }) => rules.length > 0);
    const headings = ['LABEL', 'MODE', 'CREATED', ...(hasRules ? ['FOLDERS'] : [])];
    const suspended = answer.keys.filter(({ missingFolders }) => missingFolders.length > 0);
    return [
      table(
        headings,
        answer.keys.map((key) => rowOf(key).map(visibleLine)),
      ),
      ...suspended.map((key) => paint('yellow', describeSuspension(key))),
    ].join('\n\n');
  });
}

function rowOf({ label, mode, createdAt, rules, missingFolders }: ListedKey): string[] {
  const folders = rules.map(
    (rule) => formatRule(rule) + (missingFolders.includes(rule.folder) ? ' (missing)' : ''),
  );
  return [label, mode, relativeTime(createdAt), ...(rules.length > 0 ? [folders.join(', ')] : [])];
}

export async function revoke(admin: Admin, label: string): Promise<void> {
  const answer = await admin.call('DELETE', keyRoute(label));
  admin.print(answer, () => `Revoked the key for ${visibleLine(label)}.`);
}
