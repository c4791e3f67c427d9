import { once } from 'node:events';
import { request } from 'node:https';
import {
  crdOf,
  FINALIZER,
  KranixApp,
  KranixChaosGraph,
  KranixChaosRun,
  KranixDriftAlert,
  KranixNamespace,
  KranixPipeline,
  KranixPolicy,
  KranixSecret,
} from '@kranix/kranix-api';
import { CustomResourceDefinition, Namespace } from '@kranix/kube';
import { grantChartRbac, isWrite, kubectl, routeWebhooks, startApiServer, waitFor } from '@kranix/tools';
import { installCrds } from '../support/controller.ts';
import { userOf } from '../support/user.ts';
import { bundlesOf, startWebhookService } from '../support/webhook.ts';

let server, service, kubeconfig, replica;

const image = 'registry.example.com/shop/api:1';
const hiddenPrivilege = {
  spec: { initContainers: [{ name: 'setup', image, securityContext: { privileged: true } }] },
};
const manifest = ({ apiVersion, kind }, name, spec, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  spec,
});
const patch = (user, name, { metadata, ...rest }) =>
  user.client.patch(KranixApp, { metadata: { name, namespace: user.namespace, ...metadata }, ...rest });
const refusalOf = (write) =>
  write.then(
    () => 'admitted',
    ({ message }) => message,
  );

/** What kubectl warns about an app. It fails on a warning only when told to, and only then is it quoted. */
const warningsOf = (user, spec) =>
  refusalOf(
    kubectl(server, ['-n', user.namespace, 'create', '--dry-run=server', '--warnings-as-errors', '-f-'], {
      input: JSON.stringify(manifest(KranixApp, 'probe', spec)),
    }),
  );

const tryApp = (user, spec) =>
  user.client.create(
    KranixApp,
    { metadata: { name: 'probe', namespace: user.namespace }, spec },
    { dryRun: true },
  );

/** The API server follows a change of the configurations a moment later. */
const untilIntercepted = (user) =>
  waitFor('both calls', async () => {
    const { metadata } = await tryApp(user, { image });
    const refusal = await refusalOf(tryApp(user, { image, dependencies: [{ workloadId: 'probe' }] }));
    return metadata.labels && refusal.includes('validate.kranix.io');
  });

async function addPolicy(user, spec = {}) {
  await user.client.apply(KranixPolicy, { metadata: { name: 'baseline', namespace: user.namespace }, spec });
  await waitFor('the policy', async () =>
    (await refusalOf(tryApp(user, { image, podTemplate: hiddenPrivilege }))).includes('baseline'),
  );
}

beforeAll(async () => {
  [server, service] = await Promise.all([startApiServer({ audit: true }), startWebhookService()]);
  kubeconfig = await grantChartRbac(server, { subchart: 'webhook' });
  await routeWebhooks(server, service.port);
  // It has to become ready, and later find the policies, although no CRD exists yet.
  replica = await service.add(kubeconfig);
  await installCrds(server);
  await untilIntercepted(await userOf(server));
});
afterAll(() => Promise.all([service?.close(), server?.stop()]));

describe('mutation', () => {
  it('sets the defaults and labels, and follows the dependencies', async () => {
    const user = await userOf(server);
    const dependencies = [{ workloadId: 'database' }, { workloadId: 'platform/queue' }];
    const created = await user.applyApp('api', { image, dependencies }, { labels: { team: 'shop' } });
    expect(created.spec).toMatchObject({
      replicas: 1,
      rollout: { strategy: 'RollingUpdate' },
      progressiveDelivery: { strategy: 'rolling' },
    });
    expect(created.metadata.labels).toEqual({
      team: 'shop',
      'app.kranix.io/managed': 'true',
      'app.kranix.io/depends-on-0': 'database',
      'app.kranix.io/depends-on-1': 'platform.queue',
    });

    const again = await user.applyApp('api', { image, dependencies }, { labels: { team: 'shop' } });
    expect(again.metadata).toMatchObject({ generation: 1, labels: created.metadata.labels });

    const changed = await user.applyApp('api', { image, dependencies: dependencies.slice(1) });
    const labels = { 'app.kranix.io/managed': 'true', 'app.kranix.io/depends-on-0': 'platform.queue' };
    expect(changed.metadata.labels).toEqual(labels);
    expect((await patch(user, 'api', { metadata: { labels: null } })).metadata.labels).toEqual(labels);
  });

  it('admits an app that has only a generateName', async () => {
    const { client, namespace } = await userOf(server);
    const app = await client.create(KranixApp, {
      metadata: { generateName: 'job-', namespace },
      spec: { image },
    });
    expect(app.metadata.labels).toEqual({ 'app.kranix.io/managed': 'true' });
  });
});

