import type { FieldPath } from './types.ts';

/** A JSON value, with the line of each of its parts. */
export interface Tree {
  value: unknown;
  /** For a field, the line of its key. */
  line: number;
  /** By key, or by index as a string. */
  children?: ReadonlyMap<string, Tree>;
}

export function lineOf(root: Tree, path: FieldPath): number {
  let tree = root;
  for (const step of path) {
    const child = tree.children?.get(String(step));
    if (!child) break;
    tree = child;
  }
  return tree.line;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
