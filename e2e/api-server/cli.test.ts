import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { kinds, KranixApp, KranixSecret } from '@kranix/kranix-api';
import { Secret } from '@kranix/kube';
import {
  grantChartRbac,
  kubeconfigFor,
  kubectl,
  repoRoot,
  run,
  startApiServer,
  startVault,
  waitFor,
} from '@kranix/tools';
import { parse } from 'yaml';
import { kranix as finished } from '../support/cli.ts';
import { startController } from '../support/controller.ts';
import { runPods } from '../support/pretend.ts';
import { secretUserOf } from '../support/secrets.ts';
import { conditionOf, userOf } from '../support/user.ts';

const launcher = join(repoRoot, 'apps/cli/bin/kranix.cjs');
const children = [];
let server;
/** A kubeconfig that may list apps and get namespaces, and nothing else. */
let reader;

beforeAll(async () => {
  server = await startApiServer();
  await admin('create serviceaccount reader');
  const rules = [
    { apiGroups: ['kranix.io'], resources: ['kranixapps'], verbs: ['list'] },
    { apiGroups: [''], resources: ['namespaces'], verbs: ['get'] },
  ];
  await apply({
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'ClusterRole',
    metadata: { name: 'reader' },
    rules,
  });
  await admin('create clusterrolebinding reader --clusterrole=reader --serviceaccount=default:reader');
  reader = await kubeconfigFor(server, 'default', 'reader');
});
afterEach(() => children.splice(0).forEach((child) => child.kill('SIGKILL')));
afterAll(() => server?.stop());

const admin = (words: string, ...more: string[]) => kubectl(server, [...words.split(' '), ...more]);
const apply = (object) => kubectl(server, ['apply', '-f', '-'], { input: JSON.stringify(object) });
const envFor = () => ({
  KUBECONFIG: server.kubeconfig,
  KRANIX_HEALTH_PORT: '0',
  KRANIX_METRICS_PORT: '0',
  KRANIX_RECEIVER_PORT: '0',
  KRANIX_EGRESS_ALLOW: '127.0.0.1',
});
const kranix = (...args: string[]) => run(launcher, args, { env: envFor() });

function start(...args: string[]) {
  const child = spawn(launcher, args, { env: { ...process.env, ...envFor() } });
  children.push(child);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const says = (pattern: RegExp) => waitFor(String(pattern), () => expect(output).toMatch(pattern) ?? true);
  return { child, says, closed: once(child, 'close') };
}

const anApp = (name: string, spec = {}) => ({
  apiVersion: 'kranix.io/v1alpha1',
  kind: 'KranixApp',
  metadata: { name },
  spec: { image: 'web:1', ...spec },
});

function report(name: string, phase: string) {
  const status = { observedGeneration: 1, phase, desiredReplicas: 1, readyReplicas: 1 };
  return admin(`patch kranixapp ${name} --subresource=status --type=merge -p`, JSON.stringify({ status }));
}

