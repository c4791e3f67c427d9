import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { crdOf, KranixApp } from '@kranix/kranix-api';
import { CustomResourceDefinition, Deployment, Lease, Role } from '@kranix/kube';
import { grantChartRbac, kubectl, run, versionOf, waitFor } from '@kranix/tools';
import { bundleOf, installCrds, startController } from '../support/controller.ts';
import { holdEvents } from '../support/held-events.ts';
import { useStack } from '../support/stack.ts';
import { conditionOf, userOf } from '../support/user.ts';

const stack = useStack();
const web = { image: 'web:1', ports: [{ containerPort: 8080 }] };
const fast = { KRANIX_OPERATOR_RESYNC_PERIOD: '1s' };
const imageOf = (deployment) => deployment.spec.template.spec.containers[0].image;

let user;
let system;
beforeEach(async () => {
  user = await userOf(stack.server);
  system = await userOf(stack.server, 'kranix-system');
  await kubectl(stack.server, ['delete', 'kranixapps', '--all', '--all-namespaces']);
  await system.kubectl('delete', 'leases', '--all');
});

describe('when nothing changes', () => {
  it('writes nothing, idle or after a restart, whatever the app has been through', async () => {
    const first = await stack.start(fast);
    await user.kubectl('create', 'deployment', 'taken', '--image=theirs:1');
    const apps = {
      plain: web,
      taken: web,
      repaired: web,
      restarted: web,
      invalid: { ...web, podTemplate: { typo: 1 } },
      scaled: {
        ...web,
        resources: { cpu: 0.5, memory: '1024Mi' },
        autoScaling: { enabled: true, maxReplicas: 9 },
      },
      zeroes: {
        ...web,
        env: { EMPTY: '' },
        volumes: [{ name: 'v', emptyDir: {} }],
        volumeMounts: [{ name: 'v', mountPath: '/v', readOnly: false }],
      },
    };
    for (const [name, spec] of Object.entries(apps)) await user.applyApp(name, spec);
    for (const name of Object.keys(apps)) await user.untilApp(name);
    await user.kubectl('rollout', 'restart', 'deploy/restarted');
    await user.kubectl('scale', 'deploy/scaled', '--replicas=4');
    await user.untilApp('scaled', {}, ({ status }) => status.desiredReplicas === 4);
    await user.kubectl('set', 'image', 'deploy/repaired', 'repaired=other:1');
    await user.untilEvent('repaired', 'Restored');
    await first.reconciles(14);

    const requests = async () =>
      (await stack.server.requests()).filter(({ namespace }) => namespace === user.namespace);
    const settled = (await requests()).length;
    await first.reconciles(21);
    const idle = (await requests()).slice(settled);
    // A foreign object is not in the cache, so looking again is the only way to see it go.
    expect([...new Set(idle.map(({ verb, name }) => `${verb} ${name}`))]).toEqual(['get taken']);

    await user.kubectl('delete', 'kranixapp', 'taken');
    await first.stop();
    const writes = await stack.writes(user.namespace);
    await (await stack.start(fast)).reconciles(18);
    expect(await stack.writes(user.namespace)).toEqual(writes);
  });

  it('does not fight admission, and keeps what it adds through a repair', async () => {
    const mutation = `Object{spec: Object.spec{template: Object.spec.template{spec: Object.spec.template.spec{
      containers: [Object.spec.template.spec.containers{name: "web", image: "mirror/web:1"},
                   Object.spec.template.spec.containers{name: "mesh", image: "mesh:1"}]}}}}`;
    const admission = { apiVersion: 'admissionregistration.k8s.io/v1beta1', metadata: { name: 'mesh' } };
    await user.applyObject({
      ...admission,
      kind: 'MutatingAdmissionPolicy',
      spec: {
        reinvocationPolicy: 'Never',
        matchConstraints: {
          namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': user.namespace } },
          resourceRules: [
            {
              apiGroups: ['apps'],
              apiVersions: ['v1'],
              resources: ['deployments'],
              operations: ['CREATE', 'UPDATE'],
            },
          ],
        },
        mutations: [{ patchType: 'ApplyConfiguration', applyConfiguration: { expression: mutation } }],
      },
    });
    await user.applyObject({
      ...admission,
      kind: 'MutatingAdmissionPolicyBinding',
      spec: { policyName: 'mesh' },
    });
    await waitFor('the policy', async () =>
      (
        await user.kubectl('create', 'deployment', 'web', '--image=web', '--dry-run=server', '-o', 'json')
      ).includes('mesh:1'),
    );

    const controller = await stack.start(fast);
    await user.applyApp('web', web);
    await user.untilApp('web');
    const admitted = await user.get(Deployment, 'web');
    expect(admitted.spec.template.spec.containers.map(({ image }) => image)).toEqual([
      'mirror/web:1',
      'mesh:1',
    ]);

    await user.kubectl('set', 'env', 'deploy/web', 'DEBUG=1');
    await user.untilEvent('web', 'Restored');
    expect((await user.get(Deployment, 'web')).spec).toEqual(admitted.spec);
    await controller.reconciles(2);
    await controller.stop();
    const writes = await stack.writes(user.namespace);
    await (await stack.start(fast)).reconciles(3);
    expect(await stack.writes(user.namespace)).toEqual(writes);
  });
});

