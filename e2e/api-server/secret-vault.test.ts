// Vault's engines and auth methods, on a real Vault behind TLS, with a real PostgreSQL.
import { readFile } from 'node:fs/promises';
import { KranixSecret } from '@kranix/kranix-api';
import { Deployment, Secret } from '@kranix/kube';
import { kubectl, pkiOf, startPostgres, startVault, waitFor } from '@kranix/tools';
import { LOCAL, secretUserOf, startServer } from '../support/secrets.ts';
import { useStack } from '../support/stack.ts';
import { addDatabaseRole, mountDatabase } from '../support/vault-database.ts';

const stack = useStack({ component: 'secret-sync' });
// If any of these reached Vault, every read would fail or be the controller's.
const ENV = { ...LOCAL, VAULT_TOKEN: 'ambient', VAULT_PREFIX: '/ambient', VAULT_NAMESPACE: 'ambient' };

let vault;
let postgres;
beforeAll(async () => {
  [vault, postgres] = await Promise.all([startVault({ tls: true }), startPostgres()]);
  const policy = ['secret/*', 'old/*', 'teams/*', 'database/*'].map(
    (path) => `path "${path}" { capabilities = ["read"] }`,
  );
  await vault.call('PUT', 'sys/policies/acl/reader', { policy: policy.join('\n') });
  await vault.call('POST', 'sys/auth/approle', { type: 'approle' });
  await mountDatabase(vault, postgres);
  await vault.call('POST', 'secret/data/shared', { data: { key: 'value' } });
});
afterAll(() => Promise.all([vault?.stop(), postgres?.stop()]));

/** A user whose namespace has an AppRole of its own, with the default policy and one that only reads. */
async function given(role = {}) {
  const user = await secretUserOf(stack.server);
  const at = `auth/approle/role/${user.namespace}`;
  await vault.call('POST', at, { token_policies: 'reader', role_id: user.namespace, ...role });
  const { data } = await vault.call('POST', `${at}/secret-id`);
  await user.putSecret('login', { 'role-id': user.namespace, 'secret-id': data.secret_id });
  const source = { address: vault.url, caBundle: vault.ca, path: 'secret/data/shared' };
  const auth = { authMethod: 'approle', authConfig: { secretRef: { name: 'login' } } };
  const spec = (overrides = {}, rest = {}) => ({
    type: 'vault',
    vault: { ...source, ...auth, ...overrides },
    ...rest,
  });
  const sync = async (name, overrides, reason = 'Synced') => {
    await user.applySecret(name, spec(overrides));
    return user.untilSecret(name, reason);
  };
  return { user, spec, sync };
}

/** The same, with a role that makes PostgreSQL users. */
async function givenDatabase({ lease = {}, token = {} } = {}) {
  const { user, spec } = await given(token);
  await addDatabaseRole(vault, user.namespace, lease);
  const path = `database/creds/${user.namespace}`;
  const leases = () =>
    vault.call('LIST', `sys/leases/lookup/${path}`).then(
      ({ data }) => data.keys.map((id) => `${path}/${id}`),
      () => [],
    );
  const issued = async () => (await vault.requests()).filter((each) => each.path === path).length;
  const leased = (rest, overrides = {}) => spec({ engine: 'database', path, ...overrides }, rest);
  return { user, leased, leases, issued };
}

const works = ({ username, password }) => postgres.canLogIn(username, password);
const untilRevoked = (credentials) => waitFor('the revocation', async () => !(await works(credentials)));
const successorOf = (user, { username }) =>
  waitFor('new credentials', async () => {
    const data = await user.dataOf('db');
    return data.username !== username && data;
  });
const tokenWith = async (options) =>
  (await vault.call('POST', 'auth/token/create', { policies: ['reader'], ...options })).auth.client_token;
const WITH_TOKEN = { authMethod: 'token', authConfig: { secretRef: { name: 'token' } } };

