import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { kinds } from '@kranix/kranix-api';
import { kubectl, repoRoot, waitFor } from '@kranix/tools';

export const bundleOf = (component, root = repoRoot) => join(root, 'dist/apps', component, 'main.js');

export async function installCrds(cluster) {
  await kubectl(cluster, ['apply', '--server-side', '-f', join(repoRoot, 'crds')]);
  const plurals = kinds.map(({ plural }) => plural).join();
  await waitFor('the CRDs', () => kubectl(cluster, ['get', plurals, '-o', 'json']));
}

/** Runs a built component as a process, and resolves once it serves its endpoints. */
export async function startController(
  kubeconfig,
  env = {},
  { component = 'app', args = [], root = repoRoot } = {},
) {
  const child = spawn(process.execPath, [bundleOf(component, root), '--kubeconfig', kubeconfig, ...args], {
    env: { KRANIX_HEALTH_PORT: '0', KRANIX_METRICS_PORT: '0', KRANIX_RECEIVER_PORT: '0', ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const logs = [];
  createInterface(child.stdout).on('line', (line) => logs.push(JSON.parse(line)));
  const untilLog = (text) =>
    waitFor(`the log line "${text}"`, () => logs.find(({ msg }) => msg.includes(text)));
  const { healthPort, metricsPort } = await untilLog('started');

  const metrics = async () => (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text();
  /** The sum of the series that start with `prefix`. */
  const metric = async (prefix) =>
    (await metrics())
      .split('\n')
      .filter((line) => line.startsWith(prefix))
      .reduce((sum, line) => sum + Number(line.split(' ').pop()), 0);

  return {
    logs,
    untilLog,
    metrics,
    metric,
    probe: async (path) => (await fetch(`http://127.0.0.1:${healthPort}${path}`)).status,
    signal: (signal) => child.kill(signal),

    /** Waits for this many more reconciles: the way to show that they change nothing. */
    async reconciles(count) {
      const done = () => metric('kranix_reconcile_duration_seconds_count');
      const target = (await done()) + count;
      await waitFor(`${count} reconciles`, async () => (await done()) >= target);
    },

    /** Resolves to the exit code. */
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}
