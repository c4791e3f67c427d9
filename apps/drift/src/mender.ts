// Undoes drift for autoReconcile, and knows when to stop trying. Times are in milliseconds.
import type { Stray } from '@kranix/compare';
import { doubledMs, type Consent, type Context } from '@kranix/controller';
import { Fault, type Drift, type KranixDriftAlert } from '@kranix/kranix-api';
import { isApiError, type Client } from '@kranix/kube';
import pLimit from 'p-limit';
import { isLate } from './budget.ts';
import { faultOf, writerOf } from './rights.ts';

export interface Mending {
  changed: boolean;
  waitsForGit: boolean;
  /** What keeps the others from being repaired. */
  obstacles: Fault[];
  wakeAt?: number;
}

interface Hold {
  fault: Fault;
  until: number;
}

const AT_ONCE = 8;
const AGAIN_MS = 500;
const RETRY = { firstMs: 2000, maxMs: 60_000 };
/** After so many repairs of one field, each further one waits twice as long, until the field stays as it is. */
const FIGHT = { repairs: 5, firstMs: 60_000, maxMs: 3_600_000, calmMs: 600_000 };

export class Mender {
  /** The revision of the incident in which it last repaired something. */
  repairedIn?: number;
  readonly #client: Client;
  readonly #consent: Consent;
  readonly #fights = new Map<string, { repairs: number; nextAt: number }>();
  /** By object or, for a right that is missing, by kind and namespace. */
  readonly #failures = new Map<string, Hold & { count: number }>();
  #generation?: number;

  constructor({ client, consent }: { client: Client; consent: Consent }) {
    this.#client = client;
    this.#consent = consent;
  }

  /** It repairs those that Git has `vouchedFor`. */
  async mend(
    resource: KranixDriftAlert,
    strays: Stray[],
    vouchedFor: (stray: Stray) => boolean,
    context: Context,
  ): Promise<Mending> {
    this.#forget(resource, context.now);
    // A Namespace or a CRD comes before what needs it.
    const ordered = strays.toSorted((a, b) => Number(a.kind.namespaced) - Number(b.kind.namespaced));
    const due = ordered.filter((stray) => stray.repair && !this.#holdOn(stray, context.now));
    const [cleared, repaired] = [due.filter(vouchedFor), new Set<Stray>()];
    await pLimit(AT_ONCE).map(cleared, async (stray) => {
      // A right that one has just been denied, the others of its kind lack too.
      if (isLate(context) || this.#holdOn(stray, context.now)) return;
      if (await this.#repair(resource, stray, context)) repaired.add(stray);
    });
    if (repaired.size > 0) this.repairedIn = resource.status?.incident?.revision;

    const left = ordered.filter((stray) => !repaired.has(stray));
    const holds = left.flatMap((stray) => this.#holdOn(stray, context.now) ?? this.#failureOf(stray) ?? []);
    // A change of an object that leaves its differences the same brings no pass.
    const again = cleared.length > 0 ? [Date.now() + AGAIN_MS] : [];
    const times = [...holds.map(({ until }) => until).filter((until) => until > context.now), ...again];
    return {
      changed: repaired.size > 0,
      waitsForGit: cleared.length < due.length,
      obstacles: holds.map(({ fault }) => fault),
      wakeAt: times.length > 0 ? Math.min(...times) : undefined,
    };
  }

  #holdOn(stray: Stray, now: number): Hold | undefined {
    const failure = this.#failureOf(stray);
    if (failure && failure.until > now) return failure;
    for (const drift of stray.drifts) {
      const { nextAt = 0 } = this.#fights.get(fieldOf(drift)) ?? {};
      if (nextAt > now) return { fault: fightOver(drift), until: nextAt };
    }
    return undefined;
  }

  #failureOf(stray: Stray) {
    return this.#failures.get(stray.id) ?? this.#failures.get(scopeOf(stray));
  }

  async #repair(resource: KranixDriftAlert, stray: Stray, context: Context): Promise<boolean> {
    const { id, kind, namespace, drifts, repair } = stray;
    const account = writerOf(resource);
    if (!repair || (namespace && (await this.#consent.refusal(account.namespace, namespace, context))))
      return false;
    const { count = 0 } = this.#failureOf(stray) ?? {};
    try {
      if (!(await repair(this.#client.as(account), context))) return false;
    } catch (error) {
      context.signal.throwIfAborted();
      if (isApiError(error, 409)) return false;
      const fault = faultOf(error, { work: 'repair', account, kind, namespace, id });
      const failure = {
        fault,
        until: Date.now() + doubledMs(RETRY, count + 1),
        count: count + 1,
      };
      for (const key of [id, scopeOf(stray)]) this.#failures.delete(key);
      this.#failures.set(fault.reason === 'Forbidden' ? scopeOf(stray) : id, failure);
      return false;
    }

    for (const key of [id, scopeOf(stray)]) this.#failures.delete(key);
    for (const drift of drifts) this.#count(fieldOf(drift), context.now);
    const what = drifts.flatMap(({ path }) => path ?? []).join(', ');
    context.record({
      type: 'Normal',
      reason: 'Repaired',
      message: `restored ${what && `${what} of `}${id} from Git`,
    });
    return true;
  }

  #count(field: string, now: number): void {
    const repairs = (this.#fights.get(field)?.repairs ?? 0) + 1;
    const pauseMs = repairs < FIGHT.repairs ? 0 : doubledMs(FIGHT, repairs - FIGHT.repairs + 1);
    this.#fights.set(field, { repairs, nextAt: now + pauseMs });
  }

  /** A new spec may be the fix. */
  #forget({ metadata: { generation } }: KranixDriftAlert, now: number): void {
    const revised = generation !== this.#generation;
    this.#generation = generation;
    for (const [key, { nextAt }] of this.#fights)
      if (revised || nextAt + FIGHT.calmMs < now) this.#fights.delete(key);
    for (const [key, { until }] of this.#failures)
      if (revised || until + RETRY.maxMs < now) this.#failures.delete(key);
  }
}

const fieldOf = ({ object, path = '' }: Drift) => `${object} ${path}`.trim();
const scopeOf = ({ kind, namespace }: Stray) => `${kind.apiVersion} ${kind.kind} ${namespace ?? ''}`;

function fightOver(drift: Drift): Fault {
  const cause = `${drift.manager ?? 'something'} keeps changing ${fieldOf(drift)} back, so repairs of the object are paused`;
  return Fault.lasting(
    'RepairConflict',
    `${cause}; stop that, put its value in Git, or list the field under ignore`,
  );
}
