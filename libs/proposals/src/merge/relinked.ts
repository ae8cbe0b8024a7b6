import { type Relocation, replaceLooseLinks, rewriteLinks } from '#markdown';
import { isRefused } from '../refusal';
import { carryOver } from './index';
import type { ProposedEdit } from './three-way';

/** The text with its links rewritten, or as it is if they cannot be. */
export function relinked(path: string, text: string, relocation: Relocation): string {
  const result = relocation.keys.size > 0 ? rewriteLinks({ path, text }, relocation) : text;
  return isRefused(result) ? text : result;
}

/** What no link rewrite changes of a text. That includes its URLs. */
export function withoutLinkTargets(text: string): string {
  return replaceLooseLinks(text, ({ target, fragment }) =>
    /^[a-z][a-z\d+.-]+:/i.test(target) ? `${target}#${fragment}` : '',
  );
}

/** Like `carryOver`, for an `after` whose links `relink` has been through. */
export function mergeRelinked(
  { before, after, args }: ProposedEdit,
  current: string,
  relink: (text: string) => string,
): string | undefined {
  const [base, text] = [relink(before), relink(current)];
  return base === after ? text : carryOver({ before: base, after, args }, text);
}
