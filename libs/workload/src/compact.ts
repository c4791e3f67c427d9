/** The fields of `object` that say something: not undefined, and not an empty list or map. */
export function compact<T extends object>(object: T): Partial<T> {
  const kept: Partial<T> = {};
  for (const key in object) {
    const value = object[key];
    const empty = value === undefined || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);
    if (!empty) kept[key] = value;
  }
  return kept;
}