describe('validation', () => {
  it("lists the schema's, the checks' and the policies' faults at once, and no secret", async () => {
    const user = await userOf(server);
    await addPolicy(user);
    const refusal = await refusalOf(
      user.applyObject(
        manifest(KranixApp, 'api', {
          image,
          replicas: -1,
          env: { TOKEN: 'hunter2', PIN: 90210417 },
          cronSchedule: { schedule: 'nightly' },
          podTemplate: hiddenPrivilege,
        }),
      ),
    );
    for (const field of ['spec.replicas', 'spec.env.PIN', 'spec.cronSchedule.schedule', 'spec'])
      expect(refusal).toContain(`* ${field}: `);
    expect(refusal).toContain('container setup is privileged');
    expect(refusal + JSON.stringify(replica.logs)).not.toMatch(/hunter2|90210417/);
  });

  it('judges policies and namespaces too', async () => {
    const user = await userOf(server);
    await expect(
      user.applyObject(manifest(KranixPolicy, 'bad', { defaultCpuLimit: 0, allowedRegistries: ['shop'] })),
    ).rejects.toThrow(/defaultCpuLimit: is 0.*allowedRegistries\[0\]: names no host/s);
    await expect(
      user.applyObject(manifest(KranixNamespace, 'default', { deletionPolicy: 'Delete' })),
    ).rejects.toThrow('cannot be Delete');
  });

  it('judges what the CRD of a KranixSecret cannot, and changes nothing', async () => {
    const user = await userOf(server);
    const vault = { address: 'https://vault.example.com', path: 'kv/orders', authConfig: { role: 'orders' } };
    const applying = (spec) => user.applyObject(manifest(KranixSecret, 'db', { type: 'vault', ...spec }));
    await expect(
      applying({ vault: { ...vault, path: 'kv/../sys' }, destination: { template: { url: '{{ host' } } }),
    ).rejects.toThrow(/spec.vault.path: must be names.*spec.destination.template.url: /s);
    await applying({ vault });
    expect((await user.get(KranixSecret, 'db')).spec).toEqual({ type: 'vault', vault });
  });

  it("judges what the CRD of a KranixDriftAlert cannot, and never quotes a hook's URL", async () => {
    const user = await userOf(server);
    const applying = (spec) => user.applyObject(manifest(KranixDriftAlert, 'shop', spec));
    const refusal = await applying({
      gitConfig: { repository: 'file:///srv/deploy.git' },
      notificationHooks: [
        { type: 'slack', url: 'https://chat.example.com/hunter2', urlSecretRef: { name: 'a' } },
      ],
    }).catch(({ message }) => message);
    expect(refusal).toMatch(
      /spec.gitConfig.repository: must be.*spec.notificationHooks\[0\].url: cannot be/s,
    );
    expect(refusal).not.toContain('hunter2');

    // A PagerDuty hook without a key is only warned of.
    const spec = {
      gitConfig: { repository: 'git.example.com/deploy' },
      notificationHooks: [{ type: 'pagerduty' }],
    };
    await applying(spec);
    expect((await user.get(KranixDriftAlert, 'shop')).spec).toEqual(spec);
  });

  it('judges what the CRD of a KranixPipeline cannot, and is not asked about a request for a run', async () => {
    const user = await userOf(server);
    const stage = { name: 'live', type: 'deploy', targetApp: 'web' };
    const applying = (spec) => user.applyObject(manifest(KranixPipeline, 'web', spec));
    await expect(
      applying({
        stages: [{ ...stage, conditions: [{ type: 'previous_stage_success', stage: 'build' }] }],
        triggers: [{ type: 'schedule', config: { cron: '61 * * * *' } }],
      }),
    ).rejects.toThrow(/spec.stages\[0\].conditions\[0\].stage: .*spec.triggers\[0\].config.cron: /s);
    await applying({ stages: [stage] });
    expect((await user.get(KranixPipeline, 'web')).spec).toEqual({ stages: [stage] });

    const calls = () =>
      replica.metric('kranix_admission_duration_seconds_count{phase="validate",kind="KranixPipeline"');
    expect(await calls()).toBe(2);
    await user.kubectl('annotate', 'kranixpipeline/web', 'kranix.io/run=1');
    expect(await calls()).toBe(2);
  });

  it.each([
    ['KranixChaosRun', KranixChaosRun, (scenario, environment) => ({ scenario, environment })],
    ['KranixChaosGraph', KranixChaosGraph, (scenario, env) => ({ graph: { one: { scenario, env } } })],
  ])('judges the parameters of a %s, and is not asked when it is cancelled', async (name, kind, specOf) => {
    const user = await userOf(server);
    const applying = (LABEL_SELECTOR) =>
      user.applyObject(manifest(kind, 'cut', specOf({ name: 'pod-delete' }, { LABEL_SELECTOR })));
    await expect(applying('')).rejects.toThrow('LABEL_SELECTOR: must be a label selector');
    await applying('app=web');

    await user.kubectl('annotate', `${kind.plural}/cut`, 'kranix.io/cancel=true');
    const calls = `kranix_admission_duration_seconds_count{phase="validate",kind="${name}"`;
    expect(await replica.metric(calls)).toBe(2);
  });

  it('judges autoRollback', async () => {
    const user = await userOf(server);
    const applying = (...triggers) =>
      user.applyApp('api', { image, autoRollback: { enabled: true, triggers } });
    await expect(applying()).rejects.toThrow('spec.autoRollback.triggers: is required');
    await expect(
      applying({ type: 'error_rate', threshold: 5 }, { type: 'custom_metric', threshold: 1 }),
    ).rejects.toThrow(/triggers\[0\].threshold: must be a fraction.*triggers\[1\].query: is required/s);
    await applying({ type: 'latency', threshold: 500, operator: 'gt', duration: '2m' });
  });

  it('warns about what has no effect', async () => {
    const user = await userOf(server);
    await addPolicy(user, { networkPolicy: { ingressFrom: [] } });
    const crossNamespaceTraffic = { enabled: true, allowedIngressNamespaces: ['web'] };
    const warnings = await warningsOf(user, { image, autoScaling: {}, crossNamespaceTraffic });
    expect(warnings).toContain('Warning: spec.autoScaling: has no effect');
    expect(warnings).toContain('KranixPolicy baseline does not list web');
    expect(await warningsOf(user, { image })).toBe('admitted');
  });

  it('lets an app that a new policy forbids be wound down, but not restarted or updated', async () => {
    const user = await userOf(server);
    await user.applyApp('api', { image, replicas: 3, podTemplate: hiddenPrivilege });
    await addPolicy(user);

    const restart = { metadata: { annotations: { 'kranix.io/restart': 'now' } } };
    for (const change of [restart, { spec: { image: `${image}.1` } }])
      await expect(patch(user, 'api', change)).rejects.toThrow('container setup is privileged');
    await patch(user, 'api', { metadata: { labels: { team: 'shop' } } });
    expect((await patch(user, 'api', { spec: { replicas: 0, suspend: true } })).spec.replicas).toBe(0);
    expect((await patch(user, 'api', { spec: { podTemplate: null } })).spec.podTemplate).toBeUndefined();
  });

  it("applies another namespace's policies only once it consents", async () => {
    const [guest, host] = [await userOf(server), await userOf(server)];
    await addPolicy(host);
    const spec = { image, namespace: host.namespace, podTemplate: hiddenPrivilege };
    const warnings = await warningsOf(guest, spec);
    expect(warnings).toMatch(/Warning: KranixPolicies were not checked.*kubectl annotate namespace/);
    expect(warnings).not.toContain('baseline');
    await tryApp(guest, spec);

    const annotations = { 'kranix.io/allow-apps-from': guest.namespace };
    await host.client.patch(Namespace, { metadata: { name: host.namespace, annotations } });
    await waitFor('the refusal', async () =>
      (await refusalOf(tryApp(guest, spec))).includes(`KranixPolicy ${host.namespace}/baseline`),
    );
  });

  it('warns about a field of a newer CRD', async () => {
    const user = await userOf(server);
    const crd = crdOf(KranixApp);
    crd.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.sidecars = { type: 'integer' };
    await user.client.apply(CustomResourceDefinition, crd);
    await waitFor('the new field', () => tryApp(user, { image, sidecars: 1 }));
    expect(await warningsOf(user, { image, sidecars: 1 })).toContain('spec.sidecars: is newer than this');
  });
});

