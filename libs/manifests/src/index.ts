export { parseManifests } from './parse.ts';
export { readManifests } from './read.ts';
export type { FieldPath, Manifest, ManifestSet, Problem } from './types.ts';
