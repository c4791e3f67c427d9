import { render, revisionOf } from './index.ts';

const appWith = (spec, metadata) => ({
  metadata: { name: 'web', namespace: 'shop', ...metadata },
  spec: { image: 'web:1', ...spec },
});
const podOf = (spec) => render(appWith(spec))[0].spec.template.spec;
const mainOf = (spec) => podOf(spec).containers[0];
const patch = (spec) => ({ podTemplate: { spec } });
const ports = [{ containerPort: 8080 }];

it('renders a Deployment and a Service', () => {
  const app = appWith(
    {
      replicas: 3,
      ports,
      env: { MODE: 'live' },
      resources: { cpu: 0.5, memory: '512Mi' },
      rollout: { maxUnavailable: 1, healthCheckPath: '/healthz', healthCheckTimeout: '2500ms' },
    },
    { annotations: { 'kranix.io/restart': 'monday' } },
  );
  const selector = { 'kranix.io/app': 'web', 'kranix.io/track': 'stable' };
  const amounts = { cpu: '0.5', memory: '512Mi' };
  const [deployment, service, ...rest] = render(app);

  expect(deployment.spec).toEqual({
    replicas: 3,
    selector: { matchLabels: selector },
    strategy: { type: 'RollingUpdate', rollingUpdate: { maxUnavailable: 1 } },
    progressDeadlineSeconds: 600,
    revisionHistoryLimit: 10,
    template: {
      metadata: {
        labels: { ...selector, 'app.kubernetes.io/name': 'web', 'kranix.io/revision': revisionOf(app) },
        annotations: { 'kranix.io/restart': 'monday' },
      },
      spec: {
        terminationGracePeriodSeconds: 35,
        containers: [
          {
            name: 'web',
            image: 'web:1',
            imagePullPolicy: 'IfNotPresent',
            env: [{ name: 'MODE', value: 'live' }],
            ports,
            resources: { requests: amounts, limits: amounts },
            readinessProbe: { httpGet: { path: '/healthz', port: 8080 }, timeoutSeconds: 3 },
            lifecycle: { preStop: { sleep: { seconds: 5 } } },
          },
        ],
      },
    },
  });
  expect(service.spec).toEqual({
    type: 'ClusterIP',
    selector,
    ports: [{ name: 'port-8080', port: 8080, targetPort: 8080, protocol: 'TCP' }],
  });
  expect(rest).toEqual([]);
});

it('names Service ports apart, and targets a named port by its name', () => {
  const [, service] = render(
    appWith({
      ports: [
        { containerPort: 53, name: 'dns' },
        { containerPort: 53, protocol: 'UDP' },
      ],
    }),
  );
  expect(service.spec.ports).toEqual([
    { name: 'dns', port: 53, targetPort: 'dns', protocol: 'TCP' },
    { name: 'port-53-udp', port: 53, targetPort: 53, protocol: 'UDP' },
  ]);
});

it.each([
  ['web', 'Always'],
  ['web:latest', 'Always'],
  ['localhost:5000/web', 'Always'],
  ['localhost:5000/web:1', 'IfNotPresent'],
  ['web@sha256:abc', 'IfNotPresent'],
  ['web:latest@sha256:abc', 'Always'],
])("gives %s Kubernetes' pull policy, %s", (image, policy) => {
  expect(mainOf({ image }).imagePullPolicy).toBe(policy);
});

it('puts each variable after those that it mentions', () => {
  const secret = { name: 'PASSWORD', valueFrom: { secretKeyRef: { name: 's', key: 'k' } } };
  const env = { A_URL: '$(Z_HOST):$(PASSWORD)', B_LITERAL: '$$(C_SELF)', C_SELF: '$(C_SELF)', Z_HOST: 'db' };
  const names = mainOf({ env, ...patch({ containers: [{ name: 'web', env: [secret] }] }) }).env.map(
    ({ name }) => name,
  );
  expect(names).toEqual(['Z_HOST', 'PASSWORD', 'A_URL', 'B_LITERAL', 'C_SELF']);
});

describe('draining', () => {
  const sleep = (seconds) => ({ preStop: { sleep: { seconds } } });
  const own = { preStop: { exec: { command: ['quit'] } } };

  it.each([
    ['is skipped without a Service', {}, [undefined], undefined],
    ['is skipped at 0', { ports, rollout: { drainSeconds: 0 } }, [undefined], undefined],
    ['adds to the grace period', { ports, rollout: { drainSeconds: 60 } }, [sleep(60)], 90],
    ['fits a short grace period', { ports, ...patch({ terminationGracePeriodSeconds: 2 }) }, [sleep(2)], 2],
    [
      'covers sidecars',
      { ports, ...patch({ containers: [{ name: 'proxy', image: 'p' }] }) },
      [sleep(5), sleep(5)],
      35,
    ],
    [
      "yields to a container's own hook",
      { ports, ...patch({ containers: [{ name: 'web', lifecycle: own }] }) },
      [own],
      35,
    ],
  ])('%s', (_rule, spec, lifecycles, grace) => {
    expect(podOf(spec).containers.map(({ lifecycle }) => lifecycle)).toEqual(lifecycles);
    expect(podOf(spec).terminationGracePeriodSeconds).toBe(grace);
  });
});
