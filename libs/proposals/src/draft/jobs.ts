// The calls that go over many notes: rename_tag, rename_property and replace_text.
import {
  type AnchorChange,
  checkKey,
  checkReplacement,
  checkTag,
  foldTag,
  isMarkdown,
  isWithin,
  mayHoldBase,
  parseFile,
  renamedHeadings,
  renameFolderInBases,
  renameProperty,
  renameTag,
  replaceText,
} from '#markdown';
import type { IndexFacts } from '../facts';
import { forbiddenBelow } from '../forbidden';
import { allows } from '../keys/access';
import type { Job } from '../proposal';
import { isRefused, type Refused } from '../refusal';
import type { Draft } from './draft';
import type { DraftFile } from './history';
import { checkSize } from './notes';

export type JobIndex = Pick<IndexFacts, 'notesTagged' | 'notesNaming' | 'notesWithBases'>;

type Edit = (path: string, text: string) => string | Refused;

export function runJob(draft: Draft, call: Job): Refused | undefined {
  const folder = checkJob(call) ?? draft.findFolder(call.folder ?? '');
  if (isRefused(folder)) return folder;
  const forbidden = forbiddenBelow('propose', draft.vault.access.mostWithin(folder), `${folder}/`);
  if (forbidden) return forbidden;
  const job = { ...call, folder };
  draft.jobs.push(job);
  const inDraft = draft.pathsWhere(
    (file, path) => isWithin(path, folder) && mayChange(job, file, path),
  );
  return editEach(draft, [...candidatesFor(job, draft.vault.index), ...inDraft], (path, text) => {
    const result = applyJob(job, path, text);
    // A tag that is half renamed would split its notes in two, so there a refusal stops the call.
    if (!isRefused(result) || job.tool === 'rename_tag') return result;
    draft.leftOut.push(result.error.message);
    return text;
  });
}

/** Makes the bases that filter on a folder follow it. */
export function followFolder(draft: Draft, folder: string, newPath: string): Refused | undefined {
  const inDraft = draft.pathsWhere(({ text }, path) => text !== null && mayHoldBase(path, text));
  return editEach(draft, [...draft.vault.index.notesWithBases(), ...inDraft], (path, text) =>
    renameFolderInBases(path, text, folder, newPath),
  );
}

/** The files on disk that the job may have to change. */
export function candidatesFor(job: Job, index: JobIndex): string[] {
  const paths =
    job.tool === 'rename_tag'
      ? [...index.notesTagged(job.tag), ...index.notesWithBases()]
      : index.notesNaming(job.tool === 'rename_property' ? job.key : job.oldText);
  return [...new Set(paths)].filter((path) => isWithin(path, job.folder ?? ''));
}

/** Whether a file that the job has not changed holds something that it should have. */
export function isLeftBy(job: Job, path: string, text: string): boolean {
  return applyJob(job, path, text) !== text;
}

function checkJob(job: Job): Refused | undefined {
  switch (job.tool) {
    case 'rename_tag':
      return checkTag(job.tag) ?? checkTag(job.newTag);
    case 'rename_property':
      return checkKey(job.key) ?? checkKey(job.newKey);
    case 'replace_text':
      return checkReplacement(job.oldText, job.newText);
  }
}

function applyJob(job: Job, path: string, text: string): string | Refused {
  switch (job.tool) {
    case 'rename_tag':
      return renameTag(path, text, job.tag, job.newTag);
    case 'rename_property':
      return renameProperty(path, text, job.key, job.newKey);
    case 'replace_text':
      return replaceText(path, text, job.oldText, job.newText);
  }
}

/** Like `candidatesFor`, for a file of the draft, which the index does not know. */
function mayChange(job: Job, file: DraftFile, path: string): boolean {
  if (file.text === null) return false;
  if (job.tool !== 'rename_tag' || mayHoldBase(path, file.text)) return true;
  file.tags ??= parseFile(path, file.text).tags.map(foldTag);
  const tag = foldTag(job.tag);
  return file.tags.some((each) => isWithin(each, tag));
}

/** Edits those of the files that the key may change. Links follow the headings that change. */
function editEach(draft: Draft, candidates: string[], edit: Edit): Refused | undefined {
  const { access } = draft.vault;
  const paths = [...new Set(candidates)].filter((path) => allows(access.at(path), 'propose'));
  const withRenamedHeadings: { file: DraftFile; text: string; changes: AnchorChange[] }[] = [];
  for (const path of paths.sort()) {
    const found = draft.find(path, { exact: true });
    if (found.kind === 'unknown') return { error: found.error };
    const text = found.kind === 'file' && draft.relink(found.file);
    if (!text) continue;
    const result = edit(found.path, text);
    if (isRefused(result)) return result;
    if (result !== text) {
      draft.edit(found.file, result);
      const changes = isMarkdown(found.path) ? renamedHeadings(text, result) : [];
      if (changes.length > 0) withRenamedHeadings.push({ file: found.file, text, changes });
    }
    const refused = checkSize(result) ?? draft.checkLimits();
    if (refused) return refused;
  }
  if (withRenamedHeadings.length > 0) draft.tick();
  for (const { file, text, changes } of withRenamedHeadings)
    draft.history.changeAnchors(file, text, changes);
  return undefined;
}
