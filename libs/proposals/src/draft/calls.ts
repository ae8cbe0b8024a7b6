// What each writing tool does to a draft. After a refusal the draft is of no further use.
import {
  appendToNote,
  applyEdits,
  foldName,
  isWithin,
  lastPart,
  renamedHeadings,
  renameHeading,
  updateFrontmatter,
} from '#markdown';
import type { StepCall, WriteCall } from '../commands';
import { forbiddenFolder } from '../forbidden';
import { LIMITS } from '../limits';
import type { RepeatableArgs } from '../proposal';
import { isRefused, type Refused, refuse, refusedAt } from '../refusal';
import { isPartVersion } from '../version';
import { checkNoteName, writeAttachment } from './attachments';
import { type Draft, tooLarge } from './draft';
import { type DraftFile, pathOf } from './history';
import { followFolder, runJob } from './jobs';
import { moveSection } from './move-section';
import {
  checkSize,
  checkVersion,
  fileFrom,
  type FoundFile,
  goneHint,
  namesFolder,
  newSyntaxFault,
  noteFrom,
} from './notes';

type CallOf<Tool extends StepCall['tool']> = Extract<StepCall, { tool: Tool }>;
type TextCall = CallOf<'apply_edits' | 'append_to_note' | 'update_frontmatter'>;

const ONLY_A_PART = refuse(
  'invalidArguments',
  'ifVersion came with only a part of the note, and write_note would delete the rest.',
  'Change a part with apply_edits or append_to_note. To replace it all, call read_note with only ' +
    "the path, follow nextCursor to the end, and pass the last page's version.",
);

export function applyCall(draft: Draft, call: WriteCall): Refused | undefined {
  const refused =
    call.tool === 'apply_changes'
      ? applySteps(draft, call.steps)
      : (applyStep(draft, call) ?? draft.checkLimits());
  return refused ?? checkSyntax(draft);
}

function applySteps(draft: Draft, steps: StepCall[]): Refused | undefined {
  for (const [step, each] of steps.entries()) {
    draft.step = step;
    const refused = applyStep(draft, each) ?? draft.checkLimits();
    if (refused) return refusedAt(step, each.tool, refused);
  }
  return undefined;
}

function checkSyntax(draft: Draft): Refused | undefined {
  for (const file of draft.files) {
    const { origin, text } = file;
    const path = pathOf(file);
    if (path === null || text === null || text === origin?.text) continue;
    const fault = newSyntaxFault(path, text, origin);
    if (fault === undefined) continue;
    const message = `${path} would not open: ${fault}.`;
    return refuse('invalidArguments', message, 'Nothing was changed or filed. Correct the text.');
  }
  return undefined;
}

function applyStep(draft: Draft, call: StepCall): Refused | undefined {
  switch (call.tool) {
    case 'write_note':
      return writeNote(draft, call);
    case 'write_attachment':
      return writeAttachment(draft, call);
    case 'rename_tag':
    case 'rename_property':
    case 'replace_text':
      return runJob(draft, call);
    case 'move_section':
      return moveSection(draft, call);
    case 'rename_heading':
      return renameHeadingIn(draft, call);
    case 'move_note':
      return namesFolder(call.path) ? changeFolder(draft, call) : move(draft, call);
    case 'delete_note':
      return namesFolder(call.path) ? changeFolder(draft, call) : remove(draft, call);
    default:
      return editText(draft, call);
  }
}

function writeNote(draft: Draft, call: CallOf<'write_note'>): Refused | undefined {
  const { content, ifVersion } = call;
  const found = draft.findToChange(call.path);
  if (found.kind === 'offloaded') return { error: { ...found.error, code: 'targetAlreadyExists' } };
  if (isPartVersion(ifVersion)) return ONLY_A_PART;
  let file: DraftFile;
  if (found.kind === 'absent') {
    const refused =
      checkNoteName(call.path) ?? checkVersion(found.path, draft.revivedAt(found.path), ifVersion);
    if (refused) return refused;
    if (found.badName) return { error: found.badName };
    draft.tick();
    file = draft.create(found.path, content);
  } else {
    const note = noteFrom(draft, found, ifVersion);
    if (isRefused(note)) return note;
    file = note.file;
    draft.edit(file, content);
  }
  if (file.origin) file.replacedAtStep ??= draft.step;
  return checkSize(content);
}

/** The refusal of a live call in which `write_note` replaces a text that the caller has not read. */
export function checkReplacedWereRead(draft: Draft, call: WriteCall): Refused | undefined {
  const file = [...draft.files].find((each) => each.replacedAtStep !== undefined && !each.isRead);
  if (file?.replacedAtStep === undefined) return undefined;
  const refused = refuse(
    'invalidArguments',
    `${file.origin?.path} exists, and write_note needs ifVersion to replace its text at once.`,
    'Read the whole note with read_note, and pass its version as ifVersion. ' +
      'To change only a part, use apply_edits or append_to_note.',
  );
  if (call.tool !== 'apply_changes') return refused;
  return refusedAt(file.replacedAtStep, 'write_note', refused);
}

function editText(draft: Draft, call: TextCall): Refused | undefined {
  const note = noteFrom(draft, draft.findToChange(call.path), call.ifVersion);
  if (isRefused(note)) return note;
  const text = textAfter(call, note.text);
  if (isRefused(text)) return text;
  draft.edit(note.file, text, repeatableArgs(call));
  return checkSize(text);
}

function textAfter(call: TextCall, text: string): string | Refused {
  switch (call.tool) {
    case 'apply_edits':
      return applyEdits(text, call.edits, LIMITS.noteBytes);
    case 'append_to_note':
      return appendToNote(text, call.content, call.heading);
    case 'update_frontmatter':
      return updateFrontmatter(text, repeatableArgs(call) as object);
  }
}

