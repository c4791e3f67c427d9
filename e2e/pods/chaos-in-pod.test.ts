// The faults that work inside a pod, through the library and with the chart's rights.
import { randomUUID } from 'node:crypto';
import { aim, check, inject, revert, sweep } from '@kranix/faults';
import { faultOf } from '@kranix/kranix-api';
import { Client, Namespace, Pod, ServiceAccount } from '@kranix/kube';
import { buildImages, grantChartRbac, imageNameOf, kubectl, startCluster, waitFor } from '@kranix/tools';
import { userOf } from '../support/user.ts';

const AGENT = imageNameOf('chaos');
/** As the agent. It has all that a hog needs. */
const BUSYBOX = { image: 'busybox:1' };
const MIB = 2 ** 20;
const PATIENCE = { timeoutMs: 180_000 };
/** Longer than any test, so only an undoing can end it. */
const LONG = 900;
const restricted = {
  runAsNonRoot: true,
  allowPrivilegeEscalation: false,
  capabilities: { drop: ['ALL'] },
  seccompProfile: { type: 'RuntimeDefault' },
};
const hello = { name: 'main', image: 'kranix/hello:v1', securityContext: restricted };
const busybox = (script, more = {}) => ({
  name: 'main',
  image: 'busybox:1',
  command: ['sh', '-c', script],
  ...more,
});
const server = busybox('echo hi > /tmp/index.html; httpd -p 81 -h /tmp; exec httpd -f -p 80 -h /tmp');
const asUser = { securityContext: { ...restricted, runAsUser: 1000 } };

let cluster;
let kubeconfig;
let site;

beforeAll(async () => {
  cluster = await startCluster();
  await buildImages(cluster, ['chaos']);
  kubeconfig = await grantChartRbac(cluster, { subchart: 'chaos' });
  site = { client: new Client({ kubeconfig }), signal: new AbortController().signal };
}, 900_000);
afterAll(() => cluster?.stop());

/** A namespace with ready pods, each labelled `pod=<its name>` and `all=yes`. */
async function arena(specs, level = 'privileged') {
  const user = await userOf(cluster);
  const { namespace, client } = user;
  const enforce = (value) =>
    client.patch(Namespace, {
      metadata: { name: namespace, labels: { 'pod-security.kubernetes.io/enforce': value } },
    });
  await enforce(level);
  await user.until(ServiceAccount, 'default');
  const pods = {};
  await Promise.all(
    Object.entries(specs).map(async ([name, spec]) => {
      await client.create(Pod, {
        metadata: { name, namespace, labels: { pod: name, all: 'yes' } },
        spec: { terminationGracePeriodSeconds: 1, ...(spec.image ? { containers: [spec] } : spec) },
      });
      pods[name] = await user.until(Pod, name, isReady, PATIENCE.timeoutMs);
    }),
  );
  const sh = (pod, script) => user.kubectl('exec', pod, '-c', 'main', '--', 'sh', '-c', script);
  const orderOf = (scenario, environment, agentImage = AGENT) => ({
    fault: faultOf(scenario, { LABEL_SELECTOR: 'pod=target', ...environment }),
    namespace,
    jobId: randomUUID(),
    agentImage,
  });
  return {
    ...user,
    pods,
    enforce,
    sh,
    orderOf,
    async plan(scenario, environment = {}, { seconds = LONG, image } = {}) {
      const order = orderOf(scenario, environment, image);
      const { targets, obstacle } = await aim(order, site);
      expect(obstacle).toBeUndefined();
      return { ...order, targets, endsAt: Date.now() + seconds * 1000 };
    },
    agents: async (pod = 'target') => (await user.get(Pod, pod)).status.ephemeralContainerStatuses ?? [],
    added: async (pod = 'target') => (await user.get(Pod, pod)).spec.ephemeralContainers ?? [],
    /** Whether one pod gets an answer from another, or from itself by loopback. */
    async reaches(from, to, port = 80) {
      const host = from === to ? '127.0.0.1' : pods[to].status.podIP;
      const request = `printf 'GET / HTTP/1.0\\r\\n\\r\\n' | nc -w 3 ${host} ${port} || true`;
      return (await sh(from, request)).includes('200 OK');
    },
  };
}

