import type { Tree } from './parse';

const CALLOUT = /^\[!([\w-]+)(?:\|[^\]\n]*)?\][+-]?[ \t]*/;
const OTHER_TASK = /^\[([^\s\]])\] /u;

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
