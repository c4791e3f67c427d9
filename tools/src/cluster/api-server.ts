import { existsSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cleanupOnExit } from '../process/cleanup.ts';
import { flags } from '../process/flags.ts';
import { prepareAudit, readAudit, type AuditedRequest } from './audit.ts';
import type { ClusterAccess } from './clients.ts';
import { startControlPlane } from './control-plane.ts';
import { freePort } from './free-port.ts';
import { writeAdminKubeconfig } from './kubeconfig.ts';
import { createPki } from './pki.ts';

export interface RestartOptions {
  signal?: NodeJS.Signals;
  /** Runs after the API server has exited and before it starts again. */
  whileDown?: () => Promise<void>;
}

export interface ApiServer extends ClusterAccess {
  readonly url: string;
  /** Restarts the API server on the same port and data; by default it is killed. */
  restart(options?: RestartOptions): Promise<void>;
  stop(): Promise<void>;
}

export interface AuditedApiServer extends ApiServer {
  /** Every request for a resource that a ServiceAccount has made, oldest first. */
  requests(): Promise<AuditedRequest[]>;
}

const loopbackOnly = flags({
  'bind-address': '127.0.0.1',
  'advertise-address': '127.0.0.1',
  'endpoint-reconciler-type': 'none', // An endpoint may not be a loopback address.
});

/** Starts etcd and an API server, with no controllers and no node. Neither outlives this process. */
export function startApiServer(options: { audit: true }): Promise<AuditedApiServer>;
export function startApiServer(options?: { audit?: boolean; extraFlags?: string[] }): Promise<ApiServer>;
export async function startApiServer({ audit = false, extraFlags = [] as string[] } = {}): Promise<
  ApiServer | AuditedApiServer
> {
  // In memory where the host allows, so that etcd's fsync costs nothing.
  const dir = await mkdtemp(join(existsSync('/dev/shm') ? '/dev/shm' : tmpdir(), 'kranix-api-server-'));
  const removeDir = cleanupOnExit('rm', ['-rf', dir]);
  try {
    const port = await freePort();
    const url = `https://127.0.0.1:${port}`;
    const kubeconfig = join(dir, 'kubeconfig');
    await createPki(dir);
    await writeAdminKubeconfig(kubeconfig, dir, url);
    const auditFlags = audit ? await prepareAudit(dir) : [];
    const controlPlane = await startControlPlane(dir, port, [...loopbackOnly, ...auditFlags, ...extraFlags]);

    return {
      url,
      dir,
      kubeconfig,
      ...(audit && { requests: () => readAudit(dir) }),
      async restart({ signal, whileDown } = {}) {
        await controlPlane.stopApiServer(signal);
        try {
          await whileDown?.();
        } finally {
          await controlPlane.startApiServer();
        }
      },
      async stop() {
        await controlPlane.stop();
        await removeDir.run();
      },
    };
  } catch (error) {
    await removeDir.run();
    throw error;
  }
}
