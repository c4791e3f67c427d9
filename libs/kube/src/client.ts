import { unlessAborted } from './backoff.ts';
import { Credentials, type CredentialsSource } from './credentials.ts';
import { isApiError } from './errors.ts';
import { TooLarge } from './http/exchange.ts';
import { accessReviewOf, Disguise, type Deed, type Subject } from './impersonation.ts';
import { Pod, Service, ServiceAccount } from './kinds.ts';
import type { Kind, KubeObject, Metadata, Ref } from './objects.ts';
import { pathOf, queryOf, rootOf, segment } from './paths.ts';
import { Transport, type Request, type TransportOptions } from './transport.ts';
import { eventReader, type WatchEvent } from './watch-stream.ts';

/** The manager that `managedFields` records for a write, unless that names another. */
export const FIELD_MANAGER = 'kranix';

export interface CallOptions {
  signal?: AbortSignal;
}

export interface WriteOptions extends CallOptions {
  subresource?: 'status' | 'ephemeralcontainers';
  /** Defaults, admits and validates the object, but stores nothing. */
  dryRun?: boolean;
  manager?: string;
}

export interface DeleteOptions extends CallOptions {
  /** Defaults to the pod's own. */
  gracePeriodSeconds?: number;
  /** Spares the object if it has moved past this `resourceVersion`. */
  ifVersion?: string;
  dryRun?: boolean;
}

export interface Selection extends CallOptions {
  /** Defaults to all namespaces. */
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
}

export interface Page<T> {
  metadata: { resourceVersion: string; continue?: string };
  items: T[];
}

export interface LogOptions extends CallOptions {
  container: string;
  /** Goes on until the container ends. A server that sheds its connection ends it early, without an error. */
  follow?: boolean;
  /** Starts each line with its time and a space. */
  timestamps?: boolean;
  /** Leaves out the lines before this time, which counts in whole seconds. */
  sinceTime?: string;
  /** Leaves out all but this many lines at the end. */
  tailLines?: number;
}

export interface Endpoint {
  server: string;
  'certificate-authority-data'?: string;
  'tls-server-name'?: string;
  'insecure-skip-tls-verify'?: boolean;
}

/** Part of an object: enough to name it, and the fields to write. */
export type Patch = KubeObject & Record<string, unknown>;

const PAGE_SIZE = 250;
const WATCH_SECONDS = 300;
const LOG_SECONDS = { read: 300, follow: 86_400 };

/** The Kubernetes API in plain JSON: no field is renamed, converted or dropped on the way. */
export class Client {
  readonly server: string;
  /** The namespace of the kubeconfig's context. */
  readonly defaultNamespace: string;
  readonly #credentials: Credentials;
  readonly #transport: Transport;
  readonly #subject: Subject | undefined;

