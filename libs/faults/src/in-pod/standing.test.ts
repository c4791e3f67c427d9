import { faultOf, type BuiltInName, type ChaosTarget } from '@kranix/kranix-api';
import type { Pod } from '@kranix/kube';
import type { Effect } from '../contract.ts';
import { agentFor, agentsIn, undoFor, type State, type User } from './agent.ts';
import { Exit } from './scripts.ts';
import { effectOf, remainsOf, standingOf } from './standing.ts';

const END = 300;
const running: State = { running: {} };
const creating: State = { waiting: { reason: 'ContainerCreating' } };
const unpullable: State = { waiting: { reason: 'ImagePullBackOff' } };
const exited = (exitCode: number, more = {}): State => ({ terminated: { exitCode, ...more } });
const otherUser = exited(Exit.otherUser, { message: '101:0\n' });

interface Scene {
  /** Defaults to no agent. */
  agent?: State;
  undo?: State;
  owner?: User;
  /** Seconds since the agent was added. */
  at?: number;
  restarted?: boolean;
  terminating?: boolean;
}

function stage(scenario: BuiltInName, { agent, undo, owner, at = 1, restarted, terminating }: Scene) {
  const victim = scenario === 'container-kill' ? 'main' : undefined;
  const target: ChaosTarget = { kind: 'Pod', name: 'web', namespace: 'shop', uid: '1', container: victim };
  const fault = faultOf(scenario, { LABEL_SELECTOR: 'app' });
  const injection = {
    fault,
    namespace: 'shop',
    jobId: 'j',
    agentImage: 'a',
    targets: [target],
    endsAt: END * 1000,
  };
  const main = { name: 'main', containerID: 'containerd://first', state: running };
  const spec = { containers: [{ name: 'main' }], ephemeralContainers: [] as object[] };
  const status = { containerStatuses: [main], ephemeralContainerStatuses: [] as object[] };
  const pod = {
    metadata: { ...target, ...(terminating && { deletionTimestamp: 'now' }) },
    spec,
    status,
  } as unknown as Pod;
  const add = (container: { name: string }, state: State) => {
    spec.ephemeralContainers.push(container);
    status.ephemeralContainerStatuses.push({ name: container.name, state });
  };
  add({ name: 'debugger' }, running);
  if (agent) add(agentFor(injection, { pod, victim, owner, now: 0 }), agent);
  if (undo) for (const each of agentsIn(pod)) add(undoFor(each), undo);
  if (restarted) main.containerID = 'containerd://second';
  return { injection, target, pod, now: at * 1000 };
}

const untouched = (reason: string) => ({ state: 'failed', touched: false, reason }) as const;
const touched = (reason: string) => ({ state: 'failed', touched: true, reason }) as const;

