import type { IssuedKey, KeyList, KeyMode } from '#proposals';
import { failure } from '../exit-codes';
import type { Admin } from '../rest/admin';
import { relativeTime, table } from '../terminal/layout';
import { visibleLine } from '../terminal/visible';

export function keyRoute(label: string): string {
  // In a URL these would name another route.
  if (/^\.{0,2}$/.test(label)) throw failure('keyNotFound', `No key is labelled "${label}".`);
  return `/keys/${encodeURIComponent(label)}`;
}

export async function create(admin: Admin, label: string, mode?: KeyMode): Promise<void> {
  const key = await admin.call<IssuedKey>('POST', '/keys', { label, mode });
  printKey(admin, key, `Made a ${key.mode} key for ${key.label}.`);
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
    const rows = answer.keys.map((key) => [key.label, key.mode, relativeTime(key.createdAt)]);
    return table(
      ['LABEL', 'MODE', 'CREATED'],
      rows.map((row) => row.map(visibleLine)),
    );
  });
}

export async function revoke(admin: Admin, label: string): Promise<void> {
  const answer = await admin.call('DELETE', keyRoute(label));
  admin.print(answer, () => `Revoked the key for ${visibleLine(label)}.`);
}
