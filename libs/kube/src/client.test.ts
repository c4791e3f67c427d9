// How the client treats answers that a real API server cannot be made to give on demand.
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { Client, Namespace } from './index.ts';

const dir = mkdtempSync(join(tmpdir(), 'kranix-kube-'));
let answers;
let requests;
let lastHeaders;
const server = createServer((request, response) => {
  requests.push({ url: request.url, authorization: request.headers.authorization, at: performance.now() });
  lastHeaders = request.headersDistinct;
  const [code, headers, body = '{}'] = answers.shift() ?? [200];
  response.writeHead(code, headers).end(body);
});

beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
beforeEach(() => ([answers, requests] = [[], []]));
afterAll(() => {
  server.close().closeAllConnections();
  rmSync(dir, { recursive: true });
});

function kubeconfigWith({ file = 'config', name = 'test', prefix = '', user = { token: 'secret' } } = {}) {
  const cluster = {
    server: `http://127.0.0.1:${server.address().port}${prefix}`,
    'insecure-skip-tls-verify': true,
  };
  const config = {
    'current-context': name,
    contexts: [{ name, context: { cluster: 'shared', user: name, namespace: name } }],
    clusters: [{ name: 'shared', cluster }],
    users: [{ name, user }],
  };
  writeFileSync(join(dir, file), JSON.stringify(config));
  return join(dir, file);
}

const get = (options, name = 'a') =>
  new Client({ kubeconfig: kubeconfigWith(options) }).get(Namespace, { name });

it('waits as long as Retry-After says after a 429', async () => {
  answers = [[429, { 'retry-after': '2' }]];
  expect(await get()).toEqual({});
  expect(requests[1].at - requests[0].at).toBeGreaterThan(1990);
});

it('stops waiting when it is aborted', async () => {
  answers = [[429, { 'retry-after': '10' }]];
  const stop = new AbortController();
  const client = new Client({
    kubeconfig: kubeconfigWith(),
    onExchange: () => setImmediate(() => stop.abort()),
  });
  await expect(client.get(Namespace, { name: 'a' }, { signal: stop.signal })).rejects.toThrow(/abort/);
  expect(requests).toHaveLength(1);
});

it.each([
  ['an object', (client, signal) => client.get(Namespace, { name: 'a' }, { signal })],
  ["the server's health", (client, signal) => client.liveness({ signal })],
])('stops waiting for a credential plugin when it is aborted, asking for %s', async (_what, ask) => {
  const tokenFile = join(mkdtempSync(join(dir, 'plugin-')), 'token');
  const script = 'until [ -s "$0" ] || [ ! -d "${0%/*}" ]; do sleep 0.1; done; cat "$0"';
  const exec = { command: 'sh', args: ['-c', script, tokenFile] };
  const client = new Client({ kubeconfig: kubeconfigWith({ user: { exec } }) });
  const stop = new AbortController();
  const [stopped, patient] = [ask(client, stop.signal), ask(client)];
  stop.abort(new Error('called off'));
  await expect(stopped).rejects.toThrow('called off');
  await expect(ask(client, stop.signal)).rejects.toThrow('called off');

  writeFileSync(tokenFile, JSON.stringify({ status: { token: 'late' } }));
  await patient;
  expect(requests).toMatchObject([{ authorization: 'Bearer late' }]);
});

it('tries fresh credentials once after a 401, and repeats nothing after a 500', async () => {
  answers = [[401], [401], [500, {}, 'upstream broke\n']];
  await expect(get()).rejects.toMatchObject({ code: 401 });
  await expect(get()).rejects.toMatchObject({ code: 500, message: 'upstream broke' });
  expect(requests).toHaveLength(3);
});

it("keeps the server's path prefix, and a name inside its segment", async () => {
  await get({ prefix: '/clusters/one/' }, '../x?y');
  expect(requests).toMatchObject([
    { url: '/clusters/one/api/v1/namespaces/..%2Fx%3Fy', authorization: 'Bearer secret' },
  ]);
  await expect(async () => get({}, '..')).rejects.toThrow('not a valid name');
});

