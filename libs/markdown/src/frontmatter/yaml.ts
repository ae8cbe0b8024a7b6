import { Composer, isAlias, isMap, isScalar, isSeq, Lexer, Parser, Schema } from 'yaml';
import type { CST, ParsedNode, Scalar, YAMLMap } from 'yaml';
import { quote } from '../refusal';
import type { WrittenString } from '../syntax/written-string';
import { startOfNextLine, withoutLoneCr } from '../text';
import { plainValue } from './scalars';
import type { Values } from './values';

export interface YamlDocument {
  root: YAMLMap.Parsed | null;
  values: Values;
  /** The string values, in order. */
  strings: WrittenString[];
}

export class YamlFault extends Error {
  constructor(
    message: string,
    readonly at: number,
    readonly code: 'invalidFrontmatter' | 'invalidArguments' | 'tooLarge' = 'invalidFrontmatter',
  ) {
    super(message);
  }
}

export const MAX_NESTING = 64;
const MAX_TOKENS = 100_000;
const MAX_ALIASED_CHARACTERS = 1_000_000;
/**
 * `NodeReader` finds repeated keys and reads the values: the library's own check is quadratic, and
 * its schemas lose digits. Given only a schema's name, it would build one for each document.
 */
const OPTIONS = {
  schema: new Schema({ schema: 'failsafe', resolveKnownTags: false }),
  uniqueKeys: false,
};

export function parseYaml(source: string): YamlDocument | YamlFault {
  try {
    const text = withoutLoneCr(source);
    const composer = new Composer(OPTIONS);
    const [document, second] = composer.compose(tokens(text), true, text.length);
    const [error] = document?.errors ?? [];
    if (error) return new YamlFault(error.message.slice(0, 200), error.pos[0]);
    if (second) return new YamlFault('A second document starts here', second.range[0]);

    const root = document?.contents ?? null;
    if (!root || (isScalar(root) && root.range[0] === root.range[1])) {
      return { root: null, values: {}, strings: [] };
    }
    if (!isMap(root)) return new YamlFault('Expected "key: value" lines', root.range[0]);
    const reader = new NodeReader(text);
    return { root, values: reader.map(root, 1), strings: reader.strings };
  } catch (error) {
    return error instanceof YamlFault ? error : new YamlFault((error as Error).message, 0);
  }
}

function* tokens(text: string): Generator<CST.Token> {
  const parser = new Parser();
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      if (token.type === 'error') throw new YamlFault(token.message.slice(0, 200), token.offset);
      yield token;
    }
    if (parser.stack.length > MAX_NESTING + 2) throw tooDeep(parser.offset);
    if (++count > MAX_TOKENS) {
      throw new YamlFault(`The limit is ${MAX_TOKENS} tokens`, parser.offset, 'tooLarge');
    }
  }
  yield* parser.end();
}

function tooDeep(at: number): YamlFault {
  return new YamlFault(`The limit is ${MAX_NESTING} levels of nesting`, at, 'invalidArguments');
}

/** Turns nodes into JSON values, and notes where the strings stand. */
class NodeReader {
  readonly strings: WrittenString[] = [];
  private readonly anchors = new Map<string, ParsedNode>();
  private readonly targets = new Map<ParsedNode, ParsedNode | undefined>();
  private aliasDepth = 0;
  private aliased = 0;

  constructor(private readonly text: string) {}

  map(node: YAMLMap.Parsed, depth: number): Values {
    const values = new Map<string, unknown>();
    for (const { key, value } of node.items) {
      if (key.anchor) this.anchors.set(key.anchor, key);
      const name = keyName(key, this.text);
      if (values.has(name)) throw new YamlFault(`The key ${quote(name)} is repeated`, key.range[0]);
      values.set(name, this.value(value, depth));
    }
    return Object.fromEntries(values);
  }

  private value(node: ParsedNode | null, depth: number): unknown {
    if (!node) return null;
    if (isAlias(node)) return this.alias(node, node.source, depth);
    if (node.anchor && this.aliasDepth === 0) this.anchors.set(node.anchor, node);
    if (isScalar(node)) return this.scalar(node);
    if (depth >= MAX_NESTING) throw tooDeep(node.range[0]);

    const [from, to] = node.range;
    const written = this.text.slice(from, to);
    // An unquoted [[link]] is a list in a list to YAML, and a link to whoever typed it.
    if (isSeq(node) && /^\[\[(?!\s*["'])[^[\]\n]+\]\]$/.test(written)) {
      this.keep({ from, to, value: written, quoting: 'none' });
    }
    if (isSeq(node)) return node.items.map((item) => this.value(item, depth + 1));
    // Likewise a template's {{date}} is not meant as a map whose key is a map.
    return written.startsWith('{{') ? written : this.map(node, depth + 1);
  }

  private alias(node: ParsedNode, name: string, depth: number): unknown {
    if (!this.targets.has(node)) this.targets.set(node, this.anchors.get(name));
    const target = this.targets.get(node);
    if (!target) throw new YamlFault(`No anchor is named ${quote(name)}`, node.range[0]);
    this.aliased += target.range[1] - target.range[0] + 1;
    if (this.aliased > MAX_ALIASED_CHARACTERS) {
      const message = `Aliases may repeat at most ${MAX_ALIASED_CHARACTERS} characters`;
      throw new YamlFault(message, node.range[0]);
    }
    this.aliasDepth++;
    const value = this.value(target, depth);
    this.aliasDepth--;
    return value;
  }

  private scalar(node: Scalar.Parsed): unknown {
    const { source: value, type, tag } = node;
    this.keep(writtenString(this.text, node));
    return type === 'PLAIN' && tag !== 'tag:yaml.org,2002:str' ? plainValue(value) : value;
  }

  private keep(string: WrittenString): void {
    if (this.aliasDepth === 0) this.strings.push(string);
  }
}

export function writtenString(text: string, node: Scalar.Parsed): WrittenString {
  const { source: value, type } = node;
  const [from, to] = node.range;
  if (type === 'QUOTE_DOUBLE' || type === 'QUOTE_SINGLE') {
    const quoting = type === 'QUOTE_DOUBLE' ? 'double' : 'single';
    return { from: from + 1, to: to - 1, value, quoting };
  }
  const start = type === 'PLAIN' ? from : startOfNextLine(text, from);
  return { from: start, to, value, quoting: 'none' };
}

export function keyName(key: ParsedNode, source: string): string {
  return isScalar(key) ? key.source : source.slice(key.range[0], key.range[1]);
}
