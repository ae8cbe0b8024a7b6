import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { userStateFolder } from '#vault/settings';
import type { Offer } from './gateway';

export function remember(key: string, offer: Offer): Offer {
  try {
    fs.mkdirSync(path.dirname(fileFor(key)), { recursive: true, mode: 0o700 });
    fs.writeFileSync(fileFor(key), JSON.stringify(offer));
  } catch {
    // The bridge works without it.
  }
  return offer;
}

export function recall(key: string): Offer | undefined {
  try {
    return JSON.parse(fs.readFileSync(fileFor(key), 'utf8')) as Offer;
  } catch {
    return undefined;
  }
}

/** By key, since a key's mode decides its tools. */
function fileFor(key: string): string {
  const name = createHash('sha256').update(key).digest('hex').slice(0, 16);
  return path.join(userStateFolder(), 'bridge', `${name}.json`);
}
