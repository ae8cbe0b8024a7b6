// Invisible and direction-changing characters that a proposal adds, to a text or to a path.
import { isUtf8 } from 'node:buffer';
import { codePointOf, invisibleRuns } from '#markdown';
import { asText, type Change, type Content, textIn } from '../proposal';
import type { Work } from '../work';
import { lineAt, lineBreakIn, lineEnd, lineStart, spanOf } from './changed-lines';
import { type Finding, placeIn } from './findings';

/** No more than this many lines of one note are reported. */
const MAX_LINES = 100;
const MAX_SPELLED = 4;
/** How much of a line is quoted on each side of an invisible character. */
const AROUND = 40;

interface Run {
  at: number;
  run: string;
}

/** A character that the proposal also removes is not new: it has moved, or is in an edited line. */
export function* findInvisible(all: Change[]): Work<Finding[]> {
  const changes = all.map(withAttachmentAsText);
  const removed = new Map<string, number>();
  const countRemoved = (runs: Iterable<Run>): void => {
    for (const { run } of runs) removed.set(run, (removed.get(run) ?? 0) + 1);
  };
  for (const change of changes) {
    countRemoved(runsIn(spanOf(change).old, textIn(change.before) ?? ''));
    if (change.newPath) countRemoved(runsIn(change.path));
    yield;
  }
  const isOld = (run: string): boolean => {
    const left = removed.get(run) ?? 0;
    if (left > 0) removed.set(run, left - 1);
    return left > 0;
  };

  const findings: Finding[] = [];
  for (const change of changes) {
    const path = change.newPath ?? (change.before ? '' : change.path);
    for (const { run } of runsIn(path)) {
      if (!isOld(run))
        findings.push({ kind: 'invisibleText', path, detail: `its path has ${spelled(run)}` });
    }
    findings.push(...(yield* findInText(change, isOld)));
    yield;
  }
  return findings;
}

/** One finding for each line that gains any. */
function* findInText(change: Change, isOld: (run: string) => boolean): Work<Finding[]> {
  const { start, now } = spanOf(change);
  const after = textIn(change.after) ?? '';
  const lineBreak = lineBreakIn(after);
  const lines: { at: number; end: number; runs: string }[] = [];
  for (const { at: inSpan, run } of runsIn(now, after)) {
    const [at, last] = [start + inSpan, lines.at(-1)];
    if (isOld(run) || (at === 0 && run === '\ufeff')) continue;
    if (last && at < last.end) last.runs += run;
    else if (lines.push({ at, end: lineEnd(after, at, lineBreak), runs: run }) === MAX_LINES) break;
  }
  const findings: Finding[] = [];
  for (const { at, end, runs } of lines) {
    const from = Math.max(lineStart(after, at, lineBreak), at - AROUND);
    const text = after
      .slice(from, Math.min(end, at + AROUND))
      .trim()
      .toWellFormed();
    const place = placeIn(change, lineAt(after, at));
    findings.push({ kind: 'invisibleText', ...place, text, detail: `has ${spelled(runs)}` });
    yield;
  }
  return findings;
}

/** The invisible runs in a path, or in `part` of a note, where a CR that ends a line is none. */
function* runsIn(part: string, note?: string): Generator<Run> {
  const endsLinesInCr = note !== undefined && lineBreakIn(note) === '\r';
  const text = endsLinesInCr ? part.replaceAll('\r', '\n') : part;
  for (const { from, to } of invisibleRuns(text)) yield { at: from, run: text.slice(from, to) };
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

function spelled(run: string): string {
  const characters = [...new Set(run)];
  const rest = characters.length - MAX_SPELLED;
  return (
    characters.slice(0, MAX_SPELLED).map(codePointOf).join(' ') +
    (rest > 0 ? ` and ${rest} more` : '')
  );
}
