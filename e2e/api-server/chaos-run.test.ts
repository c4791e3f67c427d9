// How a run is led, with a fault that a bare API server can show: a Service's selector is changed, and put back.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { FAULT_RULES } from '@kranix/faults';
import { Annotation, KranixChaosRun, Label, MemberKey } from '@kranix/kranix-api';
import { Namespace, Node, Pod, PodDisruptionBudget, Service } from '@kranix/kube';
import { startPrometheus, waitFor } from '@kranix/tools';
import { aFault, experimenterOf, jobOf, pretendServed, pretendWeb } from '../support/chaos.ts';
import { startLink, startMember } from '../support/members.ts';
import { useStack } from '../support/stack.ts';
import { conditionOf } from '../support/user.ts';

const stack = useStack({ component: 'chaos' });
const ENV = {
  KRANIX_EGRESS_ALLOW: '127.0.0.1',
  KRANIX_OPERATOR_LEADER_ELECTION: 'false',
  KRANIX_OPERATOR_RESYNC_PERIOD: '1s',
};

const held = (environment, more) => aFault('service-disruption', { DURATION: 600, ...environment }, more);

async function withWeb(cluster = stack.server, name) {
  const user = await experimenterOf(cluster, name);
  await pretendWeb(user);
  return user;
}

async function disrupted(more) {
  const user = await withWeb();
  await user.start('run', held({}, more));
  await user.untilJob('run', 'Holding');
  expect(await user.isDisrupted()).toBe(true);
  return user;
}

async function expectUndone(user, phase, failureReason, target = user) {
  const run = await user.untilEnded('run');
  expect(jobOf(run)).toMatchObject({ phase, ...(failureReason && { failureReason }) });
  expect(await target.isDisrupted()).toBe(false);
  expect(await user.locks()).toEqual([]);
  return run;
}

const allow = ({ client, namespace }, sources) =>
  client.patch(Namespace, {
    metadata: { name: namespace, annotations: { 'kranix.io/allow-chaos-from': sources } },
  });

async function startSite() {
  const site = { status: 200, requests: 0 };
  const server = createServer((_, response) => response.writeHead(site.status).end(String(site.requests++)));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return Object.assign(site, { url: `http://127.0.0.1:${server.address().port}/?token=hunter2` });
}

