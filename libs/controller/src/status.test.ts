import { nextStatus, transitionOf } from './status.ts';
import { ready, reconciling, stalled, struggling, truncate } from './verdict.ts';

const [noon, later] = ['2026-01-01T12:00:00Z', '2026-01-01T13:00:00Z'];
const after = (status, outcome, { time = later, generation = 1 } = {}) =>
  nextStatus({ metadata: { generation }, status }, outcome, Date.parse(time));
const rolling = after(
  undefined,
  { verdict: reconciling('RollingOut', 'soon'), status: { phase: 'Deploying' } },
  { time: noon },
);

it.each([
  [ready('Available', ''), 'True False False'],
  [reconciling('RollingOut', ''), 'False True False'],
  [stalled('Conflict', ''), 'False False True'],
])('gives $state its Ready, Reconciling and Stalled', (verdict, expected) => {
  expect(
    after(undefined, { verdict })
      .conditions.map(({ status }) => status)
      .join(' '),
  ).toBe(expected);
});

it('asks for no write when only time has passed', () => {
  expect(
    after(rolling, { verdict: reconciling('RollingOut', 'soon'), status: { warnings: undefined } }),
  ).toBeUndefined();
});

it('moves lastReconciled when the pass changed something else', () => {
  expect(after(rolling, { verdict: reconciling('RollingOut', 'soon'), changed: true })).toEqual({
    ...rolling,
    lastReconciled: later,
  });
});

it('moves only the transition times of conditions that flipped, and every observedGeneration', () => {
  const { conditions } = after(rolling, { verdict: stalled('Conflict', '') }, { generation: 2 });
  expect(conditions.map(({ lastTransitionTime }) => lastTransitionTime)).toEqual([noon, later, later]);
  expect(conditions.map(({ observedGeneration }) => observedGeneration)).toEqual([2, 2, 2]);
});

it.each([
  ['a first rollout', undefined, reconciling('RollingOut', ''), 'Deploying', undefined],
  ['a first verdict that is bad', undefined, stalled('Conflict', ''), 'Failed', 'Warning'],
  ['progress for the same reason', rolling, reconciling('RollingOut', 'sooner'), 'Deploying', undefined],
  ['becoming ready', rolling, ready('Available', ''), 'Running', 'Normal'],
  ['a fault during the rollout', rolling, struggling('CrashLoop', ''), 'Deploying', 'Warning'],
])('marks %s with the right Event, or none', (_case, previous, verdict, phase, type) => {
  expect(transitionOf(previous, { phase }, verdict)?.type).toBe(type);
});

it('truncates by bytes, and never inside a character', () => {
  expect([truncate('ééé', 6), truncate('éééé', 6)]).toEqual(['ééé', 'é...']);
});
