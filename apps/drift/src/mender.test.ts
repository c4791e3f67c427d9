import { ConfigMap } from '@kranix/kube';
import { Mender } from './mender.ts';

const resource = { metadata: { name: 'settings', namespace: 'shop', generation: 1 }, spec: {} };

it.each([
  ['has time', () => {}, 20],
  ['has taken five seconds', (context) => (context.now -= 5000), 1],
  ['holds up a successor', (_context, stop) => stop.abort(), 1],
])('begins no more repairs than a pass may that %s', async (_how, happen, count) => {
  const stop = new AbortController();
  const context = { now: Date.now(), stopping: stop.signal, record() {} };
  const repaired = [];
  const strays = Array.from({ length: 20 }, (_, index) => ({
    id: `ConfigMap ${index}`,
    kind: ConfigMap,
    drifts: [],
    repair() {
      happen(context, stop);
      return repaired.push(index);
    },
  }));

  const mender = new Mender({ client: { as: () => ({}) } });
  const { wakeAt } = await mender.mend(resource, strays, () => true, context);
  expect(repaired).toHaveLength(count);
  expect(wakeAt).toBeDefined();
});
