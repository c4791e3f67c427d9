import { execFileSync } from 'node:child_process';
import { strategicMerge } from './strategic-merge.ts';

const base = {
  metadata: { labels: { a: '1', b: '2' } },
  spec: {
    containers: [
      {
        name: 'web',
        image: 'web:1',
        args: ['a', 'b'],
        env: [
          { name: 'A', value: '1' },
          { name: 'B', value: '2' },
        ],
        resources: { limits: { cpu: '1' } },
      },
    ],
    tolerations: [{ key: 'a' }],
    volumes: [{ name: 'data', emptyDir: {} }],
  },
};
const main = (fields) => ({ spec: { containers: [{ name: 'web', ...fields }] } });

function mergedByKubectl(patch) {
  const input = JSON.stringify({
    apiVersion: 'v1',
    kind: 'PodTemplate',
    metadata: { name: 'x' },
    template: base,
  });
  const args = ['patch', '--local', '-f', '-', '-o', 'json', '-p', JSON.stringify({ template: patch })];
  return JSON.parse(
    execFileSync('kubectl', args, { input, env: { PATH: process.env.PATH, KUBECONFIG: '/dev/null' } }),
  ).template;
}

/** Order is where the two differ on purpose. */
const sorted = (value) =>
  JSON.parse(JSON.stringify(value), (_key, field) =>
    field?.[0]?.name ? field.toSorted((a, b) => a.name.localeCompare(b.name)) : field,
  );

it.each([
  ['merges maps, and removes by null', { metadata: { labels: { b: null, c: '3' } } }],
  [
    'merges containers by name',
    {
      spec: {
        containers: [
          { name: 'proxy', image: 'p' },
          { name: 'web', tty: true },
        ],
      },
    },
  ],
  ['replaces a list of strings', main({ args: ['c'] })],
  ['replaces a list without a merge key', { spec: { tolerations: [{ key: 'b' }] } }],
  [
    'merges inside an entry',
    main({
      env: [{ name: 'A', value: null, valueFrom: { fieldRef: { fieldPath: 'x' } } }],
      resources: { limits: { memory: '1Gi' } },
    }),
  ],
  [
    'deletes an entry',
    main({
      env: [
        { name: 'A', $patch: 'delete' },
        { name: 'MISSING', $patch: 'delete' },
      ],
    }),
  ],
  ['replaces a keyed list', main({ env: [{ $patch: 'replace' }, { name: 'C', value: '3' }] })],
  ['replaces a map', main({ resources: { $patch: 'replace', requests: { cpu: '2' } } })],
  ['removes a list', { spec: { volumes: null } }],
])('%s, as kubectl does', (_rule, patch) => {
  expect(sorted(strategicMerge('PodTemplateSpec', base, patch))).toEqual(sorted(mergedByKubectl(patch)));
});

it('keeps the main container first, both protocols of a port, and its input unchanged', () => {
  const before = structuredClone(base);
  const ports = [{ containerPort: 53 }, { containerPort: 53, protocol: 'UDP' }];
  const { spec } = strategicMerge('PodTemplateSpec', base, {
    spec: { containers: [{ name: 'dns', ports }] },
  });
  expect(spec.containers).toEqual([base.spec.containers[0], { name: 'dns', ports }]);
  expect(base).toEqual(before);
});
