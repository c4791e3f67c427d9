import type { CustomResourceDefinition } from '@kranix/kube';
import { parse, stringify } from 'yaml';
import type { Generator } from './generator.ts';
import { renderReference } from './reference.ts';

/** Each kind's CRD and field reference. */
export const generateKindFiles: Generator = async (read) => {
  // Loaded late, since it reads a file that an earlier generator may just have written.
  const { crdOf, jsonSchemaOf, kinds, schemaVersionOf } = await import('@kranix/kranix-api');
  const files: Record<string, string> = {};
  for (const kind of kinds) {
    const path = `crds/${kind.plural}.yaml`;
    const yaml = stringify(crdOf(kind), { aliasDuplicateObjects: false, lineWidth: 0, version: '1.1' });
    const content = `# Generated from libs/kranix-api by "npm run generate".\n${yaml}`;

    const before = await read(path);
    if (before && before !== content) {
      // Installers compare this number to refuse a downgrade, so two schemas must never share one.
      if (schemaVersionOf(parse(before) as CustomResourceDefinition) >= kind.schemaVersion) {
        throw new Error(`The schema of ${kind.kind} changed: raise its schemaVersion in libs/kranix-api.`);
      }
    }
    files[path] = content;
    files[`docs/reference/${kind.kind.toLowerCase()}.md`] = renderReference(kind.kind, jsonSchemaOf(kind));
  }
  return files;
};
