import { grantChartRbac, repoRoot, startApiServer } from '@kranix/tools';
import { installCrds, startController } from '../controller.ts';

export const HOME = 'kranix-system';
export const EXPERIMENTS = 'kranix-experiments';
export const HUB_URL = 'https://kubernetes.default.svc';
export const PASSWORD = 'correct horse';
export const ROLES = ['anonymous', 'nobody', 'viewer', 'runner', 'admin'];

/** Calls the API at `url`. A path is under /api/v1 unless it starts with /api. */
export function clientOf(url, token) {
  const call = async (method, path, body, headers = {}) => {
    const isRaw = body === undefined || typeof body === 'string' || body instanceof FormData;
    const response = await fetch(url + (path.startsWith('/api') ? path : `/api/v1${path}`), {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body !== undefined && !(body instanceof FormData) && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: isRaw ? body : JSON.stringify(body),
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const isJson = bytes.length > 0 && response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(bytes) : bytes };
  };
  return {
    token,
    call,
    get: (path, headers) => call('GET', path, undefined, headers),
    post: (...args) => call('POST', ...args),
    put: (...args) => call('PUT', ...args),
    patch: (...args) => call('PATCH', ...args),
    delete: (path) => call('DELETE', path),

    /** For what has to work: resolves to the body, and throws unless that is a success. */
    async must(...args) {
      const { status, body } = await call(...args);
      if (status >= 300) throw new Error(`${args[0]} ${args[1]}: ${status} ${JSON.stringify(body)}`);
      return body;
    },
  };
}

/** Runs one replica with the chart's permissions. */
export async function startApi(cluster, { env = {}, values = {}, root = repoRoot } = {}) {
  const kubeconfig = await grantChartRbac(cluster, { subchart: 'api', values, root });
  const listen = { KRANIX_API_LISTEN_HOST: '127.0.0.1', KRANIX_API_LISTEN_PORT: '0' };
  const replica = await startController(kubeconfig, { ...listen, ...env }, { component: 'api', root });
  const url = `http://127.0.0.1:${(await replica.untilLog('listening for requests')).port}`;
  return { ...replica, url };
}

/** A client with `userId` and `session`, the reply to its login. */
export async function logIn(url, userId, password = PASSWORD) {
  const session = await clientOf(url).must('POST', '/auth/login', { userId, password });
  return { ...clientOf(url, session.token), userId, session };
}

const personOf = (name, role) => ({
  userId: `${name}@example.com`,
  password: PASSWORD,
  name,
  surname: 'Test',
  role,
});

/** Gives a new API a client for each of ROLES. Group `viewers` may view the hub, and `runners` may do all there. */
export async function populate(url) {
  const anonymous = clientOf(url);
  await anonymous.must('POST', '/auth/register', personOf('admin', 'admin'));
  const admin = await logIn(url, 'admin@example.com');

  const addGroup = (name, actions, clusterUrl = HUB_URL) =>
    admin.must('POST', '/groups', { name, clusterPermissions: { [clusterUrl]: { actions } } });
  const addUser = async (name, groups = [], role = 'user') => {
    const { userId } = await admin.must('POST', '/users', personOf(name, role));
    for (const group of groups) await admin.must('POST', `/groups/${group}/members`, { userId });
    return logIn(url, userId);
  };
  await addGroup('viewers', ['view']);
  await addGroup('runners', ['view', 'run', 'cancel']);
  const nobody = await addUser('nobody');
  const viewer = await addUser('viewer', ['viewers']);
  const runner = await addUser('runner', ['runners']);
  return { anonymous, nobody, viewer, runner, admin, addUser, addGroup };
}

/** Gives a test file `server`, an API server with the CRDs, `replica` and `url`, and what `populate` does. */
export function useApi(options) {
  const api = {};
  beforeAll(async () => {
    api.server = await startApiServer();
    await installCrds(api.server);
    api.replica = await startApi(api.server, options);
    api.url = api.replica.url;
    Object.assign(api, await populate(api.url));
  });
  afterAll(async () => {
    await api.replica?.stop('SIGKILL');
    await api.server?.stop();
  });
  return api;
}
