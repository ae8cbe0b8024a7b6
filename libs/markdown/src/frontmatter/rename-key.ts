import { isScalar } from 'yaml';
import { foldName } from '../names';
import { quote, refuse, type TextRefused } from '../refusal';
import { applySplices } from '../text';
import { Entries } from './entries';
import { parseFrontmatter } from './read';
import { respell } from './respell';
import { keyFor, sameValue } from './values';
import { parseYaml, writtenString, YamlFault } from './yaml';

/** Renames a top-level key where it stands, whatever its letter case. No other character changes. */
export function renameKey(
  path: string,
  text: string,
  key: string,
  newKey: string,
): string | TextRefused {
  const block = parseFrontmatter(text);
  if (!block) return text;
  const { source, yaml: before } = block;
  if (before instanceof YamlFault) {
    const hasKey = source
      .split(/[\r\n]/)
      .some((line) => foldName(line.split(':', 1)[0] ?? '') === foldName(key));
    return hasKey
      ? refuse('invalidFrontmatter', `The frontmatter of ${path} is broken YAML.`)
      : text;
  }
  const old = keyFor(before.values, key);
  const node = new Entries(source, before, '\n').get(old)?.key;
  if (!isScalar(node) || old === newKey) return text;
  const existing = Object.keys(before.values).find(
    (each) => each !== old && foldName(each) === foldName(newKey),
  );
  if (existing !== undefined)
    return refuse('invalidFrontmatter', `${path} has both ${quote(old)} and ${quote(existing)}.`);

  const string = writtenString(source, node);
  const revised = applySplices(source, respell(source, string, [{ ...string, text: newKey }]));
  const after = parseYaml(revised);
  const planned = Object.entries(before.values).map(([name, value]) => [
    name === old ? newKey : name,
    value,
  ]);
  if (after instanceof YamlFault || !sameValue(after.values, Object.fromEntries(planned))) {
    return refuse(
      'invalidFrontmatter',
      `The way ${path} writes ${quote(old)} does not allow this change.`,
    );
  }
  return text.slice(0, block.from) + revised + text.slice(block.to);
}
