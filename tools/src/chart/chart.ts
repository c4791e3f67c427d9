import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { helm, kubectl, type ClusterAccess } from '../cluster/clients.ts';
import { kubeconfigFor } from '../cluster/kubeconfig.ts';
import { repoRoot } from '../repo-root.ts';

export interface ChartOptions {
  /** The umbrella chart's values, such as `{ app: { replicas: 1 } }`. */
  values?: object;
  /** Default: `kranix`. */
  release?: string;
  /** Default: `kranix-system`. It is created if need be. */
  namespace?: string;
}

interface Manifest {
  kind: string;
  metadata: { namespace?: string };
}

const chart = join(repoRoot, 'helm/kranix');
const localImage = '--set=app.image.repository=kranix/app';
const defaults = { values: {}, release: 'kranix', namespace: 'kranix-system' };

/** Installs or upgrades the chart, and waits until the controllers are ready. */
export async function installChart(cluster: ClusterAccess, options: ChartOptions = {}): Promise<void> {
  const { values, release, namespace } = { ...defaults, ...options };
  const install = ['upgrade', '--install', release, chart, '--namespace', namespace, '--create-namespace'];
  try {
    // Given no values, an upgrade would otherwise keep the previous ones.
    await helm(cluster, [...install, localImage, '--reset-values', '--values=-', '--wait', '--timeout=2m'], {
      input: JSON.stringify(values),
    });
  } catch (cause) {
    throw new Error(`the chart did not install\n${await describePods(cluster, namespace)}`, { cause });
  }
}

/**
 * Applies only the app controller's ServiceAccount and RBAC, with the namespaces they are in, and
 * returns a kubeconfig that acts as it. This is for running the controller outside a pod.
 */
export async function grantChartRbac(cluster: ClusterAccess, options: ChartOptions = {}): Promise<string> {
  const { values, release, namespace } = { ...defaults, ...options };
  const rendered = await helm(
    cluster,
    ['template', release, chart, '-n', namespace, '--values=-', '--show-only=charts/app/templates/rbac.yaml'],
    { input: JSON.stringify(values) },
  );
  const rbac = parseAllDocuments(rendered).map((document) => document.toJS() as Manifest);
  const namespaces = [...new Set(rbac.flatMap(({ metadata }) => metadata.namespace ?? []))];
  const items = [
    ...namespaces.map((name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } })),
    ...rbac,
  ];

  await kubectl(cluster, ['apply', '--server-side', '--field-manager=kranix-tools', '--filename=-'], {
    input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  });
  return kubeconfigFor(cluster, namespace, `${release}-app`);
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