const isReady = ({ status }) =>
  status.conditions?.some((each) => each.type === 'Ready' && each.status === 'True') ?? false;

async function settle(step, injection, from) {
  const moved = async () => {
    const effect = await step(injection, site);
    if (effect.state === from) throw new Error(JSON.stringify(effect));
    return effect;
  };
  return waitFor(`${injection.fault.name} to be no longer ${from}`, moved, PATIENCE);
}
const injected = (injection) => settle(inject, injection, 'starting');
const lapsed = (injection) => settle(check, injection, 'active');
const reverted = (injection) => waitFor('the revert', () => revert(injection, site), PATIENCE);
const until = (what, holds) => waitFor(what, holds, PATIENCE);

async function start(at, ...plan) {
  const injection = await at.plan(...plan);
  expect(await injected(injection)).toEqual({ state: 'active' });
  return injection;
}

/** For a fault that has to run out: on a busy machine a short one may end before `isFelt`, and is then made longer. */
async function startBriefly(at, scenario, isFelt, seconds = 10) {
  const injection = await at.plan(scenario, {}, { seconds });
  const { state } = await injected(injection);
  if (state === 'active' && (await isFelt())) return injection;
  expect(Date.now()).toBeGreaterThan(injection.endsAt - 5000);
  await reverted(injection);
  return startBriefly(at, scenario, isFelt, seconds * 2);
}

/** As the kubelet measures the whole pod. */
async function usageOf({ pods: { target } }) {
  const path = `/api/v1/nodes/${target.spec.nodeName}/proxy/metrics/resource`;
  const lines = (await kubectl(cluster, ['get', '--raw', path])).split('\n');
  const labels = `{namespace="${target.metadata.namespace}",pod="target"}`;
  const read = (metric) => Number(lines.find((line) => line.startsWith(metric + labels))?.split(' ')[1]);
  return { cpu: read('pod_cpu_usage_seconds_total'), memory: read('pod_memory_working_set_bytes') };
}

