import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { run } from '../process/run.ts';
import { repoRoot } from '../repo-root.ts';
import type { Generator } from './generator.ts';

export const generateProto: Generator = async () => {
  const out = await mkdtemp(join(tmpdir(), 'kranix-proto-'));
  const PATH = [join(repoRoot, 'node_modules/.bin'), process.env.PATH].join(delimiter);
  const buf = (...args: string[]) => run('buf', args, { cwd: join(repoRoot, 'proto'), env: { PATH } });
  try {
    await buf('lint');
    await buf('generate', '--output', out);
    const files: Record<string, string> = {};
    for (const file of await readdir(out, { recursive: true })) {
      if (file.endsWith('.ts'))
        files[`libs/core-api/src/generated/${file}`] = await readFile(join(out, file), 'utf8');
    }
    return files;
  } finally {
    await rm(out, { recursive: true });
  }
};
