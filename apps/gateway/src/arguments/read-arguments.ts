import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import { validateSync } from 'class-validator';
import { isRefused, LIMITS, type Refused, refuse } from '#proposals';
import { RefusalError } from '../http/faults';
import { parseJson, TOO_DEEP } from '../http/json';
import { type ArgumentsClass, type Field, fieldsOf } from './fields';

/** Checks what a caller sent against a class of arguments, and gives an instance of it. */
export function readArguments<Arguments extends object>(
  Class: ArgumentsClass<Arguments>,
  sent: unknown,
): Arguments | Refused {
  const read = readObject(Class, sent ?? {}, '');
  return isRefused(read) ? read : (valueFault(read, 1, '') ?? read);
}

/** Applies `readArguments` to every body, query and route parameter that has a class. */
export class ArgumentsPipe implements PipeTransform {
  transform(sent: unknown, { type, metatype }: ArgumentMetadata): unknown {
    if (type === 'custom' || [undefined, Object, String].includes(metatype as undefined))
      return sent;
    const Class = metatype as ArgumentsClass;
    const read = readArguments(Class, type === 'query' ? withNumbers(Class, sent) : sent);
    if (isRefused(read)) throw new RefusalError(read);
    return read;
  }
}

function readObject<Arguments extends object>(
  Class: ArgumentsClass<Arguments>,
  sent: unknown,
  place: string,
): Arguments | Refused {
  const whole = place.slice(0, -1) || 'The arguments';
  const decoded = decodeOnce(sent, whole);
  if (isRefused(decoded)) return decoded;
  const given = decoded.value;
  if (typeof given !== 'object' || given === null || Array.isArray(given)) {
    return invalid(`${whole} must be a JSON object.`);
  }

  const fields = fieldsOf(Class);
  const instance = new Class() as Record<string, unknown>;
  for (const [name, value] of Object.entries(given)) {
    const field = fields.get(name);
    if (!field) {
      const known = [...fields.keys()].join(', ') || 'none';
      const unknown = JSON.stringify(place + name.slice(0, 100));
      return invalid(`${unknown} is not an argument.`, `The arguments are: ${known}.`);
    }
    if (value === null) continue;
    const read = readValue(field, value, place + name);
    if (isRefused(read)) return read;
    instance[name] = read.value;
  }
  const faults = validateSync(instance, { stopAtFirstError: true, forbidUnknownValues: false })
    .flatMap(({ constraints = {} }) => Object.values(constraints))
    .map((fault) => place + fault);
  return faults.length > 0 ? invalid(`${faults.join('; ')}.`) : (instance as Arguments);
}

function readValue(
  { schema, Item }: Field,
  sent: unknown,
  name: string,
): { value: unknown } | Refused {
  if (schema.type !== 'array' && schema.type !== 'object') return { value: sent };
  const decoded = decodeOnce(sent, name);
  if (isRefused(decoded) || !Item) return decoded;
  const list = decoded.value;
  if (!Array.isArray(list) || list.length > Number(schema.maxItems)) return decoded;
  const items: object[] = [];
  for (const sentItem of list) {
    const item = readObject(Item, sentItem, `${name}[${items.length}].`);
    if (isRefused(item)) return item;
    items.push(item);
  }
  return { value: items };
}

/** Some clients send an array or an object as a string of JSON. */
function decodeOnce(sent: unknown, name: string): { value: unknown } | Refused {
  return typeof sent === 'string' && /^\s*[[{]/.test(sent)
    ? parseJson(sent, name)
    : { value: sent };
}

function valueFault(value: unknown, depth: number, argument: string): Refused | undefined {
  if (typeof value === 'string' && !value.isWellFormed()) {
    return invalid(`${argument} holds half of a surrogate pair, which cannot be written as UTF-8.`);
  }
  if (typeof value === 'number' && !Number.isFinite(value)) {
    return invalid(`${argument} holds a number that is too large.`);
  }
  if (typeof value !== 'object' || value === null) return undefined;
  if (depth > LIMITS.nesting) return TOO_DEEP;
  for (const [name, inner] of Object.entries(value)) {
    const within = argument || name;
    const fault = valueFault(name, depth, within) ?? valueFault(inner, depth + 1, within);
    if (fault) return fault;
  }
  return undefined;
}

function withNumbers(Class: ArgumentsClass, query: unknown): object {
  const fields = fieldsOf(Class);
  return Object.fromEntries(
    Object.entries(query as Record<string, unknown>).map(([name, value]) => {
      const isNumber = fields.get(name)?.schema.type === 'integer' && /^-?\d+$/.test(String(value));
      return [name, isNumber ? Number(value) : value];
    }),
  );
}

function invalid(message: string, hint?: string): Refused {
  return refuse('invalidArguments', message, hint);
}
