// One release takes over what another has stored. pods/upgrade.test.ts has the components that work through pods.
import { KranixDriftAlert, KranixNamespace, KranixPolicy } from '@kranix/kranix-api';
import { Deployment, Namespace, Secret } from '@kranix/kube';
import { grantChartRbac, repoRoot, run, scratchFolder, startApiServer, startGit } from '@kranix/tools';
import { isWrite, startPostgres, startVault, waitFor } from '@kranix/tools';
import { stringify } from 'yaml';
import { clientOf, logIn, populate, startApi } from '../support/api/api.ts';
import { aFault, experimenterOf, jobOf, pretendWeb } from '../support/chaos.ts';
import { bundleOf, startController } from '../support/controller.ts';
import { aDeployment } from '../support/drift.ts';
import { checkOutLastRelease, withHistory } from '../support/last-release.ts';
import { startReceiver } from '../support/receivers.ts';
import { secretUserOf } from '../support/secrets.ts';
import { untilReason } from '../support/tenancy.ts';
import { userOf } from '../support/user.ts';
import { addDatabaseRole, mountDatabase } from '../support/vault-database.ts';

const COMPONENTS = ['tenancy', 'secret-sync', 'drift', 'chaos', 'api'];
const ENV = { PATH: process.env.PATH, KRANIX_EGRESS_ALLOW: '127.0.0.1', KRANIX_OPERATOR_RESYNC_PERIOD: '1s' };

const roots = { 'this checkout': repoRoot };
let scratch, git, vault, postgres, server, running;

/** As Helm would: the CRD hook, the chart's rights, and then the process in place of the one before. */
async function deploy(component, release) {
  const root = roots[release];
  await run(process.execPath, [
    bundleOf(component, root),
    '--install-crds',
    '--kubeconfig',
    server.kubeconfig,
  ]);
  await running?.stop();
  running =
    component === 'api'
      ? await startApi(server, { root })
      : await startController(await grantChartRbac(server, { subchart: component, root }), ENV, {
          component,
          root,
        });
  return running;
}

/** Lets a Vault token make PostgreSQL users, and read `secret/`. */
async function setUpVault() {
  const policy = ['secret/*', 'database/*'].map((path) => `path "${path}" { capabilities = ["read"] }`);
  await vault.call('PUT', 'sys/policies/acl/reader', { policy: policy.join('\n') });
  await mountDatabase(vault, postgres);
  await addDatabaseRole(vault, 'shop');
}

/** What the component has changed so far, besides statuses, Events and the Lease of its election. */
async function writesOf(component) {
  const self = `kranix-${component}`;
  const requests = (await server.requests()).filter(({ user }) => user.endsWith(`:${self}`));
  expect(requests).not.toEqual([]);
  return requests
    .filter((request) => isWrite(request) && !request.dryRun)
    .filter(({ resource, subresource }) => subresource !== 'status' && resource !== 'events')
    .filter(({ resource, name }) => resource !== 'leases' || name !== self)
    .map(({ verb, resource }) => `${verb} ${resource}`);
}

/** Replaces the running component, and checks that the new one changes nothing up to the end of `look`. */
async function expectQuietTakeover(component, release, look = () => undefined) {
  expect(await running.stop()).toBe(0);
  const before = await writesOf(component);
  await deploy(component, release);
  await look();
  await running.reconciles(4);
  expect(await writesOf(component)).toEqual(before);
}

