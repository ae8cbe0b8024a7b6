import { findFrontmatter } from './frontmatter/read';
import { parseYaml, YamlFault } from './frontmatter/yaml';
import { isBase, isCanvas } from './names';
import { afterBom, lineCounter } from './text';

/** Why a canvas or a base does not parse. Undefined if it does, and for any other file. */
export function syntaxFaultIn(path: string, text: string): string | undefined {
  const source = text.slice(afterBom(text));
  if (isBase(path)) {
    const yaml = parseYaml(source);
    if (!(yaml instanceof YamlFault)) return undefined;
    return `it is broken YAML at line ${lineCounter(source)(yaml.at)} (${yaml.message})`;
  }
  if (!isCanvas(path) || source.trim() === '') return undefined;
  try {
    const canvas: unknown = JSON.parse(source);
    const isObject = typeof canvas === 'object' && canvas !== null && !Array.isArray(canvas);
    return isObject ? undefined : 'it is no JSON object';
  } catch (error) {
    return `it is broken JSON (${(error as Error).message.toWellFormed()})`;
  }
}

/** Where and why a note's frontmatter does not parse. Undefined if it does, or if there is none. */
export function frontmatterFaultIn(text: string): { line: number; message: string } | undefined {
  const block = findFrontmatter(text);
  const yaml = block && parseYaml(text.slice(block.from, block.to));
  if (!block || !(yaml instanceof YamlFault)) return undefined;
  return { line: lineCounter(text)(block.from + yaml.at), message: yaml.message.toWellFormed() };
}
