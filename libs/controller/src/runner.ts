import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import { Label, parseDuration, type Resource } from '@kranix/kranix-api';
import {
  Cluster,
  isApiError,
  keyOf,
  messageOf,
  withoutBookkeeping,
  type Client,
  type Informer,
  type Kind,
} from '@kranix/kube';
import type { Logger } from 'pino';
import type { Config } from './config.ts';
import type { Controller, Reconciler } from './controller.ts';
import { EventRecorder } from './events.ts';
import { Election } from './leader.ts';
import { Pass } from './pass.ts';
import { WorkQueue, type Next, type Priority } from './queue.ts';
import type { Telemetry } from './telemetry.ts';

export interface RunnerOptions {
  config: Config;
  client: Client;
  log: Logger;
  telemetry: Telemetry;
}

const STALE_CACHE_RETRY_MS = 1000;
/** After SIGTERM, work in hand gets this long: less than a pod's default grace period. */
const SHUTDOWN_GRACE_MS = 20_000;

/** Runs one controller: its caches always, and its workers while it leads. */
export class Runner<T extends Resource> {
  readonly #controller: Controller<T>;
  readonly #options: RunnerOptions;
  readonly #identity = `${hostname()}_${randomBytes(4).toString('hex')}`;
  readonly #queue = new WorkQueue();
  readonly #cluster: Cluster;
  readonly #resources: Informer<T>;
  readonly #events: EventRecorder;
  readonly #reconciler: Reconciler<T>;
  #leading = false;

  constructor(controller: Controller<T>, options: RunnerOptions) {
    const { config, client, telemetry } = options;
    const log = options.log.child({ controller: controller.name });
    this.#controller = controller;
    this.#options = { ...options, log };
    this.#cluster = new Cluster(client, {
      namespaces: config.operator.namespaces,
      onError: (error, kind) => log.error(describeWatchError(error, kind)),
    });
    this.#resources = this.#cluster.informer(controller.for, { trim: withoutBookkeeping });
    // Not on our own status writes, which would let a failing pass skip its backoff.
    this.#resources.onChange((after, before, own) => {
      if (after && !own) this.#enqueue(keyOf(after.metadata), priorityOf(after, before));
    });
    this.#events = new EventRecorder({
      client,
      kind: controller.for,
      controller: controller.name,
      identity: this.#identity,
      log,
    });
    this.#reconciler = controller.setUp({
      config,
      cluster: this.#cluster,
      resources: this.#resources,
      enqueue: (key, priority) => this.#enqueue(key, priority),
    });
    telemetry.observe(controller.name, () => ({ queueDepth: this.#queue.depth, leading: this.#leading }));
  }

  /** A standby is ready too: its caches are warm, so it can take over at once. */
  get ready(): boolean {
    return this.#cluster.isCurrent();
  }

  /** Resolves after `stop` has aborted, the work in hand is done and the Lease is released. */
  async run(stop: AbortSignal): Promise<void> {
    const caches = new AbortController();
    setMaxListeners(0, caches.signal);
    const following = this.#cluster.run(caches.signal);
    try {
      await Promise.race([this.#cluster.filled, aborted(stop)]);
      if (stop.aborted) return;
      this.#options.log.info('caches are filled');
      await Promise.all([this.#reconciler.watch?.(stop), this.#campaign(stop)]);
    } finally {
      caches.abort();
      await following;
    }
  }

  #campaign(stop: AbortSignal): Promise<void> {
    const { client, log, config } = this.#options;
    const { leader_election, leader_election_namespace: namespace, lease_duration, shard } = config.operator;
    if (!leader_election) return this.#lead(new AbortController().signal, stop);
    const name = ['kranix', this.#controller.name, shard].filter(Boolean).join('-');
    const durationMs = parseDuration(lease_duration);
    const election = new Election({
      client,
      lease: { namespace, name },
      identity: this.#identity,
      durationMs,
      log,
    });
    return election.run((term) => this.#lead(term, stop), stop);
  }

  async #lead(term: AbortSignal, stop: AbortSignal): Promise<void> {
    const { resync_period, max_concurrent_reconciles: workers } = this.#options.config.operator;
    const done = AbortSignal.any([term, stop]);
    const writing = new AbortController();
    const { signal } = writing;
    setMaxListeners(0, signal);
    term.addEventListener('abort', () => writing.abort());
    void aborted(done).then(() => setTimeout(() => writing.abort(), SHUTDOWN_GRACE_MS).unref());

    const resync = () => {
      for (const { metadata } of this.#resources.values()) this.#enqueue(keyOf(metadata), 'resync');
    };
    const timer = setInterval(resync, parseDuration(resync_period));
    resync();
    this.#leading = true;
    await this.#queue.run((key) => this.#handle(key, signal), { workers, stop: done });
    this.#leading = false;
    clearInterval(timer);
    await this.#events.flush();
  }

  #enqueue(key: string, priority?: Priority): void {
    if (this.#owned(key)) this.#queue.add(key, priority);
  }

  /** The resource, if it exists and is this shard's. */
  #owned(key: string): T | undefined {
    const resource = this.#resources.get(key);
    const shard = resource?.metadata.labels?.[Label.shard] ?? '';
    return shard === this.#options.config.operator.shard ? resource : undefined;
  }

  async #handle(key: string, signal: AbortSignal): Promise<Next> {
    const { client, log, telemetry } = this.#options;
    const resource = this.#owned(key);
    if (!resource) return {};
    if (!this.#cluster.isCurrent(resource.metadata.namespace)) return { afterMs: STALE_CACHE_RETRY_MS };

    const { name, for: kind } = this.#controller;
    const pass = new Pass(resource, {
      kind,
      reconciler: this.#reconciler,
      client,
      resources: this.#resources,
      events: this.#events,
      signal,
    });
    try {
      return { afterMs: await telemetry.measure(name, key, () => pass.run()) };
    } catch (error) {
      // A 409 or a 404 means that the resource changed or went during the pass, which is routine.
      const routine = signal.aborted || isApiError(error, 404, 409);
      log[routine ? 'debug' : 'error'](
        { object: key },
        `reconcile failed, and will be retried: ${messageOf(error)}`,
      );
      return { retry: true };
    }
  }
}

function aborted(signal: AbortSignal): Promise<unknown> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => signal.addEventListener('abort', resolve, { once: true }));
}

/** At start-up everything is new to the cache, but only some of it is new to the controller. */
function priorityOf({ metadata, status }: Resource, before: Resource | undefined): Priority {
  return !before && status?.observedGeneration === metadata.generation ? 'resync' : 'change';
}

function describeWatchError(error: unknown, { plural }: Kind): string {
  if (isApiError(error, 404))
    return `the API server does not serve ${plural}; install the CRDs with "kranix install"`;
  return `cannot watch ${plural}, and will keep trying: ${messageOf(error)}`;
}
