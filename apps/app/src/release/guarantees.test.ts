// What holds for every strategy.
import { Annotation } from '@kranix/kranix-api';
import {
  HOUR,
  lapse,
  MINUTE,
  serving,
  steadyMetrics,
  until,
  untilOver,
  untilStage,
} from '../model/scenes.ts';

const metrics = [{ name: 'errors', type: 'error_rate', threshold: 0.01 }];
const verificationSteps = [{ name: 'health', type: 'http', config: { url: '/healthz' } }];
const steps = [{ percentage: 25 }, { percentage: 100 }];

const STRATEGIES = {
  'a canary by pods': (auto) => ({ strategy: 'canary', canary: { metrics, steps, autoPromote: auto } }),
  'a canary by route': (auto) => ({
    strategy: 'canary',
    canary: { metrics, steps, autoPromote: auto, trafficRouting: { httpRoute: 'web' } },
  }),
  'blue-green': (auto) => ({
    strategy: 'blue-green',
    blueGreen: { previewReplicas: 1, verificationSteps, verificationDuration: '5m', autoSwitch: auto },
  }),
};

describe.each(Object.entries(STRATEGIES))('with %s', (_name, delivery) => {
  function start({ auto = true, weather = {}, observe, ...spec } = {}) {
    const probe = (_probe, { cluster }) =>
      cluster.candidate.image === 'bad' ? 'it answered 500' : undefined;
    const outside = { measure: steadyMetrics(weather), probe, observe };
    return serving({ progressiveDelivery: delivery(auto), ...spec }, outside);
  }
  const untilServing = (world, image) => until(world, ({ cluster }) => cluster.shareOf(image) > 0);
  const podsOf = ({ cluster }) => cluster.stable.pods.map(({ name }) => name).sort();

  it('the first deploy and a change of replicas skip analysis', () => {
    const observe = ({ state }) => expect(state.release).toBeUndefined();
    const world = untilOver(start({ observe }).edit({ replicas: 7 }));
    expect(world.app.status).toMatchObject({ phase: 'Running', readyReplicas: 7 });
  });

  it('a change of replicas in mid-release does not start it again', () => {
    const world = untilStage(start({ auto: false }).edit({ image: 'v2' }), 'AwaitingPromotion');
    const { startedAt } = world.state.release;
    world.edit({ replicas: 8 }).run(MINUTE);
    expect(world.state.release).toMatchObject({ stage: 'AwaitingPromotion', startedAt });
  });

  it("a new version first takes the old candidate's traffic away, and stable stays the target", () => {
    const world = untilServing(start().edit({ image: 'v2' }), 'v2').edit({ image: 'bad' });
    until(world, ({ cluster }) => cluster.candidate?.image === 'bad');
    expect(world.cluster.shareOf('v1')).toBe(100);
    expect(world.state.release.stage).toBe('Starting');
    expect(untilOver(world).app.status).toMatchObject({ phase: 'Degraded', stableImage: 'v1' });
    expect(world.state.outcomes.map(({ result }) => result)).toEqual(['RolledBack', 'Superseded']);
  });

  it('all of the traffic moves only to a full set of ready pods', () => {
    const world = start({ replicas: 6 }).edit({ image: 'v2' });
    until(world, ({ cluster }) => cluster.shareOf('v2') === 100);
    expect(world.cluster.candidate.status.readyReplicas).toBe(6);
  });

  it.each([
    ['promotion', () => {}],
    ['an abort', (world) => world.annotate(Annotation.abort, world.state.candidateRevision)],
    [
      'an abort and a retry at once',
      (world) => {
        world.annotate(Annotation.abort, world.state.candidateRevision).run(0);
        world.annotate(Annotation.retry, '1');
      },
    ],
  ])("the candidate's pods outlive their traffic by the drain delay, after %s", (_event, happen) => {
    const world = untilServing(start({ rollout: { drainSeconds: 30 } }).edit({ image: 'v2' }), 'v2');
    const { candidate } = world.cluster;
    happen(world);
    let servedAt = 0;
    until(world, ({ cluster, now }) => {
      const serves = cluster.destinations.some(({ pods }) =>
        pods.some((pod) => candidate.pods.includes(pod)),
      );
      if (serves) servedAt = now;
      return cluster.candidate !== candidate;
    });
    expect(world.now - servedAt).toBeGreaterThanOrEqual(30_000);
  });

  it.each([
    ['their own deadline to come back, though the next version has a shorter one', [], 10],
    [
      'no such time if a policy forbids them',
      [{ metadata: { name: 'rules' }, spec: { allowedRegistries: ['a.test'] } }],
      0,
    ],
  ])('gives stable pods %s', (_rule, policies, minutes) => {
    const world = untilStage(start({ replicas: 1 }).edit({ image: 'v2' }), 'Promoting');
    const { stable } = until(world, ({ cluster }) => cluster.stable.image === 'v2').cluster;
    // No stable pod comes, and none has a fault to show.
    stable.tick = () => false;
    stable.pods = [];
    world.context = { surroundings: { policies } };
    world.edit({ image: 'a.test/v3', rollout: { progressDeadlineSeconds: 10 } });
    const since = untilStage(world, 'Restoring').now;
    until(world, ({ state }) => state.release?.stage !== 'Restoring');
    expect(Math.round((world.now - since) / MINUTE)).toBe(minutes);
  });

  it("an autoscaler's count survives promotion", () => {
    const world = start({ autoScaling: { minReplicas: 2, maxReplicas: 20 } });
    untilOver(world.disturb((cluster) => (cluster.autoscaled = 9))).edit({ image: 'v2' });
    until(world, ({ cluster }) => cluster.shareOf('v2') === 100);
    expect(world.cluster.candidate.desired).toBe(9);
    expect(untilOver(world).app.status).toMatchObject({ stableImage: 'v2', readyReplicas: 9 });
  });

  it.each([
    ["the app's own", { enabled: true, maxReplicas: 20 }, 9],
    ["someone else's", undefined, 2],
  ])(
    'an autoscaler that sees the traffic leave shrinks no candidate, if it is %s',
    (_whose, autoScaling, stable) => {
      const world = untilOver(start({ autoScaling }).disturb((cluster) => (cluster.autoscaled = 9)));
      until(world.edit({ image: 'v2' }), ({ cluster }) => cluster.shareOf('v2') === 100);
      world.disturb((cluster) => (cluster.autoscaled = 2)).run(3000);
      expect([world.cluster.candidate.desired, world.cluster.stable.desired]).toEqual([9, stable]);
      untilOver(world).run(MINUTE);
      expect(world.cluster.stable.desired).toBe(2);
    },
  );

  it('rollback still fires while it waits for a promotion', () => {
    const world = untilStage(start({ auto: false }).edit({ image: 'v2' }), 'AwaitingPromotion');
    world.run(5 * HOUR);
    world.disturb(({ candidate }) => lapse(candidate, world.now, HOUR, 1));
    expect(untilOver(world).verdict).toMatchObject({
      reason: 'RolledBack',
      message: expect.stringMatching(/NotReady/),
    });
  });

  it('after a rollback the same spec does nothing, and the stable one restarts no pod', () => {
    const world = start();
    const pods = podsOf(world);
    untilOver(world.edit({ image: 'bad' }));
    const { statusWrites } = untilOver(world.edit({ image: 'bad' }));
    world.run(HOUR);
    expect(world).toMatchObject({ statusWrites, verdict: { reason: 'RolledBack' } });
    expect(world.cluster.candidate).toBeUndefined();

    expect(untilOver(world.edit({ image: 'v1' })).app.status.phase).toBe('Running');
    expect(podsOf(world)).toEqual(pods);
  });

  it('the progress deadline applies neither to a long analysis nor after the release', () => {
    const world = untilOver(start({ rollout: { progressDeadlineSeconds: 30 } }).edit({ image: 'v2' }));
    world.disturb(({ stable }) => lapse(stable, world.now, HOUR, 1)).run(2 * HOUR);
    expect(world.app.status).toMatchObject({ phase: 'Running', stableImage: 'v2' });
  });

  it.each(['v2', 'bad', 'stuck'])('killing the controller at every pass changes no stage of %s', (image) => {
    const stagesOf = (kill) => {
      const world = start().edit({ image });
      const stages = [];
      world.run(0, ({ state }) => state.release);
      until(world, ({ state: { release }, now }) => {
        if (stages.at(-1)?.[0] === release?.stage) return false;
        stages.push([release?.stage, now, release?.endsAt]);
        world.crashes = kill;
        return !release;
      });
      return stages;
    };
    expect(stagesOf(true)).toEqual(stagesOf(false));
  });

  it('a restore without the status withdraws the candidate, and tries it anew', () => {
    const world = untilServing(start().edit({ image: 'v2' }), 'v2');
    world.app.status = undefined;
    untilStage(world.restart(), 'Starting');
    expect(world.cluster.shareOf('v1')).toBe(100);
    expect(untilOver(world).app.status.stableImage).toBe('v2');
  });

  it('an app without pods is released once it has some', () => {
    const world = untilOver(untilOver(start().edit({ replicas: 0 })).edit({ image: 'bad' }));
    expect(world.verdict).toMatchObject({
      reason: 'ScaledToZero',
      message: expect.stringMatching(/once the app has pods/),
    });
    expect(untilOver(world.edit({ replicas: 2 })).verdict.reason).toBe('RolledBack');
  });

  it('a revision that fails while it replaces the stable pods is rolled back too', () => {
    const world = untilStage(start().edit({ image: 'v2' }), 'Promoting');
    until(world, ({ cluster }) => cluster.stable.pods.at(-1).image === 'v2');
    world.disturb(({ stable }) => (stable.pods.at(-1).lapse.until = Infinity));
    expect(untilOver(world).verdict).toMatchObject({
      reason: 'RolledBack',
      message: expect.stringMatching(/ProgressDeadlineExceeded/),
    });
    expect(world.cluster.shareOf('v1')).toBe(100);
  });

  it('a change to a rolling update withdraws the candidate first', () => {
    const world = untilStage(start({ auto: false }).edit({ image: 'v2' }), 'AwaitingPromotion');
    until(world.edit({ progressiveDelivery: undefined }), ({ cluster }) => cluster.stable.image === 'v2');
    expect(world.cluster.candidate).toBeUndefined();
    expect(untilOver(world).app.status.stableImage).toBe('v2');
  });
});

