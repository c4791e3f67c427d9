import { normalPath, type CallOptions, type Repositories, type Snapshot } from '@kranix/git';
import { Fault, type GitSource } from '@kranix/kranix-api';
import { findImage } from './image-field.ts';
import { entryAt, isWrittenBy } from './paths.ts';
import type { Wanted } from './search.ts';

export interface Place extends Wanted {
  /** Its path is the file or the folder. */
  source: GitSource;
}

export interface ImageCommit {
  from: string;
  to: string;
  message: string;
}

export interface GitOptions extends CallOptions {
  repositories: Repositories;
}

const MAX_MIB = 8;

/** The image that the branch names now. Fails with a Fault. */
export function readImage(place: Place, { repositories, ...options }: GitOptions): Promise<string> {
  return repositories.browse(
    place.source,
    options,
    async (snapshot) => (await fieldIn(snapshot, place, options)).image,
  );
}

/** Commits nothing if the file names `to` already. Fails with a Fault, as when it names neither image. */
export function commitImage(
  place: Place,
  { from, to, message }: ImageCommit,
  { repositories, ...options }: GitOptions,
  beforePush?: () => void,
): Promise<{ commit: string }> {
  return repositories.commit(place.source, options, async (snapshot) => {
    const field = await fieldIn(snapshot, place, options);
    if (field.image === to) return undefined;
    if (field.image !== from)
      throw Fault.lasting(
        'TargetChanged',
        `the image in Git is now ${field.image}, not ${from}, so it is left alone; start a new run to replace it`,
      );
    const content = await field.withImage(to);
    beforePush?.();
    return { file: field.file, content, message };
  });
}

async function fieldIn(snapshot: Snapshot, { source, ...wanted }: Place, { signal }: CallOptions) {
  const path = normalPath(source.path);
  const entry = await entryAt(snapshot, path);
  const entries = entry.type === 'folder' ? await snapshot.list(path) : [entry];
  const files = entries.filter((each) => isWrittenBy(path, each));
  if (files.reduce((sum, { bytes }) => sum + bytes, 0) > MAX_MIB * 1024 * 1024)
    throw Fault.lasting('TooLarge', `path names over ${MAX_MIB} MiB of YAML; set it to a smaller file`);
  return findImage(path, await snapshot.read(files), wanted, signal);
}
