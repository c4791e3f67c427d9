import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { flags } from '../process/flags.ts';

export interface AuditedRequest {
  user: string;
  verb: string;
  resource: string;
  subresource?: string;
  namespace?: string;
  name?: string;
  dryRun: boolean;
  code: number;
}

export const isWrite = ({ verb }: AuditedRequest): boolean => !['get', 'list', 'watch'].includes(verb);

interface AuditEvent {
  auditID: string;
  verb: string;
  requestURI: string;
  user: { username: string };
  objectRef?: Pick<AuditedRequest, 'resource' | 'subresource' | 'namespace' | 'name'>;
  responseStatus?: { code: number };
}

const policy = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  omitStages: ['RequestReceived'],
  rules: [{ level: 'Metadata', userGroups: ['system:serviceaccounts'] }],
};

/** Writes the audit policy and returns the API server flags that use it. */
export async function prepareAudit(dir: string): Promise<string[]> {
  const policyFile = join(dir, 'audit-policy.json');
  await writeFile(policyFile, JSON.stringify(policy));
  return flags({
    'audit-policy-file': policyFile,
    'audit-log-path': join(dir, 'audit.log'),
    'audit-log-maxsize': 10_000, // In megabytes. Rotation would hide earlier requests.
  });
}

/** Every request for a resource that a ServiceAccount has made, oldest first. */
export async function readAudit(dir: string): Promise<AuditedRequest[]> {
  // What follows the last newline is still being written.
  const lines = (await readFile(join(dir, 'audit.log'), 'utf8')).split('\n').slice(0, -1);
  // Keyed by ID, because a watch is logged when it starts and again when it ends.
  const requests = new Map<string, AuditedRequest>();
  for (const line of lines) {
    const { auditID, user, verb, requestURI, objectRef, responseStatus } = JSON.parse(line) as AuditEvent;
    if (!objectRef) continue;
    const { resource, subresource, namespace, name } = objectRef;
    const dryRun = /[?&]dryRun=/.test(requestURI);
    const code = responseStatus?.code ?? 0;
    requests.set(auditID, {
      user: user.username,
      verb,
      resource,
      subresource,
      namespace,
      name,
      dryRun,
      code,
    });
  }
  return [...requests.values()];
}
