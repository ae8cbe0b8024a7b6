import fs from 'node:fs';
import { type Attribution, type Key, type Lock, type OAuthClient, sameLabel } from '#proposals';
import type { Layout } from '../layout';
import { unlessMissing } from '../read-file';
import { StartupFault } from '../settings';
import { isUnchanged, type Stamp, stampOf } from '../stamp';

export type HeldLock = { path: string } & Lock;

type Content = Record<string, unknown>;

/** Reads keys, OAuth clients, soft-locks and attribution. Each call sees the worker's latest write. */
export class StateFiles {
  private readonly parsed = new Map<string, { stamp: Stamp; content: Content }>();

  constructor(private readonly layout: Layout) {}

  vaultId(): string | undefined {
    return this.contentOf(this.layout.state)?.vaultId as string | undefined;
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
    const content = this.contentOf(file);
    if (!content) return [];
    const list = content[field];
    if (Array.isArray(list)) return list;
    throw new StartupFault(`${file} is damaged. Restore it from a backup, or delete it.`);
  }

  /** Undefined if the file is missing, and empty if it is damaged. It is read only if it has changed. */
  private contentOf(file: string): Content | undefined {
    return unlessMissing(() => {
      const stats = fs.statSync(file, { throwIfNoEntry: false });
      if (!stats) return undefined;
      const known = this.parsed.get(file);
      if (isUnchanged(known?.stamp, stats)) return known?.content;
      const stamp = stampOf(stats);
      const content = (parse(fs.readFileSync(file, 'utf8')) ?? {}) as Content;
      this.parsed.set(file, { stamp, content });
      return content;
    });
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
