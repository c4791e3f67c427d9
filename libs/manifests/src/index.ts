export { editableDocuments, type EditableDocument } from './edit/editable-document.ts';
export { Uneditable } from './edit/uneditable.ts';
export { readFolder } from './folder/read-folder.ts';
export { Pace } from './pace.ts';
export { parseManifests } from './parse.ts';
export { readManifests } from './read.ts';
export type { FieldPath, Folder, Manifest, ManifestSet, Problem } from './types.ts';
