// The three ways in which a file can hold an image.
import { parseImage, type ImageReference } from '@kranix/kranix-api';
import { Uneditable, type EditableDocument, type FieldPath } from '@kranix/manifests';

export interface Slot {
  path: FieldPath;
  read(document: EditableDocument): string;
  write(document: EditableDocument, image: ImageReference): Promise<EditableDocument>;
}

const joined = (name: string, tag?: string, digest?: string) =>
  `${name}${tag ? `:${tag}` : ''}${digest ? `@${digest}` : ''}`;

/** A digest stays behind the tag where the file keeps it there, or has no other place for it. */
const versionOf = ({ tag = '', digest = '' }: ImageReference, inTag: boolean) =>
  inTag && tag && digest ? { tag: `${tag}@${digest}`, digest: '' } : { tag, digest };

/** Reads fields of the map at `path`. */
const fieldsOf = (document: EditableDocument, path: FieldPath) => (key: string) =>
  document.textAt([...path, key]);

/** One string. */
export function wholeImage(path: FieldPath): Slot {
  return {
    path,
    read: (document) => document.textAt(path) ?? '',
    write: (document, { name, tag, digest }) => document.replace(path, joined(name, tag, digest)),
  };
}

/** `repository` and `tag`, and perhaps `registry` and `digest`. No key is added, since a chart might ignore it. */
export function helmValues(path: FieldPath): Slot {
  return {
    path,
    read(document) {
      const field = fieldsOf(document, path);
      const name = [field('registry'), field('repository')].filter(Boolean).join('/');
      return joined(name, field('tag'), field('digest'));
    },
    async write(document, image) {
      const field = fieldsOf(document, path);
      const refuse = (why: string) => new Uneditable(why, document.lineOf(path));
      const hasDigest = field('digest') !== undefined;
      const { tag, digest } = versionOf(image, !hasDigest || Boolean(field('tag')?.includes('@')));
      if (digest && !hasDigest)
        throw refuse('an image without a tag needs a digest field here; add one, or give the image a tag');
      const name = splitName(image.name, field('registry'));
      if (!name)
        throw refuse(
          'the registry field needs an image that names its registry, as docker.io/library/nginx does',
        );
      let edited = document;
      for (const [key, value] of Object.entries({ ...name, tag, ...(hasDigest && { digest }) }))
        edited = await edited.replace([...path, key], value);
      return edited;
    },
  };
}

function splitName(name: string, registry: string | undefined): Record<string, string> | undefined {
  if (!registry) return { repository: name };
  if (name.startsWith(`${registry}/`)) return { repository: name.slice(registry.length + 1) };
  const [, host, repository] = /^([^/]*[.:][^/]*|localhost)\/(.+)$/.exec(name) ?? [];
  return host && repository ? { registry: host, repository } : undefined;
}

/** An entry of a kustomization's `images`. */
export function kustomizeEntry(path: FieldPath): Slot {
  const nameIn = (document: EditableDocument) => {
    const field = fieldsOf(document, path);
    return [field('newName'), field('name')].find(Boolean) ?? '';
  };
  return {
    path,
    read(document) {
      const [field, name] = [fieldsOf(document, path), nameIn(document)];
      if (field('tagSuffix') || parseImage(name)?.name !== name)
        throw new Uneditable('the entry has a tag outside newTag; move it there', document.lineOf(path));
      return joined(name, field('newTag'), field('digest'));
    },
    async write(document, image) {
      const field = fieldsOf(document, path);
      const { tag, digest } = versionOf(image, Boolean(field('newTag')?.includes('@')));
      const otherName = image.name === field('name') ? '' : image.name;
      const newName = image.name === nameIn(document) ? (field('newName') ?? '') : otherName;
      let edited = document;
      let last = 'name';
      for (const [key, value] of Object.entries({ newName, newTag: tag, digest })) {
        const old = field(key);
        if (value && old === undefined) edited = await edited.insert([...path, last], key, value);
        else if (value) edited = await edited.replace([...path, key], value);
        else if (old) edited = await edited.remove([...path, key]);
        if (value) last = key;
      }
      return edited;
    },
  };
}
