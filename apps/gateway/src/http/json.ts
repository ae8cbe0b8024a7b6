import { isUtf8 } from 'node:buffer';
import { LIMITS, type Refused, refuse } from '#proposals';

/** Well past the limit, which is checked later, where an MCP client can be answered in kind. */
const MAX_DEPTH = 500;
/** Parsing 16 MiB of `{},` would take half a gigabyte. No frontmatter has room for this many. */
const MAX_VALUES = 50_000;

export const TOO_DEEP = refuse(
  'invalidArguments',
  `The arguments are nested deeper than the limit of ${LIMITS.nesting}.`,
);
const TOO_MANY = refuse(
  'invalidArguments',
  'The arguments hold more than the limit of 50,000 values.',
);

/** An empty body is no value. `value` is wrapped, since it may itself look like a refusal. */
export function parseBody(body: Buffer): { value: unknown } | Refused {
  if (!isUtf8(body)) return refuse('invalidArguments', 'The body is not valid UTF-8.');
  const text = body.toString('utf8').replace(/^\ufeff/, '');
  return text.trim() === '' ? { value: undefined } : parseJson(text, 'The body');
}

export function parseJson(text: string, name: string): { value: unknown } | Refused {
  const excess = measure(text);
  if (excess) return excess;
  try {
    return { value: JSON.parse(text) as unknown };
  } catch (error) {
    return refuse('invalidArguments', `${name} is not valid JSON: ${(error as Error).message}`);
  }
}

/** Refuses a shape that would be costly to build, before building it. */
function measure(text: string): Refused | undefined {
  let depth = 0;
  let values = 0;
  for (let at = 0; at < text.length; at += 1) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === ']' || character === '}') depth -= 1;
    else if (character === ',') values += 1;
    else if (character === '[' || character === '{') {
      depth += 1;
      values += 1;
    }
    if (depth > MAX_DEPTH) return TOO_DEEP;
    if (values > MAX_VALUES) return TOO_MANY;
  }
  return undefined;
}

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - backslashes - 1] === '\\') backslashes += 1;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}
