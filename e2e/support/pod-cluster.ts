import { Pod } from '@kranix/kube';
import { buildImages, installChart, startCluster } from '@kranix/tools';

/** Gives a test file a cluster with real pods, where the chart runs the controller. */
export function usePodCluster(values = {}) {
  const fixture = {};
  beforeAll(async () => {
    fixture.cluster = await startCluster();
    await buildImages(fixture.cluster);
    await installChart(fixture.cluster, { values });
  }, 900_000);
  afterAll(() => fixture.cluster?.stop());
  return fixture;
}

/** A spec for the example server, which exits the moment it gets SIGTERM. */
export const hello = (version, { rollout, ...overrides } = {}) => ({
  image: `kranix/hello:${version}`,
  replicas: 2,
  ports: [{ containerPort: 8080 }],
  rollout: { healthCheckPath: '/healthz', ...rollout },
  ...overrides,
});

/** The UIDs of an app's pods that are not terminating. */
export async function podsOf(user, app) {
  const pods = await user.list(Pod, `kranix.io/app=${app}`);
  return pods
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .map(({ metadata }) => metadata.uid)
    .sort();
}