describe('leader election', () => {
  const brief = { KRANIX_OPERATOR_LEASE_DURATION: '6s' };
  const long = { KRANIX_OPERATOR_LEASE_DURATION: '1h' };

  it('lets one replica work, and hands over on SIGTERM without waiting out the Lease', async () => {
    const leader = await stack.start(long);
    await leader.untilLog('leading');
    const standby = await stack.start(long);
    await waitFor('the standby to be ready', async () => (await standby.probe('/readyz')) === 200);
    await user.applyApp('web', web);
    await user.untilApp('web');
    expect(await standby.metric('kranix_reconcile_duration_seconds_count')).toBe(0);
    expect(await standby.metric('kranix_queue_depth')).toBe(0);

    expect(await leader.stop()).toBe(0);
    await standby.untilLog('leading');
    expect((await system.get(Lease, 'kranix-app')).spec.leaseTransitions).toBe(1);
    expect(await standby.metric('kranix_api_requests_total{method="GET",code="403"')).toBe(0);
  });

  it('hands over with two writes of the Lease, and no read', async () => {
    const earlier = (await stack.server.requests()).length;
    const count = async (wanted) =>
      (await stack.server.requests())
        .slice(earlier)
        .filter(({ resource, verb }) => resource === 'leases' && verb === wanted).length;
    const leader = await stack.start(long);
    await leader.untilLog('leading');
    const standby = await stack.start(long);
    await waitFor('the standby to watch the Lease', () => count('watch'));

    await leader.stop();
    await standby.untilLog('leading');
    await waitFor('both writes', async () => (await count('update')) === 2);
    // Each read it once, when it started.
    expect(await count('get')).toBe(2);
  });

  it('hands over ahead of the Events that are left, and then writes them', async () => {
    await using events = await holdEvents(stack.server, user);
    const leader = await stack.start(long);
    await leader.untilLog('leading');
    const standby = await stack.start(long);
    for (const name of ['one', 'two']) await user.applyApp(name, { ...web, suspend: true });
    for (const name of ['one', 'two']) await user.untilApp(name);

    const stopped = leader.stop();
    await standby.untilLog('leading');
    events.letGo();
    expect(await stopped).toBe(0);
    for (const name of ['one', 'two'])
      expect(await user.events(name)).toMatchObject([{ reason: 'Suspended' }]);
  });

  it('gives up the Events that are left when it loses the Lease', async () => {
    await using events = await holdEvents(stack.server, user);
    const leader = await stack.start(brief);
    for (const name of ['held', 'queued']) {
      await user.applyApp(name, { ...web, suspend: true });
      await waitFor('its Event', () => leader.logs.some(({ object }) => object?.endsWith(name)));
    }

    const rival = { spec: { holderIdentity: 'rival', leaseDurationSeconds: 3600 } };
    await system.kubectl('patch', 'lease', 'kranix-app', '--patch', JSON.stringify(rival));
    await leader.untilLog('lost the Lease');
    events.letGo();
    await leader.stop();
    expect(await user.events('queued')).toEqual([]);
  });

  it('releases a Lease that has changed since its last renewal', async () => {
    const leader = await stack.start(long);
    await leader.untilLog('leading');
    await system.kubectl('label', 'lease', 'kranix-app', 'seen=yes');
    await leader.stop();
    const { metadata, spec } = await system.get(Lease, 'kranix-app');
    expect([metadata.labels.seen, spec.holderIdentity]).toEqual(['yes', undefined]);
  });

  it('takes over by polling where it may not watch the Lease', async () => {
    const rival = { holderIdentity: 'rival', leaseDurationSeconds: 3600 };
    const metadata = { name: 'kranix-app', namespace: system.namespace };
    await system.client.apply(Lease, { metadata, spec: rival });
    const kubeconfig = await grantChartRbac(stack.server);
    const [role] = (await system.list(Role)).filter(({ metadata }) => /app.*:lease$/.test(metadata.name));
    for (const rule of role.rules) rule.verbs = rule.verbs.filter((verb) => verb !== 'watch');
    await system.client.replace(Role, role);

    const standby = await startController(kubeconfig);
    try {
      await waitFor('a refusal', () => standby.metric('kranix_api_requests_total{method="GET",code="403"'));
      await system.client.patch(Lease, { metadata, spec: { holderIdentity: null } });
      await standby.untilLog('leading');
    } finally {
      await standby.stop('SIGKILL');
      await system.client.delete(Role, role.metadata);
    }
  });

  it('stops a frozen leader from writing once it thaws, and lets it lead again later', async () => {
    const frozen = await stack.start(brief);
    await frozen.untilLog('leading');
    const successor = await stack.start(brief);
    frozen.signal('SIGSTOP');
    await successor.untilLog('leading');
    await user.applyApp('web', web);
    await user.untilApp('web');

    frozen.signal('SIGCONT');
    await frozen.untilLog('lost the Lease');
    await user.applyApp('web', { ...web, image: 'web:2' });
    await user.untilApp('web');
    expect(await frozen.metric('kranix_api_requests_total{method="PATCH"')).toBe(0);

    await successor.stop('SIGKILL');
    await user.applyApp('web', { ...web, image: 'web:3' });
    await user.until(Deployment, 'web', (live) => imageOf(live) === 'web:3');
  });

  it('survives an API server outage longer than its Lease, and is not ready meanwhile', async () => {
    const controller = await stack.start(brief);
    await controller.untilLog('leading');
    await stack.server.restart({
      async whileDown() {
        await controller.untilLog('lost the Lease');
        expect([await controller.probe('/healthz'), await controller.probe('/readyz')]).toEqual([200, 503]);
      },
    });
    await user.applyApp('web', web);
    await user.untilApp('web', { phase: 'Deploying' });
    expect(await controller.probe('/readyz')).toBe(200);
  });
});

