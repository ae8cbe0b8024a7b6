import { mayHoldLink, plainValue, type WrittenString, type YamlContent } from './scalars';

const UNUSUAL =
  /[^\n\r -~\u00a1-\u167f\u1681-\u1fff\u200b-\u2027\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-\ufffd]|\r(?!\n)/;
const KEY = /^([\p{L}\d][\p{L}\d_ -]{0,200}):(?: +|$)/u;
const ITEM = /^( *)- +/;
const NOT_PLAIN = /^[-?:,[\]{}#&*!|>'"%@`]|: | #|:$/;
const QUOTED = /^(?:"[^"\\]*"|'[^']*')$/;
const UNREAD = Symbol('unread');

/**
 * Reads what nearly all frontmatter is: plain keys, each with a one-line scalar or a flat list.
 * Null for anything else, valid or not. It exists for the first index, where the full parser alone
 * makes parsing the benchmark's notes over half as slow again.
 */
export function readSimpleYaml(source: string): YamlContent | null {
  if (UNUSUAL.test(source)) return null;
  const values: Record<string, unknown> = {};
  const strings: WrittenString[] = [];
  let open: { key: string; items: unknown[]; indent?: string } | null = null;
  let next = 0;

  for (const whole of source.split('\n')) {
    const start = next;
    next += whole.length + 1;
    const line = whole.trimEnd();
    if (line === '' || line.startsWith('#')) continue;

    const item = ITEM.exec(line);
    if (item) {
      if (!open || (open.indent ??= item[1]) !== item[1]) return null;
      const value = readScalar(line.slice(item[0].length), start + item[0].length, strings);
      if (value === UNREAD) return null;
      open.items.push(value);
      values[open.key] = open.items;
      continue;
    }
    const [head, key] = KEY.exec(line) ?? [];
    if (!head || !key || key.endsWith(' ') || Object.hasOwn(values, key)) return null;
    const rest = line.slice(head.length);
    const read = rest.startsWith('[') ? readFlowList : readScalar;
    const value = read(rest, start + head.length, strings);
    if (value === UNREAD) return null;
    values[key] = value;
    open = rest === '' ? { key, items: [] } : null;
  }
  return { values, strings };
}

function readScalar(text: string, from: number, strings: WrittenString[]): unknown {
  const to = from + text.length;
  if (QUOTED.test(text)) {
    const value = text.slice(1, -1);
    const quoting = text.startsWith('"') ? 'double' : 'single';
    if (mayHoldLink(value)) strings.push({ from: from + 1, to: to - 1, value, quoting });
    return value;
  }
  if (NOT_PLAIN.test(text) && !/^-[\d.]+$/.test(text)) return UNREAD;
  if (mayHoldLink(text)) strings.push({ from, to, value: text, quoting: 'none' });
  return plainValue(text);
}

function readFlowList(text: string, from: number, strings: WrittenString[]): unknown {
  if (!text.endsWith(']')) return UNREAD;
  if (text === '[]') return [];
  const items: unknown[] = [];
  let at = from + 1;
  for (const part of text.slice(1, -1).split(',')) {
    const item = part.trim();
    if (item === '' || (!QUOTED.test(item) && /[[\]{}]/.test(item))) return UNREAD;
    const value = readScalar(item, at + part.length - part.trimStart().length, strings);
    if (value === UNREAD) return UNREAD;
    items.push(value);
    at += part.length + 1;
  }
  return items;
}
