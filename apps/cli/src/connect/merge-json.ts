import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify, parse, printParseErrorCode, type ParseError } from 'jsonc-parser';

type JsonObject = Record<string, unknown>;

/** The text with `entry` at `[section][name]`, and its comments and other settings kept. */
export function withEntry(original: string, section: string, name: string, entry: object): string {
  const mark = original.startsWith('\ufeff') ? '\ufeff' : '';
  const text = jsonOf(original);
  const [before, servers] = [parseObject(text), entriesIn(original, section)];

  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  // First in its object: an entry added last would come between a line and its trailing comment.
  const options = { formattingOptions, getInsertionIndex: () => 0 };
  const result = applyEdits(text, modify(text, [section, name], entry, options));

  const expected = { ...before, [section]: { ...servers, [name]: entry } };
  if (isDeepStrictEqual(parseObject(result), expected)) return mark + result;
  throw new Error(`"${section}" or its "${name}" is there twice`);
}

export function entriesIn(original: string, section: string): JsonObject {
  const { [section]: servers = {} } = parseObject(jsonOf(original));
  if (isObject(servers)) return servers;
  throw new Error(`"${section}" is not an object`);
}

function jsonOf(original: string): string {
  return original.trim() ? original.replace(/^\ufeff/, '') : '{}\n';
}

function parseObject(text: string): JsonObject {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    throw new Error(`line ${line} is not valid JSON (${printParseErrorCode(first.error)})`);
  }
  if (isObject(value)) return value;
  throw new Error('it does not hold a JSON object');
}

function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