describe('scope', () => {
  const limitedTo = (namespaces) =>
    stack.start(
      { ...fast, KRANIX_OPERATOR_NAMESPACES: namespaces.join() },
      { config: { operator: { namespaces } } },
    );

  it('works in the listed namespaces with Roles only, even after losing one of them', async () => {
    const [host, outside, lost] = [
      await userOf(stack.server),
      await userOf(stack.server),
      await userOf(stack.server),
    ];
    await user.kubectl('delete', 'clusterrolebinding', '-l', 'app.kubernetes.io/part-of=kranix');
    await host.kubectl('annotate', 'namespace', host.namespace, 'kranix.io/allow-apps-from=*');
    await outside.applyApp('web', web);
    const controller = await limitedTo([user.namespace, host.namespace, lost.namespace]);

    await user.applyApp('guest', { ...web, namespace: host.namespace });
    await user.applyApp('stray', { ...web, namespace: outside.namespace });
    await host.until(Deployment, 'guest');
    await user.untilApp('stray', { reason: 'NamespaceNotWatched' });
    expect(await stack.writes(outside.namespace)).toEqual([]);
    expect(controller.logs.filter(({ level }) => level === 'error')).toEqual([]);

    await lost.kubectl('delete', 'rolebindings', '--all');
    await stack.server.restart();
    await controller.untilLog('is forbidden');
    await user.applyApp('web', web);
    await user.until(Deployment, 'web');
    await user.kubectl('delete', 'kranixapp', 'guest');
  });

  it('divides apps among shards, each with its own Lease, and moves one without a write to its children', async () => {
    const blue = { 'kranix.io/shard': 'blue' };
    const main = await stack.start(fast);
    await user.applyApp('plain', web);
    await user.applyApp('web', web, { labels: blue });
    await user.untilApp('plain');
    await main.reconciles(2);
    expect((await user.get(KranixApp, 'web')).status).toEqual({ observedGeneration: -1, phase: 'Pending' });

    const shard = await stack.start(
      { ...fast, KRANIX_OPERATOR_SHARD: 'blue' },
      { config: { operator: { shard: 'blue' } } },
    );
    await user.untilApp('web');
    expect(await system.get(Lease, 'kranix-app-blue')).toBeDefined();
    await shard.reconciles(1);

    const writes = await stack.writes(user.namespace);
    await user.applyApp('plain', web, { labels: blue });
    await shard.reconciles(4);
    expect(await stack.writes(user.namespace)).toEqual(writes);
  });
});

