// How a fault stands in a pod, and what is left of it. All is read off the pod.
import type { ChaosTarget } from '@kranix/kranix-api';
import { keyOf, type Pod } from '@kranix/kube';
import type { Effect, Injection } from '../contract.ts';
import { describe, isAlive, isStaying } from '../objects.ts';
import { agentsIn, runningIdOf, type Agent, type User } from './agent.ts';
import { failureOf, hasActed, hasCleanedUp, type Failure } from './endings.ts';
import { Exit } from './scripts.ts';

export type Standing =
  | Effect
  /** An agent has to be added. */
  | { state: 'missing'; owner?: User }
  /** Only its log tells whether the fault is in place yet. */
  | { state: 'running'; container: string };

/** Allows for a node whose clock is behind. */
const SKEW_MS = 5000;
/** How long a kubelet may take to report an end. One that is silent for longer is not waited for. */
const REPORT_MS = 30_000;
/** The reasons for waiting with which a kubelet says that it has tried, and failed. */
const CANNOT_START = /Err|BackOff|Invalid|Unavailable/;

const failed = (failure: Failure): Standing => ({ state: 'failed', ...failure });

export function standingOf(
  injection: Injection,
  target: ChaosTarget,
  pod: Pod | undefined,
  now: number,
): Standing {
  const agent = pod && agentsIn(pod).find(({ jobId }) => jobId === injection.jobId);
  if (!pod || !isAlive(pod)) {
    const message = `${describe(target)} was deleted or evicted during the fault; see its events, and run it again`;
    // One that is gone may have felt it before it went.
    return failed({ reason: 'TargetGone', message, touched: !pod || agent !== undefined });
  }
  const owner = agent && ownerFoundBy(agent);
  if (agent && !owner) return progressOf(agent, pod, now);

  if (now >= injection.endsAt) {
    const message = `the fault was due to end before it reached ${describe(target)}; raise DURATION`;
    return failed({ reason: 'TooLate', message, touched: false });
  }
  if (target.container && !runningIdOf(pod, target.container)) {
    const message = `container ${target.container} of ${describe(target)} is not running; run it again once it is`;
    return failed({ reason: 'TargetGone', message, touched: false });
  }
  return { state: 'missing', owner };
}

function ownerFoundBy({ state: { terminated }, isSecond, undo }: Agent): User | undefined {
  if (terminated?.exitCode !== Exit.otherUser || isSecond || undo) return undefined;
  const [, uid, gid] = /^(\d{1,10}):(\d{1,10})\s*$/.exec(terminated.message ?? '') ?? [];
  return uid === undefined ? undefined : { uid: Number(uid), gid: Number(gid) };
}

function progressOf(agent: Agent, pod: Pod, now: number): Standing {
  const { container, state } = agent;
  const who = `container ${container.name} of Pod ${keyOf(pod.metadata)}`;
  const ending = state.terminated;
  if (!state.running && !ending) return waitOf(who, agent, now);
  if (ending && !hasActed(ending)) return failed(failureOf(who, agent, ending));
  if (agent.victim !== undefined) return killOf(who, agent, pod, now);
  if (!ending) return { state: 'running', container: container.name };
  return ending.exitCode === Exit.done ? { state: 'active' } : failed(failureOf(who, agent, ending));
}

/** It has failed only once it can no longer act, so that `touched: false` stays true. */
function waitOf(who: string, agent: Agent, now: number): Standing {
  const reason = agent.state.waiting?.reason ?? '';
  const message = CANNOT_START.test(reason)
    ? `${who} cannot start (${reason}); see the pod's events, and check that the pod can pull ${agent.container.image}`
    : `${who} has not started; see the pod's events`;
  if (!hasMissedStart(agent, now)) return { state: 'starting', message };
  return failed({ reason: 'AgentNotStarted', message, touched: false });
}

/** A kubelet that reports no failure may just be late to report a start, so it has until the end. */
function hasMissedStart({ state, startBy, endsAt }: Agent, now: number): boolean {
  return now > (CANNOT_START.test(state.waiting?.reason ?? '') ? startBy : endsAt) + SKEW_MS;
}

/**
 * An agent that succeeds is mostly killed with its victim, so only the victim's status tells. A busy kubelet may
 * report the agent's end long before the victim's.
 */
function killOf(who: string, agent: Agent, pod: Pod, now: number): Standing {
  const victim = agent.container.targetContainerName;
  if (runningIdOf(pod, victim) !== agent.victim) return { state: 'active' };
  const ending = agent.state.terminated;
  if (ending?.exitCode === Exit.survived) return failed(failureOf(who, agent, ending));
  if (ending && now >= agent.endsAt) {
    const message =
      `${who} ended with exit code ${ending.exitCode}, but container ${victim} is still reported as running; ` +
      "see the pod's events, and replace the pod, which may be left with a CPU time limit";
    return failed({ reason: 'Unkillable', message, touched: true });
  }
  return {
    state: 'starting',
    message: `waiting for container ${victim} of Pod ${keyOf(pod.metadata)} to end`,
  };
}

/** The effect on all targets together. */
export function effectOf(effects: Effect[]): Effect {
  const failures = effects.filter((effect) => effect.state === 'failed');
  const touched = effects.some(
    (effect) => effect.state === 'active' || (effect.state === 'failed' && effect.touched),
  );
  const starting = effects.find(({ state }) => state === 'starting');
  // While another agent may yet act, it is too early to say that nothing was touched.
  if (failures[0] && (touched || !starting)) return { ...failures[0], touched };
  return starting ?? { state: 'active' };
}

/** `ending` needs only time. `active` needs a container that undoes it. */
export function remainsOf(agent: Agent, pod: Pod, now: number): 'nothing' | 'ending' | 'active' {
  if (['Succeeded', 'Failed'].includes(pod.status?.phase ?? '') || isOver(agent, now)) return 'nothing';
  // A kill that has begun cannot be called back, and a kubelet starts nothing in a pod that is going.
  const isBeyondUndoing = (agent.victim !== undefined && agent.state.running) || !isStaying(pod);
  return agent.undo || isBeyondUndoing || now >= agent.endsAt ? 'ending' : 'active';
}

function isOver(agent: Agent, now: number): boolean {
  const { state, fault, endsAt, undo } = agent;
  if (state.running) return now > endsAt + REPORT_MS;
  if (!state.terminated) return hasMissedStart(agent, now);
  if (fault !== 'network-partition' || hasCleanedUp(state.terminated)) return true;
  return undo?.terminated?.exitCode === 0 || now > endsAt + SKEW_MS;
}
