import { relativeTime } from '#clients';
import {
  describeAbility,
  sameLabel,
  type IssuedKey,
  type KeyAnswer,
  type KeyMode,
  type ListedKey,
} from '#proposals';
import { failure, type Failure } from '../exit-codes';
import type { Admin } from '../rest/admin';
import { paint } from '../terminal/colour';
import { table } from '../terminal/layout';
import { visibleLine } from '../terminal/visible';
import { formatRule, mergeRules, parseRule, type RuleFlags } from './rules';
import { describeKept, describeShown, describeUndecided } from './still-hidden';

export interface KeyFlags extends RuleFlags {
  mode?: KeyMode;
  takeOver?: boolean;
  show?: string[];
  keepHidden?: string[];
}

export function keyRoute(label: string): string {
  // In a URL these would name another route.
  if (/^\.{0,2}$/.test(label)) throw keyNotFound(label);
  return `/keys/${encodeURIComponent(label)}`;
}

function keyNotFound(label: string): Failure {
  return failure('keyNotFound', `No key is labelled "${label}".`);
}

export async function create(admin: Admin, label: string, flags: KeyFlags): Promise<void> {
  const key = await createKey(admin, label, flags);
  printKey(admin, key, `Made ${describeKind(key, ` for ${key.label}`)}${withRules(key)}.`);
}

export function createKey(admin: Admin, label: string, flags: KeyFlags): Promise<IssuedKey> {
  const rules = flags.folder?.map(parseRule);
  return admin.call('POST', '/keys', { label, mode: flags.mode, rules, takeOver: flags.takeOver });
}

export async function edit(admin: Admin, label: string, flags: KeyFlags): Promise<void> {
  const present = await findKey(admin, label);
  if (!present) throw keyNotFound(label);
  const key = await changeKey(admin, present, flags);
  const changed = (await findKey(admin, label)) ?? present;
  const rules = withRules(key) || ', with no folder rules';
  const isRuleEdit = flags.mode ?? flags.folder ?? flags.removeRule;
  admin.print(key, () => [
    isRuleEdit &&
      visibleLine(`${key.label} is now ${describeKind({ ...changed, ...key })}${rules}.`),
    flags.show && describeShown(present, changed),
    flags.keepHidden && describeKept(changed),
  ]);
  const undecided = describeUndecided(changed);
  if (undecided) console.error(undecided);
}

export function changeKey(admin: Admin, key: ListedKey, flags: KeyFlags): Promise<KeyAnswer> {
  const { mode, show, keepHidden } = flags;
  const rules = mergeRules(key, flags);
  return admin.call('PATCH', keyRoute(key.label), { mode, rules, show, keepHidden });
}

export async function findKey(admin: Admin, label: string): Promise<ListedKey | undefined> {
  const { keys } = await admin.listKeys();
  return keys.find((key) => sameLabel(key.label, label));
}

/** What the key can do, in a few words. Undefined if its mode alone says so. */
function abilityByRules(key: KeyAnswer): string | undefined {
  const { name } = describeAbility(key);
  return name === describeAbility({ mode: key.mode }).name ? undefined : name.toLowerCase();
}

/** "a read key", or "a key that writes live in some folders (mode read)". */
function describeKind(key: KeyAnswer, owner = ''): string {
  const ability = abilityByRules(key);
  return ability ? `a key${owner} that ${ability} (mode ${key.mode})` : `a ${key.mode} key${owner}`;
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
  admin.printLines(key, [key.token]);
}

export async function list(admin: Admin): Promise<void> {
  const answer = await admin.listKeys();
  admin.print(answer, () => {
    if (answer.keys.length === 0) return 'There are no keys. `lettuce connect CLIENT` makes one.';
    const hasRules = answer.keys.some(({ rules }) => rules.length > 0);
    const headings = ['LABEL', 'MODE', 'CREATED', ...(hasRules ? ['FOLDERS'] : [])];
    const hasDormant = answer.keys.some(({ missingFolders }) => missingFolders.length > 0);
    return [
      table(
        headings,
        answer.keys.map((key) => toRow(key).map(visibleLine)),
      ),
      hasDormant && 'A dormant rule has no folder now. It applies again if the folder comes back.',
      ...answer.keys.map(describeKept),
      ...answer.keys.map(describeUndecided).map((text) => text && paint('yellow', text)),
    ]
      .filter(Boolean)
      .join('\n\n');
  });
}

function toRow(key: ListedKey): string[] {
  const { label, createdAt, rules, missingFolders } = key;
  const ability = abilityByRules(key);
  const mode = ability ? `${key.mode} (${ability})` : key.mode;
  const folders = rules.map(
    (rule) => formatRule(rule) + (missingFolders.includes(rule.folder) ? ' (dormant)' : ''),
  );
  return [label, mode, relativeTime(createdAt), ...(rules.length > 0 ? [folders.join(', ')] : [])];
}

export async function revoke(admin: Admin, label: string): Promise<void> {
  const answer = await admin.call('DELETE', keyRoute(label));
  admin.printLines(answer, [`Revoked the key for ${label}.`]);
}
