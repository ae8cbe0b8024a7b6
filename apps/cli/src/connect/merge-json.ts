import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify, parse, printParseErrorCode, type ParseError } from 'jsonc-parser';

type JsonObject = Record<string, unknown>;

/** The text with `entry` at `[section].lettuce`, and its comments and other settings kept. */
export function withLettuce(original: string, section: string, entry: object): string {
  const mark = original.startsWith('\ufeff') ? '\ufeff' : '';
  const text = original.trim() ? original.slice(mark.length) : '{}\n';
  const before = parseObject(text);
  const servers = before[section] === undefined ? {} : before[section];
  if (!isObject(servers)) throw new Error(`"${section}" is not an object`);

  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  // First in its object: an entry added last would come between a line and its trailing comment.
  const options = { formattingOptions, getInsertionIndex: () => 0 };
  const result = applyEdits(text, modify(text, [section, 'lettuce'], entry, options));

  const expected = { ...before, [section]: { ...servers, lettuce: entry } };
  if (isDeepStrictEqual(parseObject(result), expected)) return mark + result;
  throw new Error(`"${section}" or its "lettuce" is there twice`);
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
