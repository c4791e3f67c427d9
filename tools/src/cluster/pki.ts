import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from '../process/run.ts';

/** Where a cluster's keys and certificates are. */
export function pkiOf(dir: string) {
  const file = (name: string) => join(dir, 'pki', name);
  const pair = (name: string) => ({ cert: file(`${name}.crt`), key: file(`${name}.key`) });
  return { ca: pair('ca'), server: pair('server'), admin: pair('admin'), tokenKey: file('tokens.key') };
}

/** Creates a CA, a serving certificate for loopback and `addresses`, an admin, and a key to sign tokens. */
export async function createPki(dir: string, addresses: readonly string[] = []): Promise<void> {
  const { ca, server, admin, tokenKey } = pkiOf(dir);
  const names = ['DNS:kubernetes.default.svc', ...['127.0.0.1', ...addresses].map((ip) => `IP:${ip}`)];
  const leaf = ['-CA', ca.cert, '-CAkey', ca.key, '-addext', 'basicConstraints=CA:FALSE'];

  await mkdir(join(dir, 'pki'));
  await certify(ca, '/CN=kranix-local-ca');
  await Promise.all([
    certify(server, '/CN=kube-apiserver', [...leaf, '-addext', `subjectAltName=${names.join(',')}`]),
    certify(admin, '/O=system:masters/CN=admin', leaf),
    run('openssl', ['ecparam', '-name', 'prime256v1', '-genkey', '-noout', '-out', tokenKey]),
  ]);
}

function certify(files: { cert: string; key: string }, subject: string, extra: string[] = []) {
  return run('openssl', [
    ...['req', '-x509', '-days', '365', '-subj', subject, '-out', files.cert],
    ...['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-noenc', '-keyout', files.key],
    ...extra,
  ]);
}