stack.together('a run', ENV, {
  async 'injects, holds, reverts and recovers, and then costs nothing'(controller) {
    const user = await withWeb();
    await user.start('run', held({ DURATION: 10 }));
    await user.untilJob('run', 'Holding');
    expect(await user.locks()).not.toEqual([]);
    expect(await controller.metrics()).toContain(
      `kranix_chaos_run_faults{namespace="${user.namespace}",name="run"} 1`,
    );
    await user.untilJob('run', 'Recovering');
    await pretendServed(user);
    await user.kubectl('wait', 'kchaos/run', '--for=condition=Ready', '--timeout=90s');
    const run = await expectUndone(user, 'Succeeded');
    expect(run.status).toMatchObject({ phase: 'Succeeded', successfulJobs: 1, runningJobs: 0 });
    expect(jobOf(run).affectedPods).toMatchObject([{ name: 'web', recovered: true }]);

    await user.untilRun('run', ({ status }) => status.history);
    await waitFor('the Events', async () => (await user.reasons('run')).includes('Succeeded'));
    expect(await user.reasons('run')).toEqual([
      'Injecting',
      'Holding',
      'Reverting',
      'Recovering',
      'Succeeded',
    ]);
    const requests = async () =>
      (await stack.server.requests()).filter((it) => it.namespace === user.namespace);
    const before = await requests();
    expect(before.filter(({ subresource }) => subresource === 'status').length).toBeLessThan(14);
    await controller.reconciles(100);
    expect(await requests()).toEqual(before);
  },

  async 'deletes a pod, and finds that it does not come back'() {
    const user = await withWeb();
    await user.start('run', aFault('pod-delete', { DURATION: 1, RECOVERY_TIMEOUT: 1 }));
    const run = await user.untilEnded('run');
    expect(jobOf(run)).toMatchObject({ phase: 'Failed', retryCount: 0 });
    expect(conditionOf(run, 'Stalled')).toMatchObject({ status: 'True', reason: 'NotRecovered' });
    expect(await user.list(Pod)).toEqual([]);
  },

  async 'as a dry run names its targets and what is in the way, and writes nothing'() {
    const user = await disrupted();
    await user.start('dry', held({}, { dryRun: true }));
    const job = jobOf(await user.untilEnded('dry'));
    expect(job).toMatchObject({ phase: 'Succeeded', targets: [{ kind: 'Service' }, { kind: 'Pod' }] });
    expect(job.message).toContain(`locked by run ${user.namespace}/run`);
    expect((await user.locks()).map(({ spec }) => spec.holderIdentity)).not.toContain(job.jobId);
    expect((await stack.writes(user.namespace)).filter((it) => it.includes('services'))).toHaveLength(1);
  },

  async 'takes turns with others that want its targets'() {
    const user = await withWeb();
    const names = ['a', 'b', 'c'];
    await Promise.all(names.map((name) => user.start(name, held())));
    for (const left of [3, 2, 1]) {
      const holder = await waitFor(`one of ${left} to hold, and the rest to wait`, async () => {
        const active = (await user.list(KranixChaosRun)).filter(({ status }) => !status?.completionTime);
        const [first, ...rest] = active.sort((a) => (jobOf(a)?.step === 'Holding' ? -1 : 1));
        const isSettled =
          jobOf(first)?.step === 'Holding' && rest.every((it) => jobOf(it)?.waitingFor === 'Locked');
        return isSettled && active.length === left && first.metadata.name;
      });
      await user.cancel(holder);
      expect(jobOf(await user.untilEnded(holder))).toMatchObject({ phase: 'Cancelled', retryCount: 0 });
    }
    expect(await user.locks()).toEqual([]);
  },

  async 'gives up after waitTimeout, and says for what it waited'() {
    const user = await withWeb();
    await user.start('run', held({ COUNT: 2 }, { waitTimeout: '2s' }));
    const run = await expectUndone(user, 'Failed', 'TooFewTargets');
    expect(jobOf(run)).toMatchObject({ retryCount: 0, message: expect.stringContaining('COUNT is 2') });
  },

  async 'is reverted when it is cancelled'() {
    const user = await disrupted();
    await user.cancel('run');
    expect((await expectUndone(user, 'Cancelled', 'Cancelled')).status.phase).toBe('Cancelled');
  },

  async 'is reverted before it is deleted'() {
    const user = await disrupted();
    await user.remove('run');
    await user.untilGone(KranixChaosRun, 'run');
    expect(await user.isDisrupted()).toBe(false);
    expect(await user.locks()).toEqual([]);
  },

  async 'is reverted when it is detached and deleted at once'() {
    const user = await disrupted();
    await user.patch('run', { metadata: { annotations: { [Annotation.detached]: 'true' } } });
    await user.remove('run');
    await user.untilGone(KranixChaosRun, 'run');
    expect(await user.isDisrupted()).toBe(false);
  },

  async 'is reverted when its spec becomes invalid'() {
    const user = await disrupted();
    await user.patch('run', { spec: { ttlAfterFinished: '9999h' } });
    await expectUndone(user, 'Cancelled', 'InvalidSpec');
  },

  async 'waits while it is suspended, and is cancelled by that once it has begun'() {
    const user = await withWeb();
    await user.start('run', held({}, { suspend: true }));
    const waiting = await user.untilRun('run', (run) => conditionOf(run).reason === 'Suspended');
    expect(waiting.status.phase).toBe('Pending');
    await user.patch('run', { spec: { suspend: false } });
    await user.untilJob('run', 'Holding');
    await user.patch('run', { spec: { suspend: true } });
    await expectUndone(user, 'Cancelled', 'Suspended');
  },

  async 'is reverted even while its status cannot be stored'() {
    const user = await disrupted();
    const metadata = { name: user.namespace };
    const [policy, binding] = [
      ['ValidatingAdmissionPolicy', 'validatingadmissionpolicies'],
      ['ValidatingAdmissionPolicyBinding', 'validatingadmissionpolicybindings'],
    ].map(([kind, plural]) => ({ apiVersion: 'admissionregistration.k8s.io/v1', kind, plural }));
    const rule = { apiGroups: ['kranix.io'], apiVersions: ['*'], operations: ['UPDATE'] };
    const matchConstraints = { resourceRules: [{ ...rule, resources: ['kranixchaosruns/status'] }] };
    const validations = [{ expression: `request.namespace != '${user.namespace}'` }];
    await user.client.apply(policy, { metadata, spec: { matchConstraints, validations } });
    await user.client.apply(binding, {
      metadata,
      spec: { policyName: metadata.name, validationActions: ['Deny'] },
    });
    const write = { metadata: { name: 'run', namespace: user.namespace }, status: { runningJobs: 9 } };
    await waitFor('the policy', () =>
      user.client.patch(KranixChaosRun, write, { subresource: 'status', dryRun: true }).then(
        () => false,
        () => true,
      ),
    );

    await user.cancel('run');
    await waitFor('the revert', async () => !(await user.isDisrupted()));
    expect(jobOf(await user.get(KranixChaosRun, 'run')).step).toBe('Holding');
    await user.client.delete(binding, metadata);
    await expectUndone(user, 'Cancelled', 'Cancelled');
  },

  async 'drains a node pod by pod, as their budget allows'() {
    const [admin, user] = [await experimenterOf(stack.server, 'kranix-system'), await withWeb()];
    const { client, namespace } = user;
    const labels = { app: 'drained' };
    const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
    const setStatus = (kind, metadata, status) =>
      client.patch(kind, { metadata, status }, { subresource: 'status' });
    await client.create(Node, { metadata: { name: 'worker', labels }, status });
    const owner = { apiVersion: 'example.com/v1', kind: 'Herd', name: 'herd', uid: 'herd', controller: true };
    for (const name of ['a', 'b']) {
      const metadata = { name, namespace, labels, ownerReferences: [owner] };
      await client.create(Pod, {
        metadata,
        spec: { nodeName: 'worker', containers: [{ name, image: 'web' }] },
      });
      await setStatus(Pod, { name, namespace }, status);
    }
    const metadata = { name: 'herd', namespace };
    await client.create(PodDisruptionBudget, {
      metadata,
      spec: { minAvailable: 1, selector: { matchLabels: labels } },
    });
    const room = {
      observedGeneration: 1,
      disruptionsAllowed: 1,
      currentHealthy: 2,
      desiredHealthy: 1,
      expectedPods: 2,
    };
    await setStatus(PodDisruptionBudget, metadata, room);
    const standing = async () => ({
      cordoned: (await client.get(Node, { name: 'worker' })).spec.unschedulable,
      left: (await user.list(Pod, 'app=drained')).filter((pod) => !pod.metadata.deletionTimestamp).length,
    });

    await admin.start('drain', aFault('node-drain', { LABEL_SELECTOR: 'app=drained', DURATION: 600 }));
    await admin.untilRun('drain', (run) => jobOf(run)?.message.includes('eviction of pod b'));
    expect(await standing()).toEqual({ cordoned: true, left: 1 });
    await setStatus(PodDisruptionBudget, metadata, room);
    await admin.untilJob('drain', 'Holding');
    expect(await standing()).toEqual({ cordoned: true, left: 0 });
    await admin.cancel('drain');
    expect(jobOf(await admin.untilEnded('drain')).phase).toBe('Cancelled');
    expect(await standing()).toEqual({ cordoned: undefined, left: 0 });
  },

  async 'times out'() {
    const user = await withWeb();
    await user.start('run', aFault('pod-delete', { DURATION: 1 }, { timeout: '3s' }));
    expect(jobOf(await user.untilEnded('run'))).toMatchObject({ phase: 'Failed', failureReason: 'TimedOut' });
  },

  async 'fails if something else undoes its fault'() {
    const user = await disrupted();
    const metadata = { name: 'web', namespace: user.namespace };
    await user.client.patch(Service, { metadata, spec: { selector: { [Label.chaosJob]: null } } });
    await pretendServed(user);
    expect(jobOf(await expectUndone(user, 'Failed', 'FaultUndone')).retryCount).toBe(0);
  },

  async 'hits another namespace only while that consents'() {
    const [user, other] = [await experimenterOf(stack.server), await withWeb()];
    await user.start('run', held({ NAMESPACE: other.namespace }));
    await user.untilJob('run', 'CrossNamespaceDenied');
    expect(conditionOf(await user.get(KranixChaosRun, 'run'), 'Stalled')).toMatchObject({
      status: 'True',
      message: expect.stringContaining(`kranix.io/allow-chaos-from=${user.namespace}`),
    });
    expect((await stack.server.requests()).filter((it) => it.namespace === other.namespace)).toEqual([]);

    await allow(other, user.namespace);
    await user.untilJob('run', 'Holding');
    await allow(other, null);
    await expectUndone(user, 'Failed', 'CrossNamespaceDenied', other);
  },

  async 'hits nothing but what its spec names, whatever its status says'() {
    const [user, other] = [await experimenterOf(stack.server), await withWeb()];
    await user.start('run', aFault('pod-delete', { RECOVERY_TIMEOUT: 1 }));
    const job = await user.untilJob('run', 'TooFewTargets');
    const { name, namespace, uid } = (await other.get(Pod, 'web')).metadata;
    const targets = [{ kind: 'Pod', name, namespace, uid }];
    const status = { clusterJobs: [{ ...job, step: 'Injecting', targets, endsAt: job.deadline }] };
    const metadata = { name: 'run', namespace: user.namespace };
    await user.client.patch(KranixChaosRun, { metadata, status }, { subresource: 'status' });
    expect(jobOf(await user.untilEnded('run')).failureReason).toBe('InvalidStatus');
    expect(await other.list(Pod)).toHaveLength(1);
  },

  async 'drains nodes only from an admin namespace'() {
    const user = await withWeb();
    await user.start('run', aFault('node-drain'));
    await expectUndone(user, 'Failed', 'AdminOnly');
  },

  async 'injects nothing that it could not score'() {
    const user = await withWeb();
    await user.start('run', held({}, { slos: [{ expr: 'up == 0', severity: 'critical' }] }));
    expect(jobOf(await expectUndone(user, 'Failed', 'NoPrometheus')).injectedAt).toBeUndefined();
  },

  async 'waits for its probe, and is aborted by it'() {
    const [user, site] = [await withWeb(), await startSite()];
    site.status = 503;
    await user.start(
      'run',
      held({}, { probes: [{ name: 'site', url: site.url, interval: '3s', failureThreshold: 2 }] }),
    );
    await user.untilJob('run', 'ProbeFailing');
    expect(await user.isDisrupted()).toBe(false);
    site.status = 200;
    await user.untilJob('run', 'Holding');
    site.status = 500;
    await user.untilJob('run', 'Recovering');
    await pretendServed(user);
    const run = await expectUndone(user, 'Failed', 'ProbeFailed');
    expect(jobOf(run).message).toContain('probe site failed 2 times in a row');
    expect(JSON.stringify(run.status)).not.toContain('hunter2');
  },

  async "does not probe another namespace's Service"() {
    const [user, other] = [await withWeb(), await withWeb()];
    await user.start('run', held({}, { probes: [{ name: 'p', url: `http://web.${other.namespace}.svc` }] }));
    await user.untilJob('run', 'CrossNamespaceDenied');
  },

  async 'is deleted after its ttl'() {
    const user = await withWeb();
    await user.start('run', held({}, { ttlAfterFinished: '1s' }), {
      annotations: { [Annotation.cancel]: 'true' },
    });
    await user.untilGone(KranixChaosRun, 'run');
  },

  async 'has a job in each cluster, and retries where the infrastructure fails'() {
    const member = await startMember(stack.server, 'eu', {
      rules: {
        namespaced: [...FAULT_RULES.namespaced, { apiGroups: [''], resources: ['secrets'], verbs: ['list'] }],
      },
    });
    try {
      const user = await withWeb();
      const [there, other] = [await withWeb(member.server, user.namespace), await withWeb(member.server)];
      const inMember = (environment, more) => held(environment, { clusters: ['eu'], ...more });

      await user.start('run', held({}, { clusters: ['in-cluster', 'eu'] }));
      await user.start('other', inMember({ NAMESPACE: other.namespace }));
      await user.start('typo', held({}, { clusters: ['ue'] }));
      await Promise.all(['in-cluster', 'eu'].map((name) => user.untilJob('run', 'Holding', name)));
      await user.untilJob('typo', 'ClusterNotRegistered');
      expect((await user.untilJob('other', 'CrossNamespaceDenied')).message).toContain('in cluster eu');
      await allow(other, user.namespace);
      await user.untilJob('other', 'Holding');

      member.cut();
      await user.start('retried', inMember({}, { maxRetries: 2, retryDelay: '1s', retryBackoff: 'fixed' }));
      await user.cancel('run', 'eu');
      await user.patch('other', {
        metadata: { annotations: { [Annotation.cancel]: 'true', [Annotation.abandon]: 'eu' } },
      });
      expect(jobOf(await user.untilEnded('retried'))).toMatchObject({
        phase: 'MaxRetriesExceeded',
        retryCount: 2,
        failureReason: 'ClusterUnreachable',
      });
      expect(jobOf(await user.untilEnded('other'))).toMatchObject({
        phase: 'Failed',
        failureReason: 'Abandoned',
      });
      await user.untilRun('run', (run) => jobOf(run, 'eu').message.includes('cannot be undone yet'));
      expect(await there.isDisrupted()).toBe(true);

      member.restore();
      await user.untilRun('run', (run) => jobOf(run, 'eu').phase === 'Cancelled');
      expect([await there.isDisrupted(), await user.isDisrupted()]).toEqual([false, true]);

      // Its new address may be that of another cluster, where nothing is found to undo.
      await user.start('moved', inMember());
      await user.untilJob('moved', 'Holding');
      const link = await startLink(member.server.url);
      const kubeconfig = member.kubeconfigText.replace(member.link.url, link.url);
      await member.register({ data: { [MemberKey.kubeconfig]: kubeconfig } });
      const moved = await user.untilJob('moved', 'ClusterMoved').finally(link.close);
      expect([moved.step, await there.isDisrupted()]).toEqual(['Reverting', false]);
      await member.register();
      expect(jobOf(await user.untilEnded('moved')).failureReason).toBe('ClusterMoved');

      // The API has permitted this one for an address that the member has since left.
      const permitted = { [Annotation.clusterUrls]: JSON.stringify({ eu: link.url }) };
      await user.start('repointed', inMember({}, { suspend: true }));
      await user.patch('repointed', { metadata: { annotations: permitted }, spec: { suspend: null } });
      await user.untilJob('repointed', 'ClusterMoved');
      expect(await there.isDisrupted()).toBe(false);
      await user.cancel('repointed');

      await member.register({ allowFrom: 'someone-else' });
      await user.start('denied', inMember());
      await user.untilJob('denied', 'ClusterDenied');
    } finally {
      await member.stop();
    }
  },
});

