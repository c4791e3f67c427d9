import { KranixApp } from '@kranix/kranix-api';
import { Deployment, Lease, Pod, Service } from '@kranix/kube';
import { helm, installChart, waitFor } from '@kranix/tools';
import { hello, onlyEnabled, podsOf, usePodCluster } from '../support/pod-cluster.ts';
import { startTraffic } from '../support/traffic.ts';
import { userOf } from '../support/user.ts';

const fixture = usePodCluster(onlyEnabled('app'));
const running = { phase: 'Running' };

let user;
let system;
beforeEach(async () => {
  user = await userOf(fixture.cluster);
  system = await userOf(fixture.cluster, 'kranix-system');
});
afterEach(() => user.kubectl('delete', 'namespace', user.namespace, '--wait=false'));

const holder = async () => (await system.get(Lease, 'kranix-app')).spec.holderIdentity;
const controllers = () => system.list(Pod, 'app.kubernetes.io/component=controller');

const imageOf = (deployment) => deployment.spec.template.spec.containers[0].image;

/** Ends the leader with no chance to release its Lease, and resolves to its identity. */
async function killLeader() {
  const leader = await holder();
  const { status } = await system.get(Pod, leader.split('_')[0]);
  await fixture.cluster.killContainer(status.containerStatuses[0].containerID);
  return leader;
}

async function deploy() {
  await user.applyApp('hello', hello('v1', { autoHeal: true }));
  await user.untilApp('hello', running);
}

async function deployWithTraffic() {
  await deploy();
  return startTraffic(user, 'http://hello:8080');
}

describe('when the leader is killed mid-rollout', () => {
  it('a good release completes, and loses no request', async () => {
    const traffic = await deployWithTraffic();
    await user.applyApp('hello', hello('v2', { autoHeal: true, rollout: { minReadySeconds: 8 } }));
    await user.untilApp('hello', { phase: 'Deploying' });
    const killed = await killLeader();
    expect((await user.get(KranixApp, 'hello')).status.stableImage).toBe('kranix/hello:v1');

    expect((await user.untilApp('hello', running)).status.stableImage).toBe('kranix/hello:v2');
    expect(await holder()).not.toBe(killed);
    const { answers, failures } = await traffic.stop();
    expect(failures).toEqual([]);
    expect(Object.keys(answers)).toEqual(['hello from v1', 'hello from v2']);
  });

  it("a bad release is rolled back, on the first leader's clock", async () => {
    const traffic = await deployWithTraffic();
    const pods = await podsOf(user, 'hello');
    await user.applyApp(
      'hello',
      hello('missing', { autoHeal: true, rollout: { progressDeadlineSeconds: 35 } }),
    );
    const rolling = await user.untilApp('hello', { phase: 'Deploying' });
    const versionsUpTo = user.recordApps(rolling);
    const killed = await killLeader();

    const healed = await user.untilApp(
      'hello',
      { phase: 'Degraded', reason: 'RolledBack' },
      (app) => app.status.replicas === 2,
    );
    const clocks = [rolling, ...(await versionsUpTo(healed))].flatMap(
      ({ status }) => status.clusters[0].progress?.at ?? [],
    );
    expect([...new Set(clocks)]).toEqual([expect.any(String)]);
    expect(await holder()).not.toBe(killed);
    expect(await podsOf(user, 'hello')).toEqual(pods);
    expect((await traffic.stop()).failures).toEqual([]);
  });
});

// Kubernetes itself may lose requests here, if its EndpointSlice controller resumes later than its Deployment
// controller. So this holds Kranix to its own part: one change of the Deployment, and none of the Service.
it('goes on after the API server is restarted mid-rollout, without restarting itself', async () => {
  await deploy();
  const { uid, generation } = (await user.get(Deployment, 'hello')).metadata;
  const service = await user.get(Service, 'hello');
  const processes = async () =>
    (await controllers()).map(({ status }) => status.containerStatuses[0].containerID);
  const before = await processes();
  await user.applyApp('hello', hello('v2', { autoHeal: true, rollout: { minReadySeconds: 3 } }));
  await user.untilApp('hello', { phase: 'Deploying' });

  await fixture.cluster.restartApiServer();
  expect((await user.untilApp('hello', running)).status.stableImage).toBe('kranix/hello:v2');
  expect((await user.get(Deployment, 'hello')).metadata).toMatchObject({ uid, generation: generation + 1 });
  expect(await user.get(Service, 'hello')).toEqual(service);

  await user.kubectl('set', 'image', 'deploy/hello', 'hello=kranix/hello:missing');
  await user.until(Deployment, 'hello', (live) => imageOf(live) === 'kranix/hello:v2');
  expect(await processes()).toEqual(before);
});

it('restarts no pod on an upgrade under the restricted Pod Security level, and leaves apps running when uninstalled', async () => {
  await user.applyApp('hello', hello('v1'));
  await user.untilApp('hello', running);
  const pods = await podsOf(user, 'hello');
  const leader = await holder();

  await system.kubectl(
    'label',
    'namespace',
    'kranix-system',
    'pod-security.kubernetes.io/enforce=restricted',
  );
  await installChart(fixture.cluster, {
    values: onlyEnabled('app', { config: { log: { level: 'debug' } } }),
  });
  await waitFor('a new leader', async () => ![leader, undefined].includes(await holder()));
  await user.applyApp('hello', hello('v1', { autoHeal: true }));
  await user.untilApp('hello', running);

  await helm(fixture.cluster, ['uninstall', 'kranix', '--namespace=kranix-system', '--wait']);
  expect(await user.get(KranixApp, 'hello')).toBeDefined();
  expect(await podsOf(user, 'hello')).toEqual(pods);
});
