import {
  addSection,
  arrivedAnchors,
  cutSection,
  type HeadingName,
  isMarkdown,
  linksIn,
  nameKey,
  OutlineIndex,
  parseAnchors,
} from '#markdown';
import type { StepCall } from '../commands';
import { isRefused, type Refused, refuse } from '../refusal';
import { checkNoteName } from './attachments';
import type { Draft } from './draft';
import { checkSize, namesFolder, type Note, noteFrom } from './notes';

type Call = Extract<StepCall, { tool: 'move_section' }>;

export function moveSection(draft: Draft, call: Call): Refused | undefined {
  const found = noteFrom(draft, draft.findToChange(call.path), call.ifVersion);
  if (isRefused(found)) return found;
  draft.touch(found.file);
  const target = targetNote(draft, call.newPath);
  if (isRefused(target)) return target;
  if (target.file === found.file) {
    const message = `newPath is ${found.path} too, so the section would move into its own note.`;
    return refuse('invalidArguments', message, 'To reorder one note, use apply_edits.');
  }
  const other = [found, target].find(({ path }) => !isMarkdown(path));
  if (other)
    return refuse('unsupportedFile', `${other.path} is no Markdown note, so it has no sections.`);

  // A new note may have captured some of the source's links.
  const source = { ...found, text: draft.relink(found.file) as string };
  const cut = cutSection(source.text, call.heading);
  if (isRefused(cut)) return cut;
  const joined = addSection(target.text, cut.section);
  if (isRefused(joined)) return joined;
  const arrived = arrivedAnchors(cut, joined);
  if (isRefused(arrived)) return arrived;
  const shadowed = checkShadowed(draft, source, arrived.shadowed, target.path);
  if (shadowed) return shadowed;

  // The texts are set before their links are rewritten, since that needs the new headings.
  draft.edit(source.file, cut.rest);
  draft.edit(target.file, joined);
  draft.tick();
  draft.history.changeAnchors(source.file, source.text, arrived.changes, target.file);
  const section = draft.history.relinked(source.file, cut.section, target.path);
  const above = draft.history.relinked(target.file, target.text);
  if (section === undefined || above === undefined) {
    const message = `The links in the section or in ${target.path} cannot be rewritten for the move.`;
    return refuse('invalidArguments', message, 'Choose another newPath.');
  }
  const text = addSection(above, section);
  if (isRefused(text)) return text;
  draft.relink(target.file);
  draft.edit(target.file, text);
  return checkSize(text);
}

/** The note at that path, which is made if there is none. */
function targetNote(draft: Draft, given: string): Note | Refused {
  if (namesFolder(given))
    return refuse('invalidPath', 'newPath names a folder, and must name a note.');
  const found = draft.findToChange(given);
  if (found.kind !== 'absent') return noteFrom(draft, found);
  const refused = checkNoteName(given) ?? (found.badName && { error: found.badName });
  if (refused) return refused;
  draft.tick();
  const file = draft.create(found.path, '');
  if (file.origin) file.replacedAtStep ??= draft.step;
  return { path: found.path, file, text: '' };
}

/** Refuses the move if a link leads to one of the headings that no link could name afterwards. */
function checkShadowed(
  draft: Draft,
  source: Note,
  headings: HeadingName[],
  newPath: string,
): Refused | undefined {
  if (headings.length === 0) return undefined;
  const linking = draft.vault.index.filesLinkingTo([nameKey(source.path)]);
  const outline = OutlineIndex.of(parseAnchors(source.text).headings);
  const entries = new Set(headings.map((name) => outline.named(name)));
  for (const path of new Set([...linking, ...draft.pathsWhere(() => true)])) {
    const note = noteFrom(draft, draft.find(path, { exact: true }));
    if (isRefused(note)) continue;
    for (const { target, fragment = '' } of linksIn(path, note.text)) {
      const entry = outline.resolve(fragment).at(-1);
      if (!entry || !entries.has(entry) || draft.history.resolve(target, path) !== source.path)
        continue;
      return refuse(
        'invalidArguments',
        `${newPath} has the heading ${JSON.stringify(entry.text)} already, so the link in ${path} could not follow.`,
        'Give one of the two another name first, with rename_heading.',
      );
    }
  }
  return undefined;
}