function repeatableArgs(call: TextCall): RepeatableArgs | undefined {
  if (call.tool !== 'append_to_note' && call.tool !== 'update_frontmatter') return undefined;
  const { tool, path, ifVersion, ...args } = call;
  return args;
}

function renameHeadingIn(draft: Draft, call: CallOf<'rename_heading'>): Refused | undefined {
  const note = noteFrom(draft, draft.findToChange(call.path), call.ifVersion);
  if (isRefused(note)) return note;
  const renamed = renameHeading(note.text, call.heading, call.newHeading);
  if (isRefused(renamed)) return renamed;
  draft.edit(note.file, renamed.text);
  // After the edit, so that the note's links to its own heading follow too.
  draft.tick();
  draft.history.changeAnchors(note.file, note.text, renamedHeadings(note.text, renamed.text));
  return checkSize(renamed.text);
}

function move(draft: Draft, call: CallOf<'move_note'>): Refused | undefined {
  const source = fileFrom(draft, draft.findToChange(call.path), call.ifVersion);
  if (isRefused(source)) return source;
  const name = lastPart(source.path);
  let wanted = namesFolder(call.newPath) ? call.newPath + name : call.newPath;
  // A note's ".md" may be left out, and so may an attachment's extension.
  const isAttachment = source.file.text === null;
  if (isAttachment && !/\.[^/\\]*$/.test(wanted)) wanted += /\.[^.]*$/.exec(name)?.[0] ?? '';
  draft.tick();
  draft.place(source.file, null);
  return arrive(draft, source, wanted);
}

/** Places a file at its new path. The caller has taken it from its old one since the last `tick`. */
function arrive(draft: Draft, source: FoundFile, wanted: string): Refused | undefined {
  const found = draft.findToChange(wanted, {
    source: source.path,
    exact: source.file.text === null,
  });
  const isBlocked = found.kind === 'occupied' || found.kind === 'offloaded';
  if (isBlocked || found.kind === 'file' || found.kind === 'unreadable') {
    const message = isBlocked ? found.error.message : `${found.path} is taken.`;
    return refuse('destinationOccupied', message, 'Choose another newPath.');
  }
  if (found.kind !== 'absent') return { error: found.error };
  if (found.badName) return { error: found.badName };
  const misnamed = source.file.text === null ? undefined : checkNoteName(wanted);
  if (!misnamed) draft.place(source.file, found.path);
  return misnamed;
}

function remove(draft: Draft, call: CallOf<'delete_note'>): Refused | undefined {
  const found = fileFrom(draft, draft.findToChange(call.path), call.ifVersion);
  if (isRefused(found)) return found;
  draft.touch(found.file);
  if (call.redirectTo !== undefined) {
    const target = fileFrom(draft, draft.find(call.redirectTo));
    if (isRefused(target)) return target;
    if (target.file === found.file) {
      return refuse('invalidArguments', 'redirectTo is the very note that is deleted.');
    }
    draft.touch(target.file);
    found.file.redirect = target.file;
  }
  draft.tick();
  draft.place(found.file, null);
  return undefined;
}

function changeFolder(
  draft: Draft,
  call: CallOf<'move_note' | 'delete_note'>,
): Refused | undefined {
  if (call.ifVersion !== undefined || ('redirectTo' in call && call.redirectTo !== undefined)) {
    return refuse('invalidArguments', 'A folder takes neither ifVersion nor redirectTo.');
  }
  const folder = folderFrom(draft, call.path);
  if (isRefused(folder)) return folder;
  const forbidden = forbiddenFolder(draft.vault.access, folder);
  if (forbidden) return forbidden;
  // All the files leave before any arrives, since one may take the place of another.
  draft.tick();
  const sources = takeFilesOut(draft, folder);
  if (isRefused(sources)) return sources;
  draft.vacateFolder(folder);
  const newPath = call.tool === 'move_note' ? folderFrom(draft, call.newPath) : null;
  if (isRefused(newPath)) return newPath;
  if (newPath !== null && foldName(newPath).startsWith(`${foldName(folder)}/`)) {
    return refuse('invalidPath', `${folder}/ cannot be moved into itself.`);
  }
  draft.moveFolder(folder, newPath);
  for (const source of newPath === null ? [] : sources) {
    const refused = arrive(draft, source, newPath + source.path.slice(folder.length));
    if (refused) return refused;
  }
  return newPath === null ? undefined : followFolder(draft, folder, newPath);
}

function folderFrom(draft: Draft, given: string): string | Refused {
  const folder = draft.findFolder(given);
  return folder === ''
    ? refuse('invalidPath', 'That names the whole vault, not a folder.')
    : folder;
}

function takeFilesOut(draft: Draft, folder: string): FoundFile[] | Refused {
  const paths = draft.pathsIn(folder);
  if (paths.length > LIMITS.changesetFiles) return tooLarge('10,000 files');
  const files: FoundFile[] = [];
  for (const path of paths) {
    const found = draft.find(path, { exact: true });
    if (found.kind === 'absent') continue;
    if (found.kind !== 'file') return { error: found.error };
    draft.place(found.file, null);
    files.push(found);
    const refused = draft.checkLimits();
    if (refused) return refused;
  }
  if (files.length > 0) return files;
  const earlier = draft.folders.findLast(({ path }) => isWithin(folder, path));
  const hint = earlier
    ? goneHint(earlier.newPath && `${earlier.newPath}${folder.slice(earlier.path.length)}/`)
    : 'list_notes shows the paths that exist.';
  return refuse('noteNotFound', `There is no folder with files at ${folder}/.`, hint);
}
