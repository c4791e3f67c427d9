import { isApiError, keyOf, Lease, messageOf, pause, type Client, type Ref } from '@kranix/kube';
import type { Logger } from 'pino';
import { microTime } from './time.ts';

export interface ElectionOptions {
  client: Client;
  lease: Required<Ref>;
  /** Unique to this process. */
  identity: string;
  /** Put on the Lease by its holder. */
  annotations?: Record<string, string>;
  durationMs: number;
  log: Logger;
}

/**
 * Leader election on a Lease. No two clocks are compared: a candidate takes over after it has watched
 * the Lease stand still for its whole duration, and a leader gives up after two thirds of that.
 */
export class Election {
  readonly #options: ElectionOptions;
  /** The Lease as last seen, and when it was last seen to change. */
  #seen?: { lease: Lease; since: number };
  #lastFault?: string;

  constructor(options: ElectionOptions) {
    this.#options = options;
  }

  /**
   * Calls `lead` for each term won, until `stop` aborts. Its signal aborts the moment the term is in
   * doubt, and must go with every write. After `stop`, the Lease is kept until `lead` returns, then released.
   */
  async run(lead: (term: AbortSignal) => Promise<void>, stop: AbortSignal): Promise<void> {
    const { log } = this.#options;
    let released: Lease | undefined;
    while (!stop.aborted) {
      const asked = performance.now();
      const claim = await this.#claim(stop, released);
      // One that was seen released may have changed since, and is read at once.
      if (claim === 'unknown' && !released) await this.#pause(stop);
      released = claim === 'taken' ? await this.#standBy(stop) : undefined;
      if (claim !== 'held') continue;
      log.info('leading');
      const term = new AbortController();
      const renewing = this.#renew(term, asked);
      try {
        await lead(term.signal);
      } finally {
        if (term.signal.aborted) log.warn('lost the Lease; standing by');
        term.abort();
        await renewing;
      }
    }
    await this.#release();
  }

  /**
   * Follows a rival's term until it is released or expires, and resolves to the Lease if it was released.
   * Without a watch, that comes down to polling.
   */
  async #standBy(stop: AbortSignal): Promise<Lease | undefined> {
    const { client, lease, durationMs, log } = this.#options;
    const over = new AbortController();
    const signal = AbortSignal.any([stop, over.signal]);
    const awaitEnd = () => setTimeout(() => over.abort(), Math.min(this.#termLeftMs(), durationMs));
    let end = awaitEnd();
    const selection = {
      namespace: lease.namespace,
      fieldSelector: `metadata.name=${lease.name}`,
      resourceVersion: this.#seen?.lease.metadata.resourceVersion ?? '',
    };
    try {
      await client.watch(Lease, { ...selection, signal }, ({ type, object }) => {
        if (type !== 'ADDED' && type !== 'MODIFIED') return;
        this.#see(object);
        clearTimeout(end);
        end = awaitEnd();
      });
    } catch (error) {
      if (!signal.aborted) log.debug(`cannot watch Lease ${keyOf(lease)}: ${messageOf(error)}`);
    }
    await this.#pause(signal);
    clearTimeout(end);
    const last = this.#seen?.lease;
    return last?.spec?.holderIdentity ? undefined : last;
  }

  #pause(until: AbortSignal): Promise<void> {
    return pause(Math.min(this.#options.durationMs / 5, 1000), until);
  }

  async #renew(term: AbortController, wonAt: number): Promise<void> {
    const { durationMs } = this.#options;
    // From when the renewal was sent, since that is the earliest a rival can have seen it.
    const giveUpAfter = (sent: number) =>
      setTimeout(() => term.abort(), Math.max(0, sent + (durationMs * 2) / 3 - performance.now()));
    let fence = giveUpAfter(wonAt);
    while (!term.signal.aborted) {
      await pause(durationMs / 7.5, term.signal);
      const sent = performance.now();
      const claim = await this.#claim(term.signal);
      if (claim === 'taken') term.abort();
      if (claim !== 'held') continue;
      clearTimeout(fence);
      fence = giveUpAfter(sent);
    }
    clearTimeout(fence);
  }

  /** One attempt to take or renew the Lease. One that has just been seen `released` need not be read first. */
  async #claim(until: AbortSignal, released?: Lease): Promise<'held' | 'taken' | 'unknown'> {
    const { client, lease: ref, durationMs } = this.#options;
    const signal = AbortSignal.any([until, AbortSignal.timeout(Math.ceil(durationMs / 3))]);
    try {
      const lease = released ?? (await client.get(Lease, ref, { signal }));
      if (lease) this.#see(lease);
      if (this.#termLeftMs() > 0) return 'taken';
      const spec = this.#renewed(lease);
      const annotations = { ...lease?.metadata.annotations, ...this.#options.annotations };
      this.#see(
        await (lease
          ? client.replace(Lease, { metadata: { ...lease.metadata, annotations }, spec }, { signal })
          : client.create(Lease, { metadata: { ...ref, annotations }, spec }, { signal })),
      );
      this.#lastFault = undefined;
      return 'held';
    } catch (error) {
      if (!until.aborted && !isApiError(error, 409)) this.#report(error);
      return 'unknown';
    }
  }

  #see(lease: Lease): void {
    const unchanged = lease.metadata.resourceVersion === this.#seen?.lease.metadata.resourceVersion;
    if (!unchanged) this.#seen = { lease, since: performance.now() };
  }

  /** Of a rival's term. Judged on the Lease last seen, so that deleting it does not cut the term short. */
  #termLeftMs(): number {
    const { holderIdentity, leaseDurationSeconds = 0 } = this.#seen?.lease.spec ?? {};
    if (!this.#seen || !holderIdentity || holderIdentity === this.#options.identity) return 0;
    return Math.max(0, this.#seen.since + leaseDurationSeconds * 1000 - performance.now());
  }

  #renewed(lease: Lease | undefined): Lease['spec'] {
    const { identity, durationMs } = this.#options;
    const now = microTime();
    const renewal = {
      holderIdentity: identity,
      leaseDurationSeconds: Math.ceil(durationMs / 1000),
      renewTime: now,
    };
    if (lease?.spec?.holderIdentity === identity) return { ...lease.spec, ...renewal };
    return { ...renewal, acquireTime: now, leaseTransitions: (lease?.spec?.leaseTransitions ?? -1) + 1 };
  }

  /** Lets a successor start at once. If this fails, the Lease merely has to expire. */
  async #release(): Promise<void> {
    const { client, lease: ref, identity } = this.#options;
    if (!this.#seen) return;
    const signal = AbortSignal.timeout(2000);
    const giveUp = async (lease: Lease | undefined) =>
      lease?.spec?.holderIdentity === identity &&
      client.replace(Lease, { ...lease, spec: { ...lease.spec, holderIdentity: undefined } }, { signal });
    try {
      // What was last seen saves a read, unless a write that was cut off has landed since.
      const done = await giveUp(this.#seen.lease).catch(() => false);
      if (!done) await giveUp(await client.get(Lease, ref, { signal }));
    } catch (error) {
      this.#report(error);
    }
  }

  #report(error: unknown): void {
    const { lease, log } = this.#options;
    const fix = isApiError(error, 404)
      ? '; create that namespace, or set operator.leader_election_namespace'
      : '';
    const fault = `cannot update Lease ${keyOf(lease)}: ${messageOf(error)}${fix}`;
    if (fault !== this.#lastFault) log.error(fault);
    this.#lastFault = fault;
  }
}
