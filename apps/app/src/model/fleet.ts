import { create } from '@bufbuild/protobuf';
import { loadConfig, type Verdict } from '@kranix/controller';
import { ApplyResponseSchema, Unavailable, WorkloadStatusSchema } from '@kranix/core-api';
import type { Workload, WorkloadId } from '@kranix/core-api';
import type { AppSpec, ClusterState, GateRun, KranixApp, KranixChaosRun } from '@kranix/kranix-api';
import { contextOf } from '@kranix/workload';
import type { Answer, Question } from '../analysis/question.ts';
import type { Deps } from '../deps.ts';
import type { Healthy } from '../dns/index.ts';
import { Lanes } from '../federation/lanes.ts';
import type { Frozen } from '../history.ts';
import { reconcile } from '../reconcile.ts';
import { Chaos } from './chaos.ts';
import { Cluster } from './cluster.ts';
import { steadyMetrics, type Weather } from './scenes.ts';

export interface Member {
  cluster: Cluster;
  weather: Weather;
  isCut: boolean;
}

const TICK_MS = 1000;
const MOST_PASSES_AT_ONCE = 50;
const CONFIG = loadConfig(undefined, { KRANIX_PROMETHEUS_ADDRESS: 'http://prometheus.example' });

/** As World, for an app in several clusters. Its passes are the controller's own, with these clusters as core. */
export class Fleet {
  readonly app: KranixApp;
  readonly members = new Map<string, Member>();
  readonly chaos = new Chaos((context) => this.at(context).cluster);
  now = Date.UTC(2030, 0);
  verdict?: Verdict;
  /** The next pass is killed after its writes to the clusters, before that of the status. */
  crashes = false;
  statusWrites = 0;
  /** Called after each pass and each tick. */
  observe?: () => void;

  readonly #history = new Map<string, Frozen>();
  readonly #answers = new Map<string, Answer>();
  readonly #deps = this.#makeDeps();
  #dueAt = 0;
  #seen = '';

  constructor(spec: AppSpec) {
    this.app = { metadata: { name: 'web', namespace: 'shop', generation: 1 }, spec };
  }

  at(context: string): Member {
    const member = this.members.get(context) ?? { cluster: new Cluster(), weather: {}, isCut: false };
    this.members.set(context, member);
    return member;
  }

  entryOf(name: string): ClusterState | undefined {
    return this.app.status?.clusters?.find((entry) => entry.name === name);
  }

  edit(change: Partial<AppSpec>): this {
    this.app.spec = { ...this.app.spec, ...change };
    this.app.metadata.generation = (this.app.metadata.generation ?? 0) + 1;
    this.#dueAt = 0;
    return this;
  }

  annotate(key: string, value: string): this {
    this.app.metadata.annotations = { ...this.app.metadata.annotations, [key]: value };
    this.#dueAt = 0;
    return this;
  }

  /** Makes the passes that are due, and then runs until `done`. Resolves to false if `forMs` go by first. */
  async run(forMs: number, done: () => unknown = () => false): Promise<boolean> {
    const end = this.now + forMs;
    for (;;) {
      for (let passes = 0; this.now >= this.#dueAt || this.#watched() !== this.#seen; passes++) {
        if (passes > MOST_PASSES_AT_ONCE) throw new Error(`it spins: ${JSON.stringify(this.app.status)}`);
        await this.#pass();
        this.observe?.();
      }
      if (done()) return true;
      if (this.now >= end) return false;
      this.now += TICK_MS;
      if (this.chaos.tick(this.now)) this.#dueAt = this.now;
      for (const { cluster } of this.members.values()) cluster.tick(this.now);
      this.observe?.();
    }
  }

  async #pass(): Promise<void> {
    const { app, now } = this;
    const nothing = () => Promise.resolve();
    const { signal } = new AbortController();
    const context = {
      now,
      signal,
      stopping: signal,
      record: () => undefined,
      addFinalizer: nothing,
      removeFinalizer: nothing,
    };
    this.#dueAt = Infinity;
    const outcome = await reconcile(app, context, this.#deps);
    this.#seen = this.#watched();
    this.#dueAt = Math.min(this.#dueAt, this.crashes ? now : now + (outcome.requeueAfterMs ?? Infinity));
    if (this.crashes) this.#answers.clear();
    else if (outcome.verdict) {
      const stored = JSON.stringify({
        ...app.status,
        ...outcome.status,
        observedGeneration: app.metadata.generation,
      });
      if (stored !== JSON.stringify(app.status)) this.statusWrites++;
      app.status = JSON.parse(stored) as KranixApp['status'];
      this.verdict = outcome.verdict;
    }
    this.crashes = false;
  }

