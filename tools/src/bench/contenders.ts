import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { KranixApp, type AppStatus } from '@kranix/kranix-api';
import { Deployment, Service, type KubeObject } from '@kranix/kube';
import { render } from '@kranix/workload';
import { parse } from 'yaml';
import { freePort } from '../cluster/free-port.ts';
import { pkiOf } from '../cluster/pki.ts';
import { startDaemon } from '../process/daemon.ts';
import { flags } from '../process/flags.ts';
import { run } from '../process/run.ts';
import { repoRoot } from '../repo-root.ts';
import { waitFor } from '../wait-for.ts';
import {
  CONCURRENCY,
  countOf,
  createAll,
  NAMESPACE,
  sampleApps,
  untilAllObserved,
  untilQuiet,
  writesSoFar,
  type Arena,
} from './arena.ts';
import type { FloorJob } from './floor-client.ts';
import { cpuMs, peakMiB, sumSeries } from './measure.ts';

export async function measureKranix(arena: Arena, count: number) {
  const apps = await createAll(arena, KranixApp, sampleApps(count));
  const port = await freePort();
  const config = join(arena.server.dir, 'config.json');
  await writeFile(
    config,
    JSON.stringify({
      operator: { max_concurrent_reconciles: CONCURRENCY },
      metrics: { port },
      health: { port: 0 },
    }),
  );
  const start = () =>
    startDaemon(arena.server.dir, 'node', [
      join(repoRoot, 'dist/apps/app/main.js'),
      ...flags({ config, kubeconfig: arena.kubeconfig }),
    ]);
  const metric = async (name: string) =>
    sumSeries(await (await fetch(`http://127.0.0.1:${port}/metrics`)).text(), name);
  const passes = () => metric('kranix_reconcile_duration_seconds_count');
  const untilPasses = (target: number) =>
    waitFor('a pass over every app', async () => (await passes()) >= target, { timeoutMs: 300_000 });

  const before = await writesSoFar(arena);
  const finished = untilAllObserved(arena, KranixApp, apps);
  const started = performance.now();
  let controller = start();
  try {
    const seconds = ((await controller.outlives(finished)) - started) / 1000;
    const created = await untilQuiet(arena);
    const cpu = await cpuMs(controller);
    for (const kind of [Deployment, Service]) {
      if ((await countOf(arena, kind)) !== count) throw new Error(`not every app has its ${kind.kind}`);
    }

    await untilPasses((await passes()) + count);
    const idled = await writesSoFar(arena);
    const peak = await peakMiB(controller);

    await controller.stop('SIGTERM');
    controller = start();
    await untilPasses(count);
    return {
      seconds,
      cpuMsPerObject: cpu / count,
      peakMiB: Math.max(peak, await peakMiB(controller)),
      writesPerApp: (created - before) / count,
      idleWrites: idled - created,
      restartWrites: (await writesSoFar(arena)) - idled,
      status: (await arena.client.get(KranixApp, { namespace: NAMESPACE, name: 'app-0' }))?.status,
    };
  } finally {
    await controller.stop();
  }
}

/** Makes Kranix's three writes, with the same identity, the same watcher, and the `status` that Kranix wrote. */
export async function measureFloor(arena: Arena, count: number, status: AppStatus | undefined) {
  const apps = await createAll(arena, KranixApp, sampleApps(count));
  const { users } = parse(await readFile(arena.kubeconfig, 'utf8')) as {
    users: [{ user: { token: string } }];
  };
  const writeOf = (object: KubeObject, subresource = '') => {
    const { apiVersion = '', kind = '', metadata } = object;
    const group = apiVersion.includes('/') ? 'apis' : 'api';
    const path = `/${group}/${apiVersion}/namespaces/${NAMESPACE}/${kind.toLowerCase()}s/${metadata.name}${subresource}`;
    return { path, body: JSON.stringify(object) };
  };
  const job: FloorJob = {
    url: arena.server.url,
    ca: await readFile(pkiOf(arena.server.dir).ca.cert, 'utf8'),
    token: users[0].user.token,
    concurrency: CONCURRENCY,
    apps: apps.map((app) => {
      const update = {
        apiVersion: app.apiVersion,
        kind: app.kind,
        metadata: { name: app.metadata.name },
        status,
      };
      return [...render(app).map((child) => writeOf(child)), writeOf(update, '/status')];
    }),
  };
  const [milliseconds] = await Promise.all([
    run(process.execPath, [join(import.meta.dirname, 'floor-client.ts')], { input: JSON.stringify(job) }),
    untilAllObserved(arena, KranixApp, apps),
  ]);
  return { seconds: Number(milliseconds) / 1000 };
}

/** kube-controller-manager with only its Deployment controller, on the Deployments that Kranix would make. */
export async function measureGo(arena: Arena, count: number) {
  const rendered = sampleApps(count).map((app) => render(app)[0] as Deployment);
  const deployments = await createAll(arena, Deployment, rendered);
  const finished = untilAllObserved(arena, Deployment, deployments);
  const started = performance.now();
  const controller = startDaemon(
    arena.server.dir,
    'kube-controller-manager',
    flags({
      kubeconfig: arena.server.kubeconfig,
      controllers: 'deployment',
      'concurrent-deployment-syncs': CONCURRENCY,
      'kube-api-qps': 100_000,
      'kube-api-burst': 100_000,
      'leader-elect': false,
      'secure-port': 0,
    }),
  );
  try {
    const seconds = ((await controller.outlives(finished)) - started) / 1000;
    await untilQuiet(arena);
    return { seconds, cpuMsPerObject: (await cpuMs(controller)) / count, peakMiB: await peakMiB(controller) };
  } finally {
    await controller.stop();
  }
}