describe('network-partition', () => {
  it.concurrent('drops all but loopback on every target, once, until it is undone', async () => {
    const at = await arena({ target: server, twin: server, peer: server });
    const injection = await start(at, 'network-partition', {
      LABEL_SELECTOR: 'pod in (target,twin)',
      COUNT: '2',
    });
    const ways = [
      ['peer', 'target'],
      ['target', 'peer'],
      ['peer', 'twin'],
    ];
    expect(await Promise.all(ways.map((way) => at.reaches(...way)))).toEqual([false, false, false]);
    await until('loopback', () => at.reaches('target', 'target'));
    expect(await inject(injection, site)).toEqual({ state: 'active' });
    expect(await check(injection, site)).toEqual({ state: 'active' });
    expect(await at.added()).toHaveLength(1);

    await reverted(injection);
    for (const way of ways) await until('traffic', () => at.reaches(...way));
    expect(await revert(injection, site)).toBe(true);
    expect(await inject(injection, site)).toMatchObject({ state: 'failed', touched: true });
    expect(await at.added()).toHaveLength(2);
  });

  it.concurrent('keeps to its peers and ports', async () => {
    const at = await arena({ target: server, peer: server, other: server });
    const ip = at.pods.peer.status.podIP;
    await start(at, 'network-partition', { PEERS: `${ip}, ${ip}/032, fd00::1/64`, PORTS: '80,80,53' });
    expect(await Promise.all([at.reaches('peer', 'target'), at.reaches('target', 'peer')])).toEqual([
      false,
      false,
    ]);
    await until('another port', () => at.reaches('peer', 'target', 81));
    await until('another peer', () => at.reaches('other', 'target'));
  });

  it.concurrent('loses a share of the packets, in one direction', async () => {
    const at = await arena({ target: server, peer: server });
    // The kernel's count of the echo requests that got in.
    const echoes = async (pod) => {
      const [names, values] = (await at.sh(pod, 'grep ^Icmp: /proc/net/snmp'))
        .split('\n')
        .map((line) => line.split(' '));
      return Number(values[names.indexOf('InEchos')]);
    };
    const arrivals = async (from, to) => {
      const before = await echoes(to);
      await at.sh(from, `ping -q -c 200 -i 0.01 -W 1 ${at.pods[to].status.podIP} || true`);
      return (await echoes(to)) - before;
    };
    await start(at, 'network-partition', { DIRECTION: 'ingress', LOSS: '30' });
    // Six standard deviations.
    expect(Math.abs((await arrivals('peer', 'target')) - 140)).toBeLessThan(40);
    expect(await arrivals('target', 'peer')).toBe(200);
  });

  it.concurrent('ends by itself, and needs no undoing then', async () => {
    const at = await arena({ target: server, peer: server });
    const injection = await startBriefly(
      at,
      'network-partition',
      async () => !(await at.reaches('peer', 'target')),
    );
    await until('its end', async () => (await at.agents()).every(({ state }) => state.terminated));
    expect(Date.now()).toBeGreaterThanOrEqual(injection.endsAt);
    await until('traffic', () => at.reaches('peer', 'target'));
    expect(await check(injection, site)).toEqual({ state: 'active' });
    expect(await revert(injection, site)).toBe(true);
    expect((await at.added()).filter(({ name }) => name.endsWith('-undo'))).toEqual([]);
  });

  const killAgent = async (at) => {
    const agent = (await at.agents()).find(({ state }) => state.running);
    return (
      agent &&
      cluster.killContainer(agent.containerID).then(
        () => true,
        () => false,
      )
    );
  };

  it.concurrent('is ended by the kernel if its agent is killed', async () => {
    const at = await arena({ target: server, peer: server });
    const isFelt = async () => (await killAgent(at)) && !(await at.reaches('peer', 'target'));
    const injection = await startBriefly(at, 'network-partition', isFelt);
    await until('traffic', () => at.reaches('peer', 'target'));
    expect(Date.now()).toBeGreaterThanOrEqual(injection.endsAt);
  });

  it.concurrent('outlasts a restart of the app, and is undone even if its agent is killed', async () => {
    const at = await arena({ target: server, peer: server });
    const injection = await start(at, 'network-partition');
    await cluster.killContainer(at.pods.target.status.containerStatuses[0].containerID);
    await at.until(
      Pod,
      'target',
      (pod) => pod.status.containerStatuses[0].restartCount === 1 && isReady(pod),
    );
    expect(await check(injection, site)).toEqual({ state: 'active' });

    await killAgent(at);
    expect(await lapsed(injection)).toMatchObject({ reason: 'AgentFailed', touched: true });
    expect(await at.reaches('peer', 'target')).toBe(false);
    await reverted(injection);
    await until('traffic', () => at.reaches('peer', 'target'));
  });

  it.concurrent(
    'is refused by Pod Security, and on the network of a node, with nothing injected',
    async () => {
      const at = await arena({
        target: server,
        host: { hostNetwork: true, containers: [busybox('sleep 900')] },
      });
      const all = at.orderOf('network-partition', { LABEL_SELECTOR: 'all', COUNT: '2' });
      await expect(aim(all, site)).rejects.toMatchObject({ reason: 'HostNetwork', passing: false });
      await at.enforce('baseline');
      const refusal = await until('the level', () =>
        aim(at.orderOf('network-partition'), site).then(
          () => false,
          (error) => error,
        ),
      );
      expect(refusal).toMatchObject({ reason: 'PodSecurity', passing: false });
      expect(refusal.message).toMatch(/NET_ADMIN.*baseline.*kubectl label/);
      expect([...(await at.added()), ...(await at.added('host'))]).toEqual([]);
    },
  );

  it.concurrent('does not count as injected where there is no nft', async () => {
    const at = await arena({ target: server });
    const injection = await at.plan('network-partition', {}, BUSYBOX);
    expect(await injected(injection)).toMatchObject({ reason: 'AgentFailed', touched: false });
    expect(await revert(injection, site)).toBe(true);
  });
});

