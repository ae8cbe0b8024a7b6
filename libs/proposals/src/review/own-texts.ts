// What is wrong with a proposal that can be told from its own texts.
import { isUtf8 } from 'node:buffer';
import {
  bodyStartOf,
  codePointOf,
  frontmatterFaultIn,
  invisibleRuns,
  isMarkdown,
  isTextFile,
  readFrontmatter,
} from '#markdown';
import { asText, type Change, type Content, type Effect, isUnread, textIn } from '../proposal';
import { lineAt, lineBreakIn, lineEnd, lineStart, spanOf } from './changed-lines';
import { checkLabels } from './labels';
import type { TextTrace } from './trace-text';
import { type Finding, placeIn } from './warnings';
import type { Work } from './work';

/** No more than this many lines of one note are reported for their invisible characters. */
const MAX_LINES = 100;
/** How many of a note's properties are looked for below its frontmatter. */
const MAX_KEYS = 20;
const MAX_SPELLED = 4;
/** How much of a line is quoted on each side of an invisible character. */
const AROUND = 40;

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
    if (fault)
      findings.push({
        kind: 'invalidSyntax',
        ...placeIn(change, fault.line),
        detail: fault.detail,
      });
    yield;
  }
  return [
    ...findings,
    ...(yield* findInvisible(changes.map(withAttachmentAsText))),
    ...(yield* checkLabels(traces)),
  ];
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

/** The person reads an SVG or a CSV as text too. */
function withAttachmentAsText(change: Change): Change {
  const readable = (content: Content | null): Content | null =>
    content?.kind === 'bytes' && isUtf8(content.bytes) && !content.bytes.includes(0)
      ? asText(content.bytes.toString())
      : content;
  if (change.after?.kind !== 'bytes') return change;
  return { ...change, before: readable(change.before), after: readable(change.after) } as Change;
}

/** A character that the proposal also removes is not new: it has moved, or is in an edited line. */
function* findInvisible(changes: Change[]): Work<Finding[]> {
  const removed = new Map<string, number>();
  const isOld = (run: string): boolean => {
    const left = removed.get(run) ?? 0;
    if (left > 0) removed.set(run, left - 1);
    return left > 0;
  };
  const countRemoved = (text: string): void => {
    for (const { from, to } of invisibleRuns(text)) {
      removed.set(text.slice(from, to), (removed.get(text.slice(from, to)) ?? 0) + 1);
    }
  };
  for (const change of changes) {
    countRemoved(withLineFeeds(spanOf(change).old, textIn(change.before) ?? ''));
    if (change.newPath) countRemoved(change.path);
    yield;
  }

  const findings: Finding[] = [];
  for (const change of changes) {
    const path = change.newPath ?? (change.before ? '' : change.path);
    for (const { from, to } of invisibleRuns(path)) {
      const run = path.slice(from, to);
      if (!isOld(run))
        findings.push({ kind: 'invisibleText', path, detail: `its path has ${spelled(run)}` });
    }
    const { start, now } = spanOf(change);
    const after = textIn(change.after) ?? '';
    const lines: { at: number; end: number; runs: string }[] = [];
    const lineBreak = lineBreakIn(after);
    for (const { from, to } of invisibleRuns(withLineFeeds(now, after))) {
      const [run, at, open] = [now.slice(from, to), start + from, lines.at(-1)];
      if (isOld(run) || (at === 0 && run === '\ufeff')) continue;
      if (open && at < open.end) open.runs += run;
      else if (lines.push({ at, end: lineEnd(after, at, lineBreak), runs: run }) === MAX_LINES)
        break;
    }
    for (const { at, end, runs } of lines) {
      const around = after.slice(
        Math.max(lineStart(after, at, lineBreak), at - AROUND),
        Math.min(end, at + AROUND),
      );
      const place = placeIn(change, lineAt(after, at));
      findings.push({
        kind: 'invisibleText',
        ...place,
        text: around.trim().toWellFormed(),
        detail: `has ${spelled(runs)}`,
      });
      yield;
    }
    yield;
  }
  return findings;
}

/** A CR that ends a line is no invisible character. */
function withLineFeeds(part: string, whole: string): string {
  return lineBreakIn(whole) === '\r' ? part.replaceAll('\r', '\n') : part;
}

function spelled(run: string): string {
  const characters = [...new Set(run)];
  const rest = characters.length - MAX_SPELLED;
  return (
    characters.slice(0, MAX_SPELLED).map(codePointOf).join(' ') +
    (rest > 0 ? ` and ${rest} more` : '')
  );
}