  /** What core's watch reports. */
  #watched(): string {
    return JSON.stringify(
      [...this.members.values()].map(
        ({ cluster, isCut }) => isCut || [...cluster.deployments.values(), cluster.selection],
      ),
    );
  }

  #reach({ cluster }: Pick<WorkloadId, 'cluster'>): Member {
    const member = this.at(cluster);
    if (member.isCut) throw new Unavailable('ClusterUnreachable', `cluster ${cluster} does not answer`);
    return member;
  }

  #statusOf(id: WorkloadId) {
    const { live, candidate, selection, tasks } = this.#reach(id).cluster.children(undefined);
    const revisions = [live, candidate].filter((each) => each !== undefined);
    return create(WorkloadStatusSchema, { id, revisions, selection, tasks });
  }

  #ask(key: string, question: Question | undefined): number | undefined {
    if (this.#answers.get(key)?.id !== question?.id) this.#answers.delete(key);
    if (question?.kind !== 'metrics') return undefined;
    const dueInMs = (this.#answers.get(key)?.at ?? -Infinity) + question.everyMs - this.now;
    if (dueInMs > 0) return dueInMs;
    const { cluster, weather } = this.at(key.split('@')[1] ?? 'in-cluster');
    const samples = steadyMetrics(weather)(question, { cluster, now: this.now });
    this.#answers.set(key, { id: question.id, at: this.now, samples });
    this.#dueAt = this.now;
    return undefined;
  }

  #makeDeps(): Deps {
    const later =
      <Call extends unknown[]>(act: (...call: Call) => unknown) =>
      (...call: Call) =>
        Promise.resolve().then(() => act(...call));
    const apply = (workload: Workload) => {
      const id = workload.id as WorkloadId;
      const before = this.#watched();
      this.#reach(id).cluster.apply(workload);
      const changes = this.#watched() === before ? [] : [{}];
      return create(ApplyResponseSchema, { status: this.#statusOf(id), changes });
    };
    const publish = ({ spec: { federation }, status }: KranixApp, healthy: Healthy[]) => {
      const contexts =
        healthy.length > 0 ? healthy.map(({ member }) => contextOf(member)) : status?.federation?.published;
      return { published: federation?.enabled && federation.dns ? contexts : undefined, warnings: [] };
    };
    const deps: Record<keyof Deps, object> = {
      core: {
        get: later((id: WorkloadId) => this.#statusOf(id)),
        apply: later(apply),
        delete: later((id: WorkloadId) => (this.#reach(id).cluster = new Cluster())),
      },
      history: {
        of: () => new Map(this.#history),
        freeze: later((_: KranixApp, revision: string, frozen: Frozen) =>
          this.#history.set(revision, frozen),
        ),
        // As with a revisionHistoryLimit of 0.
        tidy: later((_: KranixApp, inUse: string[]) => {
          for (const revision of this.#history.keys())
            if (!inUse.includes(revision)) this.#history.delete(revision);
        }),
      },
      examiner: {
        answerFor: (key: string) => this.#answers.get(key),
        ask: (key: string, question?: Question) => this.#ask(key, question),
        forget: (key: string) => this.#answers.delete(key),
      },
      gateRuns: {
        of: () => this.chaos.of(),
        read: later((ref: { name: string; uid: string }) => this.chaos.read(ref)),
        make: later((run: KranixChaosRun) => this.chaos.make(run, this.now).run),
        start: later((run: GateRun) => this.chaos.start(run)),
        stop: later((run: GateRun) => this.chaos.stop(run)),
        delete: later((run: GateRun) => this.chaos.delete(run)),
      },
      lanes: new Lanes(() => (this.#dueAt = 0)),
      consent: { refusal: later(() => undefined) },
      policies: { of: () => [] },
      graph: { around: later(() => ({ targets: [] })) },
      dns: { publish: later(publish) },
      config: CONFIG,
    };
    return deps as Deps;
  }
}
