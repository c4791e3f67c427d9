// Which fields of a stage's files could be the one that holds its image.
import { isRecord, KranixApp, parseImage, repositoryOf } from '@kranix/kranix-api';
import type { File } from '@kranix/git';
import type { EditableDocument, FieldPath } from '@kranix/manifests';
import { isKustomization } from './paths.ts';
import { helmValues, kustomizeEntry, wholeImage, type Slot } from './slot.ts';

export interface Wanted {
  app?: { name: string; namespace?: string };
  key?: string;
  /** The image's, from `repositoryOf`. */
  repository: string;
}

export interface Located {
  file: File;
  document: EditableDocument;
}

export interface Match extends Located {
  slot: Slot;
}

/** The documents that hold a word, in the files that pass a test. */
export type Documents = (word: string, inFile?: (path: string) => boolean) => Promise<Located[]>;

export async function search(documents: Documents, { app, key, repository }: Wanted): Promise<Match[]> {
  if (key !== undefined) return byKey(documents, stepsOf(key), repository);
  const entries = byEntry(await documents('images', isKustomization), repository);
  // Kustomize would override whatever was written to the manifest.
  return entries.length > 0 ? entries : byApp(await documents(KranixApp.kind), app);
}

/** `a.b.0.c` or `a.b[0].c`. As for Helm's --set, `\.` is a dot in a name. */
function stepsOf(key: string): string[] {
  const steps = key.replace(/\[(\d+)\]/g, '.$1').split(/(?<!\\)\./);
  return steps.filter(Boolean).map((step) => step.replaceAll('\\.', '.'));
}

async function byKey(documents: Documents, path: string[], repository: string): Promise<Match[]> {
  const word = path.findLast((step) => !/^\d+$/.test(step)) ?? '';
  return (await documents(word)).flatMap((located) => {
    const slot = slotAt(located.document, path, repository);
    return slot ? { ...located, slot } : [];
  });
}

function slotAt(document: EditableDocument, path: string[], repository: string): Slot | undefined {
  const isHelm = (at: FieldPath) => {
    const map = document.valueAt(at);
    return isRecord(map) && typeof map.repository === 'string' && 'tag' in map;
  };
  if (isHelm(path)) return helmValues(path);
  const [parent, last = ''] = [path.slice(0, -1), path.at(-1)];
  if (['tag', 'repository'].includes(last) && isHelm(parent)) return helmValues(parent);
  const value = document.valueAt(path);
  if (typeof value !== 'string') return undefined;
  // "v1" is a valid name of an image, but far more likely a tag, which a whole image must not replace.
  const isBareWord = parseImage(value)?.name === value && !value.includes('/');
  return isBareWord && last !== 'image' && repositoryOf(value) !== repository ? undefined : wholeImage(path);
}

function byEntry(kustomizations: Located[], repository: string): Match[] {
  return kustomizations.flatMap((located) =>
    itemsOf(located.document, ['images'])
      .filter((path) =>
        ['name', 'newName'].some((key) => {
          const name = located.document.valueAt([...path, key]);
          return typeof name === 'string' && repositoryOf(name) === repository;
        }),
      )
      .map((path) => ({ ...located, slot: kustomizeEntry(path) })),
  );
}

function byApp(manifests: Located[], app: Wanted['app']): Match[] {
  const all = manifests.flatMap((located) =>
    [[], ...itemsOf(located.document, ['items'])].flatMap((root) => {
      const at = (...path: string[]) => located.document.valueAt([...root, ...path]);
      if (at('kind') !== KranixApp.kind) return [];
      const [name, namespace] = [at('metadata', 'name'), at('metadata', 'namespace')];
      const match = { ...located, slot: wholeImage([...root, 'spec', 'image']) };
      return { match, name, namespace, hasImage: at('spec', 'image') !== undefined };
    }),
  );
  const named = all.filter(({ name }) => !app || name === app.name);
  // A manifest without a namespace gets one when it is applied.
  const nearest = [app?.namespace, undefined]
    .map((wanted) => named.filter(({ namespace }) => namespace === wanted))
    .find((some) => some.length > 0);
  const apps = (app?.namespace ? nearest : undefined) ?? named;
  // A patch that leaves the image alone is no rival to its own app. Another app is.
  const isOneApp = new Set(apps.map(({ name }) => name)).size === 1;
  return apps.filter(({ hasImage }) => hasImage || !isOneApp).map(({ match }) => match);
}

function itemsOf(document: EditableDocument, path: FieldPath): FieldPath[] {
  const list = document.valueAt(path);
  return Array.isArray(list) ? list.map((_item, index) => [...path, index]) : [];
}
