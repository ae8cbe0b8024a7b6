import { isUtf8 } from 'node:buffer';
import { lookup } from 'mrmime';
import { foldName, lastPart } from '#markdown';
import {
  forbiddenProposal,
  isRefused,
  LIMITS,
  noAccess,
  proposalNotFound,
  type Refused,
  refuse,
} from '#proposals';
import type { VaultView } from '#vault';
import { advance } from '../arguments/characters';
import { Integer } from '../arguments/fields';
import { fillPage } from './answer-size';
import { isBareName, newestDraft } from './note-meant';
import { pdfAnswer } from './pdf-answer';
import { LONG_ANSWER, NotePath, ProposalToRead } from './shared-arguments';
import { tool } from './tool';

const MIB = 1024 * 1024;
/** Model APIs refuse a larger image. */
const MAX_BYTES = { image: 5 * MIB, pdf: 64 * MIB, other: LIMITS.attachmentBytes };

/** The kinds of image that models take, by how their files start. */
const SIGNATURES: [mimeType: string, start: RegExp][] = [
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF.{4}WEBP/s],
];
/** A small file of these types can happen to be valid UTF-8. `.ts` is listed as `video/mp2t`. */
const NEVER_TEXT = /^audio\/|^video\/(?!mp2t)|\/zip$/;

interface Attachment {
  path: string;
  bytes: Buffer;
}

class AttachmentArguments {
  @NotePath('Or its name alone.')
  path!: string;

  @Integer('The last nextOffset.', 0)
  offset?: number;

  @Integer('In a PDF, the page to start at.', 1)
  page?: number;

  @ProposalToRead()
  proposal?: string;
}

export const readAttachment = tool({
  name: 'read_attachment',
  title: 'Read an attachment',
  description: 'Shows an image, or the text of a PDF, SVG, CSV or the like.',
  Arguments: AttachmentArguments,
  needs: 'read',
  async run(args, context) {
    const file =
      findInProposal(args, context.vault) ?? (await findAttachment(args.path, context.vault));
    if (isRefused(file)) return file;
    const { path, bytes } = file;
    const kind = kindOf(path);
    if (kind === 'pdf') return pdfAnswer(file, args, context);
    if (kind === 'image') return imageAnswer(path, bytes);
    const mimeType = lookup(path) ?? 'text/plain';
    if (NEVER_TEXT.test(mimeType) || bytes.includes(0) || !isUtf8(bytes)) {
      return refuse('unsupportedFile', `${path} is not an image, a PDF or text in UTF-8.`);
    }
    const { offset = 0 } = args;
    const text = new TextDecoder().decode(bytes);
    const from = advance(text, 0, offset, text.length);
    const fieldsFor = (count: number): object => {
      const to = advance(text, from, count, text.length);
      const nextOffset = to < text.length ? offset + count : undefined;
      return { nextOffset, content: text.slice(from, to) };
    };
    const total = Math.min(LONG_ANSWER, text.length - from);
    return fillPage({ path, mimeType, size: bytes.length }, total, fieldsFor, context.maxBytes);
  },
});

function kindOf(path: string): keyof typeof MAX_BYTES {
  const mimeType = lookup(path) ?? '';
  if (mimeType === 'application/pdf') return 'pdf';
  return mimeType.startsWith('image/') && mimeType !== 'image/svg+xml' ? 'image' : 'other';
}

/** Pictures saved from the web often have the wrong ending, and models refuse a wrong type. */
function imageAnswer(path: string, bytes: Buffer): object {
  const start = bytes.toString('latin1', 0, 12);
  const [mimeType] = SIGNATURES.find(([, pattern]) => pattern.test(start)) ?? [];
  if (mimeType) return { path, mimeType, size: bytes.length, data: bytes.toString('base64') };
  return refuse(
    'unsupportedFile',
    `${path} is not a PNG, JPEG, GIF or WebP image, which are the kinds that models take.`,
  );
}

/** Undefined unless the proposal writes that file. */
function findInProposal(
  { path: given, proposal: id }: AttachmentArguments,
  vault: VaultView,
): Attachment | Refused | undefined {
  if (id === undefined) return undefined;
  const proposal = vault.proposals.get(id);
  if (!proposal) return proposalNotFound(id);
  const forbidden = forbiddenProposal(vault.access, proposal);
  if (forbidden) return forbidden;
  const written = proposal.changes.flatMap(({ path, newPath = path, after }) =>
    after?.kind === 'bytes' ? { path: newPath, bytes: after.bytes } : [],
  );
  const located = vault.files.locate(given);
  const wanted = foldName(isRefused(located) ? given : located.path.replace(/\.md$/, ''));
  const file =
    written.find(({ path }) => foldName(path) === wanted) ??
    written.find(({ path }) => isBareName(given) && foldName(lastPart(path)) === wanted);
  if (!file) return undefined;
  const maxBytes = MAX_BYTES[kindOf(file.path)];
  if (file.bytes.length <= maxBytes) return { path: file.path, bytes: Buffer.from(file.bytes) };
  return refuse('tooLarge', `${file.path} is larger than the limit of ${maxBytes / MIB} MiB.`);
}

/** By its path, or else as an embed would find it. */
async function findAttachment(given: string, vault: VaultView): Promise<Attachment | Refused> {
  const maxBytes = MAX_BYTES[kindOf(given)];
  const exact = await vault.files.attachment(given, maxBytes);
  // A bare name says nothing of the top folder, which may be closed to this key.
  const isTopClosed =
    isRefused(exact) &&
    exact.error.code === 'forbidden' &&
    isBareName(given) &&
    !vault.access.canSee(given);
  const resolved = (isRefused(exact) ? isTopClosed : !exact.bytes) && vault.index.resolve(given);
  const found = resolved ? await vault.files.attachment(resolved, maxBytes) : exact;
  // The refusal must not name a path that the caller did not.
  if (isRefused(found)) return found.error.code === 'forbidden' ? noAccess(given) : found;
  const { path, bytes } = found;
  if (bytes) return { path, bytes };
  const draft = await newestDraft(path, vault);
  if (draft) {
    const hint = `Your pending proposal ${draft.proposal} has it: pass that id as proposal.`;
    return refuse('noteNotFound', `There is no file at ${path} yet.`, hint);
  }
  const near = vault.index.nearNames(path).join(', ');
  const hint = near
    ? `Files with similar names: ${near}`
    : 'Find it with list_notes and kind "attachments".';
  return refuse('noteNotFound', `There is no file at ${path}.`, hint);
}
