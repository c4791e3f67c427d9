import { randomBytes } from 'node:crypto';
import { aborted, Event, keyOf, messageOf, type Client, type Kind, type KubeObject } from '@kranix/kube';
import type { Logger } from 'pino';
import QuickLRU from 'quick-lru';
import { microTime } from './time.ts';
import { truncate } from './verdict.ts';

export interface Occurrence {
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
}

interface RecorderOptions {
  client: Client;
  kind: Kind;
  controller: string;
  identity: string;
  log: Logger;
}

const MAX_BACKLOG = 10_000;

/** Writes Events one at a time in the background, so that they neither slow nor fail a reconcile. */
export class EventRecorder {
  readonly #options: RecorderOptions;
  /** Something that flaps is reported once a minute. */
  readonly #recent = new QuickLRU<string, true>({ maxSize: 1000, maxAge: 60_000 });
  #backlog = 0;
  #tail: Promise<void> = Promise.resolve();
  #sending = new AbortController();

  constructor(options: RecorderOptions) {
    this.#options = options;
  }

  record({ metadata }: KubeObject, { type, reason, message }: Occurrence): void {
    const { client, kind, controller, identity, log } = this.#options;
    const { name, namespace, uid } = metadata;
    const fingerprint = [uid, metadata.generation, reason, message].join();
    if (this.#recent.has(fingerprint)) return;
    this.#recent.set(fingerprint, true);
    log[type === 'Warning' ? 'warn' : 'info']({ object: keyOf(metadata), reason }, message);
    if (this.#backlog >= MAX_BACKLOG) return;

    const event: Event = {
      metadata: { name: `${name}.${randomBytes(8).toString('hex')}`, namespace: namespace ?? 'default' },
      regarding: { apiVersion: kind.apiVersion, kind: kind.kind, name, namespace, uid },
      eventTime: microTime(),
      reportingController: `kranix.io/${controller}`,
      reportingInstance: identity,
      action: 'Reconcile',
      type,
      reason,
      note: truncate(message, 1024),
    };
    const { signal } = this.#sending;
    this.#backlog++;
    this.#tail = this.#tail.then(async () => {
      try {
        await client.create(Event, event, { signal });
      } catch (error) {
        if (!signal.aborted)
          log.warn({ object: keyOf(metadata) }, `cannot record an Event: ${messageOf(error)}`);
      }
      this.#backlog--;
    });
  }

  /** Gives up every Event that has yet to be written. */
  drop(): void {
    this.#sending.abort();
    this.#sending = new AbortController();
  }

  /** Resolves when every Event recorded so far is written or given up, which they all are at `deadline`. */
  async flush(deadline: AbortSignal): Promise<void> {
    await Promise.race([this.#tail, aborted(deadline)]);
    this.drop();
  }
}
