// What write_attachment does to a draft, and which names are an attachment's and no note's.
import { isTextFile } from '#markdown';
import type { StepCall } from '../commands';
import { LIMITS } from '../limits';
import { isRefused, type Refused, refuse } from '../refusal';
import type { Draft } from './draft';
import { type DraftFile, newFile, pathOf } from './history';

type Call = Extract<StepCall, { tool: 'write_attachment' }>;

/** Left out are the endings that notes' titles have too, as in "Node.js" or "example.com". */
const ATTACHMENT_ENDINGS = new Set(
  [
    'png jpg jpeg gif webp svg avif bmp heic heif tif tiff ico psd',
    'mp3 m4a wav ogg opus flac aac 3gp mp4 m4v mov avi mkv webm ogv',
    'pdf epub doc docx xls xlsx ppt pptx odt ods odp rtf zip gz 7z',
    'csv tsv txt json xml yaml yml html htm ics vcf gpx bib drawio',
  ].flatMap((line) => line.split(' ')),
);

const TOO_LARGE = refuse('tooLarge', 'The attachment is larger than the limit of 10 MiB.');

/** The refusal to make a new note of a name such as `chart.svg`, by adding `.md` to it. */
export function checkNoteName(given: string): Refused | undefined {
  const ending = /\.(\w+)$/.exec(given)?.[1]?.toLowerCase();
  if (ending === undefined || !ATTACHMENT_ENDINGS.has(ending)) return undefined;
  return refuse(
    'unsupportedFile',
    `${given} is the name of an attachment, not of a note.`,
    `To save such a file, use write_attachment. For a note, use ${JSON.stringify(`${given}.md`)}.`,
  );
}

export function writeAttachment(draft: Draft, call: Call): Refused | undefined {
  const after = decode(call);
  if (isRefused(after)) return after;
  const found = draft.findToChange(call.path, { exact: true });
  if (found.kind === 'offloaded') return { error: { ...found.error, code: 'targetAlreadyExists' } };
  if (found.kind !== 'file' && found.kind !== 'absent') return { error: found.error };
  if (isTextFile(found.path)) return isANote(found.path);
  if (found.kind === 'absent' && found.badName) return { error: found.badName };

  const file = found.kind === 'file' ? found.file : create(draft, found.path);
  const before = file.bytes ? file.bytes.before : bytesOnDisk(draft, file);
  if (isRefused(before)) return before;
  draft.setBytes(file, { before, after });
  return undefined;
}

/** Unlike a note, an attachment that an earlier step deleted at this path still goes to the trash. */
function create(draft: Draft, path: string): DraftFile {
  const file = newFile();
  draft.tick();
  draft.place(file, path);
  return file;
}

function bytesOnDisk(draft: Draft, file: DraftFile): Buffer | Refused | undefined {
  if (!file.origin) return undefined;
  if (isTextFile(file.origin.path)) return isANote(file.origin.path);
  const found = draft.vault.files.note(file.origin.path, { exact: true, withBytes: true });
  if (found.kind === 'unreadable' && found.bytes) return found.bytes;
  if (found.kind === 'unknown') return { error: found.error };
  if (file.origin.file.size <= LIMITS.attachmentBytes) {
    return refuse('contentDrifted', `${file.origin.path} has just changed.`, 'Try again.');
  }
  return refuse(
    'tooLarge',
    `${pathOf(file)} is larger than the limit of 10 MiB, so it cannot be replaced.`,
    'Delete it in an earlier step, or choose another path.',
  );
}

function isANote(path: string): Refused {
  return refuse('unsupportedFile', `${path} is a note, not an attachment.`, 'Use write_note.');
}

function decode({ text, base64 }: Call): Buffer | Refused {
  if ((text === undefined) === (base64 === undefined)) {
    return refuse('invalidArguments', 'Give either text or base64.');
  }
  const bytes = text === undefined ? decodeBase64(base64 as string) : Buffer.from(text);
  return isRefused(bytes) || bytes.length <= LIMITS.attachmentBytes ? bytes : TOO_LARGE;
}

/** Line breaks, which the `base64` command writes, are allowed, and padding is optional. */
function decodeBase64(base64: string): Buffer | Refused {
  const plain = base64.replace(/[\r\n]/g, '');
  const bytes = Buffer.from(plain, 'base64');
  // Node's decoder skips what it cannot read, so only encoding the result again shows damage.
  const again = bytes.toString('base64');
  if (again === plain.padEnd(4 * Math.ceil(plain.length / 4), '=')) return bytes;
  return refuse(
    'invalidArguments',
    'base64 is not valid: it is cut short, or holds other characters than A-Z, a-z, 0-9, + and /.',
    'Send the file\'s bytes alone, with no "data:" prefix. For a text file, use text.',
  );
}