it('needs data for a probe of a metric to pass, and is aborted by one', async () => {
  const prometheus = await startPrometheus();
  try {
    await stack.start({ ...ENV, KRANIX_PROMETHEUS_ADDRESS: prometheus.url });
    const [blind, wrong, user] = await Promise.all([withWeb(), withWeb(), withWeb()]);
    const probed = (metric, value) =>
      held(
        {},
        { probes: [{ name: 'm', metric, operator: 'lt', value, interval: '3s', failureThreshold: 1 }] },
      );
    await blind.start('run', probed('no_such_metric', 1));
    await wrong.start('run', probed('sum(', 1));
    await user.start('run', probed('time()', Math.round(Date.now() / 1000) + 12));

    expect((await blind.untilJob('run', 'ProbeFailing')).injectedAt).toBeUndefined();
    await expectUndone(wrong, 'Failed', 'BadQuery');
    expect(await user.untilJob('run', 'Recovering')).toMatchObject({ failureReason: 'ProbeFailed' });
    expect(await user.isDisrupted()).toBe(false);
    await Promise.all([blind.cancel('run'), user.cancel('run')]);
    await Promise.all([blind.untilEnded('run'), user.untilEnded('run')]);
  } finally {
    await prometheus.stop();
  }
});

it('stops on SIGTERM after a fault has run to its end, and in the middle of another', async () => {
  const controller = await stack.start(ENV);
  const [user] = await Promise.all([withWeb(), disrupted()]);
  await user.start('run', held({ DURATION: 1 }));
  await user.untilJob('run', 'Recovering');
  expect(await controller.stop()).toBe(0);
});

