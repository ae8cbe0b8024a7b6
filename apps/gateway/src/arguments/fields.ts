// Each decorator states a field once: for class-validator, for JSON Schema and for OpenAPI.
import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';
import * as rule from 'class-validator';
import { characterCount } from './characters';

export type ArgumentsClass<Arguments extends object = object> = new () => Arguments;

export interface JsonSchema {
  type: 'string' | 'integer' | 'boolean' | 'array' | 'object';
  [keyword: string]: unknown;
}

export interface Field {
  schema: JsonSchema;
  optional: boolean;
  /** For an array of objects. */
  Item?: ArgumentsClass;
}

interface Options {
  optional?: boolean;
}

interface Format {
  pattern: RegExp;
  /** Completes "must be …". */
  expected: string;
}

interface TextOptions extends Options {
  max?: number;
  unit?: keyof typeof LENGTH_IN;
  format?: Format;
}

const LENGTH_IN = { characters: characterCount, bytes: (text: string) => Buffer.byteLength(text) };

const declared = new Map<object, Map<string, Field>>();
const gathered = new Map<object, Map<string, Field>>();

export function Text(
  description: string,
  { max, unit = 'characters', format, ...options }: TextOptions = {},
): PropertyDecorator {
  // A model pays for the tool list's length, so this leaves out the rules that it hardly needs to know.
  const maxLength = unit === 'characters' ? max : undefined;
  const pattern = options.optional ? undefined : format?.pattern.source;
  const schema = { description, maxLength, pattern };
  return field({ type: 'string', ...schema }, options, [
    rule.IsString(),
    max && lengthRule(max, unit),
    format && rule.Matches(format.pattern, { message: `$property must be ${format.expected}` }),
  ]);
}

/** Text in the schema, which can name one type only. A number or a boolean is taken too. */
export function Scalar(description: string, max: number): PropertyDecorator {
  const validate = (value: unknown): boolean => typeof value !== 'object';
  const message = '$property must be one text, number or boolean';
  return field({ type: 'string', description }, { optional: true }, [
    rule.ValidateBy({ name: 'scalar', validator: { validate } }, { message }),
    lengthRule(max, 'characters'),
  ]);
}

export function OneOf(
  description: string,
  values: readonly string[],
  { optional = true }: Options = {},
): PropertyDecorator {
  const schema = { type: 'string', description, enum: values } as const;
  return field(schema, { optional }, [rule.IsIn(values)]);
}

export function Flag(description: string): PropertyDecorator {
  return field({ type: 'boolean', description }, { optional: true }, [rule.IsBoolean()]);
}

export function Integer(description: string, minimum: number, maximum?: number): PropertyDecorator {
  return field({ type: 'integer', description, minimum, maximum }, { optional: true }, [
    rule.IsInt(),
    rule.Min(minimum),
    maximum && rule.Max(maximum, { message: `$property is over the limit of ${count(maximum)}` }),
  ]);
}

export function Mapping(description: string, { optional = true }: Options = {}): PropertyDecorator {
  const schema = { type: 'object', description, additionalProperties: true } as const;
  return field(schema, { optional }, [rule.IsObject()]);
}

export function Texts(
  description: string,
  { max, format, ...options }: Options & { max: number; format?: Format },
): PropertyDecorator {
  const items = { type: 'string', pattern: format?.pattern.source };
  const message = `each of $property must be ${format?.expected}`;
  return field({ type: 'array', description, items, maxItems: max }, options, [
    ...listRules(max),
    rule.IsString({ each: true }),
    format && rule.Matches(format.pattern, { each: true, message }),
  ]);
}

/** A list that is optional may also be empty. */
export function List(
  description: string,
  Item: ArgumentsClass,
  max: number,
  { optional = false }: Options = {},
): PropertyDecorator {
  const minItems = optional ? undefined : 1;
  const schema = { description, items: schemaOf(Item), minItems, maxItems: max };
  return field({ type: 'array', ...schema }, { Item, optional }, [
    ...listRules(max),
    minItems && rule.ArrayNotEmpty(),
  ]);
}

/** A class's fields with those it inherits, the required ones first. */
export function fieldsOf(Arguments: ArgumentsClass): Map<string, Field> {
  const known = gathered.get(Arguments);
  if (known) return known;
  const parent = Object.getPrototypeOf(Arguments) as ArgumentsClass | null;
  const all = [...(parent ? fieldsOf(parent) : []), ...(declared.get(Arguments) ?? [])];
  const fields = new Map(all.sort(([, a], [, b]) => Number(a.optional) - Number(b.optional)));
  gathered.set(Arguments, fields);
  return fields;
}

/** Plain enough for every client: no `$schema`, `$ref`, type arrays or combinators. */
export function schemaOf(Arguments: ArgumentsClass): JsonSchema & { type: 'object' } {
  const fields = [...fieldsOf(Arguments)];
  const required = fields.filter(([, { optional }]) => !optional).map(([name]) => name);
  return {
    type: 'object',
    properties: Object.fromEntries(fields.map(([name, { schema }]) => [name, schema])),
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  };
}

/** `MaxLength` leaves variation selectors uncounted, and makes an array of a text's emoji. */
function lengthRule(max: number, unit: keyof typeof LENGTH_IN): PropertyDecorator {
  const validate = (value: unknown): boolean =>
    typeof value !== 'string' || LENGTH_IN[unit](value) <= max;
  const message = `$property is longer than the limit of ${count(max)} ${unit}`;
  return rule.ValidateBy({ name: 'length', validator: { validate } }, { message });
}

function listRules(max: number): PropertyDecorator[] {
  const message = `$property has more items than the limit of ${count(max)}`;
  return [rule.IsArray(), rule.ArrayMaxSize(max, { message })];
}

function field(
  given: JsonSchema,
  { optional = false, Item }: Partial<Field>,
  rules: (PropertyDecorator | undefined | 0)[],
): PropertyDecorator {
  const schema = JSON.parse(JSON.stringify(given)) as JsonSchema;
  const presence = optional
    ? rule.IsOptional()
    : rule.IsDefined({ message: '$property is missing' });
  const reference = ApiProperty({ ...schema, required: !optional } as ApiPropertyOptions);
  return (prototype, name) => {
    for (const decorate of [presence, ...rules, reference]) if (decorate) decorate(prototype, name);
    const fields = declared.get(prototype.constructor) ?? new Map<string, Field>();
    declared.set(prototype.constructor, fields.set(String(name), { schema, optional, Item }));
  };
}

function count(number: number): string {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ',');
}