describe('CRDs', () => {
  const install = () =>
    run(process.execPath, [bundleOf('app'), '--kubeconfig', stack.server.kubeconfig, '--install-crds']);
  const name = 'kranixapps.kranix.io';

  it('keeps a newer one, and stalls only the app that uses its new field', async () => {
    const newer = crdOf(KranixApp);
    newer.metadata.annotations['kranix.io/schema-version'] = String(KranixApp.schemaVersion + 1);
    newer.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.rollout.properties.future = {
      type: 'string',
    };
    await user.client.apply(CustomResourceDefinition, newer);
    expect(await install()).toContain(`${name} kept`);

    await stack.start();
    await waitFor('the new schema', () => user.applyApp('ahead', { ...web, rollout: { future: 'x' } }));
    await user.applyApp('web', web);
    expect(conditionOf(await user.untilApp('ahead'), 'Stalled')).toMatchObject({
      reason: 'ControllerTooOld',
      message: expect.stringContaining('spec.rollout.future'),
    });
    expect(await user.get(Deployment, 'ahead')).toBeUndefined();
    await user.untilApp('web', { phase: 'Deploying' });
  });

  it('waits for missing ones and says so; installing is safe to repeat', async () => {
    await user.kubectl('delete', 'crd', name);
    const controller = await stack.start();
    await controller.untilLog('kranix install');
    expect(await controller.probe('/readyz')).toBe(503);

    expect([await install(), await install()]).toEqual([`${name} created\n`, `${name} unchanged\n`]);
    await installCrds(stack.server);
    await user.applyApp('web', web);
    await user.untilApp('web');
  });
});

describe('running', () => {
  it('puts the cause of a failing pass in the status, and recovers', async () => {
    await stack.start();
    const webhook = {
      name: 'down.example.com',
      // A Service that does not exist, so the call fails without leaving the API server.
      clientConfig: { service: { namespace: user.namespace, name: 'missing' } },
      rules: [
        { apiGroups: ['apps'], apiVersions: ['v1'], resources: ['deployments'], operations: ['CREATE'] },
      ],
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
    };
    const kind = 'ValidatingWebhookConfiguration';
    await user.applyObject({
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind,
      metadata: { name: 'down' },
      webhooks: [webhook],
    });
    await waitFor('the webhook', () =>
      user.kubectl('create', 'deployment', 'probe', '--image=x', '--dry-run=server').then(
        () => false,
        () => true,
      ),
    );

    await user.applyApp('web', web);
    const app = await user.untilApp('web', { phase: 'Pending', reason: 'RetryingAfterError' });
    expect(conditionOf(app, 'Reconciling').message).toContain('down.example.com');
    await user.kubectl('delete', kind, 'down');
    await user.untilApp('web', { phase: 'Deploying' });
  });

  it('serves metrics, and sends a trace of each pass with its API calls', async () => {
    const spans = [];
    const collector = createServer(async (request, response) => {
      const { resourceSpans } = await json(request);
      spans.push(...resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans)));
      response.end('{}');
    });
    await once(collector.listen(0, '127.0.0.1').unref(), 'listening');

    const controller = await stack.start({
      OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}`,
    });
    await user.applyApp('web', web);
    await user.untilApp('web');
    await waitFor('the pass to end', () =>
      controller.metric('kranix_reconcile_duration_seconds_count{controller="app",result="success"}'),
    );
    const metrics = await controller.metrics();
    expect(metrics).toContain('kranix_leader{controller="app"} 1');
    expect(metrics).toContain(`kranix_build_info{version="${versionOf('app')}"} 1`);
    expect(await run(process.execPath, [bundleOf('app'), '--version'])).toBe(`${versionOf('app')}\n`);
    expect(metrics).toContain('kranix_queue_depth{controller="app"}');
    expect(metrics).toContain('kranix_api_requests_total{method="PATCH",code="201"} 2');

    await controller.stop();
    const pass = spans.find(({ name }) => name === 'reconcile app');
    expect(spans.filter(({ parentSpanId }) => parentSpanId === pass.spanId).map(({ name }) => name)).toEqual([
      'PATCH',
      'PATCH',
      'PATCH',
    ]);
    collector.close();
  });

  it.each([
    ['an unknown key', 'operator:\n  resync_perod: 5s\n', 'operator.resync_perod: is not a known field'],
    ['a remote core without TLS', 'core:\n  address: core.invalid:50051\n', 'or core.allow_plaintext'],
  ])('refuses to start with %s', async (_fault, text, message) => {
    const file = join(stack.server.dir, 'config.yaml');
    await writeFile(file, text);
    const args = [bundleOf('app'), '--kubeconfig', stack.server.kubeconfig, '--config', file];
    await expect(run(process.execPath, args)).rejects.toThrow(message);
  });
});
