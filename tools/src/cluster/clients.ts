import { join } from 'node:path';
import { run, type RunOptions } from '../process/run.ts';

/** What it takes to talk to a cluster, bare or with a node. */
export interface ClusterAccess {
  /** The path of an admin's kubeconfig. */
  readonly kubeconfig: string;
  /** A temporary folder that goes away with the cluster. */
  readonly dir: string;
}

export function kubectl(cluster: ClusterAccess, args: readonly string[], options: RunOptions = {}) {
  return run('kubectl', args, { ...options, env: { ...clientEnv(cluster), ...options.env } });
}

export function helm(cluster: ClusterAccess, args: readonly string[], options: RunOptions = {}) {
  return run('helm', args, { ...options, env: { ...clientEnv(cluster), ...options.env } });
}

/** Keeps both clients away from the user's own clusters, settings and caches. */
function clientEnv({ kubeconfig, dir }: ClusterAccess): NodeJS.ProcessEnv {
  // HELM_KUBEAPISERVER and its like would win over the kubeconfig.
  const inherited = Object.keys(process.env).filter((name) => name.startsWith('HELM_'));
  return {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    KUBECONFIG: kubeconfig,
    KUBECACHEDIR: join(dir, 'kubectl'),
    KUBERC: 'off',
    HELM_CACHE_HOME: join(dir, 'helm/cache'),
    HELM_CONFIG_HOME: join(dir, 'helm/config'),
    HELM_DATA_HOME: join(dir, 'helm/data'),
  };
}