it('merges KUBECONFIG as kubectl does: missing files are skipped, and the first one wins', async () => {
  const files = [
    join(dir, 'missing'),
    kubeconfigWith({ file: 'one', name: 'one', prefix: '/one' }),
    kubeconfigWith({ file: 'two', name: 'two', prefix: '/two' }),
  ];
  const env = { KUBECONFIG: files.join(delimiter) };
  expect(new Client({ env }).defaultNamespace).toBe('one');
  expect(new Client({ env, context: 'two' })).toMatchObject({
    defaultNamespace: 'two',
    server: expect.stringMatching(/one$/),
  });
  expect(() => new Client({ env, context: 'three' })).toThrow('no cluster for context "three"');
  expect(() => new Client({ env: { KUBECONFIG: files[0] } })).toThrow('no kubeconfig at');
});

it('quotes no token from a broken kubeconfig or plugin', async () => {
  writeFileSync(join(dir, 'broken'), 'users:\n- user:\n    token: hunter2\n   oops: [');
  expect(() => new Client({ kubeconfig: join(dir, 'broken') })).toThrow(
    /^\S+ is not a valid kubeconfig; [^\n]* shows why$/,
  );
  const exec = { command: process.execPath, args: ['-p', '"hunter2"'] };
  await expect(get({ user: { exec } })).rejects.toThrow(/: the credential plugin did not print JSON$/);
});

it("gets a node's answer as text, up to a size in bytes", async () => {
  const client = new Client({ kubeconfig: kubeconfigWith() });
  const read = (maxBytes) => client.getFromNode('a/b', 'stats/summary', { maxBytes });
  answers.push([200, {}, 'ééé'], [200, {}, 'ééé']);
  expect(await read(6)).toBe('ééé');
  await expect(read(5)).rejects.toThrow(/^the answer is larger than 5 bytes$/);
  expect(requests[0].url).toBe('/api/v1/nodes/a%2Fb/proxy/stats/summary');
});

it("holds each reply, and a list's pages together, to the client's size in bytes", async () => {
  const client = new Client({ kubeconfig: kubeconfigWith(), maxBytes: 100 });
  const page = (next) => [200, {}, JSON.stringify({ metadata: { continue: next }, items: ['é'] })];
  answers.push(page('a'), page(), page('a'), page('b'), page('c'), [500, {}, 'x'.repeat(101)]);
  expect(await client.listAll(Namespace)).toEqual(['é', 'é']);
  await expect(client.listAll(Namespace)).rejects.toThrow('the list of namespaces is larger than 100 bytes');
  await expect(client.get(Namespace, { name: 'a' })).rejects.toThrow('the answer is larger than 100 bytes');
});

it("hands over a container's log, and not the text of a refusal", async () => {
  const client = new Client({ kubeconfig: kubeconfigWith() });
  const options = { container: 'main', follow: true, timestamps: false, sinceTime: '2026-03-02T09:00:00Z' };
  let log = '';
  const read = () => client.readLog({ namespace: 'shop', name: 'test' }, options, (text) => (log += text));
  answers.push([200, {}, 'one\ntwo'], [400, {}, '{"message":"is waiting to start"}']);
  await read();
  await expect(read()).rejects.toMatchObject({ code: 400, message: 'is waiting to start' });
  expect(log).toBe('one\ntwo');
  expect(requests[0].url).toBe(
    '/api/v1/namespaces/shop/pods/test/log?container=main&follow=true&sinceTime=2026-03-02T09%3A00%3A00Z',
  );
});

it.each([
  ['ada@example.com', 'kranix:ada@example.com'],
  ['system:masters', 'kranix:system:masters'],
  ['', 'kranix:'],
  ['zoë😀@example.com', 'kranix:zo%C3%AB%F0%9F%98%80@example.com'],
  ['zo%C3%AB@example.com', 'kranix:zo%25C3%25AB@example.com'],
  ['a \r\nb: c ', 'kranix:a%20%0D%0Ab:%20c%20'],
])('impersonates the console name %j as %s', async (name, sent) => {
  const client = new Client({ kubeconfig: kubeconfigWith() });
  await client.asConsoleUser(name, [name, 'ops']).get(Namespace, { name: 'a' });
  expect(lastHeaders).toMatchObject({
    'impersonate-user': [sent],
    'impersonate-group': [sent, 'kranix:ops'],
  });
});

it('names no group for someone who has none', async () => {
  await new Client({ kubeconfig: kubeconfigWith() }).asConsoleUser('ada', []).get(Namespace, { name: 'a' });
  expect(lastHeaders['impersonate-group']).toBeUndefined();
});
