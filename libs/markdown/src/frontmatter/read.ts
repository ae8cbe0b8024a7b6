import { afterBom, type Range } from '../text';
import type { Values } from './values';
import { parseYaml, type YamlDocument, YamlFault } from './yaml';

/** The range is that of the lines between the fences. */
interface Block extends Range {
  bodyStart: number;
}

interface ParsedBlock extends Block {
  source: string;
  /** Its offsets are those in `source`. */
  yaml: YamlDocument | YamlFault;
}

interface Frontmatter {
  /** Empty with no block, null if the YAML is broken. */
  values: Values | null;
  bodyStart: number;
}

const OPENING = /^\ufeff?---[ \t]*(?:\r\n?|\n)/;
const CLOSING = /(?<=[\r\n])(?:---|\.\.\.)[ \t]*(?:\r\n?|\n|$)/g;

export function findFrontmatter(text: string): Block | null {
  const from = OPENING.exec(text)?.[0].length;
  if (from === undefined) return null;
  CLOSING.lastIndex = from;
  const closing = CLOSING.exec(text);
  return closing && { from, to: closing.index, bodyStart: CLOSING.lastIndex };
}

/** The offset after the frontmatter, or without any, after the byte order mark. */
export function bodyStartOf(text: string): number {
  return findFrontmatter(text)?.bodyStart ?? afterBom(text);
}

export function bodyOf(text: string): string {
  return text.slice(bodyStartOf(text));
}

export function parseFrontmatter(text: string): ParsedBlock | null {
  const block = findFrontmatter(text);
  if (!block) return null;
  const { from, to, bodyStart } = block;
  const source = text.slice(from, to);
  return { from, to, bodyStart, source, yaml: parseYaml(source) };
}

export function readFrontmatter(text: string): Frontmatter {
  const block = parseFrontmatter(text);
  if (!block) return { values: {}, bodyStart: afterBom(text) };
  const { yaml, bodyStart } = block;
  return { values: yaml instanceof YamlFault ? null : yaml.values, bodyStart };
}

/** An Excalidraw drawing is a note whose headings and block ids are the plugin's own. */
export function isDrawing(values: Values | null): boolean {
  return values !== null && Object.hasOwn(values, 'excalidraw-plugin');
}
