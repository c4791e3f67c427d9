import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseManifests } from '@kranix/manifests';
import { runProgram } from './program.ts';
import { captureTerminal } from './testing/capture.ts';

const dir = mkdtempSync(join(tmpdir(), 'kranix-cli-'));
afterAll(() => rmSync(dir, { recursive: true }));

async function kranix(...args: string[]) {
  const { terminal, written } = captureTerminal();
  const code = await runProgram(args, { terminal, env: {} });
  return { code, stdout: written.stdout, stderr: written.stderr.replaceAll(`${dir}/`, '') };
}

function file(name: string, ...documents: string[]): string {
  writeFileSync(join(dir, name), documents.join('\n---\n'));
  return join(dir, name);
}

const app = (name: string, spec: string) =>
  `apiVersion: kranix.io/v1alpha1\nkind: KranixApp\nmetadata: { name: ${name} }\nspec: { ${spec} }`;
const configMap = 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: settings }';

const good = file('good.yaml', app('web', 'image: web, ports: [{ containerPort: 80 }]'), configMap);
const odd = file('odd.yaml', app('odd', 'image: odd, autoScaling: { maxReplicas: 2 }'));
const bad = file('bad.yaml', app('one', 'image: a, replica: 2'), app('two', 'image: 2'));

describe('validate', () => {
  it('passes with warnings, and counts what it skipped', async () => {
    expect(await kranix('validate', good, odd)).toEqual({
      code: 0,
      stdout: '2 valid resources, 1 warning, 1 object of other API groups skipped\n',
      stderr: expect.stringMatching(/^odd.yaml:4: warning: spec.autoScaling: has no effect.*\n$/),
    });
  });

  it('reports every error at once', async () => {
    const { code, stderr } = await kranix('validate', bad, join(dir, 'missing.yaml'));
    expect(code).toBe(1);
    expect(stderr.trimEnd().split('\n')).toEqual([
      'bad.yaml:4: spec.replica: is not a known field; did you mean "replicas"?',
      'bad.yaml:9: spec.image: must be a string, not a number; put it in quotes',
      'missing.yaml: no such file or directory; check the path',
      'error: 3 errors, 0 valid resources',
    ]);
  });

  it('takes a file that is named twice for one', async () => {
    expect(await kranix('validate', odd, odd)).toMatchObject({ code: 0 });
  });

  it('fails when there was nothing to read', async () => {
    expect(await kranix('validate', file('empty.yaml', '# later'))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('found no manifest in empty.yaml'),
    });
  });

  it('does not pass on control characters from a file', async () => {
    const { stderr } = await kranix(
      'validate',
      file('esc.yaml', 'apiVersion: kranix.io/v1\nkind: "\\e[2JA"'),
    );
    expect(stderr).toContain('has no "A"');
  });
});

describe('render', () => {
  it('prints the objects on standard output, and all else on standard error', async () => {
    const { code, stdout, stderr } = await kranix('render', '-n', 'shop', good, odd);
    expect(code).toBe(0);
    expect(parseManifests(stdout, 'stdout').manifests.map(({ object }) => object)).toMatchObject([
      { kind: 'Deployment', metadata: { namespace: 'shop', name: 'web' } },
      { kind: 'Service', metadata: { namespace: 'shop', name: 'web' } },
      { kind: 'Deployment', metadata: { namespace: 'shop', name: 'odd' } },
    ]);
    expect(stderr).toMatch(/warning[^]*skipped/);
  });

  it('prints no object if any input is invalid', async () => {
    expect(await kranix('render', good, bad)).toMatchObject({ code: 1, stdout: '' });
  });
});

it('lists the controllers when given an unknown one', async () => {
  expect(await kranix('run', 'apps')).toMatchObject({
    code: 1,
    stderr: 'error: there is no controller "apps"; choose from: app\n',
  });
});

it.each(['run', 'install', 'status'])('%s says when there is no kubeconfig', async (command) => {
  expect(await kranix(command, '--kubeconfig', join(dir, 'none'))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no kubeconfig at none; pass --kubeconfig'),
  });
});
