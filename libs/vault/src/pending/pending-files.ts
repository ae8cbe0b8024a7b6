// The files of a key's pending proposals, as those would leave them. They are held in the gateway's
// memory for that key alone, and never enter the index.
import { LRUCache } from 'lru-cache';
import {
  type Access,
  asSeenWith,
  forbiddenProposal,
  type Proposal,
  type ProposalSummary,
  sizeOf,
  type Work,
} from '#proposals';
import { PendingWords } from './pending-words';

export interface PendingFile {
  proposal: string;
  /** When the proposal was filed. */
  timestamp: string;
  path: string;
  size: number;
  /** An attachment has none. */
  text?: string;
}

export interface PendingFiles {
  /** Those of the newest proposal first. */
  files: PendingFile[];
  words: PendingWords;
  /** How many proposals are wholly or partly left out, to bound the work. */
  unsearched: number;
}

interface Proposals {
  pending(): readonly ProposalSummary[];
  bytes(id: string): number;
  get(id: string): Proposal | undefined;
}

interface Loaded {
  files: PendingFile[];
  /** The size of the proposal's file. */
  storedBytes: number;
  /** What its files count towards `MAX.characters`. */
  characters: number;
  isWhole: boolean;
}

const MAX = { proposals: 2000, storedBytes: 48 * 1024 * 1024, characters: 4_000_000 };
/** Parsing a longer text would hold up other callers. */
const MAX_TEXT = 256 * 1024;
/** So that files without text are bounded too. */
const CHARACTERS_PER_FILE = 200;

class Cache {
  /** A summary lives as long as its proposal is pending, and so do these texts. */
  readonly loaded = new WeakMap<ProposalSummary, Loaded>();
  readonly words = new PendingWords();
  characters = 0;
}

/** A key has an `Access` of its own, which is replaced when its rules change. */
const caches = new LRUCache<Access, Cache>({
  max: 8,
  ttl: 10 * 60_000,
  ttlAutopurge: true,
  updateAgeOnGet: true,
});

export function* pendingFiles(proposals: Proposals, access: Access): Work<PendingFiles> {
  const all = proposals.pending();
  const [newest, total] = [all.slice(-MAX.proposals).reverse(), all.length];
  let cache = caches.get(access);
  // Words are only ever added, so the cache starts again once many are of resolved proposals.
  if (!cache || cache.characters > 3 * MAX.characters) cache = new Cache();
  if (total > 0) caches.set(access, cache);
  else caches.delete(access);

  const files: PendingFile[] = [];
  let [storedBytes, characters, searched] = [0, 0, 0];
  for (const summary of newest) {
    if (characters >= MAX.characters) break;
    let loaded = cache.loaded.get(summary);
    const bytes = loaded?.storedBytes ?? proposals.bytes(summary.id);
    if (storedBytes + bytes > MAX.storedBytes) continue;
    if (!loaded) {
      loaded = load(proposals.get(summary.id), bytes, access);
      cache.loaded.set(summary, loaded);
      cache.characters += loaded.characters;
      yield;
    }
    storedBytes += bytes;
    characters += loaded.characters;
    searched += Number(loaded.isWhole);
    files.push(...loaded.files);
  }
  return { files, words: cache.words, unsearched: total - searched };
}

function load(proposal: Proposal | undefined, storedBytes: number, access: Access): Loaded {
  const loaded: Loaded = { files: [], storedBytes, characters: 0, isWhole: true };
  if (!proposal || forbiddenProposal(access, proposal)) return loaded;
  const { id, timestamp } = proposal;
  for (const change of proposal.changes) {
    const { path, newPath = path, after } = asSeenWith(access, change);
    if (!after) continue;
    const text = after.kind === 'text' ? after.text : undefined;
    const length = text?.length ?? 0;
    if (length > MAX_TEXT || loaded.characters >= MAX.characters) {
      loaded.isWhole = false;
      continue;
    }
    loaded.files.push({ proposal: id, timestamp, path: newPath, size: sizeOf(after), text });
    loaded.characters += length + CHARACTERS_PER_FILE;
  }
  return loaded;
}
