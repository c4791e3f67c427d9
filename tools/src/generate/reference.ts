import type { JsonSchema } from '@kranix/kranix-api';

/** A Markdown table of a kind's own fields. The insides of Kubernetes' types are left to its manual. */
export function renderReference(kind: string, schema: JsonSchema): string {
  const section = (name: string) => [
    `## ${name}`,
    '',
    '| Field | Type | Limits | Description |',
    '|---|---|---|---|',
    ...rowsOf(schema.properties?.[name] ?? {}, ''),
    '',
  ];
  return [
    '<!-- Generated from libs/kranix-api by "npm run generate". -->',
    '',
    `# ${kind} fields`,
    '',
    schema.description,
    '',
    ...section('spec'),
    ...section('status'),
  ].join('\n');
}

function rowsOf({ properties = {}, required = [] }: JsonSchema, prefix: string): string[] {
  return Object.entries(properties).flatMap(([name, field]) => {
    const cells = [
      `\`${prefix}${name}\`${required.includes(name) ? ' (required)' : ''}`,
      typeOf(field),
      limitsOf(field),
      field.description?.replaceAll('<', '&lt;'),
    ];
    const element = field.items ?? field;
    const nested = element.title ? [] : rowsOf(element, `${prefix}${name}${field.items ? '[]' : ''}.`);
    return [`| ${cells.join(' | ')} |`, ...nested];
  });
}

function typeOf(field: JsonSchema): string {
  if (field.title) return field.title;
  if (field.enum) return field.enum.map((value) => `\`${value}\``).join(', ');
  if (field.items) return `list of ${typeOf(field.items)}`;
  if (typeof field.additionalProperties === 'object') return `map of ${typeOf(field.additionalProperties)}`;
  return field.type ?? 'integer or string';
}

function limitsOf({ minimum, maximum, maxLength, maxItems, maxProperties }: JsonSchema): string {
  if (maximum !== undefined) return `${minimum ?? ''} to ${maximum}`;
  if (maxLength !== undefined) return `${maxLength} characters`;
  const entries = maxItems ?? maxProperties;
  return entries === undefined ? '' : `${entries} entries`;
}
