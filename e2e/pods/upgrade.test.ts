// From the last release to this checkout and back, beside a canary and a pipeline run that are under way.
// The tests are the steps of one story.
import { join } from 'node:path';
import { KranixApp, KranixApproval, KranixPipeline, KranixPipelineRun } from '@kranix/kranix-api';
import { schemaVersionOf } from '@kranix/kranix-api';
import { CustomResourceDefinition, Deployment, Job, Lease, Pod } from '@kranix/kube';
import { buildImages, componentImage, helloImage, helm } from '@kranix/tools';
import { repoRoot, startCluster, versionOf, waitFor } from '@kranix/tools';
import { holdCrd } from '../support/held-crd.ts';
import { checkOutLastRelease, releasedCommit, withHistory } from '../support/last-release.ts';
import { aDeploy, aPromotion, aTest, phasesOf, releaserOf, stageOf } from '../support/pipeline.ts';
import { stateOf } from '../support/release.ts';
import { conditionOf, userOf } from '../support/user.ts';

const TIMEOUT_MS = 600_000;
const PATIENCE = { timeoutMs: 240_000 };
const COMPONENTS = ['app', 'pipeline', 'webhook'];

// Not its version, which is also this checkout's until someone raises it.
const OLD = `released-${releasedCommit.slice(0, 7)}`;

let cluster, system, team, registry, before;

const hello = (version) => `${registry}/kranix/hello:${version}`;
const inSystem = (args, options) => helm(cluster, [...args, '--namespace=kranix-system'], options);
const WAIT = ['--wait', '--timeout=4m'];
const upgrade = (flags, options) =>
  inSystem(['upgrade', 'kranix', join(repoRoot, 'helm/kranix'), ...flags, ...WAIT], options);
const unpin = (component, options) =>
  upgrade(['--reset-then-reuse-values', `--set-string=${component}.image.tag=`], options);
const history = async () => JSON.parse(await inSystem(['history', 'kranix', '--output=json']));

async function installLastRelease() {
  const root = await checkOutLastRelease(cluster.dir);
  for (const name of COMPONENTS)
    await cluster.loadImage({
      ...(await componentImage(name, cluster.dir, root)),
      name: `kranix/${name}:${OLD}`,
    });

  const pinned = { enabled: true, replicas: 1, image: { tag: OLD } };
  const values = {
    global: { imageRegistry: 'docker.io' },
    tenancy: { enabled: false },
    app: pinned,
    webhook: pinned,
    pipeline: { ...pinned, config: { registry: { insecure_hosts: [registry] } } },
  };
  await inSystem(
    ['install', 'kranix', join(root, 'helm/kranix'), '--create-namespace', '--values=-', ...WAIT],
    {
      input: JSON.stringify(values),
    },
  );
}

/** Leaves `shop` in the second step of a canary, and a run in the middle of its test's Job. */
async function startWork() {
  const spec = {
    image: hello('v1'),
    ports: [{ containerPort: 8080 }],
    probes: {
      readiness: { httpGet: { path: '/healthz', port: 8080 }, periodSeconds: 2, failureThreshold: 90 },
    },
    rollout: { drainSeconds: 0 },
  };
  const steps = [
    { percentage: 40, duration: '1s' },
    { percentage: 50, duration: '1h' },
  ];
  const shop = { ...spec, progressiveDelivery: { strategy: 'canary', canary: { steps } } };
  await waitFor('the webhook', () => team.applyApp('shop', shop));
  await Promise.all(['staging', 'production'].map((name) => team.applyApp(name, spec)));
  await Promise.all(['shop', 'staging', 'production'].map((name) => team.untilRunning(name, hello('v1'))));

  await team.applyApp('shop', { ...shop, image: hello('v2') });
  const command = 'echo started; until [ -e /dev/shm/go ]; do sleep 1; done';
  await team.applyPipeline({
    stages: [
      aDeploy('staging'),
      aTest('smoke', { config: { image: 'kranix/hello:v1', command } }),
      aPromotion('production'),
    ],
  });
  await team.request(hello('v2'));
  await team.untilApp(
    'shop',
    {},
    (app) => stateOf(app).release?.step === 2 && stateOf(app).release.stage === 'Analyzing',
  );
  await team.untilJob(1, 'smoke');
  await untilSettled(5);
}

const untilSettled = (count) =>
  waitFor(
    `${count} ready pods, and no other`,
    async () => {
      const pods = (await team.list(Pod)).filter(
        ({ metadata, status }) => metadata.deletionTimestamp || status.phase !== 'Succeeded',
      );
      return pods.length === count && pods.every((pod) => conditionOf(pod)?.status === 'True');
    },
    PATIENCE,
  );