describe('on an empty cluster', () => {
  it.each(['status', 'status web --watch', 'run'])('%s says to install the CRDs', async (command) => {
    await expect(kranix(...command.split(' '))).rejects.toThrow('no KranixApp CRD; run "kranix install"');
  });

  it('sync says which CRD is missing', async () => {
    await expect(kranix('sync', 'db')).rejects.toThrow('no KranixSecret CRD; run "kranix install"');
  });

  it('detach has nothing to do', async () => {
    expect(await kranix('detach')).toMatch(/^0 resources detached/);
  });

  it('install says what it may not do', async () => {
    await expect(kranix('install', '--kubeconfig', reader)).rejects.toThrow(/is forbidden.*admin/);
  });

  const lines = (action: string) => kinds.map(({ plural }) => `${plural}.kranix.io ${action}\n`).join('');

  it('install creates the CRDs with rights to those alone, and warns of what it leaves out', async () => {
    await admin('create serviceaccount installer');
    await admin('create clusterrole installer --verb=get,create,patch --resource=customresourcedefinitions');
    await admin(
      'create clusterrolebinding installer --clusterrole=installer --serviceaccount=default:installer',
    );
    const installer = await kubeconfigFor(server, 'default', 'installer');
    await waitFor('the role', () => admin('auth can-i create crd --kubeconfig', installer));
    expect(await finished(installer, ['install'])).toEqual({
      code: 0,
      stdout: lines('created'),
      stderr: expect.stringMatching(
        /^warning: admission policy kranix-approver was not applied.*have an admin/,
      ),
    });
  });

  it("install leaves current CRDs alone, and has approvers' names checked", async () => {
    expect(await kranix('install')).toBe(`admission policy kranix-approver applied\n${lines('unchanged')}`);
    const spec = { run: 'web-1', runUID: '1', stage: 'live', decision: 'Approve', approver: 'bob' };
    const input = JSON.stringify({ ...anApp('forged'), kind: 'KranixApproval', spec });
    const approve = () => kubectl(server, ['create', '--dry-run=server', '-f-'], { input });
    await waitFor(
      'the policy',
      async () => (await expect(approve()).rejects.toThrow('your own user name')) ?? true,
    );
  });

  it('install warns and goes on where admission policies are not served', async () => {
    const extraFlags = [
      '--runtime-config=admissionregistration.k8s.io/v1/validatingadmissionpolicies=false',
      '--disable-admission-plugins=ValidatingAdmissionPolicy',
    ];
    const older = await startApiServer({ extraFlags });
    try {
      expect(await finished(older.kubeconfig, ['install'])).toEqual({
        code: 0,
        stdout: lines('created'),
        stderr: expect.stringMatching(/^warning: .*serves no ValidatingAdmissionPolicy/),
      });
    } finally {
      await older.stop();
    }
  });
});

describe('with the CRDs', () => {
  beforeAll(() => kranix('install'));

  it('status shows an app only as the controller saw its current spec', async () => {
    await apply(anApp('web'));
    await report('web', 'Running');
    expect(await kranix('status', '-A')).toMatch(/^default +web +Running +1\/1 +web:1/m);

    await apply(anApp('web', { image: 'web:2' }));
    const details = await kranix('status', 'web');
    expect(details).toContain('waiting for the controller');
    expect(details).not.toContain('Running');
  });

  it.each(['nope', 'a,b=c'])('status says where it found no app "%s"', async (name) => {
    await expect(kranix('status', name, '-n', 'shop')).rejects.toThrow(
      `there is no KranixApp "${name}" in namespace shop`,
    );
  });

  it('status --watch ends if it may list but not watch', async () => {
    await expect(kranix('status', '--watch', '--kubeconfig', reader)).rejects.toThrow('cannot watch');
  });

  it('status --watch follows an app across a restart of the API server', async () => {
    await apply(anApp('followed'));
    const watch = start('status', '--watch');
    await watch.says(/followed .*waiting for the controller/);
    await report('followed', 'Deploying');
    await watch.says(/followed +Deploying/);

    await server.restart({
      async whileDown() {
        await watch.says(/lost contact/);
        await expect(kranix('status')).rejects.toThrow(`cannot reach the API server at ${server.url}`);
      },
    });
    await report('followed', 'Running');
    await watch.says(/back in contact/);
    await watch.says(/followed +Running/);
    await admin('delete kranixapp followed');
    await watch.says(/followed +Deleted/);
  });

  it('status --watch ends quietly when its reader has left', async () => {
    const watch = start('status', '--watch');
    watch.child.stdout.destroy();
    await apply(anApp('unread'));
    expect(await watch.closed).toEqual([0, null]);
  });

  it("run says what to set if it may not create the Lease's namespace", async () => {
    await expect(kranix('run', 'app', '--kubeconfig', reader)).rejects.toThrow(
      /may not create it; set operator.leader_election_namespace/,
    );
  });

  it("run creates the Lease's namespace, and leads", async () => {
    const controller = start('run', 'app');
    await controller.says(/created namespace kranix-system/);
    await controller.says(/"leading"/);
  });

  it.each(['drift', 'pipeline', 'chaos'])(
    "run starts %s when it is named, with its chart's permissions",
    async (subchart) => {
      const kubeconfig = await grantChartRbac(server, { subchart });
      const { child, says, closed } = start('run', subchart, '--kubeconfig', kubeconfig);
      await says(/"started"/);
      child.kill('SIGTERM');
      expect(await closed).toEqual([0, null]);
    },
  );

  it('run ends on SIGTERM while a credential plugin hangs', async () => {
    const folder = await mkdtemp(join(server.dir, 'plugin-'));
    const config = parse(await readFile(await grantChartRbac(server, { subchart: 'tenancy' }), 'utf8'));
    // Expired, so that the plugin is asked again.
    const status = { token: config.users[0].user.token, expirationTimestamp: '2000-01-01T00:00:00Z' };
    const script = 'while [ -e "$0/hang" ]; do : > "$0/hung"; sleep 0.2; done; echo "$1"';
    config.users[0].user = {
      exec: { command: 'sh', args: ['-c', script, folder, JSON.stringify({ status })] },
    };
    await writeFile(join(folder, 'kubeconfig'), JSON.stringify(config));

    const { child, says, closed } = start('run', 'tenancy', '--kubeconfig', join(folder, 'kubeconfig'));
    await says(/"leading"/);
    await writeFile(join(folder, 'hang'), '');
    await waitFor('the plugin to hang', () => existsSync(join(folder, 'hung')));
    child.kill('SIGTERM');
    expect(await closed).toEqual([0, null]);
    await rm(join(folder, 'hang'));
  });

  it('render prints what kubectl reads back to the same values', async () => {
    const args = [
      'yes',
      '0644',
      '0o17',
      '1e3',
      '12:30',
      '2026-01-02',
      '<<',
      '\ta\nb',
      'a\nb\n',
      '\x85\u2028',
    ];
    const input = await run(launcher, ['render', '-'], { input: JSON.stringify(anApp('tricky', { args })) });
    const read = await kubectl(server, ['create', '--dry-run=server', '-o', 'json', '-f', '-'], { input });
    expect(JSON.parse(read).spec.template.spec.containers[0].args).toEqual(args);
  });
});

