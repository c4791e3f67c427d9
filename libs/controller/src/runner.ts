import { Label, parseDuration, type Resource } from '@kranix/kranix-api';
import { isApiError, keyOf, messageOf, type Cluster, type Informer } from '@kranix/kube';
import { cacheOf } from './caches.ts';
import type { Host } from './component.ts';
import type { Controller, Reconciler } from './controller.ts';
import { EventRecorder } from './events.ts';
import { stallsOf } from './gauges.ts';
import { Pass } from './pass.ts';
import { WorkQueue, type Next, type Priority } from './queue.ts';

export interface RunnerOptions extends Host {
  cluster: Cluster;
  /** Unique to this process. */
  identity: string;
}

export interface Term {
  /** No further pass starts after this. */
  done: AbortSignal;
  /** Nothing may be written after this. */
  writing: AbortSignal;
}

const STALE_CACHE_RETRY_MS = 1000;

/** Feeds the resources of one kind to their controller. */
export class Runner {
  readonly events: EventRecorder;
  readonly #controller: Controller;
  readonly #options: RunnerOptions;
  readonly #queue = new WorkQueue();
  readonly #resources: Informer<Resource>;
  readonly #reconciler: Reconciler<Resource>;
  #leading = false;

  constructor(controller: Controller, options: RunnerOptions) {
    const { config, client, cluster, identity, log, telemetry } = options;
    const { name, for: kind } = controller;
    this.#controller = controller;
    this.#options = options;
    this.#resources = cacheOf(cluster, kind);
    // Not on our own status writes, which would let a failing pass skip its backoff.
    this.#resources.onChange((after, before, own) => {
      if (after && !own) this.#enqueue(keyOf(after.metadata), priorityOf(after, before));
    });
    this.events = new EventRecorder({ client, kind, controller: name, identity, log });
    this.#reconciler = controller.setUp({
      config,
      cluster,
      log,
      meter: telemetry.meter,
      publish: telemetry.publish,
      resources: this.#resources,
      owns: (resource) => this.#owns(resource),
      enqueue: (key, priority) => this.#enqueue(key, priority),
    });
    telemetry.observe(name, () => ({ queueDepth: this.#queue.depth, leading: this.#leading }));
    const owned = () => this.#resources.values().filter((resource) => this.#owns(resource));
    telemetry.publish(() => (this.#leading ? [stallsOf(name, owned())] : []));
  }

  async watch(stop: AbortSignal): Promise<void> {
    await this.#reconciler.watch?.(stop);
  }

  /** Reconciles for one term of leadership, and resolves once the work in hand is done. */
  async work(term: Term): Promise<void> {
    const { resync_period, max_concurrent_reconciles: workers } = this.#options.config.operator;
    const resync = () => {
      for (const { metadata } of this.#resources.values()) this.#enqueue(keyOf(metadata), 'resync');
    };
    const timer = setInterval(resync, parseDuration(resync_period));
    this.#leading = true;
    for (const resource of this.#resources.values())
      this.#enqueue(keyOf(resource.metadata), priorityOf(resource, undefined));
    await Promise.all([
      this.#reconciler.lead?.(term.done),
      this.#queue.run((key) => this.#handle(key, term), { workers, stop: term.done }),
    ]);
    this.#leading = false;
    clearInterval(timer);
  }

  /** A standby queues nothing: all that the leader has dealt with would stand ahead of the first real change. */
  #enqueue(key: string, priority?: Priority): void {
    if (!this.#leading) return;
    const resource = this.#resources.get(key);
    if (resource && this.#owns(resource)) this.#queue.add(key, priority);
  }

  #owns({ metadata }: Resource): boolean {
    return (metadata.labels?.[Label.shard] ?? '') === this.#options.config.operator.shard;
  }

  async #handle(key: string, { done, writing: signal }: Term): Promise<Next> {
    const { client, cluster, log, telemetry } = this.#options;
    const resource = this.#resources.get(key);
    if (!resource || !this.#owns(resource)) return {};
    // An outage must not turn a whole resync into changes, for which the first edit after it would wait.
    if (!cluster.isCurrent(resource.metadata.namespace))
      return { afterMs: STALE_CACHE_RETRY_MS, priority: priorityOf(resource, undefined) };

    const { name, for: kind } = this.#controller;
    const pass = new Pass(resource, {
      kind,
      reconciler: this.#reconciler,
      client,
      resources: this.#resources,
      events: this.events,
      signal,
      stopping: done,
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

/** Everything is new to a new cache or a new leader, but only some of it is new to the controller. */
function priorityOf({ metadata, status }: Resource, before: Resource | undefined): Priority {
  return !before && status?.observedGeneration === metadata.generation ? 'resync' : 'change';
}
