import { hash } from 'node:crypto';

/** Ten hex digits that depend on a JSON value but not on the order of its keys. Revisions rest on this. */
export function digest(value: unknown): string {
  return hash('sha256', canonical(value)).slice(0, 10);
}

function canonical(value: unknown): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null);
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  let fields = '';
  for (const key of Object.keys(value).sort()) {
    const field = (value as Record<string, unknown>)[key];
    if (field !== undefined) fields += `${fields && ','}${JSON.stringify(key)}:${canonical(field)}`;
  }
  return `{${fields}}`;
}
