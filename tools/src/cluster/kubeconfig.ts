import { randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { kubectl, type ClusterAccess } from './clients.ts';
import { pkiOf } from './pki.ts';

/** Writes a self-contained kubeconfig for the admin of the PKI in `dir`. */
export async function writeAdminKubeconfig(path: string, dir: string, server: string): Promise<void> {
  const { ca, admin } = pkiOf(dir);
  await writeKubeconfig(
    path,
    { server, 'certificate-authority-data': await readFile(ca.cert, 'base64') },
    {
      'client-certificate-data': await readFile(admin.cert, 'base64'),
      'client-key-data': await readFile(admin.key, 'base64'),
    },
  );
}

/** Writes a kubeconfig that acts as an existing ServiceAccount, and returns its path. */
export async function kubeconfigFor(
  cluster: ClusterAccess,
  namespace: string,
  serviceAccount: string,
): Promise<string> {
  const token = await kubectl(cluster, [
    'create',
    'token',
    serviceAccount,
    '-n',
    namespace,
    '--duration=24h',
  ]);
  const admin = parse(await readFile(cluster.kubeconfig, 'utf8')) as { clusters: [{ cluster: object }] };
  // A new file each time: rewriting one could show half of it to a process that is reading it.
  const path = join(cluster.dir, `${serviceAccount}-${randomUUID()}.kubeconfig`);
  await writeKubeconfig(path, admin.clusters[0].cluster, { token: token.trim() });
  return path;
}

function writeKubeconfig(path: string, cluster: object, user: object): Promise<void> {
  const name = 'kranix';
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': name,
    contexts: [{ name, context: { cluster: name, user: name } }],
    clusters: [{ name, cluster }],
    users: [{ name, user }],
  };
  return writeFile(path, stringify(config, { lineWidth: 0 }), { mode: 0o600 });
}
