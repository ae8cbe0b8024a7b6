import { isRefused, LIMITS, type Refused, refuse } from '#proposals';
import { inSlices, pendingLike, searchPending, type VaultView } from '#vault';
import { Text } from '../arguments/fields';
import { noteOrDraft } from './note-meant';
import { joinHints, type PendingPart, pendingFor, pendingPart, roomBeside } from './pending-work';
import { FilterArguments, PATH_LENGTH } from './shared-arguments';
import { tool } from './tool';

/** What other search tools take as operators, and what does that job here. */
const OPERATORS: [RegExp, string][] = [
  [/(?:^|\s)(?:tag|path|folder):\S/i, 'For a tag or a folder, pass tag or folder.'],
  [
    /(?:^|[\s[(])(?!tag:|path:|folder:)\p{L}[\p{L}\d_-]*(?:::|:(?!\/\/)\S|:? ?(?:[<>]=?|!?=) ?\S)/iu,
    'To filter by a property or a date, use list_notes with where or modifiedSince.',
  ],
  [
    /\s(?:OR|AND|\|\|?|&&)\s|(?:^|\s)(?:NOT\s|-\p{L})|\p{L}(?:\*(?!\S)|\|\p{L})|\.[*+]|\\[bdsw]|^\^|^\/.+\/$|\[[ x]\]/u,
    'For alternatives, parts of words, tasks or a regular expression, use find_lines.',
  ],
];

class SearchArguments extends FilterArguments {
  @Text('Words or a question. A "quoted phrase" must match.', {
    optional: true,
    max: LIMITS.queryCharacters,
  })
  query?: string;

  @Text('Or a note, for those most like it.', {
    optional: true,
    ...PATH_LENGTH,
  })
  like?: string;
}

export const searchNotes = tool({
  name: 'search_notes',
  title: 'Search notes',
  description:
    'Full-text search, in any word form. Notes with every word come first; others list the words `missing`.',
  Arguments: SearchArguments,
  needs: 'read',
  async run(args, { vault }) {
    const folder = vault.files.folder(args.folder ?? '');
    if (isRefused(folder)) return folder;
    const like = await exampleFor(args, vault);
    if (isRefused(like)) return like;
    const wanted = { ...args, like, folder: folder || undefined };
    const part = await searchInPending(wanted, vault);
    const answer = await vault.index.searchInSlices({ ...wanted, ...roomBeside(part, args) });
    if (isRefused(answer)) return answer;
    return { ...answer, ...part, hint: joinHints(operatorHint(args.query ?? ''), part.hint) };
  },
});

/** Undefined for a search by `query`. */
async function exampleFor(
  { query, like }: SearchArguments,
  vault: VaultView,
): Promise<{ path: string; text: string } | undefined | Refused> {
  if (like && query) return refuse('invalidArguments', 'Give query or like, but not both.');
  if (like) return noteOrDraft(like, vault);
  if (query !== undefined) return undefined;
  return refuse('invalidArguments', 'query is missing.', 'Give query, or a note as like.');
}

async function searchInPending(
  args: Omit<SearchArguments, 'like'> & { like?: { path: string; text: string } },
  vault: VaultView,
): Promise<PendingPart> {
  const pending = await pendingFor(args, vault);
  if (!pending) return {};
  const { files, words } = pending;
  const hits = await inSlices(
    args.like
      ? pendingLike(files, words, args.like)
      : searchPending(files, words, args.query ?? ''),
  );
  return pendingPart(hits, pending, { ...args, usualCount: 10 }, (hit) => ({
    proposal: hit.file.proposal,
    path: hit.file.path,
    ...hit.describe(),
  }));
}

function operatorHint(query: string): string | undefined {
  const unquoted = query.replace(/"[^"]*"/g, 'x').trim();
  const advice = OPERATORS.filter(([pattern]) => pattern.test(unquoted)).map(([, text]) => text);
  if (advice.length === 0) return undefined;
  return ['search_notes has no operators, and took them as words.', ...advice].join(' ');
}
