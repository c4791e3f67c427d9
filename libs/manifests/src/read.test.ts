import { execFileSync } from 'node:child_process';
import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { readManifests } from './index.ts';

const THING = '{"apiVersion": "v1", "kind": "Thing"}';

let root;
beforeEach(async () => {
  root = await mkdtemp(join(tmpdir(), 'manifests-'));
});
afterEach(() => rm(root, { recursive: true }));

async function create(...names) {
  for (const name of names) {
    await mkdir(dirname(join(root, name)), { recursive: true });
    await writeFile(join(root, name), THING);
  }
}

async function read(...names) {
  const { manifests, problems } = await readManifests(names.map((name) => join(root, name)));
  return {
    files: manifests.map(({ file }) => relative(root, file)),
    problems: problems.map(({ file, message }) => `${relative(root, file)}: ${message}`),
  };
}

it('walks a directory in name order, for manifest files only', async () => {
  await create('c.json', 'b/z.yml', 'a.yaml', 'README.md', '.git/a.yaml', 'b/node_modules/a.json');
  expect(await read('.')).toEqual({ files: ['a.yaml', 'b/z.yml', 'c.json'], problems: [] });
});

it('reads whatever is named, in the order given', async () => {
  await create('b.txt', '.hidden/a.yaml');
  expect(await read('b.txt', '.hidden')).toEqual({ files: ['b.txt', '.hidden/a.yaml'], problems: [] });
});

it('follows links to files, but not to directories', async () => {
  await create('a.yaml');
  await symlink('a.yaml', join(root, 'b.yaml'));
  await symlink('.', join(root, 'loop'));
  expect(await read('.')).toEqual({ files: ['a.yaml', 'b.yaml'], problems: [] });
});

it('reports each path it cannot use, and reads the rest', async () => {
  await create('docs/README.md', 'links/good.yaml');
  await symlink('cycle.yaml', join(root, 'links/cycle.yaml'));
  expect(await read('absent.yaml', 'docs', 'links')).toEqual({
    files: ['links/good.yaml'],
    problems: [
      expect.stringMatching(/^absent.yaml: no such file/),
      expect.stringMatching(/^docs: the directory has no .yaml/),
      expect.stringMatching(/^links.cycle.yaml: cannot be read/),
    ],
  });
});

it('reads standard input for "-"', () => {
  const script = `
    import { readManifests } from '${new URL('index.ts', import.meta.url).href}';
    console.log(JSON.stringify(await readManifests(['-'])));`;
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', script], { input: THING });
  expect(JSON.parse(output)).toEqual({
    manifests: [{ object: JSON.parse(THING), file: '<stdin>' }],
    problems: [],
  });
});
