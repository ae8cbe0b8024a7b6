import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { readJson, userStateFolder } from '#vault/settings';
import { attempt } from '../attempt';
import type { Catalog } from './gateway';

export function cacheCatalog(key: string, catalog: Catalog): Catalog {
  // The bridge works without the cache.
  attempt(() => {
    fs.mkdirSync(path.dirname(fileFor(key)), { recursive: true, mode: 0o700 });
    fs.writeFileSync(fileFor(key), JSON.stringify(catalog));
  });
  return catalog;
}

export function cachedCatalog(key: string): Catalog | undefined {
  return readJson(fileFor(key)) as Catalog | undefined;
}

/** One file for each key, since a key's mode decides its tools. */
function fileFor(key: string): string {
  const name = hash('sha256', key).slice(0, 16);
  return path.join(userStateFolder(), 'bridge', `${name}.json`);
}
