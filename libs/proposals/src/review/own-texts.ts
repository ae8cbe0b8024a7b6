// The findings that follow from a proposal's own texts, whatever else the vault holds.
import {
  bodyStartOf,
  frontmatterFaultIn,
  isMarkdown,
  isTextFile,
  readFrontmatter,
} from '#markdown';
import { type Change, type Effect, isUnread, textIn } from '../proposal';
import type { Work } from '../work';
import { lineBreakIn, spanOf } from './changed-lines';
import { type Finding, placeIn } from './findings';
import { findInvisible } from './invisible-text';
import { checkLabels } from './labels';
import type { TextTrace } from './trace/trace-text';

/** How many of a note's properties are looked for below its frontmatter. */
const MAX_KEYS = 20;

export function* checkOwnTexts(
  { changes }: Effect,
  traces: Map<Change, TextTrace>,
): Work<Finding[]> {
  const findings: Finding[] = [];
  for (const { path } of changes.filter(deletesUnreadNote))
    findings.push({ kind: 'textLost', path, detail: 'is deleted, and its text cannot be shown' });
  for (const [change, { lost, altered }] of traces) {
    const { path } = change;
    for (const each of lost) findings.push({ kind: 'textLost', path, side: 'before', ...each });
    for (const { becomes, ...each } of altered) {
      findings.push({
        kind: 'changedInMove',
        path,
        side: 'before',
        ...each,
        becomes: { ...becomes, side: 'after' },
      });
    }
    const fault = frontmatterFault(change);
    if (fault) findings.push({ kind: 'invalidSyntax', ...placeIn(change, fault.line), ...fault });
    yield;
  }
  return [...findings, ...(yield* findInvisible(changes)), ...(yield* checkLabels(traces))];
}

function deletesUnreadNote(change: Change): boolean {
  return isUnread(change) && !change.after && isTextFile(change.path);
}

function frontmatterFault(change: Change): { line: number; detail: string } | undefined {
  const [before, after] = [textIn(change.before) ?? '', textIn(change.after)];
  if (after === null || before === after || !isMarkdown(change.newPath ?? change.path))
    return undefined;
  if (spanOf(change).start >= Math.max(bodyStartOf(before), bodyStartOf(after), 1))
    return undefined;
  const fault = frontmatterFaultIn(after);
  if (fault && !frontmatterFaultIn(before))
    return { line: fault.line, detail: `is not valid YAML (${fault.message})` };
  if (bodyStartOf(after) > 1) return undefined;
  const { values, bodyStart } = readFrontmatter(before);
  const hasLineOf = (key: string, text: string): boolean =>
    text.startsWith(`${key}:`) || text.includes(`${lineBreakIn(text)}${key}:`);
  const hasComeIntoBody = (key: string): boolean =>
    hasLineOf(key, after) && !hasLineOf(key, before.slice(bodyStart));
  const detail = 'its properties are no longer between two --- lines at the top';
  return Object.keys(values ?? {})
    .slice(0, MAX_KEYS)
    .some(hasComeIntoBody)
    ? { line: 1, detail }
    : undefined;
}
