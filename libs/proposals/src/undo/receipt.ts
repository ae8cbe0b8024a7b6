// The receipt for a decision: all that undoing it takes. The caller holds it, and Lettuce keeps none.
import { hash } from 'node:crypto';
import * as z from 'zod/mini';
import type { Receipt } from '../answers';
import type { FileStats } from '../note-state';
import { jsonSize } from '../json-size';
import { LIMITS } from '../limits';
import type { Proposal } from '../proposal';
import { type Refused, refuse } from '../refusal';
import { readProposal, toStored } from '../stored-proposal';

const text = z.string().check(z.refine((value) => value.isWellFormed()));
const id = z.int().check(z.minimum(0));

const FILE = z.object({
  /** Where it was before the accept. Null if the accept created it. */
  from: z.nullable(text),
  /** Where the accept left it, which for a deleted file is in the trash. */
  to: text,
  /** The `versionOf` what the accept left there. */
  version: text,
  /** What it held: a text, or the position of the change that has it. Left out if it was not read. */
  before: z.optional(z.union([text, id])),
  /** The accept only rewrote its links. */
  linksOnly: z.optional(z.literal(true)),
});

const FOLDER = z.object({
  path: text,
  mode: z.optional(id.check(z.maximum(0o7777))),
  owner: z.optional(z.object({ uid: id, gid: id })),
  extended: z.optional(z.record(text, text)),
});

const APPLIED = z.object({
  files: z.array(FILE),
  /** The dot files and symlinks that went along with a folder. */
  unlisted: z.array(z.object({ from: text, to: text })),
  newFolders: z.array(text),
  oldFolders: z.array(FOLDER),
  /** A file was hidden from a key in spite of its folder, so moving it back must not show it. */
  revealsNothing: z.boolean(),
});

const CONTENTS = z.object({
  proposal: z.unknown(),
  /** Tells the owner's key from a later one with its label. Left out if it had none. */
  keyCreatedAt: z.optional(text),
  /** Left out if no file changed, as in a reject. */
  applied: z.optional(APPLIED),
});

export type AppliedFile = z.output<typeof FILE>;
/** What an accept did to the vault. */
export type Applied = z.output<typeof APPLIED>;
export type ReceiptContents = Omit<z.output<typeof CONTENTS>, 'proposal'> & { proposal: Proposal };

/** Leaves room in the request for the digest and a flag. */
export const MAX_RECEIPT_BYTES = LIMITS.requestBytes - 1024;

export const DAMAGED = refuse(
  'invalidArguments',
  'The receipt is damaged, so nothing was undone.',
  'Send the "undo" of an accept or a reject exactly as it was given.',
);

/** A digest of a file's content, or for a file that is not read its size and time. */
export function versionOf(file: string | Buffer | FileStats): string {
  if (typeof file === 'string' || Buffer.isBuffer(file)) return hash('sha256', file, 'base64url');
  return `${file.size} ${file.modified}`;
}

/**
 * Undefined if the receipt is too large for a request. The contents are one text, since a request may hold
 * only so many values. The digest shows damage; it is no signature, so every path is checked too.
 */
export function sealReceipt({ proposal, ...contents }: ReceiptContents): Receipt | undefined {
  const value = { proposal: toStored(proposal), ...contents };
  if (jsonSize(value) > MAX_RECEIPT_BYTES) return undefined;
  const receipt = JSON.stringify(value);
  const fits = jsonSize(receipt) <= MAX_RECEIPT_BYTES;
  return fits ? { receipt, digest: versionOf(receipt) } : undefined;
}

export function openReceipt({ receipt, digest }: Receipt): ReceiptContents | Refused {
  if (typeof receipt !== 'string' || versionOf(receipt) !== digest) return DAMAGED;
  let value: unknown;
  try {
    value = JSON.parse(receipt);
  } catch {
    return DAMAGED;
  }
  const contents = CONTENTS.safeParse(value).data;
  const proposal = contents && readProposal(contents.proposal);
  return proposal ? { ...contents, proposal } : DAMAGED;
}