describe.each([
  ...Object.entries(STRATEGIES).map(([name, delivery]) => [name, delivery(true)]),
  ['half of the pods', { strategy: 'canary', canary: { steps: [{ percentage: 50 }] } }],
  [
    'a tenth of a route',
    { strategy: 'canary', canary: { steps: [{ percentage: 10 }], trafficRouting: { httpRoute: 'web' } } },
  ],
])('when the promotion of %s is undone', (_name, progressiveDelivery) => {
  it.each([
    ['a new version', (world) => world.edit({ image: 'v3' })],
    ['an abort', (world) => world.annotate(Annotation.abort, world.state.candidateRevision)],
  ])('by %s, the candidate serves until a stable pod stays', (_event, happen) => {
    const world = promoting(progressiveDelivery);
    const { stable } = world.cluster;
    until(happen(world), () => stable.image === 'v1').run(0);

    // Kubernetes still counts the old pod, and deletes the new one too.
    world.disturb(() => (stable.pods = []));
    until(world, ({ cluster }) => {
      expect(cluster.destinations.filter(({ pods }) => pods.length === 0)).toEqual([]);
      return cluster.shareOf('v1') === 100;
    });
  });
});

it('stable pods that no longer start do not keep out the version that overtakes a promotion', () => {
  const world = promoting({ strategy: 'canary', canary: { steps: [{ percentage: 50 }] } });
  world.history.get(world.state.stableRevision).template.spec.containers[0].image = 'stuck';
  until(world.edit({ image: 'v3' }), ({ cluster }) => cluster.candidate?.image === 'v3', MINUTE);
  expect(world.cluster.shareOf('v2')).toBe(100);
});

/** An app of one replica, whose new pod is ready and whose old one is leaving. */
function promoting(progressiveDelivery) {
  const world = serving({ replicas: 1, progressiveDelivery }, { probe: () => undefined }).edit({
    image: 'v2',
  });
  const { stable } = until(world, ({ cluster }) => cluster.stable.image === 'v2').cluster;
  stable.tick(world.now);
  const pod = { ...stable.pods.find(({ image }) => image === 'v2'), ready: true };
  stable.pods = [pod, { ...pod, revision: 'leaving' }];
  return world;
}