describe('container-kill', () => {
  const lasting = 'while :; do sleep 900; done';
  // A container's first process has to run to be killed, and with no request it would wait behind the hogs.
  const resources = { requests: { cpu: '200m' } };
  it.concurrent.each([
    ['Node', 'restricted', { ...hello, resources }],
    ['a server of root that has no handler for SIGTERM', 'baseline', { ...server, resources }],
    ['a shell that starts its child again', 'restricted', busybox(lasting, { ...asUser, resources })],
    [
      'a pod that shares its processes',
      'restricted',
      {
        shareProcessNamespace: true,
        containers: [
          busybox('exec sleep 900', asUser),
          busybox('exec sleep 900', { ...asUser, name: 'other' }),
        ],
      },
    ],
  ])('kills %s, once', async (_, level, spec) => {
    const at = await arena({ target: spec }, level);
    const injection = await start(at, 'container-kill');
    expect(injection.targets).toMatchObject([{ container: 'main', restarts: 0 }]);
    await at.until(Pod, 'target', (pod) => pod.status.containerStatuses[0].restartCount > 0 && isReady(pod));
    const added = await at.added();
    expect(await inject(injection, site)).toEqual({ state: 'active' });
    await reverted(injection);

    const {
      spec: { ephemeralContainers },
      status,
    } = await at.get(Pod, 'target');
    expect(ephemeralContainers).toEqual(added);
    const [main, ...others] = status.containerStatuses;
    expect(main.restartCount).toBe(1);
    // Now and then a kubelet reports no last state.
    expect(main.lastState.terminated?.exitCode ?? 137).toBe(137);
    for (const other of others) expect(other).toMatchObject({ restartCount: 0, ready: true });
  });

  it.concurrent('kills the sidecar that is named', async () => {
    const sidecar = { ...hello, name: 'sidecar', restartPolicy: 'Always', resources };
    const at = await arena({ target: { initContainers: [sidecar], containers: [server] } });
    await expect(at.plan('container-kill', { CONTAINER: 'none' })).rejects.toThrow('one of main, sidecar');
    await start(at, 'container-kill', { CONTAINER: 'sidecar' });
    const { status } = await at.until(
      Pod,
      'target',
      (pod) => pod.status.initContainerStatuses[0].restartCount === 1,
    );
    expect(status.containerStatuses[0].restartCount).toBe(0);
  });

  it.concurrent(
    'waits for a first process that handles no signal, and ends a while after its child',
    async () => {
      const at = await arena({ target: busybox('sleep 900; exec sleep 20', { ...asUser, resources }) });
      await start(at, 'container-kill');
      await at.until(Pod, 'target', (pod) => pod.status.containerStatuses[0].restartCount === 1);
    },
  );

  it.concurrent('says so, and leaves it as it was, if nothing can end the process', async () => {
    const at = await arena({ target: { ...busybox('', asUser), command: ['sleep', '900'] } });
    const effect = await injected(await at.plan('container-kill'));
    expect(effect).toMatchObject({ reason: 'Unkillable', touched: false });
    expect(await at.sh('target', 'grep "cpu time" /proc/1/limits')).toMatch(/unlimited +unlimited/);
  });
});

