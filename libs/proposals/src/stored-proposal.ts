// A proposal as its file, the event log and the admin routes have it. docs/internals/storage.md has the format.
import * as z from 'zod/mini';
import { LIMITS } from './limits';
import {
  asBytes,
  asText,
  type Change,
  type ChangeWith,
  type Effect,
  type EffectLists,
  type Filing,
  headline,
  oneNoteEffect,
  type Proposal,
  type RepeatableArgs,
  sourceOf,
  targetOf,
  textIn,
  type Unread,
} from './proposal';

/** A change to a note, with its whole text on both sides. */
export type NoteChange = ChangeWith<string, never>;

type AttachmentChange = Omit<Unread, 'kind'> & { path: string; before: null; after: null } & (
    { operation: 'move'; newPath: string } | { operation: 'delete'; newPath?: undefined }
  );

/** An attachment that gets new bytes. With no texts and no `size`, older versions cannot read it. */
type BytesChange = { path: string; before: null; after: null; afterBase64: string } & (
  | { operation: 'create'; newPath?: undefined; beforeBase64?: undefined }
  | { operation: 'modify'; newPath?: undefined; beforeBase64: string }
  | { operation: 'move'; newPath: string; beforeBase64: string }
);

export type StoredChange = NoteChange | AttachmentChange | BytesChange;

/** `path` is only for people who look at the file. A list that is empty is left out. */
export interface StoredChangeset extends Partial<EffectLists> {
  operation: 'changeset';
  path: string;
  newPath?: undefined;
  changes: StoredChange[];
}

export type StoredProposal = Filing & Pick<Effect, 'jobs'> & (NoteChange | StoredChangeset);

export function toStored(proposal: Proposal): StoredProposal {
  const { changes, isChangeset, folders, redirects, headings, skipped, reason, ...filing } =
    proposal;
  const stored = changes.map(toStoredChange);
  const first = stored[0] as NoteChange;
  if (!isChangeset) return { ...filing, ...first, reason };
  const lists = Object.entries({ folders, redirects, headings, skipped });
  const filled = Object.fromEntries(lists.filter(([, list]) => list.length > 0));
  return {
    ...filing,
    operation: 'changeset',
    path: headline(proposal).path,
    changes: stored,
    ...filled,
    reason,
  };
}

export function toStoredChange(change: Change): StoredChange {
  const { before, after } = change;
  const unread = before?.kind === 'unread' && { size: before.size, modified: before.modified };
  return {
    ...change,
    before: textIn(before),
    after: textIn(after),
    ...unread,
    ...(before?.kind === 'bytes' && { beforeBase64: before.bytes.toString('base64') }),
    ...(after?.kind === 'bytes' && { afterBase64: after.bytes.toString('base64') }),
  } as StoredChange;
}

export function fromStored(stored: StoredProposal): Proposal {
  const { id, timestamp, agentLabel, tool, reason, jobs, ...effect } = stored;
  const filing = { id, timestamp, agentLabel, tool, reason, ...(jobs && { jobs }) };
  if (effect.operation !== 'changeset')
    return { ...filing, ...oneNoteEffect(fromStoredChange(effect)) };
  const { folders = [], redirects = [], headings = [], skipped = [] } = effect;
  const changes = effect.changes.map(fromStoredChange);
  return { ...filing, changes, folders, redirects, headings, skipped, isChangeset: true };
}

function fromStoredChange(stored: StoredChange): Change {
  if ('afterBase64' in stored) {
    const { beforeBase64, afterBase64, ...change } = stored;
    const [before, after] = [beforeBase64, afterBase64].map((each) =>
      each === undefined ? null : asBytes(Buffer.from(each, 'base64')),
    );
    return { ...change, before, after } as Change;
  }
  if (stored.before !== null || stored.after !== null) {
    const before = stored.before === null ? null : asText(stored.before);
    // A text that only moves is held once.
    const isSame = stored.after === stored.before;
    const after = isSame ? before : stored.after === null ? null : asText(stored.after);
    return { ...stored, before, after } as Change;
  }
  const { size, modified, ...change } = stored;
  const before: Unread = { kind: 'unread', size, ...(modified !== undefined && { modified }) };
  return { ...change, before, after: change.newPath === undefined ? null : before } as Change;
}

/** Half a surrogate pair has no UTF-8 form, and would be written as a replacement character. */
const text = z.string().check(z.refine((value) => value.isWellFormed()));
/** A field that may be left out may be null too. */
const optional = <Type extends z.ZodMiniType>(
  type: Type,
): z.ZodMiniType<z.output<Type> | undefined> =>
  z.optional(
    z.pipe(
      z.nullable(type),
      z.transform((value) => value ?? undefined),
    ),
  );