describe('the server', () => {
  it.each(
    [
      ['another path', 'POST', '/', '{}', 404],
      ['another method', 'GET', '/validate', '', 405],
      ['broken JSON', 'POST', '/validate', '{"password": hunter2', 400],
      ['too much', 'POST', '/mutate', ' '.repeat(7 * 2 ** 20 + 1), 413],
    ].map(([what, method, path, body, code]) => ({ what, method, path, body, code })),
  )('answers $what with $code', async ({ method, path, body, code }) => {
    const [ca] = await bundlesOf((await userOf(server)).client);
    const call = request({ host: '127.0.0.1', port: replica.port, ca, method, path }).end(body);
    const [response] = await once(call, 'response');
    expect(response.resume().statusCode).toBe(code);
  });

  it('counts admissions, and tells when its certificate expires', async () => {
    const user = await userOf(server);
    const series =
      'kranix_admission_duration_seconds_count{phase="mutate",kind="KranixApp",result="refused"}';
    const before = await replica.metric(series);
    await expect(tryApp(user, {})).rejects.toThrow('spec.image: is required');
    expect(await replica.metric(series)).toBe(before + 1);
    const expiry = await replica.metric('kranix_webhook_certificate_expiry_timestamp_seconds');
    expect(Math.round((expiry - Date.now() / 1000) / 86_400)).toBe(90);
  });

  it('has written its Secret and each caBundle once, and nothing else', async () => {
    const writes = (await server.requests()).filter(isWrite);
    expect(writes.map(({ verb, resource }) => `${verb} ${resource}`)).toEqual([
      'patch secrets',
      'update mutatingwebhookconfigurations',
      'update validatingwebhookconfigurations',
    ]);
  });
});

