import { create } from '@bufbuild/protobuf';
import { ApplyResponseSchema, LOCAL_CLUSTER } from '@kranix/core-api';
import type {
  Action,
  ApplyResponse,
  CallOptions,
  Core,
  Workload,
  WorkloadId,
  WorkloadStatus,
} from '@kranix/core-api';
import type { Cluster } from '@kranix/kube';
import { childrenOf, deploymentName, identify, TRACKS, type Children } from '@kranix/workload';
import { Inventory } from './inventory.ts';
import { Refusal, type Cause } from './refusal.ts';
import { assertNoRival, keepAutoscaledCount } from './replicas.ts';

interface Step {
  kind: string;
  name: string;
  /** Undefined if there was nothing to do. */
  action: Action | undefined;
}

/** Core for the cluster that this process talks to. Create it before that cluster's caches start. */
export class ClusterCore implements Core {
  readonly #cluster: Cluster;
  readonly #inventory: Inventory;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    this.#inventory = new Inventory(cluster);
  }

  async apply(workload: Workload, options: CallOptions = {}): Promise<ApplyResponse> {
    const id = this.#reachable(identify(workload));
    const children = childrenOf(workload);
    const steps: Step[] = [];
    let refusal: Cause | undefined;
    try {
      await this.#write(workload, children, steps, options);
      steps.push(...(await this.#prune(id, children, options)));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusal = { reason: error.reason, message: error.message };
    }
    const changes = steps.filter(({ action }) => action !== undefined);
    return create(ApplyResponseSchema, { status: this.#inventory.statusOf(id), changes, refusal });
  }

  async delete(id: WorkloadId, options: CallOptions = {}): Promise<void> {
    await this.#inventory.autoscalers.remove(this.#reachable(id), id.name, options);
    await this.#prune(id, { deployments: [] }, options);
  }

  async restart(id: WorkloadId, podUids: string[], options: CallOptions = {}): Promise<string[]> {
    const { pods } = this.#inventory;
    const { revisions } = await this.get(id);
    const restarted: string[] = [];
    for (const pod of revisions.flatMap(({ track }) => pods.of(id, track))) {
      const wanted = pod.unready && podUids.includes(pod.metadata.uid ?? '');
      if (wanted && (await pods.delete(pod, options))) restarted.push(pod.metadata.name);
    }
    return restarted;
  }

  get(id: WorkloadId): Promise<WorkloadStatus> {
    return Promise.try(() => this.#inventory.statusOf(this.#reachable(id)));
  }

  watch({ signal }: Required<CallOptions>): AsyncIterable<WorkloadStatus[]> {
    return this.#inventory.watch(signal);
  }

  /** Deployments first: if the name is someone else's, no Service or autoscaler may be pointed at it. */
  async #write(
    workload: Workload,
    children: Children,
    steps: Step[],
    { signal }: CallOptions,
  ): Promise<void> {
    const { deployments, services, autoscalers } = this.#inventory;
    const id = identify(workload);
    const claim = { id, signal, foreign: workload.adopt ? 'adopt' : 'refuse' } as const;

    // Whatever else is refused, an autoscaler that is no longer wanted must not go on setting the count.
    if (!children.autoscaler) {
      steps.push({
        kind: autoscalers.kind,
        name: id.name,
        action: await autoscalers.remove(id, id.name, claim),
      });
    }
    for (const deployment of children.deployments) {
      const { name } = deployment.metadata;
      const adjust = keepAutoscaledCount(workload, this.#inventory.autoscalersOf(id.namespace, name));
      steps.push({
        kind: deployments.kind,
        name,
        action: await deployments.ensure(deployment, { ...claim, adjust }),
      });
    }
    if (children.service) {
      // An adopted Service selects by our labels, which the pods have only once they have been replaced.
      const early =
        workload.adopt && !this.#inventory.statusOf(id).revisions.every(({ complete }) => complete);
      const action = await services.ensure(children.service, early ? { ...claim, foreign: 'leave' } : claim);
      steps.push({ kind: services.kind, name: id.name, action });
    }
    if (children.autoscaler) {
      assertNoRival(id, this.#inventory.autoscalersOf(id.namespace, id.name));
      steps.push({
        kind: autoscalers.kind,
        name: id.name,
        action: await autoscalers.ensure(children.autoscaler, claim),
      });
    }
  }

  /** Goes by the names that a child can have, so a copy of one under another name is never deleted. */
  async #prune(id: WorkloadId, keep: Children, options: CallOptions): Promise<Step[]> {
    const { deployments, services } = this.#inventory;
    const unwanted = [
      ...(keep.service ? [] : [{ set: services, name: id.name }]),
      ...TRACKS.map((track) => ({ set: deployments, name: deploymentName(id, track) })).filter(
        ({ name }) => !keep.deployments.some(({ metadata }) => metadata.name === name),
      ),
    ];
    const steps: Step[] = [];
    for (const { set, name } of unwanted)
      steps.push({ kind: set.kind, name, action: await set.remove(id, name, options) });
    return steps;
  }

  /** A stale cache would report pods as healthy, or children as gone, without knowing. */
  #reachable(id: WorkloadId): WorkloadId {
    if (id.cluster !== LOCAL_CLUSTER) throw new Error(`core knows no cluster "${id.cluster}"`);
    if (!this.#cluster.isCurrent(id.namespace))
      throw new Error(`core cannot watch namespace ${id.namespace}; see its log`);
    return id;
  }
}
