import { nodeName } from '../cluster/native/network.ts';
import type { Context } from './context.ts';
import type { Measure } from './judges/memory.ts';
import { holderOf, replicasOf } from './leaders.ts';
import { COMPONENTS, SYSTEM } from './names.ts';

interface Summary {
  pods: { podRef: { name: string }; containers?: { startTime: string; memory?: { rssBytes?: number } }[] }[];
}

const METRICS_PORT = 8383;
const DEADLINE_MS = 5000;

/** Records what the kubelet says of each process at work, and what that says of itself: the leaders, and the webhook. */
export async function sampleMemory({ client, watches, record, signal }: Context): Promise<void> {
  const options = () => ({
    signal: AbortSignal.any([signal, AbortSignal.timeout(DEADLINE_MS)]),
    maxBytes: 2 ** 24,
  });
  const path = 'stats/summary?only_cpu_and_memory=true';
  const { pods } = JSON.parse(await client.getFromNode(nodeName, path, options())) as Summary;

  async function sample(component: string, name: string): Promise<void> {
    const { startTime, memory } = pods.find(({ podRef }) => podRef.name === name)?.containers?.[0] ?? {};
    if (!startTime) return;
    const note = (measure: Measure, bytes?: number) => {
      if (!bytes) return;
      const mib = Math.round((bytes / 2 ** 20) * 10) / 10;
      record({ is: 'memory', measure, component, process: `${name} since ${startTime}`, mib });
    };
    note('resident memory', memory?.rssBytes);
    const metrics = await client.getFromPod(
      { namespace: SYSTEM, name, port: METRICS_PORT },
      'metrics',
      options(),
    );
    note('live heap', Number(/^kranix_heap_live_bytes (\S+)$/m.exec(metrics)?.[1]));
  }

  // A process that has just been killed does not answer.
  await Promise.allSettled(
    COMPONENTS.flatMap((component) => {
      const leader = holderOf(watches.all, component)?.split('_')[0];
      return replicasOf(watches.all, component)
        .filter(({ metadata }) => component === 'webhook' || metadata.name === leader)
        .map(({ metadata }) => sample(component, metadata.name));
    }),
  );
}
