import { createHash } from 'node:crypto';
import { renderTemplate, revisionOf } from './index.ts';

const base = { image: 'web:1', ports: [{ containerPort: 80 }], rollout: { healthCheckPath: '/' } };
const appWith = (spec, metadata) => ({
  metadata: { name: 'web', namespace: 'shop', ...metadata },
  spec: { ...base, ...spec },
});
const rollout = (fields) => ({ rollout: { ...base.rollout, ...fields } });

const affectingPods = [
  { image: 'web:2' },
  { command: ['run'] },
  { args: ['fast'] },
  { env: { A: 'b' } },
  { envFrom: [{ secretRef: { name: 's' } }] },
  { resources: { cpu: '1', limits: { memory: '1Gi' } } },
  { ports: [{ containerPort: 81 }] },
  { probes: { startup: { tcpSocket: { port: 80 } } } },
  { securityContext: { runAsUser: 0 } },
  { podSecurityContext: { fsGroup: 1 } },
  { serviceAccountName: 'robot' },
  { imagePullSecrets: [{ name: 's' }] },
  { volumes: [{ name: 'v', emptyDir: {} }] },
  { volumeMounts: [{ name: 'v', mountPath: '/v' }] },
  { podTemplate: { spec: { hostname: 'h' } } },
  rollout({ healthCheckPath: '/ready' }),
  rollout({ healthCheckTimeout: '3s' }),
  rollout({ healthCheckTimeout: '3s', drainSeconds: 0 }),
];

// A change to any of these hashes restarts every user's pods on upgrade.
it('is the SHA-256 of the pod fields as sorted JSON, for good', () => {
  const sha = (text) => createHash('sha256').update(text).digest('hex').slice(0, 10);
  expect(revisionOf({ metadata: { name: 'web' }, spec: { image: 'web:1' } })).toBe(sha('{"image":"web:1"}'));
  expect(revisionOf(appWith({}))).toBe(
    sha('{"drain":{},"healthCheck":{"path":"/"},"image":"web:1","ports":[{"containerPort":80}]}'),
  );
  const everything = appWith(Object.assign({}, ...affectingPods), {
    annotations: { 'kranix.io/restart': 'now' },
  });
  expect(revisionOf(everything)).toBe('a0d47e3ebe');
});

it.each([...affectingPods, { service: { enabled: false } }])(
  'changes, as the template does, with %j',
  (spec) => {
    expect(revisionOf(appWith(spec))).not.toBe(revisionOf(appWith({})));
    expect(renderTemplate(appWith(spec))).not.toEqual(renderTemplate(appWith({})));
  },
);

it.each([
  { replicas: 9 },
  { autoHeal: true, suspend: false },
  { autoScaling: { enabled: true, maxReplicas: 3 } },
  { service: { type: 'NodePort', ports: [{ port: 1 }] } },
  rollout({ strategy: 'Recreate', progressDeadlineSeconds: 5 }),
  { env: {}, args: [], resources: { limits: {} }, probes: {}, podTemplate: {} },
])('stays, as the template does, with %j', (spec) => {
  const app = appWith(spec, { labels: { a: 'b' }, annotations: { 'kranix.io/retry': '1' } });
  expect(revisionOf(app)).toBe(revisionOf(appWith({})));
  expect(renderTemplate(app)).toEqual(renderTemplate(appWith({})));
});

it('does not depend on the order of keys', () => {
  expect(revisionOf(appWith({ env: { A: '1', B: '2' } }))).toBe(
    revisionOf(appWith({ env: { B: '2', A: '1' } })),
  );
});
