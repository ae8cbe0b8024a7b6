// Each decorator states a field once: for class-validator, for JSON Schema and for OpenAPI.
import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';
import * as rule from 'class-validator';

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

const declared = new Map<object, Map<string, Field>>();

export function Text(
  description: string,
  { most, format, ...options }: Options & { most?: number; format?: Format } = {},
): PropertyDecorator {
  const schema = { description, maxLength: most, pattern: format?.pattern.source };
  return field({ type: 'string', ...schema }, options, [
    rule.IsString(),
    most &&
      rule.MaxLength(most, {
        message: `$property is longer than the limit of ${count(most)} characters`,
      }),
    format && rule.Matches(format.pattern, { message: `$property must be ${format.expected}` }),
  ]);
}

export function OneOf(description: string, values: readonly string[]): PropertyDecorator {
  const schema = { type: 'string', description, enum: values } as const;
  return field(schema, { optional: true }, [rule.IsIn(values)]);
}

export function Flag(description: string): PropertyDecorator {
  return field({ type: 'boolean', description }, { optional: true }, [rule.IsBoolean()]);
}

export function Whole(description: string, minimum: number, maximum?: number): PropertyDecorator {
  return field({ type: 'integer', description, minimum, maximum }, { optional: true }, [
    rule.IsInt(),
    rule.Min(minimum),
    maximum && rule.Max(maximum, { message: `$property is over the limit of ${count(maximum)}` }),
  ]);
}

export function Mapping(description: string): PropertyDecorator {
  const schema = { type: 'object', description, additionalProperties: true } as const;
  return field(schema, { optional: true }, [rule.IsObject()]);
}

export function Texts(
  description: string,
  { most, format, ...options }: Options & { most: number; format?: Format },
): PropertyDecorator {
  const items = { type: 'string', pattern: format?.pattern.source };
  const message = `each of $property must be ${format?.expected}`;
  return field({ type: 'array', description, items, maxItems: most }, options, [
    ...listRules(most),
    rule.IsString({ each: true }),
    format && rule.Matches(format.pattern, { each: true, message }),
  ]);
}

export function List(description: string, Item: ArgumentsClass, most: number): PropertyDecorator {
  const schema = { description, items: schemaOf(Item), minItems: 1, maxItems: most };
  return field({ type: 'array', ...schema }, { Item }, [...listRules(most), rule.ArrayNotEmpty()]);
}

/** A class's fields with those it inherits, the required ones first. */
export function fieldsOf(Arguments: ArgumentsClass): Map<string, Field> {
  const parent = Object.getPrototypeOf(Arguments) as ArgumentsClass | null;
  const all = [...(parent ? fieldsOf(parent) : []), ...(declared.get(Arguments) ?? [])];
  return new Map(all.sort(([, a], [, b]) => Number(a.optional) - Number(b.optional)));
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

function listRules(most: number): PropertyDecorator[] {
  const message = `$property has more items than the limit of ${count(most)}`;
  return [rule.IsArray(), rule.ArrayMaxSize(most, { message })];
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
