import { parseFrontmatter } from './frontmatter/read';
import { isMapping } from './frontmatter/values';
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
    return isMapping(JSON.parse(source)) ? undefined : 'it is no JSON object';
  } catch (error) {
    return `it is broken JSON (${(error as Error).message.toWellFormed()})`;
  }
}

/** Where and why a note's frontmatter does not parse. Undefined if it does, or if there is none. */
export function frontmatterFaultIn(text: string): { line: number; message: string } | undefined {
  const block = parseFrontmatter(text);
  if (!(block?.yaml instanceof YamlFault)) return undefined;
  const { at, message } = block.yaml;
  return { line: lineCounter(text)(block.from + at), message: message.toWellFormed() };
}