const cases = {
  async 'tenancy keeps a namespace and its policy, and still knows a label that it had replaced'(from, to) {
    const user = await userOf(server);
    const { client, namespace: name } = user;
    await client.patch(Namespace, { metadata: { name, labels: { team: 'earlier' } } });
    await deploy('tenancy', from);
    const spec = { resourceQuota: { cpu: 8, memory: '16Gi' }, allowFrom: { apps: ['releases'] } };
    await client.apply(KranixNamespace, { metadata: { name }, spec: { ...spec, labels: { team: 'shop' } } });
    await client.apply(KranixPolicy, {
      metadata: { name: 'baseline', namespace: name },
      spec: { defaultCpuLimit: '500m', networkPolicy: { ingressFrom: ['ingress'] } },
    });
    await untilReason(user, KranixNamespace, name, 'Active');
    await untilReason(user, KranixPolicy, 'baseline', 'InForce');
    const teamOf = async () => (await user.get(Namespace, name)).metadata.labels.team;
    expect(await teamOf()).toBe('shop');

    await expectQuietTakeover('tenancy', to);
    await untilReason(user, KranixPolicy, 'baseline', 'InForce');
    await client.apply(KranixNamespace, { metadata: { name }, spec });
    await untilReason(user, KranixNamespace, name, 'Active');
    expect(await teamOf()).toBe('earlier');
  },

  async 'secret-sync rewrites no Secret, restarts nothing, and revokes a lease that it did not take'(
    from,
    to,
  ) {
    const user = await secretUserOf(server);
    const path = `secret/data/${user.namespace}`;
    const { auth } = await vault.call('POST', 'auth/token/create', { policies: ['reader'], ttl: '24h' });
    await vault.call('POST', path, { data: { password: 'one' } });
    await user.putSecret('token', { token: auth.client_token });
    await user.applyObject(aDeployment());
    const login = { address: vault.url, authMethod: 'token', authConfig: { secretRef: { name: 'token' } } };
    const sources = { plain: { path }, leased: { engine: 'database', path: 'database/creds/shop' } };
    await deploy('secret-sync', from);
    for (const [name, source] of Object.entries(sources)) {
      const restartTargets = [{ kind: 'Deployment', name: 'web' }];
      await user.applySecret(name, { type: 'vault', vault: { ...login, ...source }, restartTargets });
      await user.untilSecret(name);
    }
    // The first check of a lease writes its record once more, with the keys in another order.
    await user.sync('leased');
    const { username, password } = await user.dataOf('leased');

    await expectQuietTakeover('secret-sync', to, () =>
      Promise.all(['plain', 'leased'].map((name) => user.sync(name))),
    );
    expect(await postgres.canLogIn(username, password)).toBe(true);

    await vault.call('POST', path, { data: { password: 'two' } });
    await user.sync('plain');
    expect(await user.dataOf('plain')).toEqual({ password: 'two' });
    await user.until(Deployment, 'web', ({ metadata }) => metadata.generation === 2);
    await user.kubectl('delete', 'kranixsecret', 'leased');
    await waitFor('the revocation', async () => !(await postgres.canLogIn(username, password)));
  },

  async 'drift tells nobody again of an incident that is open, and tells of its end'(from, to) {
    const user = await userOf(server);
    const { client, namespace } = user;
    const hook = await startReceiver();
    try {
      await git.commit(namespace, { 'web.yaml': stringify(aDeployment()) });
      await client.apply(Secret, { metadata: { namespace, name: 'git' }, stringData: { token: git.token } });
      await user.applyObject(aDeployment('web', { image: 'web:2' }));
      await deploy('drift', from);
      const spec = {
        checkInterval: '1s',
        gitConfig: { repository: git.url(namespace), authConfig: { token: 'git' } },
        notificationHooks: [{ type: 'webhook', url: hook.url }],
      };
      await client.apply(KranixDriftAlert, { metadata: { namespace, name: 'drift' }, spec });
      const untilTold = (reason, revision) =>
        untilReason(user, KranixDriftAlert, 'drift', reason, ({ status }) => {
          expect(status.notifications).toMatchObject([{ revision }]);
        });
      const { incident } = (await untilTold('Drifted', 1)).status;

      await expectQuietTakeover('drift', to);
      const now = Date.now();
      const isChecked = ({ status }) => Date.parse(status.lastCheck) > now;
      const { status } = await untilReason(user, KranixDriftAlert, 'drift', 'Drifted', isChecked);
      expect(status.incident).toEqual(incident);

      await user.applyObject(aDeployment());
      await untilTold('NoDrift', 2);
      const events = hook.requests.map(({ body }) => JSON.parse(body).event);
      expect(events).toEqual(['drift_detected', 'drift_resolved']);
    } finally {
      hook.stop();
    }
  },

  async 'chaos holds a fault that it did not inject, and undoes it'(from, to) {
    const user = await experimenterOf(server);
    await pretendWeb(user);
    await deploy('chaos', from);
    await user.start('held', aFault('service-disruption', { DURATION: 600 }));
    const { jobId, targets, endsAt } = await user.untilJob('held', 'Holding');
    const locks = await user.locks();
    expect(locks).not.toEqual([]);

    await expectQuietTakeover('chaos', to);
    expect(await user.untilJob('held', 'Holding')).toMatchObject({ jobId, targets, endsAt });
    expect([await user.isDisrupted(), await user.locks()]).toEqual([true, locks]);

    await user.cancel('held');
    expect(jobOf(await user.untilEnded('held'))).toMatchObject({ jobId, phase: 'Cancelled' });
    expect([await user.isDisrupted(), await user.locks()]).toEqual([false, []]);
  },

  async 'the API keeps its users, their groups, passwords and tokens'(from, to) {
    const { admin, viewer } = await populate((await deploy('api', from)).url);
    const read = (client) => Promise.all(['/users', '/groups'].map((path) => client.must('GET', path)));
    const before = await read(admin);

    const { url } = await deploy('api', to);
    expect(await read(clientOf(url, admin.token))).toEqual(before);
    const again = await logIn(url, viewer.userId);
    expect((await again.get('/users')).status).toBe(403);
  },
};

withHistory('going', () => {
  beforeAll(async () => {
    scratch = await scratchFolder();
    const root = (roots['the last release'] = await checkOutLastRelease(scratch.path));
    await run(process.execPath, ['tools/src/bundle.js', ...COMPONENTS], { cwd: root });
    [git, vault, postgres] = await Promise.all([startGit(), startVault(), startPostgres()]);
    await setUpVault();
    ENV.KRANIX_GIT_CACHE_DIR = scratch.path;
  }, 600_000);
  afterAll(() =>
    Promise.all([git?.stop(), vault?.stop(), postgres?.stop(), scratch?.[Symbol.asyncDispose]()]),
  );

  describe.each([
    ['the last release', 'this checkout'],
    ['this checkout', 'the last release'],
  ])('from %s to %s,', (from, to) => {
    beforeAll(async () => {
      server = await startApiServer({ audit: true });
    });
    afterEach(async () => {
      await running?.stop('SIGKILL');
      running = undefined;
    });
    afterAll(() => server?.stop());

    for (const [name, test] of Object.entries(cases)) it(name, () => test(from, to));
  });
});
