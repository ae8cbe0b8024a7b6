// Footnotes and reference links, which a label ties to their definitions in the same note.
import { bodyStartOf } from '../frontmatter/read';
import { foldName } from '../names';
import { endOfLine, outside, shift, startOfNextLine, type Range } from '../text';
import { scanBody } from '../syntax/body';
import type { Span } from '../syntax/inline';
import { parseLeaves, type Leaf } from '../syntax/leaves';

/** The range is that of the label between its brackets. */
export interface LabelUse extends Range {
  /** Folded. A footnote's starts with `^`. */
  label: string;
  /** The label is also the text that shows, as in `[label]` and `[label][]`. */
  isShown: boolean;
  /** The text of `[text][label]`. */
  text?: Range;
}

export interface Definition extends Range {
  label: string;
  /** Its whole lines, with the last one's end. */
  lines: Range;
}

export interface Labels {
  /** Any text in brackets is a use, though it is a link only if its label is defined. */
  uses: LabelUse[];
  definitions: Definition[];
}

const FOOTNOTE_LINE = /^([ \t>]*\[)(\^[^\s\]]{1,200})\]:/gm;
const MAX_LABEL = 999;

/** The footnote and reference labels of a note, in order. */
export function labelsIn(text: string): Labels {
  const start = bodyStartOf(text);
  const body = text.slice(start);
  const { leaves, prose } = parseLeaves(body);
  const spans: Span[] = [];
  scanBody(body, prose, spans);
  const { uses, definitions } = labelsAmong(body, leaves, spans);
  for (const use of uses) for (const range of [use, use.text]) if (range) shift(range, start);
  for (const each of definitions) for (const range of [each, each.lines]) shift(range, start);
  return { uses, definitions };
}

/** Like `labelsIn`, for a body that has been scanned already. */
export function labelsAmong(body: string, leaves: Leaf[], spans: Span[]): Labels {
  const references = spans.flatMap(({ kind, from, to }): Definition[] => {
    if (kind !== 'definition') return [];
    const start = body.indexOf('[', from) + 1;
    const end = body.indexOf(']:', start);
    const lines = { from, to: startOfNextLine(body, to - 1) };
    return [{ from: start, to: end, label: foldLabel(body.slice(start, end)), lines }];
  });
  const definitions = [...references, ...footnotesIn(body, leaves)].sort((a, b) => a.from - b.from);
  const defining = new Set(definitions.map(({ from }) => from));

  const uses: LabelUse[] = [];
  for (const span of spans) {
    const [from, to] = [span.from + 1, span.to - 1];
    if (span.kind !== 'brackets' || to - from > MAX_LABEL || defining.has(from)) continue;
    const label = foldLabel(body.slice(from, to));
    const last = uses.at(-1);
    if (label.startsWith('^')) uses.push({ from, to, label, isShown: false });
    else if (label === '') continue;
    else if (last?.isShown && last.to === from - 2) {
      const text = { from: last.from, to: last.to };
      uses[uses.length - 1] = { from, to, label, isShown: false, text };
    } else uses.push({ from, to, label, isShown: true });
  }
  return { uses, definitions };
}

export function foldLabel(label: string): string {
  return foldName(label.trim().replace(/\s+/g, ' '));
}

function footnotesIn(body: string, leaves: Leaf[]): Definition[] {
  if (!body.includes('[^')) return [];
  const found = [...body.matchAll(FOOTNOTE_LINE)].map(({ 1: lead = '', 2: name = '', index }) => ({
    from: index + lead.length,
    to: index + lead.length + name.length,
    label: foldLabel(name),
    lines: { from: index, to: startOfNextLine(body, index) },
  }));
  const code = leaves.filter(({ kind }) => kind === 'code');
  const footnotes = outside(code, found);
  let next = 0;
  /** Whether the line goes on with a block that started above it. Lines are asked for in order. */
  const continues = (line: number): boolean => {
    while ((leaves[next]?.to ?? Infinity) <= line) next++;
    return (leaves[next]?.from ?? Infinity) < line;
  };
  footnotes.forEach(({ lines }, index) => {
    const limit = footnotes[index + 1]?.lines.from ?? body.length;
    for (let at = lines.to; at < limit; at = startOfNextLine(body, at)) {
      const line = body.slice(at, endOfLine(body, at));
      if (line.trim() === '') continue;
      if (!/^(?: {4}| {0,3}\t)/.test(line) && !continues(at)) break;
      lines.to = startOfNextLine(body, at);
    }
  });
  return footnotes;
}