describe('a dead webhook', () => {
  let user;
  beforeAll(async () => {
    user = await userOf(server);
    await user.applyApp('api', { image }, { finalizers: [FINALIZER] });
    await service.killAll();
  });

  it('blocks creates and changes of spec, and nothing else', async () => {
    await expect(user.applyApp('other', { image })).rejects.toThrow('failed calling webhook');
    await expect(patch(user, 'api', { spec: { replicas: 2 } })).rejects.toThrow('failed calling webhook');

    await patch(user, 'api', { metadata: { labels: { team: 'shop' } } });
    await patch(user, 'api', { metadata: { annotations: { 'kranix.io/restart': 'now' } } });
    await patch(user, 'api', { metadata: { finalizers: [FINALIZER, 'example.com/keep'] } });
    await user.kubectl('scale', 'kranixapp/api', '--replicas=0');
    const metadata = { name: 'api', namespace: user.namespace };
    await user.client.patch(KranixApp, { metadata, status: { phase: 'Pending' } }, { subresource: 'status' });

    await user.client.delete(KranixApp, metadata);
    await patch(user, 'api', { metadata: { finalizers: null }, spec: { suspend: true } });
    expect(await user.get(KranixApp, 'api')).toBeUndefined();
  });

  it('can be set to Ignore, by an upgrade that leaves caBundle alone', async () => {
    const bundles = await bundlesOf(user.client);
    await routeWebhooks(server, service.port, { failurePolicy: 'Ignore' });
    await waitFor('an admission', () => tryApp(user, { image }));
    expect(await bundlesOf(user.client)).toEqual(bundles);
  });
});

describe('with operator.namespaces', () => {
  let inside, unreadable, outside;
  beforeAll(async () => {
    await service.killAll();
    [inside, unreadable, outside] = [await userOf(server), await userOf(server), await userOf(server)];
    const valuesFor = (...users) => ({ config: { operator: { namespaces: users.map((u) => u.namespace) } } });
    await kubectl(server, ['delete', 'clusterrolebinding', 'kranix-webhook:kranix-system']);
    await grantChartRbac(server, { subchart: 'webhook', values: valuesFor(inside) });
    await routeWebhooks(server, service.port, valuesFor(inside, unreadable));
    await service.add(kubeconfig, {
      KRANIX_OPERATOR_NAMESPACES: `${inside.namespace},${unreadable.namespace}`,
    });
    await untilIntercepted(inside);
  });

  it('reads policies with a Role, and leaves other namespaces alone', async () => {
    await addPolicy(inside);
    expect((await tryApp(outside, { image })).metadata.labels).toBeUndefined();
    expect(await warningsOf(inside, { image, namespace: outside.namespace })).toContain('does not watch');
  });

  it('admits with a warning where it cannot read the policies', async () => {
    expect(await warningsOf(unreadable, { image })).toContain(
      'Warning: KranixPolicies were not checked: the webhook cannot read',
    );
  });

  it('asks the API server while it cannot watch them', async () => {
    await unreadable.kubectl('create', 'role', 'list', '--verb=list', '--resource=kranixpolicies');
    const account = '--serviceaccount=kranix-system:kranix-webhook';
    await unreadable.kubectl('create', 'rolebinding', 'list', '--role=list', account);
    await addPolicy(unreadable);
    expect(await warningsOf(unreadable, { image })).toBe('admitted');
  });
});
