// An agent is the ephemeral container that makes a fault. The pod is its whole record: a container can be neither
// changed nor removed, so its name says that it was added, and its environment says until when it may act.
import { hash } from 'node:crypto';
import type { BuiltInFault } from '@kranix/kranix-api';
import type { ContainerStatus, Pod } from '@kranix/kube';
import type { Injection } from '../contract.ts';
import { statusOf } from '../objects.ts';
import { rulesetOf } from './ruleset.ts';
import { SCRIPTS, undoScriptOf, type InPodName } from './scripts.ts';

export type Container = NonNullable<NonNullable<Pod['spec']>['ephemeralContainers']>[number];
export type State = NonNullable<ContainerStatus['state']>;

export interface User {
  uid: number;
  /** Without it, the runtime chooses as it did for the pod's own containers. */
  gid?: number;
}

export interface Agent {
  container: Container;
  state: State;
  fault: string;
  jobId: string;
  /** In milliseconds since the epoch. If it starts later than this, it does nothing. */
  startBy: number;
  endsAt: number;
  /** The id of the container that it kills. */
  victim?: string;
  /** It follows one that found its victim to run as another user. */
  isSecond: boolean;
  /** Of the container that undoes it, once that has been added. */
  undo?: State;
}

export interface Placement {
  pod: Pod;
  /** The name of the container to kill. */
  victim?: string;
  /** Whom an earlier agent found that container to run as. */
  owner?: User;
  now: number;
}

/** Bounds how long a revert has to wait for an agent whose image does not come. */
const START_SECONDS = 60;
/** A kill that has begun cannot be called back, so a long DURATION must not keep it trying. */
const KILL_SECONDS = 180;
/** The user of Kranix's images, and of many others. */
const NOBODY = 65_532;
const SECOND = '-2';
const UNDO = '-undo';

function nameOf(jobId: string): string {
  return `kranix-chaos-${hash('sha256', jobId).slice(0, 12)}`;
}

export function agentFor(order: Omit<Injection, 'targets'>, placement: Placement): Container {
  const { fault, jobId, agentImage } = order;
  const { pod, victim, owner, now } = placement;
  const name = nameOf(jobId);
  const addedAt = Math.floor(now / 1000);
  const endsAt = Math.min(Math.ceil(order.endsAt / 1000), victim ? addedAt + KILL_SECONDS : Infinity);
  const env = {
    NAME: name,
    JOB_ID: jobId,
    FAULT: fault.name,
    ADDED_AT: addedAt,
    START_BY: Math.min(addedAt + START_SECONDS, endsAt),
    ENDS_AT: endsAt,
    ...inputsOf(fault, placement, { name, endsAt }),
  };
  const { uid, gid } = owner ?? userFor(fault, pod, victim);
  return {
    name: owner ? name + SECOND : name,
    image: agentImage,
    imagePullPolicy: 'IfNotPresent',
    command: ['sh', '-c', SCRIPTS[fault.name as InPodName]],
    env: Object.entries(env).map(([key, value]) => ({ name: key, value: String(value) })),
    // The other faults keep out of the app's process namespace, so that they outlast its restart.
    ...(victim && { targetContainerName: victim }),
    securityContext: {
      runAsUser: uid,
      runAsGroup: gid,
      runAsNonRoot: uid !== 0,
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      seccompProfile: { type: 'RuntimeDefault' },
      capabilities: { drop: ['ALL'], ...(fault.name === 'network-partition' && { add: ['NET_ADMIN'] }) },
    },
  };
}

function inputsOf(fault: BuiltInFault, { pod, victim }: Placement, own: { name: string; endsAt: number }) {
  switch (fault.name) {
    case 'network-partition':
      return { RULES: rulesetOf(own.name, fault, own.endsAt) };
    case 'cpu-hog':
      return { WORKERS: fault.WORKERS };
    case 'memory-hog':
      return { MEMORY_MB: fault.MEMORY_MB };
    default:
      return { CONTAINER_ID: runningIdOf(pod, victim) ?? 'none' };
  }
}

/** Only root gets an added capability, and without one only its own user may kill a process. */
function userFor(fault: BuiltInFault, pod: Pod, victim: string | undefined): User {
  if (fault.name === 'network-partition') return { uid: 0, gid: 0 };
  const { containers = [], initContainers = [], securityContext: shared } = pod.spec ?? {};
  const own = [...containers, ...initContainers].find(({ name }) => name === victim)?.securityContext;
  // Only newer runtimes report it. Otherwise a user that only the image names has to be guessed.
  const reported = statusOf(pod, victim)?.user?.linux;
  if (reported) return reported;
  const { runAsUser: uid = NOBODY, runAsGroup: gid } = { ...shared, ...own };
  return { uid: uid === 0 && !victim ? NOBODY : uid, gid };
}

/** It gets no right that the agent was not admitted with, whoever added that. */
export function undoFor({ container, fault, jobId }: Agent): Container {
  const { image, imagePullPolicy, securityContext } = container;
  return {
    name: nameOf(jobId) + UNDO,
    image,
    imagePullPolicy,
    command: ['sh', '-c', undoScriptOf(fault)],
    env: [{ name: 'NAME', value: nameOf(jobId) }],
    securityContext,
  };
}

/** The last agent of each job that has been in the pod. */
export function agentsIn(pod: Pod): Agent[] {
  const containers = pod.spec?.ephemeralContainers ?? [];
  const stateOf = (name: string) =>
    pod.status?.ephemeralContainerStatuses?.find((status) => status.name === name)?.state ?? {};
  const agents = new Map<string, Agent>();
  for (const container of containers) {
    const env = new Map(container.env?.map(({ name, value }) => [name, value]));
    const jobId = env.get('JOB_ID') ?? '';
    const name = nameOf(jobId);
    if (container.name !== name && container.name !== name + SECOND) continue;
    agents.set(jobId, {
      container,
      state: stateOf(container.name),
      fault: env.get('FAULT') ?? '',
      jobId,
      startBy: Number(env.get('START_BY')) * 1000,
      endsAt: Number(env.get('ENDS_AT')) * 1000,
      victim: env.get('CONTAINER_ID'),
      isSecond: container.name !== name,
      undo: containers.some((each) => each.name === name + UNDO) ? stateOf(name + UNDO) : undefined,
    });
  }
  return [...agents.values()];
}

/** Without the runtime's prefix, as it is in the name of the container's cgroup. */
export function runningIdOf(pod: Pod, container: string | undefined): string | undefined {
  const status = statusOf(pod, container);
  return status?.state?.running && status.containerID?.replace(/^.*:\/\//, '');
}