describe('the hogs', () => {
  const limited = (limits, script = 'sleep 900') =>
    busybox(script, { ...asUser, resources: { limits, requests: { cpu: '50m' } } });
  const sharing = (container) => ({ shareProcessNamespace: true, containers: [container] });
  /** How nice each of the agent's processes is. It has a user of its own. The native cluster reaps no zombie. */
  const nicenessIn = async (at) =>
    [...(await at.sh('target', 'ps -o user,stat,nice')).matchAll(/^65532 +[^Z ]+ +(\d+)/gm)].map(
      ([, nice]) => nice,
    );

  it.concurrent("cpu-hog burns the pod's CPU until a sweep finds it", async () => {
    const at = await arena({ target: sharing(limited({ cpu: '300m' })) }, 'restricted');
    const injection = await start(at, 'cpu-hog', { WORKERS: '3' }, BUSYBOX);
    expect((await nicenessIn(at)).filter((nice) => nice === '19')).toHaveLength(3);
    await until('the CPU to be used', async () => (await usageOf(at)).cpu > 2);

    const { namespace } = at;
    expect(await sweep(site, { namespace, jobId: 'another' })).toEqual([]);
    expect(await sweep(site, { namespace })).toEqual([{ what: `Pod ${namespace}/target`, done: false }]);
    await until('the sweep', async () => (await sweep(site, { namespace })).length === 0);
    expect(await nicenessIn(at)).toEqual([]);
    expect(await check(injection, site)).toMatchObject({ reason: 'FaultUndone', touched: true });
  });

  it.concurrent("memory-hog holds the pod's memory until it is undone", async () => {
    const at = await arena({ target: limited({ memory: '200Mi' }) }, 'restricted');
    await expect(at.plan('memory-hog', { MEMORY_MB: '200' })).rejects.toMatchObject({
      reason: 'OverMemoryLimit',
    });
    const injection = await start(at, 'memory-hog', { MEMORY_MB: '100' });
    await until('the memory to be held', async () => (await usageOf(at)).memory > 100 * MIB);
    await reverted(injection);
    await until('the memory to be free', async () => (await usageOf(at)).memory < 20 * MIB);
  });

  it.concurrent.each(['cpu-hog', 'memory-hog'])('%s ends by itself', async (scenario) => {
    const at = await arena({ target: sharing(limited({ cpu: '300m', memory: '200Mi' })) });
    const injection = await startBriefly(at, scenario, async () => (await nicenessIn(at)).length > 1);
    await until('its end', async () => (await at.agents()).every(({ state }) => state.terminated));
    expect(await nicenessIn(at)).toEqual([]);
    expect(await check(injection, site)).toEqual({ state: 'active' });
    expect(await revert(injection, site)).toBe(true);
  });

  it.concurrent('memory-hog fails if the kernel kills it', async () => {
    const app = limited({ memory: '128Mi' }, 'dd if=/dev/zero bs=30M count=1 | sleep 900');
    const at = await arena({ target: app });
    const injection = await at.plan('memory-hog', { MEMORY_MB: '120' });
    await injected(injection);
    expect(await lapsed(injection)).toMatchObject({ reason: 'OutOfMemory', touched: true });
    expect(await revert(injection, site)).toBe(true);
  });
});

describe('an agent', () => {
  it.concurrent('whose image does not come touches nothing, and is not reverted while it could', async () => {
    const at = await arena({ target: server });
    const injection = await at.plan('container-kill', {}, { seconds: 20, image: 'kranix/absent:1' });
    await until('the agent', async () => (await inject(injection, site)) && (await at.added()).length > 0);
    await reverted(injection);
    expect(Date.now()).toBeGreaterThan(injection.endsAt);
    expect(await inject(injection, site)).toMatchObject({ reason: 'AgentNotStarted', touched: false });
  });

  it.concurrent('is aimed at a pod that gains a container between the list and the dry run', async () => {
    const at = await arena({ target: server });
    const other = await at.plan('cpu-hog', {}, BUSYBOX);
    const client = new Client({ kubeconfig });
    client.listAll = async (kind, selection) => {
      const listed = await site.client.listAll(kind, selection);
      const hasAgent = async () => (await inject(other, site), (await at.added()).length > 0);
      await until("the other job's agent", hasAgent);
      return listed;
    };
    expect((await aim(at.orderOf('cpu-hog'), { ...site, client })).targets).toEqual(other.targets);
    await reverted(other);
  });

  it.concurrent('is undone before it has started', async () => {
    const at = await arena({ target: server, peer: server });
    const injection = await at.plan('network-partition');
    await until('the agent', async () => (await inject(injection, site)) && (await at.added()).length > 0);
    await reverted(injection);
    expect((await at.agents())[0].state.terminated).toBeDefined();
    await until('traffic', () => at.reaches('peer', 'target'));
  });

  it.concurrent('counts as reverted once its pod is gone', async () => {
    const at = await arena({ target: server });
    const injection = await start(at, 'memory-hog', { MEMORY_MB: '1' }, BUSYBOX);
    await at.client.delete(Pod, at.pods.target.metadata);
    expect(await check(injection, site)).toMatchObject({ reason: 'TargetGone', touched: true });
    await reverted(injection);
  });
});
