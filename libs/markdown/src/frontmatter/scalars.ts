import type { Range } from '../text';

export type Quoting = 'none' | 'single' | 'double';

/** A string in YAML or JSON. The range leaves out its quotes, or a block scalar's header. */
export interface WrittenString extends Range {
  value: string;
  quoting: Quoting;
}

export interface YamlContent {
  values: Record<string, unknown>;
  /** The string values that may hold a link, in order. */
  strings: WrittenString[];
}

const NULL = /^(?:~|null|Null|NULL|)$/;
const BOOLEAN = /^(?:true|True|TRUE|false|False|FALSE)$/;
const NUMBER =
  /^(?:[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?|0o[0-7]+|0x[\da-fA-F]+|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/gu;
const NOT_PLAIN = /^[ ,[\]{}#&*!|>'"%@`]|^[-?:](?: |$)|^---|^\.\.\.|: | #|[ :]$/;

/**
 * An unquoted scalar is a number only if that number prints as it was written. So `01234`,
 * `1.10`, `.inf` and a twenty-digit id reach the reader as text, with nothing lost.
 */
export function plainValue(source: string): unknown {
  if (NULL.test(source)) return null;
  if (BOOLEAN.test(source)) return source.toLowerCase() === 'true';
  const number = Number(source);
  return Number.isFinite(number) && String(number) === source ? number : source;
}

export function mayHoldLink(value: string): boolean {
  return value.includes('[') || /(?:[lL]ink|linksTo|file|image)\(/.test(value);
}

/** Sets a key, also one named `__proto__`. */
export function put(values: Record<string, unknown>, key: string, value: unknown): void {
  if (key !== '__proto__') values[key] = value;
  else
    Object.defineProperty(values, key, {
      value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
}

/** On one line, and quoted only if YAML would read it as something else. */
export function printString(text: string, inFlow = false): string {
  const isPlain =
    ![NULL, BOOLEAN, NUMBER, NOT_PLAIN].some((pattern) => pattern.test(text)) &&
    text.search(UNPRINTABLE) < 0 &&
    !(inFlow && /[,[\]{}]/.test(text));
  if (isPlain) return text;
  return JSON.stringify(text).replace(
    UNPRINTABLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
