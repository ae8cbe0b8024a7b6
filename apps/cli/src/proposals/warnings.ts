import { count, filesToRelink, linkOverlapCaution, listNames, relativeTime } from '#clients';
import type {
  Excerpt,
  ListedProposal,
  ProposalDetail,
  Warning,
  WarningItem,
  WarningKind,
} from '#proposals';
import { paint } from '../terminal/colour';
import { visibleLine, visibleText } from '../terminal/visible';
import { staleBecause } from './describe';
import { shortId } from './pending';

export const ACCEPT_ANYWAY = 'Accept anyway?';

const MAX_NAMES = 10;
const MAX_ITEMS = 5;

/** What accepting would do beyond what the diffs make plain, and what stands in its way. */
export function describeWarnings(proposal: ProposalDetail): string[] {
  const { overlaps, linkOverlaps, lock, lockedPath = '' } = proposal;
  const isChangeset = proposal.operation === 'changeset';
  const lines = [...warningLines(proposal.warnings), ...aboutLinks(proposal)];
  if (isChangeset && proposal.keepsAllText)
    lines.push('No text is lost: what leaves one note is in another.');
  if (overlaps.length > 0) {
    const notes = isChangeset ? 'these notes' : 'this note';
    lines.push(warning(`Also proposed for ${notes}: ${someOf(overlaps.map(shortId))}`));
  }
  if (linkOverlaps) {
    const ids = linkOverlaps.map(shortId);
    lines.push(warning(`${linkOverlapCaution(ids.length)}: ${someOf(ids)}`));
  }
  if (lock) {
    const locked = isChangeset ? `${lockedPath} is locked` : 'Locked';
    lines.push(
      warning(visibleLine(`${locked} by ${lock.holder}; expires ${relativeTime(lock.expiresAt)}.`)),
    );
  }
  return [...lines, ...aboutStaleness(proposal).map((line) => paint('red', line))];
}

/** The proposal's warning that a key would see what is hidden from it, if it has one. */
export function describeReveals({
  id,
  warnings = [],
}: Pick<ListedProposal, 'id' | 'warnings'>): string[] {
  return warnings
    .filter(({ kind }) => kind === 'reveals')
    .map(({ text }) => `${shortId(id)} ${warning(visibleLine(text))}.`);
}

/** The gateway's warnings, each with its first few items. */
function warningLines(warnings: Warning[]): string[] {
  return warnings.flatMap(({ kind, text, items, omitted = 0 }) => {
    const rest = items.slice(MAX_ITEMS).length + omitted;
    return [
      warning(visibleLine(text)),
      ...items.slice(0, MAX_ITEMS).flatMap((item) => itemLines(item, kind)),
      ...(rest > 0 ? [`  and ${rest} more`] : []),
    ];
  });
}

function itemLines(item: WarningItem, kind: WarningKind): string[] {
  const { text, detail, becomes } = item;
  if (becomes) return [...quotedLines(item), ...quotedLines(becomes)];
  if (kind === 'textLost' && text !== undefined) return quotedLines(item);
  const words = [text, detail].filter(Boolean).join(' ');
  return [`  ${placeOf(item)}${words && `: ${visibleLine(words)}`}`];
}

function quotedLines(excerpt: Excerpt): string[] {
  return [`  ${placeOf(excerpt)}`, visibleText(excerpt.text ?? '').replace(/^/gm, '  > ')];
}

function placeOf({ path, line }: Excerpt): string {
  return visibleLine(path) + (line ? `, line ${line}` : '');
}

function aboutLinks(proposal: ProposalDetail): string[] {
  const { paths, omitted } = filesToRelink(proposal);
  const files = count(paths.length + omitted, 'file');
  return [
    ...(paths.length > 0 ? [`Links in ${files} will be rewritten: ${someOf(paths, omitted)}`] : []),
    ...(proposal.incomplete
      ? [warning('The index is still being built, so more links may be affected.')]
      : []),
  ];
}

function aboutStaleness(proposal: ProposalDetail): string[] {
  if (!proposal.staleReason) return [];
  if (proposal.operation !== 'changeset') return [`Stale: ${staleBecause(proposal.staleReason)}.`];
  const stale = proposal.changes.flatMap(({ path, staleReason, missingTarget }) => {
    if (!staleReason) return [];
    const why = missingTarget
      ? `its links were to go to ${missingTarget}, which is gone (${staleReason})`
      : staleBecause(staleReason);
    return `  ${visibleLine(`${path}: ${why}`)}`;
  });
  return [
    `Stale in ${count(stale.length, 'file')}, so none of it can be accepted:`,
    ...stale.slice(0, MAX_NAMES),
    ...(stale.length > MAX_NAMES ? [`  and ${stale.length - MAX_NAMES} more`] : []),
  ];
}

function warning(text: string): string {
  return paint('yellow', text);
}

function someOf(names: string[], omitted?: number): string {
  return visibleLine(listNames(names, MAX_NAMES, omitted));
}
