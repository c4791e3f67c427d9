import { diagnose } from './diagnosis.ts';
import { revisionStatusOf } from './status.ts';

const deployment = (status, generation = 2) => ({
  metadata: { generation },
  spec: { replicas: 2, template: { metadata: { labels: { 'kranix.io/revision': 'new' } } } },
  status: { observedGeneration: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 2, ...status },
});

it.each([
  ['all is in place', deployment({}), true],
  ['the status is about an earlier spec', deployment({}, 3), false],
  ['an old pod is left', deployment({ replicas: 3 }), false],
  ['the available pods are old ones', deployment({ updatedReplicas: 0 }), false],
  ['a pod is not available', deployment({ availableReplicas: 1 }), false],
])('knows whether a rollout is complete when %s', (_case, live, complete) => {
  expect(revisionStatusOf(live, []).complete).toBe(complete);
});

function podMadeAt(minute, status, revision = 'new') {
  const metadata = { name: `pod-${minute}`, creationTimestamp: `2026-01-01T12:0${minute}:00Z` };
  return { metadata, revision, finished: status.phase === 'Failed', unready: diagnose({ metadata, status }) };
}
const ready = { conditions: [{ type: 'Ready', status: 'True' }] };
const evicted = { phase: 'Failed', reason: 'Evicted', message: 'low on ephemeral-storage' };

it.each([
  [
    'an eviction whose replacement is not ready',
    [podMadeAt(1, ready), podMadeAt(2, evicted), podMadeAt(3, {})],
    ['Starting', 'Evicted'],
  ],
  [
    'a pod that its node refuses',
    [podMadeAt(1, { phase: 'Failed', reason: 'SysctlForbidden' })],
    ['Rejected'],
  ],
  ['no eviction that a ready pod has followed', [podMadeAt(1, evicted), podMadeAt(2, ready)], []],
  [
    'no eviction once enough pods are ready',
    [podMadeAt(1, ready), podMadeAt(2, ready), podMadeAt(3, evicted)],
    [],
  ],
  ["nothing of another revision's pods", [podMadeAt(1, evicted, 'old'), podMadeAt(2, {}, 'old')], []],
])('reports %s', (_case, pods, reasons) => {
  expect(revisionStatusOf(deployment({}), pods).unreadyPods.map(({ cause }) => cause.reason)).toEqual(
    reasons,
  );
});