/** All that an upgrade must leave as it is. A Deployment's generation would show even a change that was undone. */
async function workloads() {
  const byName = async (kind, pick) =>
    Object.fromEntries((await team.list(kind)).map((object) => [object.metadata.name, pick(object)]));
  return {
    pods: await byName(Pod, ({ metadata, status }) => ({
      uid: metadata.uid,
      deleted: metadata.deletionTimestamp,
      containers: status.containerStatuses.map(({ containerID, restartCount }) => [
        containerID,
        restartCount,
      ]),
    })),
    deployments: await byName(Deployment, ({ metadata }) => [metadata.uid, metadata.generation]),
    jobs: await byName(Job, ({ metadata }) => metadata.uid),
    apps: await byName(KranixApp, (app) => {
      const { stableRevision, candidateRevision, release } = stateOf(app);
      return { stableRevision, candidateRevision, release, stalled: conditionOf(app, 'Stalled')?.status };
    }),
    runs: await byName(KranixPipelineRun, phasesOf),
  };
}

const PASSES = { app: { app: 3 }, pipeline: { pipeline: 1, 'pipeline-run': 1 }, webhook: {} };

/** Waits until a component's only pod has this tag, leads, and has made a pass on everything. Gives its metrics. */
function untilWorking(component, tag) {
  const check = async () => {
    const selector = `app.kubernetes.io/name=kranix-${component},app.kubernetes.io/component=controller`;
    const pods = await system.list(Pod, selector);
    expect(pods.map(({ spec }) => spec.containers[0].image)).toEqual([
      `docker.io/kranix/${component}:${tag}`,
    ]);
    const { name } = pods[0].metadata;
    if (component !== 'webhook')
      expect((await system.get(Lease, `kranix-${component}`)).spec.holderIdentity).toContain(name);

    const metrics = await system.kubectl(
      'get',
      `--raw=/api/v1/namespaces/kranix-system/pods/${name}:8383/proxy/metrics`,
    );
    const read = (series) => Number(metrics.split(`\n${series} `)[1]?.split('\n')[0]);
    for (const [controller, objects] of Object.entries(PASSES[component])) {
      const passes = read(
        `kranix_reconcile_duration_seconds_count{controller="${controller}",result="success"}`,
      );
      expect([controller, passes >= objects]).toEqual([controller, true]);
      expect(read(`kranix_queue_depth{controller="${controller}"}`)).toBe(0);
    }
    return metrics;
  };
  return waitFor(`${component} at ${tag}`, check, PATIENCE);
}

/** Checks that just the named components run this checkout's build, and that no workload has noticed. */
async function expectUpgraded(...upgraded) {
  for (const component of COMPONENTS) {
    const version = versionOf(component);
    if (upgraded.includes(component))
      expect(await untilWorking(component, version)).toContain(`kranix_build_info{version="${version}"} 1`);
    else await untilWorking(component, OLD);
  }
  expect(await workloads()).toEqual(before);
}

const step = (name, test) => it(name, test, TIMEOUT_MS);

