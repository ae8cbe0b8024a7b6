import { isCollection, isMap, isSeq, type ParsedNode } from 'yaml';
import { endOfLine, startOfLine, startOfNextLine, trimmedEnd, type Splice } from '../text';
import { printBlock, printEntry, printInline } from './print';
import { keyName, type YamlDocument } from './yaml';

interface Pair {
  key: ParsedNode;
  value: ParsedNode | null;
}

/** The top-level keys of a block, and the splices that change one without touching the others. */
export class Entries {
  private readonly byKey = new Map<string, Pair>();
  private readonly indent: string;

  constructor(
    readonly source: string,
    { root }: YamlDocument,
    readonly lineEnd: string,
  ) {
    for (const entry of root?.items ?? []) this.byKey.set(keyName(entry.key, source), entry);
    this.indent = root ? this.indentAt(root.range[0]) : '';
  }

  get(key: string): Pair | undefined {
    return this.byKey.get(key);
  }

  remove(key: string): Splice[] {
    const entry = this.get(key);
    if (!entry) return [];
    const from = startOfLine(this.source, entry.key.range[0]);
    return [{ from, to: startOfNextLine(this.source, this.endOfEntry(entry)), text: '' }];
  }

  set(key: string, value: unknown): Splice[] {
    const { source, lineEnd } = this;
    const entry = this.get(key);
    if (!entry) {
      const text = printEntry(key, value, this.indent).join(lineEnd) + lineEnd;
      return [{ from: source.length, to: source.length, text }];
    }
    const old = entry.value;
    const from = this.afterColon(entry);
    const end = this.endOfEntry(entry);
    const to = endOfLine(source, end);
    const isBlock = isCollection(old) && !old.flow;
    const staysFlow =
      isCollection(old) && old.flow && old.items.length > 0 && isSeq(old) === Array.isArray(value);
    const indent =
      isBlock && isSeq(old) === Array.isArray(value)
        ? this.indentAt(old.range[0])
        : `${this.indent}  `;
    const lines = staysFlow ? [] : printBlock(value, indent);

    // A comment on the key's line is about the key, so it outlives the value.
    const keyLineEnd = endOfLine(source, from);
    const comment =
      end <= keyLineEnd
        ? source.slice(end, to)
        : (/^(?: *[|>][-+\d]*)?([ \t]+#.*)/.exec(source.slice(from, keyLineEnd))?.[1] ?? '');
    const head = lines.length > 0 ? '' : ` ${printInline(value)}`;
    return [{ from, to, text: [head + (comment.trim() ? comment : ''), ...lines].join(lineEnd) }];
  }

  indentAt(at: number): string {
    return /^ */.exec(this.source.slice(startOfLine(this.source, at), at))?.[0] ?? '';
  }

  afterColon({ key }: Pair): number {
    const colon = /\s*:/y;
    colon.lastIndex = key.range[1];
    return colon.test(this.source) ? colon.lastIndex : key.range[1];
  }

  /** Where a node's own text ends. The parser's range may take in the comments that follow. */
  endOf(node: ParsedNode): number {
    if (isMap(node) && !node.flow) return this.endOfEntry(node.items.at(-1) as Pair);
    if (isSeq(node) && !node.flow) return this.endOf(node.items.at(-1) as ParsedNode);
    return trimmedEnd(this.source, 0, node.range[1]);
  }

  private endOfEntry(entry: Pair): number {
    return Math.max(this.afterColon(entry), entry.value ? this.endOf(entry.value) : 0);
  }
}
