import { randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Client, Informer, Namespace, withoutBookkeeping } from '@kranix/kube';
import { kubectl, startApiServer, waitFor } from '@kranix/tools';
import { parse } from 'yaml';
import { startTcpProxy } from '../support/tcp-proxy.ts';
import { userOf } from '../support/user.ts';

const ConfigMap = { apiVersion: 'v1', kind: 'ConfigMap', plural: 'configmaps', namespaced: true };

let server;
let user;
let cleanups;
beforeAll(async () => {
  server = await startApiServer();
});
afterAll(() => server?.stop());
beforeEach(async () => {
  user = await userOf(server);
  cleanups = [];
});
afterEach(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});

const put = (name, data = {}, labels = {}) =>
  user.client.apply(ConfigMap, { metadata: { name, namespace: user.namespace, labels }, data });

/** A client from the admin's kubeconfig, with another server address or other credentials. */
async function clientWith({ url, credentials, ...options }) {
  const config = parse(await readFile(server.kubeconfig, 'utf8'));
  if (url) config.clusters[0].cluster.server = url;
  if (credentials) config.users[0].user = credentials;
  const kubeconfig = join(server.dir, randomUUID());
  await writeFile(kubeconfig, JSON.stringify(config));
  const client = new Client({ kubeconfig, ...options });
  cleanups.push(() => client.close());
  return client;
}

async function proxied(options) {
  const proxy = await startTcpProxy(server.url);
  cleanups.push(proxy.close);
  return { proxy, client: await clientWith({ url: proxy.url, ...options }) };
}

describe('the client', () => {
  it('keeps the fields that typed clients drop, and lets the server refuse unknown ones', async () => {
    const kind = {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'NetworkPolicy',
      plural: 'networkpolicies',
      namespaced: true,
    };
    const metadata = { name: 'policy', namespace: user.namespace };
    const ingress = [{ from: [{ podSelector: { matchLabels: { a: 'b' } } }] }];
    await user.client.create(kind, { metadata, spec: { podSelector: {}, ingress } });
    expect((await user.get(kind, 'policy')).spec.ingress).toEqual(ingress);
    await expect(user.client.replace(kind, { metadata, spec: { ingres: [] } })).rejects.toThrow(
      'unknown field "spec.ingres"',
    );
  });

  it('applies only as a create when asked to', async () => {
    const object = { metadata: { name: 'once', namespace: user.namespace }, data: { a: '1' } };
    const created = await user.client.applyNew(ConfigMap, object);
    await expect(user.client.applyNew(ConfigMap, { ...object, data: { a: '2' } })).rejects.toMatchObject({
      code: 409,
    });
    expect(await user.get(ConfigMap, 'once')).toEqual(created);
  });

  it('spares the successor of the object that it was told to delete', async () => {
    const first = await put('reused');
    expect(await user.client.delete(ConfigMap, first.metadata)).toBe(true);
    await put('reused');
    expect(await user.client.delete(ConfigMap, first.metadata)).toBe(false);
    expect(await user.get(ConfigMap, 'reused')).toBeDefined();
  });

  it('sends concurrent requests over one connection', async () => {
    const { proxy, client } = await proxied();
    await client.get(Namespace, { name: 'default' });
    const metadata = (index) => ({ name: `map-${index}`, namespace: user.namespace });
    await Promise.all(
      Array.from({ length: 50 }, (_, index) => client.apply(ConfigMap, { metadata: metadata(index) })),
    );
    expect(proxy.connections).toBe(1);
  });

  describe('with credentials that rotate', () => {
    /** A token that the server accepts, and a way to make it stop. */
    async function mintToken() {
      const name = `robot-${randomUUID()}`;
      await user.kubectl('create', 'serviceaccount', name);
      const token = await user.kubectl('create', 'token', name);
      return { token, name, revoke: () => user.kubectl('delete', 'serviceaccount', name) };
    }
    const review = {
      apiVersion: 'authentication.k8s.io/v1',
      kind: 'SelfSubjectReview',
      plural: 'selfsubjectreviews',
    };
    const whoAmI = async (client) => (await client.create(review, { metadata: {} })).status.userInfo.username;

    const plugin = `const { apiVersion } = JSON.parse(process.env.KUBERNETES_EXEC_INFO);
      const token = require('fs').readFileSync(process.argv[1], 'utf8').trim();
      console.log(JSON.stringify({ apiVersion, kind: 'ExecCredential', status: { token } }))`;

    it.each([
      ['a token file', (tokenFile) => ({ tokenFile })],
      [
        'a plugin',
        (file) => ({
          exec: {
            apiVersion: 'client.authentication.k8s.io/v1',
            command: process.execPath,
            args: ['-e', plugin, file],
          },
        }),
      ],
    ])('takes a new token from %s without failing a request', async (_source, credentialsFor) => {
      const file = join(server.dir, randomUUID());
      const [first, second] = [await mintToken(), await mintToken()];
      await writeFile(file, `${first.token}\n`);
      const client = await clientWith({ credentials: credentialsFor(file) });
      expect(await whoAmI(client)).toContain(first.name);

      await writeFile(file, `${second.token}\n`);
      await first.revoke();
      const failures = [];
      await waitFor('the new identity', async () =>
        (await whoAmI(client).catch((error) => `${failures.push(error)}`)).includes(second.name),
      );
      expect(failures).toEqual([]);
    });
  });
});