  constructor(options: (CredentialsSource & TransportOptions) | Disguise<Client>) {
    if (options instanceof Disguise) {
      const { base, subject } = options.parts;
      ({ server: this.server, defaultNamespace: this.defaultNamespace } = base);
      this.#credentials = base.#credentials;
      this.#transport = base.#transport;
      this.#subject = subject;
      return;
    }
    const credentials = (this.#credentials = new Credentials(options));
    this.server = credentials.cluster.server;
    this.defaultNamespace = credentials.namespace;
    this.#transport = new Transport(credentials, options);
  }

  /** The same cluster, with the rights of a ServiceAccount. */
  as(account: Required<Ref>): Client {
    return new Client(Disguise.asServiceAccount(this, account));
  }

  /** The same cluster, with the rights of one of the console's users. Every name gets the prefix `kranix:`. */
  asConsoleUser(userId: string, groups: readonly string[]): Client {
    return new Client(Disguise.asConsoleUser(this, userId, groups));
  }

  /** Whether the cluster's authorizers would let `subject`, if impersonated, do this. */
  async allows(subject: Subject, deed: Deed): Promise<boolean> {
    const review = await this.#json<{ status: { allowed: boolean } }>({
      method: 'POST',
      path: '/apis/authorization.k8s.io/v1/subjectaccessreviews',
      body: accessReviewOf(subject, deed),
    });
    return review.status.allowed;
  }

  /** Goes on with the credentials of this kubeconfig, and keeps its watches. False if that is for another server. */
  rotate(kubeconfigText: string): boolean {
    return this.#credentials.rotate(kubeconfigText);
  }

  /** How this client finds and trusts its server, as the `cluster` of a kubeconfig. It holds no credentials. */
  async endpoint({ signal }: CallOptions = {}): Promise<Endpoint> {
    const { ca, servername, rejectUnauthorized } = (await unlessAborted(this.#credentials.get(), signal)).tls;
    return {
      server: this.server,
      'certificate-authority-data': ca && Buffer.from([ca].flat().join('\n')).toString('base64'),
      'tls-server-name': servername,
      'insecure-skip-tls-verify': rejectUnauthorized === false || undefined,
    };
  }

  /** The status code of the API server's own health check, which covers its storage, and our credentials. */
  async liveness({ signal }: CallOptions = {}): Promise<number> {
    return (await this.#transport.ask({ method: 'GET', path: '/livez', signal, maxBytes: 2 ** 20 })).code;
  }

  /** Such as `v1.34.3`. */
  async version({ signal }: CallOptions = {}): Promise<string> {
    return (await this.#json<{ gitVersion: string }>({ method: 'GET', path: '/version', signal })).gitVersion;
  }

  /** The kinds that are served in an API version; none if the version is not. */
  async kindsIn(apiVersion: string, { signal }: CallOptions = {}): Promise<Kind[]> {
    type Served = { resources: { name: string; kind: string; namespaced: boolean }[] };
    const served = await this.#json<Served>({ method: 'GET', path: rootOf(apiVersion), signal }).catch(
      ignoreNotFound,
    );
    return (served?.resources ?? [])
      .filter(({ name }) => !name.includes('/'))
      .map(({ name, kind, namespaced }) => ({ apiVersion, kind, plural: name, namespaced }));
  }

  /** The OpenAPI v3 document of an API version, if there is one. */
  openApiOf(apiVersion: string, { signal }: CallOptions = {}): Promise<unknown> {
    return this.#json({ method: 'GET', path: `/openapi/v3${rootOf(apiVersion)}`, signal }).catch(
      ignoreNotFound,
    );
  }

  /** Resolves to undefined if the object does not exist. */
  get<T extends KubeObject>(kind: Kind<T>, ref: Ref, { signal }: CallOptions = {}): Promise<T | undefined> {
    return this.#json<T>({ method: 'GET', path: pathOf(kind, ref), signal }).catch(ignoreNotFound);
  }

  /** All pages come from one snapshot, and share its resource version. */
  list<T extends KubeObject>(kind: Kind<T>, selection: Selection = {}): AsyncGenerator<Page<T>> {
    return this.#pages(kind, selection, Infinity);
  }

  async listAll<T extends KubeObject>(kind: Kind<T>, selection: Selection = {}): Promise<T[]> {
    const pages = await Array.fromAsync(this.#pages(kind, selection, this.#transport.maxBytes));
    return pages.flatMap(({ items }) => items);
  }

  /** Reports the changes after `resourceVersion`, and resolves when the server ends the watch. */
  async watch<T extends KubeObject>(
    kind: Kind<T>,
    { namespace, signal, ...query }: Selection & { resourceVersion: string },
    onEvent: (event: WatchEvent<T>) => void,
  ): Promise<void> {
    const timeoutSeconds = Math.round(WATCH_SECONDS * (1 + Math.random()));
    await this.#send({
      method: 'GET',
      path:
        pathOf(kind, { namespace }) +
        queryOf({ ...query, watch: true, allowWatchBookmarks: true, timeoutSeconds }),
      // Ends a stalled watch over HTTP/1.1, where there are no pings.
      deadlineMs: (timeoutSeconds + 30) * 1000,
      signal,
      onText: eventReader(onEvent),
    });
  }

  create<T extends KubeObject>(kind: Kind<T>, object: T, options: WriteOptions = {}): Promise<T> {
    const path = pathOf(kind, { namespace: object.metadata.namespace });
    return this.#write(kind, object, { method: 'POST', path }, options);
  }

  /** Fails with 409 if the object has moved past the `resourceVersion` given. So do `apply` and `patch`. */
  replace<T extends KubeObject>(kind: Kind<T>, object: T, options: WriteOptions = {}): Promise<T> {
    return this.#write(kind, object, { method: 'PUT' }, options);
  }

  /** Server-side apply, taking over any field that another manager set differently. */
  apply<T extends KubeObject>(kind: Kind<T>, object: T | Patch, options: WriteOptions = {}): Promise<T> {
    const how = { method: 'PATCH', contentType: 'application/apply-patch+yaml', force: true } as const;
    return this.#write(kind, object, how, options);
  }

  /** Server-side apply that only creates: it fails with 409 rather than change an existing object. */
  applyNew<T extends KubeObject>(kind: Kind<T>, object: T, options: WriteOptions = {}): Promise<T> {
    // No stored object has this version, and the server ignores the version when it creates.
    return this.apply(kind, { ...object, metadata: { ...object.metadata, resourceVersion: '1' } }, options);
  }

  /** A JSON merge patch. */
  patch<T extends KubeObject>(kind: Kind<T>, patch: Patch, options: WriteOptions = {}): Promise<T> {
    return this.#write(
      kind,
      patch,
      { method: 'PATCH', contentType: 'application/merge-patch+json' },
      options,
    );
  }

  /**
   * Replaces a list in the metadata, or fails with 422 if it is no longer as in `object`. Unlike a write that
   * names a version, this gets through however often other fields change.
   */
  replaceList<T extends KubeObject, List extends 'finalizers' | 'ownerReferences'>(
    kind: Kind<T>,
    { metadata }: KubeObject,
    { list, items }: { list: List; items: Metadata[List] },
    { dryRun, signal }: WriteOptions = {},
  ): Promise<T> {
    return this.#json({
      method: 'PATCH',
      contentType: 'application/json-patch+json',
      path: pathOf(kind, metadata) + queryOf({ fieldManager: FIELD_MANAGER, dryRun: dryRun && 'All' }),
      body: [
        { op: 'test', path: `/metadata/${list}`, value: metadata[list] },
        { op: 'replace', path: `/metadata/${list}`, value: items },
      ],
      signal,
    });
  }

  /** Resolves to false if the object was already gone. With a `uid`, a successor of the same name is spared. */
  async delete(kind: Kind, ref: Ref & { uid?: string }, options: DeleteOptions = {}): Promise<boolean> {
    const body = { propagationPolicy: 'Background', ...deletionOf(ref, options) };
    try {
      await this.#json({ method: 'DELETE', path: pathOf(kind, ref), body, signal: options.signal });
      return true;
    } catch (error) {
      if (isApiError(error, 404, 409)) return false;
      throw error;
    }
  }

  /**
   * Deletes a pod if its PodDisruptionBudget allows that, and otherwise fails at once with 429. It fails with
   * 404 if the pod is gone, and with 409 if it has another `uid` or lost a race for the budget.
   */
  async evict(pod: Ref & { uid?: string }, options: DeleteOptions = {}): Promise<void> {
    await this.#send({
      method: 'POST',
      path: `${pathOf(Pod, pod)}/eviction`,
      body: {
        apiVersion: 'policy/v1',
        kind: 'Eviction',
        metadata: { name: pod.name, namespace: pod.namespace },
        deleteOptions: deletionOf(pod, options),
      },
      impatient: true,
      signal: options.signal,
    });
  }

  /** A token of a ServiceAccount, and the audiences that it was given: the API server's own, if none is named. */
  async requestToken(
    account: Ref,
    spec: { audiences: string[]; expirationSeconds: number },
    { signal }: CallOptions = {},
  ): Promise<{ token: string; audiences: string[] }> {
    const granted = await this.#json<{ spec: typeof spec; status: { token: string } }>({
      method: 'POST',
      path: `${pathOf(ServiceAccount, account)}/token`,
      body: { apiVersion: 'authentication.k8s.io/v1', kind: 'TokenRequest', spec },
      signal,
    });
    return { token: granted.status.token, audiences: granted.spec.audiences };
  }

  /** The name by which the API server knows the caller. */
  async userName({ signal }: CallOptions = {}): Promise<string> {
    const review = await this.#json<{ status: { userInfo: { username: string } } }>({
      method: 'POST',
      path: '/apis/authentication.k8s.io/v1/selfsubjectreviews',
      body: { apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview' },
      signal,
    });
    return review.status.userInfo.username;
  }

  /** Hands over a container's log as it arrives, in pieces that need not be whole lines. */
  async readLog(pod: Ref, { signal, ...query }: LogOptions, onText: (text: string) => void): Promise<void> {
    const deadlineMs = LOG_SECONDS[query.follow ? 'follow' : 'read'] * 1000;
    const path = `${pathOf(Pod, pod)}/log${queryOf(query)}`;
    await this.#send({ method: 'GET', path, deadlineMs, signal, onText });
  }

  /** What a node's kubelet answers at `path`, such as `stats/summary`, by way of the API server. */
  getFromNode(node: string, path: string, options: CallOptions & { maxBytes: number }): Promise<string> {
    const { signal, maxBytes } = options;
    return this.#send({
      method: 'GET',
      path: `/api/v1/nodes/${segment(node)}/proxy/${path}`,
      signal,
      maxBytes,
    });
  }

  /** What a pod answers at `path`, by way of the API server. */
  getFromPod(
    { namespace, name, port }: Required<Ref> & { port: number },
    path: string,
    options: CallOptions & { maxBytes: number },
  ): Promise<string> {
    const { signal, maxBytes } = options;
    return this.#send({
      method: 'GET',
      path: `${pathOf(Pod, { namespace, name: `${name}:${port}` })}/proxy/${path}`,
      signal,
      maxBytes,
    });
  }

  /** What a Service answers at `path`, by way of the API server, or what that answers in its stead. */
  getFromService(
    { namespace, name, port }: Required<Ref> & { port: string },
    path: string,
    options: CallOptions & { maxBytes: number },
  ): Promise<{ code: number; text: string }> {
    return this.#transport.ask({
      ...options,
      method: 'GET',
      path: `${pathOf(Service, { namespace, name: `${name}:${port}` })}/proxy${path}`,
      subject: this.#subject,
    });
  }

  /** Fails the requests in flight. An idle client does not keep the process alive, so this is optional. */
  close(): void {
    this.#transport.close();
  }

  async *#pages<T extends KubeObject>(
    kind: Kind<T>,
    { namespace, signal, ...selectors }: Selection,
    maxBytes: number,
  ): AsyncGenerator<Page<T>> {
    let next: string | undefined;
    let bytes = 0;
    do {
      const path = pathOf(kind, { namespace }) + queryOf({ ...selectors, limit: PAGE_SIZE, continue: next });
      const text = await this.#send({ method: 'GET', path, signal });
      if (maxBytes < Infinity && (bytes += Buffer.byteLength(text)) > maxBytes)
        throw new TooLarge(`the list of ${kind.plural} is larger than ${maxBytes} bytes`);
      const page = JSON.parse(text) as Page<T>;
      next = page.metadata.continue;
      yield page;
    } while (next);
  }

  #write<T extends KubeObject>(
    kind: Kind<T>,
    object: KubeObject,
    { force, path, ...request }: Pick<Request, 'method' | 'contentType'> & { path?: string; force?: true },
    { subresource, dryRun, manager = FIELD_MANAGER, signal }: WriteOptions,
  ): Promise<T> {
    const query = { fieldManager: manager, fieldValidation: 'Strict', force, dryRun: dryRun && 'All' };
    return this.#json({
      ...request,
      path: (path ?? pathOf(kind, object.metadata)) + (subresource ? `/${subresource}` : '') + queryOf(query),
      body: { apiVersion: kind.apiVersion, kind: kind.kind, ...object },
      signal,
    });
  }

  #send(request: Request): Promise<string> {
    return this.#transport.send(this.#subject ? { ...request, subject: this.#subject } : request);
  }

  async #json<T>(request: Request): Promise<T> {
    return JSON.parse(await this.#send(request)) as T;
  }
}

function ignoreNotFound(error: unknown): undefined {
  if (!isApiError(error, 404)) throw error;
}

function deletionOf({ uid }: { uid?: string }, { gracePeriodSeconds, ifVersion, dryRun }: DeleteOptions) {
  const preconditions = { uid, resourceVersion: ifVersion };
  return { preconditions, gracePeriodSeconds, dryRun: dryRun ? ['All'] : undefined };
}