stack.together('Vault', ENV, {
  async 'renews a lease, and replaces it before its maximum life while the old one still works'() {
    const { user, leased, issued } = await givenDatabase({ lease: { default_ttl: '12s', max_ttl: '20s' } });
    await user.applySecret('db', leased({ autoSync: false }));
    const { status } = await user.untilSecret('db');
    expect(Date.parse(status.leaseExpires) - Date.parse(status.nextSync)).toBe(4000);
    const first = await user.dataOf('db');
    await user.untilSecret('db', 'Synced', (each) => each.status.leaseExpires > status.leaseExpires);
    expect([await user.dataOf('db'), await issued()]).toEqual([first, 1]);

    const second = await successorOf(user, first);
    expect(await Promise.all([works(first), works(second)])).toEqual([true, true]);
    await user.kubectl('delete', 'ksec', 'db');
    await Promise.all([untilRevoked(first), untilRevoked(second)]);
  },

  async 'renews the token of a lease, and replaces both before the token ends'() {
    const { user, leased, issued } = await givenDatabase({
      token: { token_ttl: '12s', token_max_ttl: '20s' },
    });
    await user.applySecret('db', leased());
    const { status } = await user.untilSecret('db');
    const first = await user.dataOf('db');
    await user.untilSecret('db', 'Synced', (each) => each.status.leaseExpires > status.leaseExpires);
    expect(await issued()).toBe(1);
    const second = await successorOf(user, first);
    expect(await Promise.all([works(first), works(second)])).toEqual([true, true]);
    await user.kubectl('delete', 'ksec', 'db');
  },

  async "warns of the end of a user's token, and revokes under the default policy"() {
    const { user, leased, issued, leases } = await givenDatabase();
    await user.putSecret('token', { token: await tokenWith({ ttl: '18s', renewable: false }) });
    await user.applySecret('db', leased({}, WITH_TOKEN));
    expect((await user.untilSecret('db', 'TokenExpiring')).message).toContain(
      'put a new one in Secret token',
    );
    expect(await issued()).toBe(1);
    const first = await user.dataOf('db');

    const token = await tokenWith({ ttl: '1h' });
    await user.putSecret('token', { token });
    const second = await successorOf(user, first);
    expect(await works(second)).toBe(true);
    await user.kubectl('delete', 'ksec', 'db');
    await waitFor('the leases to end', async () => (await leases()).length === 0);
    expect(await works(second)).toBe(false);
    await vault.call('GET', 'auth/token/lookup-self', undefined, { token });
  },

  async 'goes on renewing the credentials in the Secret while a new spec fails'() {
    const { user, leased } = await givenDatabase({ lease: { default_ttl: '9s' } });
    const other = await givenDatabase();
    await user.applySecret('db', leased());
    const untilRenewed = async (reason) => {
      const { status } = await user.untilSecret('db', reason);
      await user.untilSecret('db', reason, (each) => each.status.leaseExpires > status.leaseExpires);
    };
    await user.untilSecret('db');
    const first = await user.dataOf('db');
    await user.patchSecret('db', { vault: { path: 'database/creds/typo' } });
    await untilRenewed('NotFound');
    await user.patchSecret('db', {
      vault: { path: other.leased().vault.path },
      destination: { dataMapping: { typo: 'typo' } },
    });
    await untilRenewed('KeyNotFound');
    expect([await user.dataOf('db'), await works(first)]).toEqual([first, true]);

    await user.patchSecret('db', { destination: null });
    expect([await works(await successorOf(user, first)), await other.issued()]).toEqual([true, 1]);
    await user.kubectl('delete', 'ksec', 'db');
  },

  async 'goes on renewing through a wrong address or CA, and keeps the credentials once that is undone'() {
    const { user, leased, issued } = await givenDatabase({ lease: { default_ttl: '9s' } });
    await user.applySecret('db', leased());
    await user.untilSecret('db');
    const first = await user.dataOf('db');
    for (const [mistake, reason] of [
      [{ caBundle: undefined }, 'CertificateRejected'],
      [{ caBundle: undefined, caSecretRef: { name: 'typo' } }, 'CredentialsNotFound'],
      [{ address: `${vault.url}/typo` }, 'BadResponse'],
    ]) {
      await user.applySecret('db', leased({}, mistake));
      const { status } = await user.untilSecret('db', reason);
      await user.untilSecret('db', reason, (each) => each.status.leaseExpires > status.leaseExpires);
    }
    await user.applySecret('db', leased());
    await user.untilSecret('db');
    expect([await user.dataOf('db'), await works(first), await issued()]).toEqual([first, true, 1]);
    await user.kubectl('delete', 'ksec', 'db');
  },

  async "moves to a user's new token, so that the old one can be revoked"() {
    const { user, leased } = await givenDatabase();
    const token = await tokenWith({ ttl: '1h' });
    await user.putSecret('token', { token });
    await user.applySecret('db', leased({}, WITH_TOKEN));
    await user.untilSecret('db');
    const first = await user.dataOf('db');
    await user.putSecret('token', { token: await tokenWith({ ttl: '1h' }) });
    await user.sync('db');
    const second = await user.dataOf('db');
    await vault.call('POST', 'auth/token/revoke', { token });
    await untilRevoked(first);
    expect(await works(second)).toBe(true);
    await user.kubectl('delete', 'ksec', 'db');
  },

  async 'takes no lease for a spec that says KV'() {
    const { user, leased, issued } = await givenDatabase();
    await user.applySecret('db', leased({}, { engine: 'kv-v1' }));
    expect((await user.untilSecret('db', 'EngineMismatch')).message).toContain('such as database');
    expect(await issued()).toBe(0);
    await user.kubectl('delete', 'ksec', 'db');
  },

  async 'spends no use of a token that has few on the lease that depends on it'() {
    const { user, leased, issued } = await givenDatabase({ token: { token_num_uses: 3 } });
    await user.applySecret('db', leased({ syncInterval: '1s' }));
    await user.untilSecret('db', 'Synced', ({ status }) => status.syncCount >= 4);
    expect([await works(await user.dataOf('db')), await issued()]).toEqual([true, 1]);
    await user.kubectl('delete', 'ksec', 'db');
  },

  async 'follows the rotation of a static role, whose countdown is no change'() {
    const { user, spec } = await given();
    await postgres.query('CREATE ROLE fixed LOGIN');
    await vault.call('POST', 'database/static-roles/fixed', {
      db_name: 'postgres',
      username: 'fixed',
      rotation_period: '5s',
    });
    await user.applySecret(
      'db',
      spec({ engine: 'database', path: 'database/static-creds/fixed' }, { syncInterval: '1h' }),
    );
    expect((await user.untilSecret('db')).metadata.finalizers).toBeUndefined();
    const { password, ...rest } = await user.dataOf('db');
    expect(rest).toEqual({ username: 'fixed' });
    await waitFor('the next password', async () => {
      const data = await user.dataOf('db');
      return data.password !== password && works(data);
    });
    await user.kubectl('delete', 'ksec', 'db');
  },

  async 'keeps the same credentials through syncs, edits and a new template, until they are revoked'() {
    const { user, leased, leases, issued } = await givenDatabase();
    await user.applySecret('db', leased({ syncInterval: '1s' }));
    await user.untilSecret('db', 'Synced', ({ status }) => status.syncCount >= 3);
    const first = await user.dataOf('db');
    await user.kubectl('delete', 'secret', 'db', 'db.kranix-lease');
    await user.until(Secret, 'db.kranix-lease');
    await user.patchSecret('db', { destination: { template: { who: '{{ username }}' } } });
    await user.untilData('db', { ...first, who: first.username });
    expect([await works(first), await issued()]).toEqual([true, 1]);

    await vault.call('PUT', 'sys/leases/revoke', { lease_id: (await leases())[0] });
    const second = await successorOf(user, first);
    await user.patchSecret('db', { deletionPolicy: 'Retain' });
    await user.untilSecret('db');
    await user.kubectl('delete', 'ksec', 'db');
    expect([await user.dataOf('db'), await works(second)]).toEqual([second, true]);
  },

  async 'reads both versions of KV by any spelling of the path, with values as they are stored'() {
    const { user, sync } = await given();
    await vault.call('POST', 'sys/mounts/old', { type: 'kv' });
    await vault.call(
      'POST',
      'old/app',
      '{"big":9007199254740993,"price":1.10,"on":true,"nested":{"a":[1,null]},"text":" \\u00e9\\n"}',
    );
    await sync('old', { path: 'old/app', version: 1 });
    expect(await user.dataOf('old')).toEqual({
      big: '9007199254740993',
      price: '1.10',
      on: 'true',
      nested: '{"a":[1,null]}',
      text: ' é\n',
    });

    await vault.call('POST', 'sys/mounts/teams/shop', { type: 'kv-v2' });
    await waitFor('the engine', () =>
      vault.call('POST', 'teams/shop/data/a%20b%3F/data/c', { data: { version: 'one' } }),
    );
    await vault.call('POST', 'teams/shop/data/a%20b%3F/data/c', { data: { version: 'two' } });
    const spellings = [
      [{ path: 'secret/shared' }, { key: 'value' }],
      [
        { path: '/secret//data/shared/', engine: 'kv-v2', version: 2, address: `${vault.url}/` },
        { key: 'value' },
      ],
      [{ path: 'teams/shop/a b?/data/c' }, { version: 'two' }],
      [{ path: 'teams/shop/data/a b?/data/c', secretVersion: 1 }, { version: 'one' }],
    ];
    for (const [index, [source, data]] of spellings.entries()) {
      await sync(`spelling-${index}`, source);
      expect(await user.dataOf(`spelling-${index}`)).toEqual(data);
    }

    const mistakes = [
      [{ path: 'old/app' }, 'EngineMismatch', 'set vault.engine to kv-v1'],
      [{ path: 'secret/shared', engine: 'kv-v1' }, 'EngineMismatch', 'set vault.engine to kv-v2'],
      [{ path: 'secret/data/shared', engine: 'kv-v1' }, 'EngineMismatch', 'set vault.engine to kv-v2'],
      [{ path: 'secret/data/shared', engine: 'database' }, 'EngineMismatch', 'kv-v2 or kv-v1'],
      [{ path: 'database/creds/any' }, 'EngineMismatch', 'such as database'],
      [{ path: 'database/creds/none', engine: 'database' }, 'NotFound', 'the role in database/creds/none'],
      [{ path: 'secret/sys/health' }, 'NotFound', 'nothing at secret/data/sys/health'],
      [{ secretVersion: 7 }, 'NotFound', 'secretVersion'],
      [{ path: 'other/data/app' }, 'AccessDenied', 'other/data/app'],
      [{ caBundle: undefined }, 'CertificateRejected', 'check the address and the CA'],
      [{ address: vault.url.replace('https', 'http') }, 'BadResponse', 'https://'],
      [{ authConfig: { secretRef: { name: 'none' } } }, 'CredentialsNotFound', `${user.namespace}/none`],
    ];
    for (const [index, [source, reason, fix]] of mistakes.entries())
      expect((await sync(`mistake-${index}`, source, reason)).message).toContain(fix);
    await user.kubectl('delete', 'ksec', '--all');
  },

  async 'logs in as a ServiceAccount, once for all of its secrets, and again after a revocation'() {
    const { user, sync } = await given();
    await user.kubectl('create', 'serviceaccount', 'reviewer');
    await user.kubectl('create', 'serviceaccount', 'default');
    await user.kubectl(
      'create',
      'clusterrolebinding',
      'vault',
      '--clusterrole=system:auth-delegator',
      `--serviceaccount=${user.namespace}:reviewer`,
    );
    await vault.call('POST', 'sys/auth/clusters/one', { type: 'kubernetes' });
    await vault.call('POST', 'auth/clusters/one/config', {
      kubernetes_host: stack.server.url,
      kubernetes_ca_cert: await readFile(pkiOf(stack.server.dir).ca.cert, 'utf8'),
      token_reviewer_jwt: (await user.kubectl('create', 'token', 'reviewer')).trim(),
      disable_local_ca_jwt: true,
    });
    const role = {
      bound_service_account_names: 'default',
      bound_service_account_namespaces: user.namespace,
      token_policies: 'reader',
    };
    await vault.call('POST', 'auth/clusters/one/role/shop', { ...role, audience: 'vault' });
    await vault.call('POST', 'auth/clusters/one/role/other', { ...role, audience: 'other' });
    await user.putSecret('ca', { 'ca.crt': vault.ca });
    const as = (authConfig) => ({
      caBundle: undefined,
      caSecretRef: { name: 'ca' },
      authMethod: 'kubernetes',
      authConfig: { role: 'shop', mount: '/auth/clusters/one', ...authConfig },
    });
    const logins = async () =>
      (await vault.requests()).filter(({ path }) => path === 'auth/clusters/one/login').length;

    await Promise.all([
      sync('a', as()),
      sync('b', as()),
      sync('c', as({ mount: 'clusters/one', serviceAccountName: 'default' })),
    ]);
    expect([await user.dataOf('c'), await logins()]).toEqual([{ key: 'value' }, 1]);
    await vault.call('PUT', 'sys/leases/revoke-prefix/auth/clusters/one');
    await Promise.all([user.sync('a'), user.sync('b')]);
    expect(await logins()).toBe(2);

    await user.kubectl('delete', 'ksec', 'b', 'c');
    await user.kubectl('delete', 'serviceaccount', 'default');
    await user.sync('a', 'CredentialsNotFound');
    await user.kubectl('create', 'serviceaccount', 'default');
    await user.sync('a');
    expect(await logins()).toBe(3);

    for (const [index, [authConfig, reason, fix]] of [
      [{ serviceAccountName: 'reviewer' }, 'LoginFailed', 'bound_service_account_names'],
      [{ serviceAccountName: 'none' }, 'CredentialsNotFound', 'ServiceAccount'],
      [{ role: 'other' }, 'LoginFailed', 'secrets.vault_audience'],
      [{ role: 'none' }, 'LoginFailed', 'the role does not exist'],
    ].entries())
      expect((await sync(`mistake-${index}`, as(authConfig), reason)).message).toContain(fix);

    const neighbour = await given();
    await neighbour.user.kubectl('create', 'serviceaccount', 'default');
    const borrowed = await neighbour.sync(
      'a',
      { ...as(), caSecretRef: undefined, caBundle: vault.ca },
      'LoginFailed',
    );
    expect(borrowed.message).toContain('bound_service_account_namespaces');
  },

  async 'logs in with AWS keys, which Vault has STS confirm'() {
    const { user, sync } = await given();
    const arn = 'arn:aws:iam::123456789012:user/shop';
    const asked = [];
    // A stand-in, since Vault asks for GetCallerIdentity alone.
    const sts = await startServer((request, response) => {
      asked.push(request.headers);
      const result = `<Arn>${arn}</Arn><UserId>AIDA</UserId><Account>123456789012</Account>`;
      response.setHeader('content-type', 'text/xml');
      response.end(
        `<GetCallerIdentityResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/"><GetCallerIdentityResult>${result}</GetCallerIdentityResult></GetCallerIdentityResponse>`,
      );
    });
    try {
      await vault.call('POST', 'sys/auth/aws', { type: 'aws' });
      await vault.call('POST', 'auth/aws/config/client', {
        sts_endpoint: sts.url,
        iam_endpoint: sts.url,
        access_key: 'a',
        secret_key: 'b',
        iam_server_id_header_value: 'vault.test',
      });
      await vault.call('POST', 'auth/aws/role/shop', {
        bound_iam_principal_arn: arn,
        resolve_aws_unique_ids: false,
        token_policies: 'reader',
      });
      await user.putSecret('keys', { AWS_ACCESS_KEY_ID: 'AKIDSHOP', AWS_SECRET_ACCESS_KEY: 'sesame' });
      const as = (rest) => ({
        authMethod: 'aws',
        authConfig: { role: 'shop', secretRef: { name: 'keys' }, ...rest },
      });
      await sync('signed', as({ serverId: 'vault.test' }));
      expect(asked[0].authorization).toMatch(/Credential=AKIDSHOP\/.*x-vault-aws-iam-server-id/);
      await user.sync('signed');
      expect((await vault.requests()).filter(({ path }) => path === 'auth/aws/login')).toHaveLength(1);
      await user.putSecret('keys', { AWS_ACCESS_KEY_ID: 'AKIDNEXT', AWS_SECRET_ACCESS_KEY: 'sesame' });
      await user.sync('signed');
      expect(asked.at(-1).authorization).toContain('Credential=AKIDNEXT/');
      expect((await sync('unsigned', as(), 'LoginFailed')).message).toContain('authConfig.serverId');
      await sync('ambient', as({ secretRef: undefined }), 'AmbientIdentityDenied');
      await user.kubectl('delete', 'secret', 'keys');
      await user.sync('signed', 'CredentialsNotFound');
    } finally {
      await user.kubectl('delete', 'ksec', '--all');
      sts.stop();
    }
  },

  async 'sends the Vault namespace, and nothing from the environment of the controller'() {
    const { user, sync } = await given();
    const seen = [];
    // Namespaces need Vault Enterprise, so this only looks at what is sent.
    const server = await startServer(({ url, headers }, response) => {
      seen.push([url, headers['x-vault-namespace'], headers['x-vault-token']]);
      response.writeHead(403).end('{"errors":[]}');
    });
    await sync('team', { address: server.url, caBundle: undefined, namespace: 'shop/team' }, 'LoginFailed');
    await user.kubectl('delete', 'ksec', '--all');
    await sync('root', { address: server.url, caBundle: undefined }, 'LoginFailed');
    await user.kubectl('delete', 'ksec', '--all');
    server.stop();
    expect([seen[0], seen.at(-1)]).toEqual([
      ['/v1/auth/approle/login', 'shop/team', undefined],
      ['/v1/auth/approle/login', undefined, undefined],
    ]);
  },
});

