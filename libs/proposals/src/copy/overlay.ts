import type { FilesNamed } from '#markdown';
import type { CopyListing } from '../copy-contract';
import type { VaultFacts } from '../facts';
import {
  asText,
  type Change,
  type Content,
  type Effect,
  pathsOf,
  sourceOf,
  targetOf,
} from '../proposal';
import { PendingLinks } from './links';
import { pendingInCopy } from './pending';

export interface OverlayFile {
  content: Content;
  /** Left out for a new file. */
  origin?: { path: string; content: Content };
}

interface LinkIndex {
  filesNamed: FilesNamed;
  filesLinkingTo(keys: ReadonlySet<string>): string[];
}

/** How the key's pending proposals make its working copy differ from the vault. */
export class Overlay {
  readonly pending: CopyListing['pending'];
  readonly isStale: boolean;
  readonly goneFolders: string[];
  private readonly links: PendingLinks;
  /** By the path at which each leaves its file. */
  private readonly arriving = new Map<string, { change: Change; effect: Effect }>();
  /** From each change's source to its target. */
  private readonly leaving = new Map<string, string | undefined>();
  /** The files whose links an accept may rewrite. */
  private readonly linking: Set<string>;

  /** With `asked`, it reads no other files, and answers only for those. */
  constructor(
    private readonly vault: VaultFacts,
    index: LinkIndex,
    private readonly asked?: ReadonlySet<string>,
  ) {
    const pending = pendingInCopy(vault, index.filesNamed, asked);
    const effects = pending.map(({ proposal, shown }): Effect => ({ ...proposal, changes: shown }));
    for (const effect of effects) {
      for (const change of effect.changes) {
        const [source, target] = [sourceOf(change), targetOf(change)];
        if (source) this.leaving.set(source, target);
        if (target) this.arriving.set(target, { change, effect });
      }
    }
    this.links = new PendingLinks(effects, index.filesNamed);
    this.linking = new Set(this.links.keys.size > 0 ? index.filesLinkingTo(this.links.keys) : []);
    this.goneFolders = effects.flatMap(({ folders }) => folders.map(({ path }) => path));
    this.isStale = pending.some(({ isStale }) => isStale);
    this.pending = pending.map(({ stored, shown }) => ({
      id: stored.id,
      paths: pathsOf({ changes: shown }),
    }));
  }

  /** The `asked` paths and where their files go, or without those all that may differ from the vault. */
  paths(): string[] {
    const { asked, leaving, arriving, linking } = this;
    if (!asked) return [...new Set([...leaving.keys(), ...arriving.keys(), ...linking])];
    return [...new Set([...asked].flatMap((path) => [path, leaving.get(path) ?? path]))];
  }

  /** Null if a file has left the path, and undefined if it is as in the vault. */
  at(path: string): OverlayFile | null | undefined {
    const { change, effect } = this.arriving.get(path) ?? {};
    if (change?.after) {
      const { before, after } = change;
      return {
        content:
          after.kind === 'text' ? asText(this.links.follow(path, after.text, effect)) : after,
        origin: before ? { path: change.path, content: before } : undefined,
      };
    }
    if (this.leaving.has(path)) return null;
    const note = this.linking.has(path) ? this.vault.files.note(path) : undefined;
    if (note?.kind !== 'present' || note.path !== path) return undefined;
    const text = this.links.follow(path, note.text);
    const origin = { path, content: asText(note.text) };
    return text === note.text ? undefined : { content: asText(text), origin };
  }
}
