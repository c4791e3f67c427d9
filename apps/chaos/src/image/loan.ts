// Lends a job its rights.
import { ClusterRole, ServiceAccount } from '@kranix/kube';
import { bindingsOf, failedTo, isForMember, JobObjects, markOf } from '@kranix/scenarios';
import { MEMBER_ACCOUNTS_NAMESPACE, metadataOf, nameOf, type Loan } from '@kranix/scenarios';
import type { Deps, ImageJob } from './contract.ts';
import { namespacesOf } from './scope.ts';

const RBAC = 'rbac.authorization.k8s.io';
/** Kubernetes issues no token for less. */
const MIN_TOKEN_SECONDS = 600;

export function loanOf(job: ImageJob): Loan {
  return { ...markOf(job), cluster: job.clusterName, namespaces: namespacesOf(job.run) };
}

/** In the hub, the record is itself the account that gets the rights. */
export async function lend(loan: Loan, seconds: number, deps: Deps, signal: AbortSignal) {
  const { client } = await deps.clusters.reach(loan.cluster, signal);
  const objects = new JobObjects(client, loan, signal);
  const account = {
    namespace: isForMember(loan) ? MEMBER_ACCOUNTS_NAMESPACE : deps.home,
    name: nameOf(loan),
  };
  if (isForMember(loan)) {
    const metadata = metadataOf(loan, account.namespace);
    await objects.ensure(ServiceAccount, { metadata, automountServiceAccountToken: false });
  }
  for (const { kind, namespace, role } of bindingsOf(loan))
    await objects.ensure(kind, {
      metadata: metadataOf(loan, namespace),
      roleRef: { apiGroup: RBAC, kind: ClusterRole.kind, name: role },
      subjects: [{ kind: ServiceAccount.kind, ...account }],
    });

  const request = { audiences: [], expirationSeconds: Math.max(seconds, MIN_TOKEN_SECONDS) };
  const { token } = await client
    .requestToken(account, request, { signal })
    .catch(failedTo('get a token of', ServiceAccount, account));
  const endpoint = await client.endpoint({ signal });
  const cluster = isForMember(loan) ? endpoint : { ...endpoint, server: seenFromPod(endpoint.server) };
  const name = loan.cluster;
  const kubeconfig = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': name,
    clusters: [{ name, cluster }],
    users: [{ name, user: { token } }],
    contexts: [{ name, context: { cluster: name, user: name, namespace: loan.namespaces[0] } }],
  };
  return { token, kubeconfig: JSON.stringify(kubeconfig, null, 2) };
}

/** A controller on someone's machine may reach its cluster by loopback, which in a pod is the pod. */
function seenFromPod(server: string): string {
  const isLoopback = /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(new URL(server).hostname);
  return isLoopback ? 'https://kubernetes.default.svc' : server;
}
