import { groupBy, isMarkdown, labelsIn } from '#markdown';
import { type Change, textIn } from '../proposal';
import type { Work } from '../work';
import { lineAt, spanOf } from './changed-lines';
import { type Finding, placeIn } from './findings';
import type { TextTrace } from './trace/trace-text';

const MAX_PER_NOTE = 100;
/** A definition, or text in brackets that is no wikilink, inline link or task's box. */
const LABEL = /\]:|(?<!\[)\[(?![ x]\])[^[\]]{1,999}\](?![(\]])/;

interface Place {
  from: number;
  to: number;
}

interface Labelled {
  /** The first use of each label. */
  used: Map<string, Place>;
  defined: Map<string, Place[]>;
}

/** Footnotes and reference links that lose their definition, or get a second one. */
export function* checkLabels(traces: Map<Change, TextTrace>): Work<Finding[]> {
  const findings: Finding[] = [];
  const inBefore = new Map<Change, Labelled>();
  for (const change of traces.keys()) {
    if (mayChangeLabels(change)) inBefore.set(change, labelled(textIn(change.before) ?? ''));
    yield;
  }
  const byPath = new Map([...inBefore].map(([{ path }, labels]) => [path, labels]));
  for (const [change, old] of inBefore) {
    const after = textIn(change.after) ?? '';
    const now = labelled(after);
    const origins = new Set(traces.get(change)?.arriving.map(({ path }) => path));
    const earlier = [old, ...[...origins].flatMap((path) => byPath.get(path ?? '') ?? [])];
    const limit = findings.length + MAX_PER_NOTE;
    const report = (kind: Finding['kind'], { from, to }: Place, detail: string): void => {
      if (findings.length === limit) return;
      const place = placeIn(change, lineAt(after, from));
      findings.push({ kind, ...place, text: `[${after.slice(from, to)}]`, detail });
    };
    for (const [label, use] of now.used) {
      if (now.defined.has(label)) continue;
      const users = earlier.filter(({ used }) => used.has(label));
      if (users.some(({ defined }) => defined.has(label)))
        report('danglingLinks', use, 'loses its definition');
      else if (users.length === 0 && label.startsWith('^'))
        report('brokenLinks', use, 'has no definition');
    }
    for (const [label, places] of now.defined) {
      const most = Math.max(1, ...earlier.map(({ defined }) => defined.get(label)?.length ?? 0));
      if (places.length > most) report('divertedLinks', places.at(-1) as Place, 'is defined twice');
    }
    yield;
  }
  return findings;
}

function mayChangeLabels(change: Change): boolean {
  const { old, now } = spanOf(change);
  return isMarkdown(change.path) && !change.linksOnly && (LABEL.test(old) || LABEL.test(now));
}

function labelled(text: string): Labelled {
  const { uses, definitions } = labelsIn(text);
  const defined = groupBy(definitions, ({ label }) => label);
  return { used: new Map(uses.toReversed().map((use) => [use.label, use])), defined };
}
