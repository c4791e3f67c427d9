import { Annotation, describeFinding, DETACHED_REASON, FINALIZER, isDetached } from '@kranix/kranix-api';
import type { Finding, KranixKind, Resource } from '@kranix/kranix-api';
import { isApiError, messageOf, type Client, type Informer, type Metadata } from '@kranix/kube';
import type { Context, Outcome, Reconciler, Wait } from './controller.ts';
import type { EventRecorder, Occurrence } from './events.ts';
import { nextStatus, transitionOf } from './status.ts';
import { stalled, struggling, type Verdict } from './verdict.ts';
import { writeStatus } from './write-status.ts';

export interface PassOptions<T extends Resource> {
  kind: KranixKind<T>;
  reconciler: Reconciler<T>;
  client: Client;
  resources: Informer<T>;
  events: EventRecorder;
  signal: AbortSignal;
  stopping: AbortSignal;
}

const MAX_FINDINGS = 20;

const DETACHED: Verdict = {
  state: 'suspended',
  reason: DETACHED_REASON,
  message: `the annotation ${Annotation.detached} is true, so nothing is changed; remove it to resume`,
};

const SUSPENDED: Verdict = {
  state: 'suspended',
  reason: 'Suspended',
  message: 'spec.suspend is true, so nothing is changed; unset it to resume',
};

/** One look at one resource: the guards that every kind shares, its reconciler, then its status. */
export class Pass<T extends Resource> implements Context {
  readonly signal: AbortSignal;
  readonly stopping: AbortSignal;
  readonly now = Date.now();
  readonly #options: PassOptions<T>;
  /** As last read or written. Every write is conditional on its version, so none acts on a stale read. */
  #resource: T;

  constructor(resource: T, options: PassOptions<T>) {
    this.#resource = resource;
    this.#options = options;
    this.signal = options.signal;
    this.stopping = options.stopping;
  }

  /** Resolves to when the next pass is due, if the reconciler said. */
  async run(): Promise<number | undefined> {
    let outcome: Outcome<T> | Wait | undefined;
    try {
      outcome = await (this.#resource.metadata.deletionTimestamp ? this.#finalize() : this.#reconcile());
    } catch (error) {
      if (!this.signal.aborted && !isApiError(error, 409)) {
        // The cause belongs in the status, but it is the error worth throwing even if this write fails too.
        await this.#report({ verdict: struggling('RetryingAfterError', messageOf(error)) }).catch(
          () => undefined,
        );
      }
      throw error;
    }
    if (outcome?.verdict) await this.#report(outcome);
    return outcome?.requeueAfterMs;
  }

  record(occurrence: Occurrence): void {
    if (!this.signal.aborted) this.#options.events.record(this.#resource, occurrence);
  }

  async addFinalizer(): Promise<void> {
    const { finalizers = [] } = this.#resource.metadata;
    if (!finalizers.includes(FINALIZER)) await this.#setFinalizers([...finalizers, FINALIZER]);
  }

  async removeFinalizer(): Promise<void> {
    const { finalizers = [] } = this.#resource.metadata;
    if (finalizers.includes(FINALIZER))
      await this.#setFinalizers(finalizers.filter((name) => name !== FINALIZER));
  }

  async #finalize(): Promise<Outcome<T> | Wait | undefined> {
    const { metadata } = this.#resource;
    if (!metadata.finalizers?.includes(FINALIZER)) return undefined;
    const unfinished = isDetached(metadata)
      ? await this.#options.reconciler.windDown?.(this.#resource, DETACHED, this)
      : await this.#options.reconciler.finalize?.(this.#resource, this);
    if (!unfinished) await this.removeFinalizer();
    return unfinished;
  }

  async #reconcile(): Promise<Outcome<T> | Wait> {
    const { kind, reconciler } = this.#options;
    if (isDetached(this.#resource.metadata)) return this.#hold(DETACHED);
    if (this.#resource.spec.suspend) return this.#hold(SUSPENDED);
    const findings = kind.validate(this.#resource);
    const fault = judge(findings.filter(({ severity }) => severity === 'error'));
    const outcome = await (fault ? this.#hold(fault) : reconciler.reconcile(this.#resource, this));
    if (!outcome.verdict) return outcome;
    const warnings = [
      ...(outcome.warnings ?? []),
      ...findings.filter(({ severity }) => severity === 'warning'),
    ].slice(0, MAX_FINDINGS);
    return {
      ...outcome,
      status: {
        ...outcome.status,
        warnings: warnings.length > 0 ? warnings.map(describeFinding) : undefined,
      },
    };
  }

  async #hold(verdict: Verdict): Promise<Outcome<T> | Wait> {
    return (await this.#options.reconciler.windDown?.(this.#resource, verdict, this)) ?? { verdict };
  }

  async #report(outcome: Outcome<T>): Promise<void> {
    const { kind, reconciler, client } = this.#options;
    const before = this.#resource;
    const blocked = outcome.status?.phase
      ? undefined
      : await reconciler.statusWhenBlocked(before, outcome.verdict, this);
    const status = nextStatus(before, { ...outcome, status: { ...outcome.status, ...blocked } }, this.now);
    if (!status) return;

    await this.#write((metadata) => writeStatus(kind, { metadata, status }, { client, signal: this.signal }));
    const transition = transitionOf(before.status, status, outcome.verdict);
    if (transition) this.record(transition);
  }

  async #setFinalizers(finalizers: string[]): Promise<void> {
    const { kind, client } = this.#options;
    await this.#write((metadata) =>
      client.patch(kind, { metadata: { ...metadata, finalizers } }, { signal: this.signal }),
    );
  }

  async #write(request: (metadata: Metadata) => Promise<T>): Promise<void> {
    const { name, namespace, resourceVersion } = this.#resource.metadata;
    const metadata = { name, namespace, resourceVersion };
    this.#resource = await this.#options.resources.write(metadata, () => request(metadata));
  }
}

function judge(errors: Finding[]): Verdict | undefined {
  // The API server stores only fields that the CRD has, so one that we do not know comes from a newer CRD.
  const unknown = errors.filter(({ unknownField }) => unknownField);
  if (unknown.length > 0) {
    const fields = unknown.map(({ path }) => path.join('.')).join(', ');
    return stalled(
      'ControllerTooOld',
      `this controller does not know ${fields}; upgrade it, or remove the field`,
    );
  }
  if (errors.length === 0) return undefined;
  return stalled('InvalidSpec', errors.slice(0, MAX_FINDINGS).map(describeFinding).join('. '));
}