it.each<[BuiltInName, Scene, object]>([
  ['cpu-hog', {}, { state: 'missing' }],
  ['cpu-hog', { at: END }, untouched('TooLate')],
  ['cpu-hog', { terminating: true }, untouched('TargetGone')],
  ['cpu-hog', { agent: running, terminating: true }, touched('TargetGone')],
  ['cpu-hog', { agent: running }, { state: 'running' }],
  ['cpu-hog', { agent: unpullable, at: 60 }, { state: 'starting' }],
  ['cpu-hog', { agent: unpullable, at: 66 }, untouched('AgentNotStarted')],
  ['cpu-hog', { agent: creating, at: END }, { state: 'starting' }],
  ['cpu-hog', { agent: creating, at: END + 6 }, untouched('AgentNotStarted')],
  ['cpu-hog', { agent: exited(Exit.done) }, { state: 'active' }],
  ['cpu-hog', { agent: exited(Exit.late) }, untouched('TooLate')],
  ['cpu-hog', { agent: exited(128, { reason: 'StartError' }) }, untouched('AgentFailed')],
  ['cpu-hog', { agent: exited(137) }, touched('AgentFailed')],
  ['network-partition', { agent: exited(Exit.lost) }, touched('FaultUndone')],
  ['memory-hog', { agent: exited(Exit.lost) }, touched('OutOfMemory')],
  ['memory-hog', { agent: exited(137, { reason: 'OOMKilled' }) }, touched('OutOfMemory')],
  ['memory-hog', { agent: exited(Exit.noRoom) }, untouched('NodeMemoryLow')],
  ['memory-hog', { agent: exited(Exit.unfinished) }, touched('TooLate')],
  ['container-kill', { agent: running }, { state: 'starting' }],
  ['container-kill', { agent: exited(137) }, { state: 'starting' }],
  ['container-kill', { agent: exited(137), restarted: true }, { state: 'active' }],
  ['container-kill', { agent: exited(137), at: 179 }, { state: 'starting' }],
  ['container-kill', { agent: exited(137), at: 180 }, touched('Unkillable')],
  ['container-kill', { agent: exited(Exit.survived) }, touched('Unkillable')],
  ['container-kill', { agent: exited(Exit.notFound), restarted: true }, untouched('TargetGone')],
  ['container-kill', { agent: otherUser }, { state: 'missing', owner: { uid: 101, gid: 0 } }],
  ['container-kill', { agent: otherUser, owner: { uid: 1, gid: 1 } }, untouched('Unkillable')],
  ['container-kill', { agent: otherUser, undo: running }, untouched('Unkillable')],
  ['container-kill', { agent: exited(Exit.otherUser, { message: 'root' }) }, untouched('Unkillable')],
])('%s with %j stands as %j', (scenario, scene, expected) => {
  const { injection, target, pod, now } = stage(scenario, scene);
  expect(standingOf(injection, target, pod, now)).toMatchObject(expected);
});

it.each<[BuiltInName, Scene, string]>([
  ['cpu-hog', { agent: running }, 'active'],
  ['cpu-hog', { agent: running, undo: exited(0) }, 'ending'],
  ['cpu-hog', { agent: running, terminating: true }, 'ending'],
  ['cpu-hog', { agent: running, at: END }, 'ending'],
  ['cpu-hog', { agent: running, at: END + 31 }, 'nothing'],
  ['cpu-hog', { agent: exited(137) }, 'nothing'],
  ['cpu-hog', { agent: {} }, 'active'],
  ['cpu-hog', { agent: unpullable, undo: unpullable }, 'ending'],
  ['cpu-hog', { agent: unpullable, at: 66 }, 'nothing'],
  ['cpu-hog', { agent: creating, undo: creating, at: 66 }, 'ending'],
  ['network-partition', { agent: exited(Exit.stopped) }, 'nothing'],
  ['network-partition', { agent: exited(137) }, 'active'],
  ['network-partition', { agent: exited(137), undo: exited(1) }, 'ending'],
  ['network-partition', { agent: exited(137), undo: exited(0) }, 'nothing'],
  ['network-partition', { agent: exited(137), at: END + 6 }, 'nothing'],
  ['container-kill', { agent: creating }, 'active'],
  ['container-kill', { agent: running }, 'ending'],
  ['container-kill', { agent: exited(137) }, 'nothing'],
])('of %s with %j, what remains is %s', (scenario, scene, expected) => {
  const { pod, now } = stage(scenario, scene);
  expect(agentsIn(pod).map((agent) => remainsOf(agent, pod, now))).toEqual([expected]);
});

const active: Effect = { state: 'active' };
const starting: Effect = { state: 'starting', message: '' };
const missed: Effect = { ...untouched('TooLate'), message: '' };

it.each<[Effect[], object]>([
  [[active, active], active],
  [[active, starting], starting],
  [[missed, starting], starting],
  [[missed, missed], missed],
  [[missed, active, starting], touched('TooLate')],
])('%j are together %j', (effects, expected) => {
  expect(effectOf(effects)).toMatchObject(expected);
});