it('keeps a lease through a restart and a sealed Vault, and holds a deletion until it is revoked', async () => {
  await kubectl(stack.server, ['annotate', 'ksec', '--all', '-A', 'kranix.io/detached=true']);
  const { user, leased, issued } = await givenDatabase({ token: { token_ttl: '15s' } });
  const template = {
    metadata: { labels: { a: 'b' } },
    spec: { containers: [{ name: 'web', image: 'web:1' }] },
  };
  await user.client.apply(Deployment, {
    metadata: { name: 'web', namespace: user.namespace },
    spec: { selector: { matchLabels: { a: 'b' } }, template },
  });
  const first = await stack.start(ENV);
  await user.applySecret('db', leased({ restartTargets: [{ kind: 'Deployment', name: 'web' }] }));
  const { status } = await user.untilSecret('db');
  const credentials = await user.dataOf('db');
  await first.stop('SIGKILL');

  await stack.start(ENV);
  await user.untilSecret('db', 'Synced', (each) => each.status.leaseExpires > status.leaseExpires);
  await vault.seal();
  expect((await user.sync('db', 'Sealed')).status.phase).toBe('Error');
  expect([
    await user.dataOf('db'),
    await issued(),
    (await user.get(Deployment, 'web')).metadata.generation,
  ]).toEqual([credentials, 1, 1]);

  // As when the namespace is deleted: all else goes first.
  await user.kubectl('delete', 'ksec', 'db', '--wait=false');
  await user.kubectl('delete', 'secret', '--all');
  const stuck = await user.untilSecret('db', 'RevocationFailed');
  expect([stuck.message, await works(credentials)]).toEqual([
    expect.stringContaining('Vault is sealed'),
    true,
  ]);
  await vault.unseal();
  await user.untilGone(KranixSecret, 'db');
  await untilRevoked(credentials);
});

it('sends out no token that the API server would accept', async () => {
  const { user, sync } = await given();
  await user.kubectl('create', 'serviceaccount', 'default');
  const token = await user.client.requestToken(
    { namespace: user.namespace, name: 'default' },
    { audiences: [], expirationSeconds: 600 },
  );
  await stack.start({ ...ENV, KRANIX_SECRETS_VAULT_AUDIENCE: token.audiences[0] });
  await sync(
    'db',
    { authMethod: 'kubernetes', authConfig: { role: 'shop', mount: 'unsafe' } },
    'UnsafeAudience',
  );
  expect((await vault.requests()).filter(({ path }) => path.startsWith('auth/unsafe'))).toEqual([]);
});