describe('the informer', () => {
  function follow(client, options = {}) {
    const informer = new Informer(client, ConfigMap, {
      trim: withoutBookkeeping,
      namespaces: [user.namespace],
      ...options,
    });
    const stop = new AbortController();
    const running = informer.run(stop.signal);
    cleanups.push(() => (stop.abort(), running));
    return Object.assign(informer, {
      names: () => [...informer.values()].map(({ metadata }) => metadata.name).sort(),
      current: () => waitFor('a current cache', () => informer.isCurrent(user.namespace)),
      holds: (names) => waitFor(`a cache of ${names}`, () => informer.names().join() === names.join()),
    });
  }

  it('lists in pages', async () => {
    for (let batch = 0; batch < 12; batch++) {
      await Promise.all(Array.from({ length: 50 }, (_, index) => put(`map-${batch}-${index}`)));
    }
    const lists = [];
    const informer = follow(
      await clientWith({ onExchange: ({ path }) => path.includes('limit=') && lists.push(path) }),
    );
    await informer.current();
    expect(informer.names()).toHaveLength(600);
    expect(lists).toHaveLength(3);
  });

  it('keeps its indexes true as objects change, leave the selector and go', async () => {
    const informer = follow(user.client, { labelSelector: 'team' });
    const byTeam = informer.index(({ metadata }) => [metadata.labels.team]);
    const names = (team) => byTeam(team).map(({ metadata }) => metadata.name);
    await informer.current();
    await put('a', {}, { team: 'red' });
    await put('b', { big: 'é'.repeat(300_000) }, { team: 'red' });
    await put('c', {}, { team: 'red' });
    await put('b', { big: 'é'.repeat(300_000) }, { team: 'blue' });
    await put('a');
    await user.kubectl('delete', 'configmap', 'c');

    await informer.holds(['b']);
    expect([names('red'), names('blue')]).toEqual([[], ['b']]);
    expect(byTeam('blue')[0].data.big).toBe('é'.repeat(300_000));
  });

  it('never goes back to a version older than a write that it was told of', async () => {
    const informer = follow(user.client);
    const seen = [];
    informer.onChange((after) => seen.push(Number(after?.data.n ?? NaN)));
    await informer.current();
    let last;
    for (let n = 1; n <= 50; n++) {
      informer.remember((last = await put('counter', { n: `${n}` })));
      expect(informer.get(`${user.namespace}/counter`).data.n).toBe(`${n}`);
    }
    expect(seen).toEqual(Array.from({ length: 50 }, (_, index) => index + 1));

    await user.kubectl('delete', 'configmap', 'counter');
    await informer.holds([]);
    informer.remember(last);
    expect(informer.names()).toEqual([]);
  });

  it.each(['SIGKILL', 'SIGTERM'])('catches up after the API server is restarted by %s', async (signal) => {
    await put('gone');
    await put('kept');
    const informer = follow(await clientWith({}));
    await informer.holds(['gone', 'kept']);

    await server.restart({
      signal,
      async whileDown() {
        await waitFor('the informer to notice', () => !informer.isCurrent(user.namespace));
        expect(informer.names()).toEqual(['gone', 'kept']);
      },
    });
    await user.kubectl('delete', 'configmap', 'gone');
    await put('new');
    await informer.holds(['kept', 'new']);
    expect(informer.isCurrent(user.namespace)).toBe(true);
  });

  it('lists again when the history that it asks for has expired', async () => {
    const old = (await put('gone')).metadata.resourceVersion;
    await put('kept');
    // A restarted server remembers nothing from before its start.
    await server.restart();
    const client = await clientWith({});
    const selection = { namespace: user.namespace, resourceVersion: old };
    await expect(client.watch(ConfigMap, selection, () => undefined)).rejects.toMatchObject({ code: 410 });

    const watch = client.watch.bind(client);
    client.watch = async (kind, options, onEvent) => {
      client.watch = watch;
      await kubectl(server, ['-n', user.namespace, 'delete', 'configmap', 'gone']);
      return watch(kind, { ...options, resourceVersion: old }, onEvent);
    };
    const errors = [];
    const informer = follow(client, { onError: (error) => errors.push(error) });
    await informer.holds(['kept']);
    expect(errors).toEqual([]);
  });

  it.each(['stall', 'cut'])('reconnects after a %s connection', async (fault) => {
    const { proxy, client } = await proxied({ pingIntervalMs: 1000 });
    const informer = follow(client);
    await informer.current();
    await put('before');
    await informer.holds(['before']);

    proxy[fault]();
    await put('after');
    await informer.holds(['after', 'before']);
    expect(proxy.connections).toBeGreaterThan(1);
  });
});
