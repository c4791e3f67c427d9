// Restoring -> Draining: how every release ends, whether it was promoted, failed or was overtaken.
import type { ReleaseState } from '@kranix/kranix-api';
import { deadlineMs, drainMs, faultOf } from '../health.ts';
import { isWritable } from '../policy.ts';
import { cancelled } from './chaos.ts';
import { readyPodsOf } from './pods.ts';
import { lagOf, shareOf } from './traffic.ts';
import { enter, goOn, iso, isPast, Routine, wait, type Hindrance, type Turn } from './turn.ts';

/** Undefined once the candidate is gone. */
export function withdraw(recorded: ReleaseState, turn: Turn): ReleaseState | undefined {
  const release = { ...recorded, failure: undefined, chaos: recorded.chaos && cancelled(recorded.chaos) };
  if (release.stage === 'Draining') return drain(release, turn);
  const restoring = release.stage === 'Restoring' ? release : enter(release, 'Restoring');
  const message = 'the stable revision has too few ready pods to take the traffic back';
  const waiting = canTakeBack(release, turn)
    ? undefined
    : waitAWhile(restoring, { reason: Routine.pods, message }, withStableDeadline(turn));
  return waiting ?? enter(restoring, 'Draining', { percentage: 0 });
}

/** Stable pods may be slower to start than those of the spec, and giving up on them can leave the app with none. */
function withStableDeadline(turn: Turn): Turn {
  const { stableRevision = '' } = turn.state;
  const spec = turn.history.get(stableRevision)?.spec;
  if (!spec || !isWritable(stableRevision, turn) || cannotStartStable(turn)) return turn;
  return deadlineMs(spec) > deadlineMs(turn.spec) ? { ...turn, spec } : turn;
}

/** Such pods must not keep their successor out. */
function cannotStartStable({ live, state }: Turn): boolean {
  return live !== undefined && live.name === state.stableRevision && faultOf(live) !== undefined;
}

/** The candidate is deleted a drain delay after the traffic has really left it. */
function drain(release: ReleaseState, turn: Turn): ReleaseState | undefined {
  if (hasDrained(release, turn)) return turn.candidate && release;
  if (release.endsAt) return release;
  const lag = lagOf(release, turn);
  const waiting = lag && waitAWhile(release, lag, turn);
  if (waiting) return waiting;
  // A gateway that stays silent is given up on. Weights that could not be reset are not.
  if (lag && shareOf(release, turn) > 0) return release;
  return { ...goOn(release), endsAt: iso(turn.now + drainMs(turn.spec)) };
}

export function hasDrained({ stage, endsAt }: ReleaseState, { now }: Turn): boolean {
  return stage === 'Draining' && isPast(endsAt, now);
}

/** Undefined at the deadline. */
function waitAWhile(release: ReleaseState, hindrance: Hindrance, turn: Turn): ReleaseState | undefined {
  const waiting = wait(release, hindrance, turn);
  return waiting.failure ? undefined : waiting;
}

function canTakeBack(release: ReleaseState, turn: Turn): boolean {
  const { strategy, revision, percentage } = release;
  const { live, candidate, state } = turn;
  if (percentage === 0 || readyPodsOf(candidate, revision) === 0) return true;
  if (!live?.readyReplicas) return live?.desiredReplicas === 0;
  if (isTurningBack(release, turn)) return false;
  if (percentage < 100) return true;
  // A switch back is whole too: Deployment <app> has no pod of the candidate left.
  const ready = strategy === 'canary' ? live.readyReplicas : readyPodsOf(live, state.stableRevision);
  return (
    ready * 2 >= live.desiredReplicas && (strategy === 'canary' || live.replicas === live.updatedReplicas)
  );
}

/**
 * Whether a promotion is being undone, and Deployment <app> has yet to show a stable pod that stays. Turned back
 * just after deleting one, Kubernetes still counts it as available, and deletes the pod that replaced it too.
 */
function isTurningBack({ stage, revision }: ReleaseState, turn: Turn): boolean {
  const { live, state } = turn;
  const { stableRevision = revision } = state;
  if (stableRevision === revision || !isWritable(stableRevision, turn)) return false;
  if (stage !== 'Restoring') return stage === 'Promoting';
  if (cannotStartStable(turn)) return false;
  return !live?.updatedReplicas || readyPodsOf(live, stableRevision) === 0;
}