withHistory('an upgrade from the last release', () => {
  beforeAll(async () => {
    cluster = await startCluster();
    // kind's node has no registry, and a run goes on with the tag if it cannot ask one.
    registry = cluster.registry ?? 'registry.invalid';
    for (const version of cluster.registry ? [] : ['v1', 'v2'])
      await cluster.loadImage({ ...helloImage(version), name: hello(version) });
    await buildImages(cluster, COMPONENTS);
    await installLastRelease();
    [system, team] = await Promise.all([userOf(cluster, 'kranix-system'), releaserOf(cluster)]);
    await startWork();
    before = await workloads();
  }, 1_200_000);
  afterAll(() => cluster?.stop());

  step('takes the new chart with --reuse-values, and runs the old images under it', async () => {
    await upgrade(['--reuse-values']);
    await expectUpgraded();
  });

  step('upgrades the app controller alone', async () => {
    await unpin('app');
    await expectUpgraded('app');
  });

  describe("with the pipeline's CRD hook stuck after the first of its CRDs,", () => {
    const kinds = [KranixPipeline, KranixPipelineRun, KranixApproval];
    const names = kinds.map(({ plural }) => `${plural}.kranix.io`);
    const crdVersions = () =>
      Promise.all(
        names.map(async (name) =>
          schemaVersionOf(await system.client.get(CustomResourceDefinition, { name })),
        ),
      );
    const halfway = [KranixPipeline.schemaVersion, 0, 0];
    let endHold;

    /** The container of the current Job, once it has written the first CRD. */
    async function stuckContainer(earlierJob) {
      const { uid } = (await system.get(Job, 'kranix-pipeline-crds')).metadata;
      expect(uid).not.toBe(earlierJob);
      const pods = await system.list(Pod, `batch.kubernetes.io/controller-uid=${uid}`);
      const { metadata, status } = pods.find((pod) => pod.status.phase === 'Running');
      expect(await system.kubectl('logs', metadata.name)).toContain(names[0]);
      return status.containerStatuses[0].containerID;
    }

    beforeAll(async () => {
      // So that there are three to upgrade, whether or not their schemas have changed since the release.
      await system.kubectl('annotate', 'crd', ...names, '--overwrite', 'kranix.io/schema-version=0');
      endHold = await holdCrd(cluster, names[1]);
    }, TIMEOUT_MS);

    step('a Helm that is killed blocks the release until a rollback', async () => {
      const kill = new AbortController();
      const attempt = unpin('pipeline', { kill: kill.signal }).catch((error) => error);
      await waitFor('the hook', () => stuckContainer(), PATIENCE);
      kill.abort();
      await attempt;
      expect(await crdVersions()).toEqual(halfway);
      await expect(unpin('pipeline')).rejects.toThrow(
        'another operation (install/upgrade/rollback) is in progress',
      );

      const { revision } = (await history()).findLast(({ status }) => status === 'deployed');
      await inSystem(['rollback', 'kranix', String(revision), ...WAIT]);
      await expectUpgraded('app');
    });

    step('a hook that is killed fails the upgrade before any controller changes', async () => {
      const earlierJob = (await system.get(Job, 'kranix-pipeline-crds')).metadata.uid;
      const attempt = unpin('pipeline').catch((error) => error.message);
      const kill = async () => cluster.killContainer(await stuckContainer(earlierJob)).then(() => true);
      await waitFor('the hook', kill, PATIENCE);
      // Or the Job would start another pod, and Helm would never hear of it.
      await system.kubectl('patch', 'job/kranix-pipeline-crds', '--patch={"spec":{"backoffLimit":0}}');
      expect(await attempt).toContain('pre-upgrade hooks failed');
      await expectUpgraded('app');
    });

    step('the same command then succeeds', async () => {
      expect(await crdVersions()).toEqual(halfway);
      await endHold();
      await unpin('pipeline');
      expect(await crdVersions()).toEqual(kinds.map(({ schemaVersion }) => schemaVersion));
      expect(await system.kubectl('get', 'clusterroles,jobs', '-o=name')).not.toMatch(/kranix.*crds/);
      await expectUpgraded('app', 'pipeline');
    });
  });

  step('upgrades the webhook last', async () => {
    await unpin('webhook');
    await expectUpgraded(...COMPONENTS);
  });

  step('finishes the canary and the run that the old controllers began', async () => {
    const candidate = before.apps.shop.candidateRevision;
    await team.kubectl('annotate', 'kranixapp', 'shop', `kranix.io/promote=${candidate}`);
    const { job } = stageOf(await team.untilRun(1), 'smoke');
    // The container may end before the command has.
    await team.kubectl('exec', `job/${job}`, '--', 'sh', '-c', ': > /dev/shm/go').catch(() => undefined);

    const run = await team.untilEnded(1);
    expect(phasesOf(run)).toEqual({ staging: 'Succeeded', smoke: 'Succeeded', production: 'Succeeded' });
    await team.untilRunning('production', run.status.image);
    await team.untilApp('shop', { phase: 'Running' }, (app) => !stateOf(app).release);
    await untilSettled(3);

    const after = await workloads();
    expect(after.apps.shop.stableRevision).toBe(candidate);
    expect(after.jobs).toEqual(before.jobs);
    const untouched = Object.entries(before.pods).filter(([name]) => !/^(shop|production)-/.test(name));
    expect(untouched).toHaveLength(2);
    expect(after.pods).toMatchObject(Object.fromEntries(untouched));
    before = after;
  });

  step('rolls back to the last release, whose controllers read what the new ones stored', async () => {
    await inSystem(['rollback', 'kranix', '1', ...WAIT]);
    await expectUpgraded();
    await team.kubectl('scale', 'kranixapp', 'shop', '--replicas=2');
    await team.untilApp('shop', { phase: 'Running' }, ({ status }) => status.readyReplicas === 2);
    expect((await workloads()).pods).toMatchObject(before.pods);
  });
});