describe('during a release', () => {
  let controller;
  beforeAll(async () => {
    await kranix('install');
    // Or it would wait out the Lease that "run" has left.
    const env = { KRANIX_OPERATOR_LEADER_ELECTION: 'false' };
    controller = await startController(await grantChartRbac(server, { subchart: 'app' }), env);
  });
  afterAll(() => controller?.stop('SIGKILL'));

  it('steers a canary, beside a tool that applies from Git', async () => {
    const user = await userOf(server);
    await user.kubectl('create', 'serviceaccount', 'default');
    const web = (verb: string, ...args: string[]) => kranix(verb, 'web', '-n', user.namespace, ...args);
    function sync(image: string, analysisDuration: string) {
      const progressiveDelivery = { strategy: 'canary', canary: { analysisDuration, autoPromote: false } };
      const spec = {
        image,
        ports: [{ containerPort: 80 }],
        rollout: { drainSeconds: 0 },
        progressiveDelivery,
      };
      const args = ['apply', '-n', user.namespace, '--server-side', '-f', '-'];
      return kubectl(server, args, { input: JSON.stringify(anApp('web', spec)) });
    }
    const reach = (reason: string) =>
      waitFor(reason, async () => {
        await runPods(user);
        const { metadata, status } = await user.get(KranixApp, 'web');
        expect([status.observedGeneration, conditionOf({ status })?.reason]).toEqual([
          metadata.generation,
          reason,
        ]);
        return status;
      });

    await sync('web:1', '1h');
    const { stableRevision: first } = await reach('Available');
    const watch = start('status', 'web', '-n', user.namespace, '--watch');
    await sync('web:2', '1h');
    const { candidateRevision: second } = await reach('Analyzing');
    await watch.says(/Traffic: .* 50% to the canary[^]*Time left: +the stage ends at \d{4}-/);
    expect(await web('status')).toMatch(/Canary: +\w+ \(web:2\), 1\/1 ready\n[^]*the stage ends in (59m|1h)/);
    await expect(web('promote')).rejects.toThrow('pass --force');
    await expect(web('abort', '--revision', first)).rejects.toThrow(`is at revision ${second}`);

    expect(await web('abort', '--revision', second)).toContain(`aborting revision ${second} (web:2)`);
    await reach('RolledBack');
    await web('retry');
    await reach('Analyzing');
    // The same revision again, which the first request must not be taken to have answered.
    await web('abort');
    await reach('RolledBack');

    await sync('web:2', '1s');
    await reach('AwaitingPromotion');
    await web('promote');
    expect(await reach('Available')).toMatchObject({ stableRevision: second });

    const [, third] = /revision (\w+)/.exec(await web('restart'));
    await sync('web:2', '1s');
    expect(await reach('AwaitingPromotion')).toMatchObject({ candidateRevision: third });
    expect((await web('history')).split('\n').map((line) => line.split(/ +/).slice(0, 2).join(' '))).toEqual([
      'REVISION ROLE',
      `${third} candidate`,
      `${second} stable`,
      `${first} -`,
      '',
      'UPDATE TO',
      `${second} Released`,
      `${second} RolledBack`,
      `${second} RolledBack`,
      '',
    ]);

    await controller.stop();
    await expect(web('promote', '--wait=1')).rejects.toThrow(
      'no controller has acknowledged the request in 1s',
    );
    const { metadata } = await user.get(KranixApp, 'web');
    expect(metadata).toMatchObject({ generation: 3, annotations: { 'kranix.io/promote': third } });
  });
});

