import { repoRoot } from './repo-root.ts';
import { run } from './process/run.ts';

const samples = [
  ['libs/kube', "import '@kranix/app';", true],
  ['apps/app', "import '@kranix/cli/src/terminal.ts';", true],
  ['apps/app', "export * from './../../cli/src/terminal.ts';", true],
  ['apps/app', "await import('@kranix/cli');", true],
  ['apps/app', 'await import(`@kranix/cli`);', true],
  ['apps/app', "export type T = import('@kranix/cli').T;", true],
  ['apps/app', "import '@kranix/tools';", true],
  ['apps/cli', "import '@kranix/app';", true],
  ['apps/cli', "await import('../../app/src/index.ts');", true],
  ['apps/cli', "await import('@kranix/app');", false],
  ['apps/app', "import '@kranix/core-api';", false],
  ['apps/app', "import '../sibling.ts';", false],
];

it('lint keeps apps from importing each other', async () => {
  // In a process of its own, because ESLint loads its configuration in a way that jest does not support.
  const script = `import { ESLint } from 'eslint';
    const eslint = new ESLint();
    for (const [project, code] of JSON.parse(process.argv[1])) {
      const [{ messages }] = await eslint.lintText(code, { filePath: project + '/src/sample.test.ts' });
      console.log(messages.some(({ ruleId }) => ruleId === 'no-restricted-syntax'));
    }`;
  const output = await run(
    process.execPath,
    ['--input-type=module', '--eval', script, JSON.stringify(samples)],
    { cwd: repoRoot },
  );
  const refused = output.trim().split('\n');
  expect(samples.map(([project, code], index) => [project, code, refused[index] === 'true'])).toEqual(
    samples,
  );
});
