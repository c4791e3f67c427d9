// autoHeal's restarts of stuck pods.
import { Reason, type RevisionStatus } from '@kranix/core-api';
import type { AppSpec, ClusterState } from '@kranix/kranix-api';
import { deadlineMs, stuckAt } from './health.ts';

type Restarts = ClusterState['restarts'];

export const MAX_RESTARTS = 3;

/** A new pod would meet the other causes again, and Kubernetes already retries them. */
const RESTART_MAY_HELP: string[] = [Reason.Starting, Reason.NotReady, Reason.CrashLoop, Reason.OOMKilled];

/** The wait after each restart is twice the one before. */
export function nextRestartAt(spec: AppSpec, restarts: Restarts): number {
  return restarts ? Date.parse(restarts.at) + deadlineMs(spec) * 2 ** restarts.count : -Infinity;
}

/**
 * A restart is first counted in the status, and a later pass deletes the pods that were stuck at that
 * time. So a crash in between neither skips the count nor restarts the replacements.
 */
export function planRestarts(
  spec: AppSpec,
  live: RevisionStatus,
  restarts: Restarts,
  now: number,
): { restarts: Restarts; pods: string[] } {
  const stuckBy = (time: number) =>
    live.unreadyPods.filter(
      (pod) => RESTART_MAY_HELP.includes(pod.cause?.reason ?? '') && stuckAt(spec, pod) <= time,
    );

  const pods = restarts ? stuckBy(Date.parse(restarts.at)).map(({ uid }) => uid) : [];
  if (pods.length > 0 || now < nextRestartAt(spec, restarts)) return { restarts, pods };
  if (live.complete && live.unreadyPods.length === 0) return { restarts: undefined, pods };

  const count = restarts?.count ?? 0;
  const due = count < MAX_RESTARTS && stuckBy(now).length > 0;
  return { restarts: due ? { count: count + 1, at: new Date(now).toISOString() } : restarts, pods };
}