const stays = { path: text, newPath: optional(z.never()) };
const moves = { operation: z.literal('move'), path: text, newPath: text };
const deletes = { operation: z.literal('delete'), ...stays, after: z.null() };
const args = optional(z.custom<RepeatableArgs>((value) => typeof value === 'object'));

const NOTE_CHANGE = z.discriminatedUnion('operation', [
  z.object({ operation: z.literal('create'), ...stays, before: z.null(), after: text, args }),
  z.object({ operation: z.literal('modify'), ...stays, before: text, after: text, args }),
  z.object({ ...deletes, before: text, args }),
  z.object({ ...moves, before: text, after: text, args }),
]);

const LINKS = z.object({
  linksOnly: z.catch(optional(z.literal(true)), undefined),
  afterAsSeen: optional(text),
});

const base64 = z.string().check(z.refine(isAttachmentInBase64));
const bytes = { before: z.null(), after: z.null(), afterBase64: base64 };

const CHANGE = z.union([
  z.intersection(NOTE_CHANGE, LINKS),
  z.object({ operation: z.literal('create'), ...stays, ...bytes }),
  z.object({ operation: z.literal('modify'), ...stays, ...bytes, beforeBase64: base64 }),
  z.object({ ...moves, ...bytes, beforeBase64: base64 }),
  z.object({ ...moves, before: z.null(), after: z.null(), size: z.int() }),
  z.object({ ...deletes, before: z.null(), size: z.int(), modified: text }),
]);

const HEADING = z.object({
  path: text,
  heading: text,
  nth: z.optional(z.int()),
  newHeading: text,
  newNth: z.optional(z.int()),
  newPath: z.optional(text),
});

const inFolder = { folder: z.optional(text) };
const JOB = z.discriminatedUnion('tool', [
  z.object({ tool: z.literal('rename_tag'), tag: text, newTag: text, ...inFolder }),
  z.object({ tool: z.literal('rename_property'), key: text, newKey: text, ...inFolder }),
  z.object({ tool: z.literal('replace_text'), oldText: text, newText: text, ...inFolder }),
]);

const CHANGESET = z.object({
  operation: z.literal('changeset'),
  path: z.catch(text, ''),
  changes: z
    .array(CHANGE)
    .check(z.minLength(1), z.maxLength(LIMITS.changesetFiles), z.refine(areDistinct)),
  folders: optional(z.array(z.object({ path: text, newPath: z.nullable(text) }))),
  redirects: optional(z.array(z.object({ path: text, redirectTo: text }))),
  headings: optional(z.array(HEADING)),
  skipped: z.catch(optional(z.array(text)), undefined),
});

/** Only in a changeset may a move change the text. */
const EFFECT = z.union([
  NOTE_CHANGE.check(
    z.refine(({ operation, before, after }) => operation !== 'move' || before === after),
  ),
  CHANGESET,
]);

const FILING = z.object({
  id: text,
  timestamp: z.iso.datetime({ offset: true }),
  agentLabel: text,
  tool: text,
  reason: optional(text),
  jobs: z.catch(optional(z.array(JOB)), undefined),
});

/** Reads the text of the proposal file `<id>.json`; undefined if it is not that proposal. */
export function parseProposal(json: string, id: string): Proposal | undefined {
  let value: unknown;
  try {
    value = JSON.parse(json.replace(/^\ufeff/, ''));
  } catch {
    return undefined;
  }
  const proposal = readProposal(value);
  return proposal?.id === id ? proposal : undefined;
}

/** Undefined if the value is no stored proposal. */
export function readProposal(value: unknown): Proposal | undefined {
  const [filing, effect] = [FILING.safeParse(value).data, EFFECT.safeParse(value).data];
  return filing && effect ? fromStored({ ...filing, ...effect }) : undefined;
}

/** Node's decoder skips what it cannot read, so only encoding the result again shows damage. */
function isAttachmentInBase64(value: string): boolean {
  const decoded = Buffer.from(value, 'base64');
  return decoded.length <= LIMITS.attachmentBytes && decoded.toString('base64') === value;
}

/** No file may be changed twice, and no two may end at one path. */
export function areDistinct(changes: Pick<Change, 'operation' | 'path' | 'newPath'>[]): boolean {
  return [sourceOf, targetOf].every((side) => {
    const paths = changes.flatMap((change) => side(change) ?? []);
    return new Set(paths).size === paths.length;
  });
}