describe('with a KranixSecret', () => {
  let vault;
  beforeAll(async () => {
    [vault] = await Promise.all([startVault(), kranix('install')]);
  });
  afterAll(() => vault?.stop());

  it('sync reports each outcome of a controller that run has started', async () => {
    const user = await secretUserOf(server);
    const command = ['sync', 'db', '-n', user.namespace];
    const sync = (...args: string[]) => kranix(...command, ...args);
    const store = (password: string) => vault.call('POST', 'secret/data/db', { data: { password } });
    const token = async () => (await user.get(KranixSecret, 'db')).metadata.annotations?.['kranix.io/sync'];
    await expect(sync()).rejects.toThrow(`there is no KranixSecret "db" in namespace ${user.namespace}`);

    await store('one');
    await user.putSecret('login', { token: vault.rootToken });
    const login = { authMethod: 'token', authConfig: { secretRef: { name: 'login' } } };
    const source = { address: vault.url, path: 'secret/db', ...login };
    await user.applySecret('db', { type: 'vault', vault: source, autoSync: false });
    await expect(sync('--wait=1')).rejects.toThrow(/acknowledged the request in 1s.*secret-sync is running/);

    // The controller starts after both, so it sees only the second one's token.
    const rivals = [];
    while (rivals.length < 2) {
      const earlier = await token();
      rivals.push(start(...command, '--wait=90'));
      await waitFor('a new token', async () => (await token()) !== earlier);
    }
    start('run', 'secret-sync', '--kubeconfig', await grantChartRbac(server, { subchart: 'secret-sync' }));
    for (const { closed } of rivals) expect(await closed).toEqual([0, null]);

    await store('two');
    expect(await sync('--wait')).toMatch(`synced ${user.namespace}/db: `);
    expect(await user.dataOf('db')).toEqual({ password: 'two' });

    await vault.call('DELETE', 'secret/metadata/db');
    await expect(sync()).rejects.toThrow(/exit code 1\n.*db is not ready \(NotFound\): /);
    await store('three');

    const owners = async () => (await user.get(Secret, 'db')).metadata.ownerReferences;
    await kranix('detach', '-n', user.namespace);
    await expect(sync()).rejects.toThrow('is detached; remove the annotation');
    expect(await owners()).toBeUndefined();
    await user.kubectl('annotate', 'kranixsecret/db', 'kranix.io/detached-');
    await sync();
    expect(await owners()).toMatchObject([{ kind: 'KranixSecret' }]);

    await user.patchSecret('db', { destination: { namespace: 'default' } });
    await expect(sync()).rejects.toThrow(/is held.*CrossNamespaceDenied.*kubectl annotate namespace/);
    await user.patchSecret('db', { suspend: true });
    const last = await token();
    await expect(sync()).rejects.toThrow('is suspended; unset spec.suspend');
    expect(await token()).toBe(last);
  });
});
