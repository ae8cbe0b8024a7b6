import fs from 'node:fs';
import { type Attribution, type Key, type Lock, type OAuthClient, sameLabel } from '#proposals';
import type { Layout } from '../layout';
import { unlessMissing } from '../read-file';
import { StartupFault } from '../settings';

export type HeldLock = { path: string } & Lock;

/** Reads keys, OAuth clients, soft-locks and attribution. Each call sees the worker's latest write. */
export class StateFiles {
  private readonly parsed = new Map<string, { text: string; list: readonly unknown[] }>();

  constructor(private readonly layout: Layout) {}

  vaultId(): string | undefined {
    return (parse(textOf(this.layout.state) ?? '{}') as { vaultId?: string } | undefined)?.vaultId;
  }

  keys(): readonly Key[] {
    return this.list(this.layout.keys, 'keys') as Key[];
  }

  key(label: string): Key | undefined {
    return this.keys().find((key) => sameLabel(key.label, label));
  }

  oauthClients(): readonly OAuthClient[] {
    return this.list(this.layout.oauthClients, 'clients') as OAuthClient[];
  }

  /** The locks that have not run out. */
  locks(now: number): HeldLock[] {
    const all = this.list(this.layout.softLocks, 'locks') as HeldLock[];
    return all.filter(({ expiresAt }) => Date.parse(expiresAt) > now);
  }

  lockOn(path: string, now: number): Lock | null {
    const held = this.locks(now).find((lock) => lock.path === path);
    return held ? { holder: held.holder, expiresAt: held.expiresAt } : null;
  }

  /** Null once the file's size or time shows that another program has written it. */
  attribution(path: string, stats: fs.BigIntStats): Attribution | null {
    const stored = parse(textOf(this.layout.attribution(path)) ?? '{}') as Attribution | undefined;
    const holds = stored?.size === Number(stats.size) && stored.mtimeNs === String(stats.mtimeNs);
    return holds ? stored : null;
  }

  private list(file: string, field: string): readonly unknown[] {
    const text = textOf(file);
    if (text === undefined) return [];
    const known = this.parsed.get(file);
    if (known?.text === text) return known.list;
    const list = (parse(text) as Record<string, unknown> | undefined)?.[field];
    if (!Array.isArray(list)) {
      throw new StartupFault(`${file} is damaged. Restore it from a backup, or delete it.`);
    }
    this.parsed.set(file, { text, list });
    return list;
  }
}

function textOf(file: string): string | undefined {
  // Asking first is far cheaper than the exception, and most notes have no attribution.
  return unlessMissing(
    () => fs.statSync(file, { throwIfNoEntry: false }) && fs.readFileSync(file, 'utf8'),
  );
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
