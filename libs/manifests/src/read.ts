import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { parseManifests } from './parse.ts';
import type { ManifestSet } from './types.ts';

const MANIFEST_NAME = /\.(yaml|yml|json)$/;

const NOT_FOUND = 'no such file or directory; check the path';
const failures: Record<string, string> = {
  ENOENT: NOT_FOUND,
  ENOTDIR: NOT_FOUND,
  EACCES: 'permission denied; make it readable for this user',
};

/**
 * Reads files, directories (recursively, in name order) and `-`, which is standard input and is reported as
 * the file `<stdin>`. A path that cannot be read becomes a problem, and the others are still read.
 */
export async function readManifests(paths: readonly string[]): Promise<ManifestSet> {
  const sets: ManifestSet[] = [];
  for (const path of paths) sets.push(await (path === '-' ? readStdin() : readPath(path)));
  return combine(sets);
}

function readStdin(): Promise<ManifestSet> {
  return buffer(process.stdin).then((content) => parseManifests(content, '<stdin>'), unreadable('<stdin>'));
}

async function readPath(path: string): Promise<ManifestSet> {
  // Whatever stops stat also stops the read, which reports it.
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isDirectory()) return readOneFile(path);

  const sets = await readDirectory(path);
  if (sets.length > 0) return combine(sets);
  return problem(path, 'the directory has no .yaml, .yml or .json file; name one that does, or name a file');
}

function readOneFile(path: string): Promise<ManifestSet> {
  return readFile(path).then((content) => parseManifests(content, path), unreadable(path));
}

/** One set for each file. As in kubectl, links to directories are not followed, so the walk always ends. */
async function readDirectory(directory: string): Promise<ManifestSet[]> {
  const entries = await readdir(directory, { withFileTypes: true }).catch(unreadable(directory));
  if (!Array.isArray(entries)) return [entries];

  const sets: ManifestSet[][] = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(directory, entry.name);
    if (!entry.isDirectory()) {
      if (MANIFEST_NAME.test(entry.name)) sets.push([await readOneFile(path)]);
    } else if (!entry.name.startsWith('.') && entry.name !== 'node_modules') {
      sets.push(await readDirectory(path));
    }
  }
  return sets.flat();
}

function unreadable(path: string): (error: unknown) => ManifestSet {
  return (error) => {
    const { code = '', message } = error as NodeJS.ErrnoException;
    return problem(path, failures[code] ?? `cannot be read (${message}); check that it is a readable file`);
  };
}

function problem(file: string, message: string): ManifestSet {
  return { manifests: [], problems: [{ file, message }] };
}

function combine(sets: ManifestSet[]): ManifestSet {
  return { manifests: sets.flatMap((set) => set.manifests), problems: sets.flatMap((set) => set.problems) };
}
