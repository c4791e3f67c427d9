// What `kranix run` sees to first. A controller in a pod can wait for these; a person should be told at once.
import { isApiError, Namespace, type Client, type Kind } from '@kranix/kube';
import type { Terminal } from '../terminal.ts';
import { explainListError } from './connect.ts';

const USE_ANOTHER =
  'set operator.leader_election_namespace (KRANIX_OPERATOR_LEADER_ELECTION_NAMESPACE) to a namespace of yours';

/** Lists the kind rather than reading its CRD, which a controller's identity may not do. */
export async function requireCrd(client: Client, kind: Kind, namespace: string | undefined): Promise<void> {
  try {
    await client.list(kind, { namespace }).next();
  } catch (error) {
    // The controller reports a namespace that it may not read, and serves the others meanwhile.
    if (namespace !== undefined && isApiError(error, 403)) return;
    throw explainListError(error, kind, client);
  }
}

/** The Helm chart brings the Lease's namespace with it; `kranix install` does not. */
export async function ensureLeaseNamespace(client: Client, name: string, terminal: Terminal): Promise<void> {
  try {
    if (await client.get(Namespace, { name })) return;
  } catch (error) {
    if (!isApiError(error, 403)) throw error;
    // It may well exist, and a Role is enough to hold a Lease in it.
    terminal.note(`you may not read namespace ${name}; if the Lease cannot be taken there, ${USE_ANOTHER}`);
    return;
  }

  try {
    await client.create(Namespace, { metadata: { name } });
    terminal.note(`created namespace ${name}, for the leader election Lease`);
  } catch (error) {
    // Another process that started with this one has just created it.
    if (isApiError(error, 409)) return;
    if (!isApiError(error, 403)) throw error;
    throw new Error(`the Lease's namespace ${name} is missing, and you may not create it; ${USE_ANOTHER}`, {
      cause: error,
    });
  }
}
