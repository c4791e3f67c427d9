// What a controller provides, and what it is given. The runtime owns everything that is not policy.
import type { Finding, KranixKind, Resource } from '@kranix/kranix-api';
import type { Cluster, Informer } from '@kranix/kube';
import type { Meter } from '@opentelemetry/api';
import type { Logger } from 'pino';
import type { Config } from './config.ts';
import type { Occurrence } from './events.ts';
import type { Priority } from './queue.ts';
import type { Publish } from './snapshots.ts';
import type { Verdict } from './verdict.ts';

export interface Controller<T extends Resource = Resource> {
  /** Labels its metrics, traces and Events. */
  name: string;
  for: KranixKind<T>;
  /** Called once, before the caches start: the place to add informers and indexes. */
  setUp(runtime: Runtime<T>): Reconciler<T>;
}

export interface Runtime<T extends Resource> {
  config: Config;
  cluster: Cluster;
  log: Logger;
  meter: Meter;
  /** For series that come and go with objects, which `meter` would serve for ever. */
  publish: Publish;
  /** The resources of every shard. */
  resources: Pick<Informer<T>, 'get' | 'values' | 'index' | 'onChange'>;
  /** Whether a resource is this shard's. */
  owns: (resource: Resource) => boolean;
  /** Asks for a pass over the resource with this `namespace/name`, if it is this shard's. */
  enqueue: (key: string, priority?: Priority) => void;
}

export interface Reconciler<T extends Resource> {
  /** Sees only valid resources that are neither suspended nor being deleted. Throw to retry with backoff. */
  reconcile(resource: T, context: Context): Promise<Outcome<T> | Wait>;
  /** Cleans up after a resource that was given the finalizer. It is removed once this has nothing to report. */
  finalize?(resource: T, context: Context): Promise<Outcome<T> | Wait | undefined>;
  /**
   * Ends work that must not be left half done, for a resource that `reconcile` and `finalize` are not shown:
   * one that is suspended, detached or invalid, as `hold` says. Resolves to undefined once there is none.
   */
  windDown?(resource: T, hold: Verdict, context: Context): Promise<Outcome<T> | Wait | undefined>;
  /** The phase, and whatever else can be told, for an outcome without one: suspended, invalid, or thrown. */
  statusWhenBlocked(resource: T, verdict: Verdict, context: Context): Promise<T['status']>;
  /** Follows something other than an informer, from when the caches are filled until `signal` aborts. */
  watch?(signal: AbortSignal): Promise<void>;
  /** Work that only the leader does, begun before its first pass. Resolve when `signal` aborts, and do not throw. */
  lead?(signal: AbortSignal): Promise<void>;
}

export interface Context {
  /** Aborts when this process may no longer write. Pass it to every call. */
  signal: AbortSignal;
  /** Aborts when a successor waits for this pass, which should then begin nothing that can be left to it. */
  stopping: AbortSignal;
  /** When the pass began, in milliseconds since the epoch. */
  now: number;
  record(occurrence: Occurrence): void;
  /** Call it before making anything that an owner reference cannot clean up. */
  addFinalizer(): Promise<void>;
  /** For when nothing is left to clean up, so that a deletion no longer waits for this controller. */
  removeFinalizer(): Promise<void>;
}

export interface Outcome<T extends Resource> {
  verdict: Verdict;
  /** Fields to set; undefined removes one, and those left out are kept. */
  status?: T['status'];
  /** Fields that have no effect for a reason which validation cannot see. */
  warnings?: Finding[];
  /** The pass wrote to another object. */
  changed?: boolean;
  /** When to look again at the latest. 0 acts on a decision as soon as the status records it. */
  requeueAfterMs?: number;
}

/** Leaves the status as it is, for an answer that is expected so soon that saying so is not worth a write. */
export interface Wait {
  verdict?: undefined;
  requeueAfterMs: number;
}
