// What Obsidian adds to Markdown, as plugins for the parser.
import type { Extension as TreeExtension } from 'mdast-util-from-markdown';
import type { Code, Construct, State } from 'micromark-util-types';
import type { Processor } from 'unified';
import type { Tree } from './parse';

declare module 'micromark-util-types' {
  interface TokenTypeMap {
    wikilink: 'wikilink';
  }
}

const [BANG, OPEN, CLOSE] = [...'![]'].map((mark) => mark.charCodeAt(0)) as [
  number,
  number,
  number,
];
const CALLOUT = /^\[!([\w-]+)(?:\|[^\]\n]*)?\][+-]?[ \t]*/;
const OTHER_TASK = /^\[([^\s\]])\] /u;

/** `[[…]]` and `![[…]]` as one token each, so that nothing in a file's name is read as Markdown. */
const wikilink: Construct = {
  tokenize(effects, ok, nok) {
    const expect =
      (wanted: Code, next: State): State =>
      (code) => {
        if (code !== wanted) return nok(code);
        effects.consume(code);
        return next;
      };
    const end: State = (code) => {
      effects.exit('wikilink');
      return ok(code);
    };
    const inside: State = (code) => {
      if (code === CLOSE) return expect(CLOSE, expect(CLOSE, end))(code);
      // The codes below -2 are line ends.
      if (code === null || code < -2 || code === OPEN) return nok(code);
      effects.consume(code);
      return inside;
    };
    const first: State = (code) => (code === CLOSE ? nok(code) : inside(code));
    const start = expect(OPEN, expect(OPEN, first));
    return (code) => {
      effects.enter('wikilink');
      return code === BANG ? expect(BANG, start)(code) : start(code);
    };
  },
};

const wikilinkNodes: TreeExtension = {
  enter: {
    wikilink(token) {
      const written = this.sliceSerialize(token);
      const inner = written.slice(written.indexOf('[[') + 2, -2);
      // In a table the bar is written with a backslash.
      const [target = '', ...labels] = inner.split(/\\?\|/);
      const alt = labels.join('|');
      const data = written.startsWith('!')
        ? { hName: 'embed', hProperties: { src: target, alt } }
        : { hName: 'a', hProperties: { href: target } };
      const value = alt || target.replace(/^#/, '').replaceAll('#', ' > ');
      const hChildren = [{ type: 'text' as const, value }];
      this.enter({ type: 'emphasis', children: [], data: { ...data, hChildren } }, token);
    },
  },
  exit: {
    wikilink(token) {
      this.exit(token);
    },
  },
};

export function remarkWikilinks(this: Processor): void {
  const data = this.data();
  (data.micromarkExtensions ??= []).push({ text: { [BANG]: wikilink, [OPEN]: wikilink } });
  (data.fromMarkdownExtensions ??= []).push(wikilinkNodes);
}

/** Turns `> [!note]` quotations into callouts, and list items such as `- [/]` into tasks. */
export function markCalloutsAndTasks(root: Tree): void {
  const nodes = [root];
  for (const node of nodes) {
    if (node.tagName === 'blockquote') markCallout(node);
    else if (node.tagName === 'li') markTask(node);
    for (const child of node.children ?? []) nodes.push(child);
  }
}

function markCallout(quotation: Tree): void {
  const inline = firstParagraphOf(quotation)?.children ?? [];
  const [first] = inline;
  const [marker, kind] = (first?.type === 'text' && CALLOUT.exec(first.value ?? '')) || [];
  if (!first?.value || !marker || !kind) return;
  first.value = first.value.slice(marker.length);
  const lineEnd = inline.findIndex(({ tagName }) => tagName === 'br');
  const title = inline.splice(0, lineEnd < 0 ? inline.length : lineEnd);
  inline.shift();
  if (title.length === 1) first.value ||= kind[0]!.toUpperCase() + kind.slice(1).toLowerCase();
  quotation.tagName = 'callout';
  quotation.properties = { kind: kind.toLowerCase() };
  quotation.children?.unshift({ type: 'element', tagName: 'callout-title', children: title });
}

function markTask(item: Tree): void {
  const inline = (firstParagraphOf(item) ?? item).children ?? [];
  const [first] = inline;
  const [marker, mark] = (first?.type === 'text' && OTHER_TASK.exec(first.value ?? '')) || [];
  if (!first?.value || !marker) return;
  first.value = first.value.slice(marker.length - 1);
  inline.unshift({ type: 'element', tagName: 'input', properties: { mark } });
}

function firstParagraphOf({ children = [] }: Tree): Tree | undefined {
  const first = children.find(({ value }) => value !== '\n');
  return first?.tagName === 'p' ? first : undefined;
}