describe('after the controller was down', () => {
  it('repeats nothing, and finishes what it finds', async () => {
    const first = await stack.start(ENV);
    const users = await Promise.all([disrupted(), disrupted(), disrupted(), disrupted(), withWeb()]);
    const [resumed, stopped, unseen, forced, restored] = users;
    const probes = [{ name: 'site', url: (await startSite()).url, failureThreshold: 1000 }];
    const [probed, late, healed] = await Promise.all([disrupted({ probes }), disrupted(), disrupted()]);
    await first.stop('SIGKILL');
    const setStatus = ({ client, namespace }, status) =>
      client.patch(
        KranixChaosRun,
        { metadata: { name: 'run', namespace }, status },
        { subresource: 'status' },
      );
    const undo = ({ client, namespace }) => {
      const mark = { [Label.chaosJob]: null };
      return client.patch(Service, {
        metadata: { name: 'web', namespace, labels: mark },
        spec: { selector: mark },
      });
    };

    // Both as if it had died before it recorded that the fault was in place.
    for (const [user, endsAt] of [[stopped], [unseen, '2020-01-01T00:00:00Z']]) {
      const job = jobOf(await user.get(KranixChaosRun, 'run'));
      await setStatus(user, { clusterJobs: [{ ...job, step: 'Injecting', endsAt: endsAt ?? job.endsAt }] });
    }
    // Both as if their end had come meanwhile.
    for (const user of [late, healed]) {
      const job = jobOf(await user.get(KranixChaosRun, 'run'));
      await setStatus(user, { clusterJobs: [{ ...job, endsAt: new Date().toISOString() }] });
    }
    await undo(healed);
    await Promise.all([unseen, probed, late, healed].map(pretendServed));
    await stopped.cancel('run');
    await undo(stopped);
    // Its locks are left behind.
    await forced.patch('run', { metadata: { finalizers: null } });
    await forced.remove('run');
    await undo(forced);
    await forced.start('next', held());
    await restored.start('run', held());
    await setStatus(restored, {
      phase: 'Succeeded',
      clusterJobs: [{ clusterName: 'in-cluster', jobId: 'old', phase: 'Succeeded', retryCount: 0 }],
    });

    await stack.start(ENV);
    await expectUndone(stopped, 'Cancelled', 'Cancelled');
    await expectUndone(unseen, 'Failed', 'NotInjected');
    await expectUndone(probed, 'Failed', 'Unwatched');
    await expectUndone(late, 'Succeeded');
    await expectUndone(healed, 'Failed', 'FaultUndone');
    await forced.untilJob('next', 'Holding');
    expect((await restored.untilEnded('run')).status.phase).toBe('Succeeded');
    expect(await resumed.untilJob('run', 'Holding')).toMatchObject({ retryCount: 0 });
    const patches = async ({ namespace }) =>
      (await stack.writes(namespace)).filter((it) => it === 'patch services').length;
    expect(await Promise.all([resumed, restored].map(patches))).toEqual([1, 0]);
    // The second only gives up the ownership of the selector.
    expect(await patches(stopped)).toBeLessThanOrEqual(2);
  });
});
