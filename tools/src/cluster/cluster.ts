import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Image } from '../images/image.ts';
import { cleanupOnExit } from '../process/cleanup.ts';
import { repoRoot } from '../repo-root.ts';
import type { ClusterAccess } from './clients.ts';
import type { Driver } from './driver.ts';
import { dockerAnswers, startKind } from './kind.ts';
import { startNative } from './native/native.ts';
import { unmetRequirements } from './native/requirements.ts';

export interface Cluster extends ClusterAccess {
  /** Where pods find the registry that `loadImage` pushes to, in plain HTTP. kind has none. */
  readonly registry?: string;
  /** Where this machine finds the same. */
  readonly registryFromHost?: string;
  /** Builds an image and makes it available to pods under its name. */
  loadImage(image: Image): Promise<void>;
  /** The loopback `address:port` that leads to `PUBLISHED_NODE_PORT` for as long as the cluster runs. */
  publishNodePort(): Promise<string>;
  /** Pods keep running meanwhile. */
  restartApiServer(options?: { whileDown?: () => Promise<unknown> }): Promise<void>;
  /** Sends a signal, by default SIGKILL, to a container, named by the `containerID` in its pod's status. */
  killContainer(containerID: string, signal?: NodeJS.Signals): Promise<void>;
  /** Runs a program in the node's network. */
  runOnNode(command: string, args: string[]): Promise<unknown>;
  /** Lets the cluster outlive this process, and returns the command that stops it. */
  keep(): Promise<string[]>;
  stop(): Promise<void>;
}

const stopCluster = join(repoRoot, 'tools/bin/stop-cluster');

/** Starts a cluster that runs real pods. Unless it is kept, it does not outlive this process. */
export async function startCluster(): Promise<Cluster> {
  return (await startWith(await chooseDriver())).cluster;
}

export async function startWith<D extends Driver>(
  startDriver: (access: ClusterAccess) => Promise<D>,
): Promise<{ cluster: Cluster; driver: D }> {
  const dir = await mkdtemp(join(tmpdir(), 'kranix-cluster-'));
  const access = { dir, kubeconfig: join(dir, 'kubeconfig') };
  const cleanup = cleanupOnExit(stopCluster, [dir]);

  const driver = await startDriver(access).catch(async (error: unknown) => {
    await cleanup.run();
    throw error;
  });

  const cluster: Cluster = {
    ...access,
    registry: driver.registry,
    registryFromHost: driver.registryFromHost,
    loadImage: (image) => driver.loadImage(image),
    publishNodePort: () => driver.publishNodePort(),
    runOnNode: (command, args) => driver.runOnNode(command, args),
    async restartApiServer({ whileDown } = {}) {
      await driver.stopApiServer();
      await whileDown?.();
      await driver.startApiServer();
    },
    async killContainer(containerID, signal = 'SIGKILL') {
      const task = containerID.replace('containerd://', '');
      const pidFile = `/run/containerd/io.containerd.runtime.v2.task/k8s.io/${task}/init.pid`;
      // Not through containerd, which is slow while it starts and stops pods: the soak times from here.
      const script = 'pid=$(cat "$2") && kill -s "${1#SIG}" "$pid"';
      await driver.runOnNode('sh', ['-c', script, 'sh', signal, pidFile]);
    },
    async keep() {
      await cleanup.cancel();
      return [stopCluster, dir];
    },
    stop: () => cleanup.run(),
  };
  return { cluster, driver };
}

async function chooseDriver(): Promise<(access: ClusterAccess) => Promise<Driver>> {
  if (await dockerAnswers()) return startKind;

  const unmet = unmetRequirements();
  if (unmet.length === 0) return startNative;
  throw new Error(
    `cannot start a cluster: no Docker engine answers, and a cluster without Docker needs ${unmet.join(', ')}. ` +
      'Start Docker and try again, or see docs/local-cluster.md.',
  );
}
