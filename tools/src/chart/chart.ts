import { helm, kubectl, type ClusterAccess } from '../cluster/clients.ts';
import { kubeconfigFor } from '../cluster/kubeconfig.ts';
import { applyAll } from './apply.ts';
import { chartDefaults, chartPathOf, renderChart, type ChartOptions, type RenderOptions } from './render.ts';

interface InstallOptions extends ChartOptions {
  /** How long Helm waits for each hook, and then for the pods. Default: `2m`. */
  timeout?: string;
}

interface GrantOptions extends Omit<RenderOptions, 'flags'> {
  /** Also apply the subchart's admission policies. The API server starts to enforce them a moment later. */
  admissionPolicies?: boolean;
}

// An image that is built as kranix/app has this registry in its full name.
const localImage = '--set=global.imageRegistry=docker.io';

/** Installs or upgrades the chart, in a namespace that it creates if need be, and waits until the controllers are ready. */
export async function installChart(cluster: ClusterAccess, options: InstallOptions = {}): Promise<void> {
  const { subchart, values, release, namespace } = { ...chartDefaults, ...options };
  const chart = chartPathOf(subchart);
  const install = ['upgrade', '--install', release, chart, '--namespace', namespace, '--create-namespace'];
  try {
    // Given no values, an upgrade would otherwise keep the previous ones.
    await helm(
      cluster,
      [
        ...install,
        localImage,
        '--reset-values',
        '--values=-',
        '--wait',
        `--timeout=${options.timeout ?? '2m'}`,
      ],
      {
        input: JSON.stringify(values),
      },
    );
  } catch (cause) {
    throw new Error(`the chart did not install\n${await describePods(cluster, namespace)}`, { cause });
  }
}

/**
 * Applies only the ServiceAccount and RBAC of a subchart, by default `app`, with the namespaces they are
 * in, and returns a kubeconfig that acts as it. This is for running its component outside a pod.
 */
export async function grantChartRbac(cluster: ClusterAccess, options: GrantOptions = {}): Promise<string> {
  const { subchart = 'app', values, release, namespace, root } = { ...chartDefaults, ...options };
  const templates = ['rbac', ...(options.admissionPolicies ? ['admission-policies'] : [])];
  const flags = templates.map((name) => `--show-only=templates/${name}.yaml`);
  const rbac = await renderChart({ subchart, values, release, namespace, root, flags });
  const names = [...new Set(rbac.flatMap(({ metadata }) => metadata.namespace ?? []))];
  const namespaces = names.map((name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }));
  await applyAll(cluster, [...namespaces, ...rbac], 'kranix-tools');
  return kubeconfigFor(cluster, namespace, `${release}-${subchart}`);
}

/** Helm says only that it gave up; the pods say why. */
async function describePods(cluster: ClusterAccess, namespace: string): Promise<string> {
  const reports = await Promise.allSettled([
    kubectl(cluster, ['get', 'pods', '-n', namespace]),
    kubectl(cluster, ['events', '-n', namespace, '--types=Warning']),
    kubectl(cluster, ['logs', '-n', namespace, '--selector=app.kubernetes.io/part-of=kranix', '--prefix']),
  ]);
  return reports.map((report) => (report.status === 'fulfilled' ? report.value : '')).join('');
}
