import { isDeepStrictEqual } from 'node:util';
import { valueAt, type Drift, type Fault, type Unchecked } from '@kranix/kranix-api';
import type { CallOptions, Client, Kind } from '@kranix/kube';
import pLimit from 'p-limit';
import { describe } from '../describe.ts';
import type { Difference, Goal } from '../diff/compare.ts';
import { isIn, type Rules } from '../rules.ts';
import { Autoscalers } from './autoscalers.ts';
import { idOf, type Plan } from './plan.ts';
import { Watch } from './watch.ts';

export interface SurveyOptions {
  client: Client;
  /** Words why objects cannot be read. */
  faultOf: (error: unknown, kind: Kind, namespace: string | undefined) => Fault;
  /** Called whenever the report may have changed. */
  onChange: () => void;
  signal: AbortSignal;
}

/** An object that has drifted. */
export interface Stray {
  id: string;
  kind: Kind;
  namespace?: string;
  drifts: Drift[];
  /** Since when it has been seen to differ in just this way. */
  since: number;
  /** The watch saw the change happen, and did not find the object like this when it started. */
  witnessed: boolean;
  /** Undoes the drifts, unless they have changed. Undefined if the object cannot be read any more. */
  repair?: (client: Client, options: CallOptions) => Promise<boolean>;
}

export interface Report {
  /** All, the unchecked included. */
  objects: number;
  strays: Stray[];
  unchecked: Unchecked[];
}

const PREVIEWS_AT_ONCE = 8;

/** Follows the objects of a plan, so that a report asks the cluster only about what has newly drifted. */
export class Survey {
  readonly #options: SurveyOptions;
  #watches = new Map<string, Watch>();
  #autoscalers = new Map<string, Autoscalers>();
  #unplanned: Unchecked[] = [];
  /** Of the last report's strays, so that a change of what is not drift does not make them news. */
  #reported = new Map<Goal, { values: unknown; since: number; witnessed: boolean }>();

  constructor(options: SurveyOptions) {
    this.#options = options;
  }

  /** Whether each watch has been filled, or has failed. */
  get settled(): boolean {
    return [...this.#watches.values(), ...this.#autoscalers.values()].every(({ feed }) => feed.settled);
  }

  /** Keeps the watches whose objects are the same as before. */
  follow({ batches, unchecked }: Plan): void {
    const { client, onChange, signal } = this.#options;
    const watches = new Map<string, Watch>();
    const autoscalers = new Map<string, Autoscalers>();
    for (const [key, batch] of batches) {
      const known = this.#watches.get(key);
      watches.set(
        key,
        known && isDeepStrictEqual(known.batch, batch) ? known : new Watch(batch, client, onChange, signal),
      );
      const { namespace, goals } = batch;
      if (namespace && !autoscalers.has(namespace) && goals.values().some(hasReplicas))
        autoscalers.set(
          namespace,
          this.#autoscalers.get(namespace) ?? new Autoscalers(namespace, client, onChange, signal),
        );
    }
    const kept = new Set([...watches.values(), ...autoscalers.values()]);
    for (const old of [...this.#watches.values(), ...this.#autoscalers.values()])
      if (!kept.has(old)) old.feed.stop();
    [this.#watches, this.#autoscalers, this.#unplanned] = [watches, autoscalers, unchecked];
  }

  /** For when the right to make dry runs may have been granted since they failed. */
  retryPreviews(): void {
    for (const watch of this.#watches.values()) watch.retryPreviews();
  }

  stop(): void {
    this.follow({ batches: new Map(), unchecked: [] });
  }

  /**
   * Tells by dry runs which differences are admission's work. It begins none once `isLate`, and resolves to whether
   * each object that needs one has had it.
   */
  async preview(
    rules: Rules,
    client: Client,
    { isLate, signal }: CallOptions & { isLate?: () => boolean },
  ): Promise<boolean> {
    const doubtful = this.#drifted(rules).filter(({ differences }) =>
      differences.some(({ git }) => git !== undefined),
    );
    const ordered = doubtful.sort(
      (a, b) => Number(a.watch.isPreviewed(a.goal)) - Number(b.watch.isPreviewed(b.goal)),
    );
    const made = await pLimit(PREVIEWS_AT_ONCE).map(ordered, async ({ watch, goal }) => {
      if (isLate?.()) return watch.isPreviewed(goal);
      await watch.preview(goal, client, { signal });
      return true;
    });
    return made.every(Boolean);
  }

  report(rules: Rules): Report {
    const earlier = this.#reported;
    this.#reported = new Map();
    const strays = this.#drifted(rules).map(({ watch, goal, differences }): Stray => {
      const { kind, namespace } = watch.batch;
      const id = idOf(goal.object);
      const drifts = differences.map((difference) => describe(id, kind.kind, difference));
      const repair: Stray['repair'] = (client, call) => watch.repair(goal, differences, client, call);
      const changedAt = watch.changedAt.get(goal.object.metadata.name);
      const values = differences.map(({ path, live }) => [path, live]);
      const known = earlier.get(goal);
      const { since, witnessed } =
        known && isDeepStrictEqual(known.values, values)
          ? known
          : { since: changedAt ?? watch.feed.filledAt ?? 0, witnessed: changedAt !== undefined };
      this.#reported.set(goal, { values, since, witnessed });
      return {
        id,
        kind,
        namespace,
        drifts,
        since,
        witnessed,
        repair: watch.feed.error === undefined ? repair : undefined,
      };
    });
    const planned = this.#watches.values().reduce((sum, { batch }) => sum + batch.goals.size, 0);
    return {
      objects: planned + this.#unplanned.length,
      strays,
      unchecked: [...this.#unplanned, ...this.#unread()],
    };
  }

  #drifted(rules: Rules) {
    const watches = this.#watches.values().filter(({ feed }) => feed.filled);
    const compared = watches.flatMap((watch) =>
      watch.batch.goals.values().map((goal) => {
        const differences = watch.differencesOf(goal).filter((each) => this.#counts(rules, goal, each));
        return { watch, goal, differences };
      }),
    );
    return compared.filter(({ differences }) => differences.length > 0).toArray();
  }

  #counts(rules: Rules, { object }: Goal, difference: Difference): boolean {
    if (difference.path.length === 0) return true;
    const autoscalers = this.#autoscalers.get(object.metadata.namespace ?? '');
    if (isIn('replicas', difference.path) && autoscalers?.setsReplicas(object, difference)) return false;
    return rules.counts(object, difference);
  }

  *#unread(): Generator<Unchecked> {
    for (const { batch, feed } of this.#watches.values()) {
      if (feed.error === undefined) continue;
      const { reason, message } = this.#options.faultOf(feed.error, batch.kind, batch.namespace);
      for (const { object } of batch.goals.values()) yield { object: idOf(object), reason, message };
    }
  }
}

function hasReplicas({ object }: Goal): boolean {
  return valueAt(object, 'spec', 'replicas') !== undefined;
}
