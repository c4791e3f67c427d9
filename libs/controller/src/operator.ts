import { randomBytes } from 'node:crypto';
import { addAbortListener, setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import { parseDuration } from '@kranix/kranix-api';
import { aborted, type Cluster } from '@kranix/kube';
import { clusterOf, type Component, type Host, type Service } from './component.ts';
import type { Controller } from './controller.ts';
import { Election } from './leader.ts';
import { Runner } from './runner.ts';
import { leaseNameOf, statementOf } from './statement.ts';

/** After SIGTERM, work in hand gets this long: less than a pod's default grace period. */
const SHUTDOWN_GRACE_MS = 20_000;

/** A component made of controllers, which share one Lease. */
export function operator(name: string, controllers: Controller[]): Component {
  return {
    name,
    kinds: controllers.map((controller) => controller.for),
    start: (host) => new Operator(name, controllers, host),
  };
}

/** Runs its caches always, and its controllers' workers while it leads. */
class Operator implements Service {
  readonly #name: string;
  readonly #host: Host;
  readonly #identity = `${hostname()}_${randomBytes(4).toString('hex')}`;
  readonly #statement: Record<string, string>;
  readonly #cluster: Cluster;
  readonly #runners: Runner[] = [];

  constructor(name: string, controllers: Controller[], host: Host) {
    this.#name = name;
    this.#host = host;
    const kinds = controllers.map((controller) => controller.for);
    this.#statement = statementOf(this.#identity, host.config.operator.namespaces, kinds);
    this.#cluster = clusterOf(host);
    for (const controller of controllers) {
      if (controller.for.namespaced || this.#cluster.clusterWide)
        this.#runners.push(
          new Runner(controller, { ...host, cluster: this.#cluster, identity: this.#identity }),
        );
      else
        host.log.warn(
          `${controller.for.plural} are cluster-scoped, so with operator.namespaces they are left alone`,
        );
    }
  }

  /** A standby is ready too: its caches are warm, so it can take over at once. */
  get ready(): boolean {
    return this.#cluster.isCurrent();
  }

  async run(stop: AbortSignal): Promise<void> {
    const caches = new AbortController();
    setMaxListeners(0, caches.signal);
    const following = this.#cluster.run(caches.signal);
    const overdue = graceAfter(stop);
    try {
      await Promise.race([this.#cluster.filled, aborted(stop)]);
      if (stop.aborted) return;
      this.#host.log.info('caches are filled');
      await Promise.all([...this.#runners.map((runner) => runner.watch(stop)), this.#campaign(stop)]);
      // Only now, since there can be thousands, and a successor need not wait for them.
      await Promise.all(this.#runners.map((runner) => runner.events.flush(overdue)));
    } finally {
      caches.abort();
      await following;
    }
  }

  #campaign(stop: AbortSignal): Promise<void> {
    const { client, log, config } = this.#host;
    const { leader_election, leader_election_namespace: namespace, lease_duration, shard } = config.operator;
    if (!leader_election) return this.#lead(new AbortController().signal, stop);
    const election = new Election({
      client,
      lease: { namespace, name: leaseNameOf(this.#name, shard) },
      identity: this.#identity,
      annotations: this.#statement,
      durationMs: parseDuration(lease_duration),
      log,
    });
    return election.run((term) => this.#lead(term, stop), stop);
  }

  async #lead(term: AbortSignal, stop: AbortSignal): Promise<void> {
    const done = AbortSignal.any([term, stop]);
    // Not AbortSignal.any: what is derived from such a signal holds its sources weakly, and could miss the abort.
    const writing = new AbortController();
    setMaxListeners(0, writing.signal, done);
    for (const end of [term, graceAfter(done)]) end.addEventListener('abort', () => writing.abort());
    const dropping = addAbortListener(writing.signal, () => {
      for (const runner of this.#runners) runner.events.drop();
    });
    await Promise.all(this.#runners.map((runner) => runner.work({ done, writing: writing.signal })));
    // Events may be written after the Lease is released, but not after it is lost.
    dropping[Symbol.dispose]();
    // Without an election no term ends, and what the passes have begun would go on.
    writing.abort();
  }
}

function graceAfter(signal: AbortSignal): AbortSignal {
  const grace = new AbortController();
  void aborted(signal).then(() => setTimeout(() => grace.abort(), SHUTDOWN_GRACE_MS).unref());
  return grace.signal;
}
