import { Pod } from '@kranix/kube';
import { waitFor } from '@kranix/tools';

// Runs in a pod. Each request has its own connection, so each is routed afresh; it ends by itself.
const CLIENT = `
const answers = {};
const failures = [];
const done = [0, 0];
const ask = () => new Promise((resolve, reject) => {
  require('http').get(process.argv[1], { agent: false, signal: AbortSignal.timeout(20_000) }, (response) =>
    require('stream/consumers').text(response).then(resolve, reject)).on('error', reject);
});
const client = async (id) => {
  for (; done[id] < 6000; done[id]++) {
    await ask().then((text) => (answers[text.trim()] = (answers[text.trim()] ?? 0) + 1), (error) => {
      // The Service may not be routed yet when the first request goes.
      if (Object.keys(answers).length > 0) failures.push(String(error));
    });
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
};
setInterval(() => console.log(JSON.stringify({ done, answers, failures: failures.slice(0, 10) })), 250).unref();
process.on('SIGTERM', () => process.exit());
client(0), client(1);`;

/** Sends requests to a Service from inside the cluster, and resolves once the first is answered. */
export async function startTraffic(user, url) {
  const metadata = { name: 'traffic', namespace: user.namespace };
  const containers = [{ name: 'client', image: 'kranix/hello:v1', command: ['node', '-e', CLIENT, url] }];
  await waitFor('the traffic pod', () =>
    user.client.create(Pod, { metadata, spec: { restartPolicy: 'Never', containers } }),
  );
  const read = async () => JSON.parse(await user.kubectl('logs', 'traffic', '--tail=1'));
  await waitFor('an answer', async () => Object.keys((await read()).answers).length > 0);

  return {
    /** Stops once every replaced pod has exited under traffic. Resolves to the answers by text, and the failures. */
    async stop() {
      await waitFor('the old pods to exit', async () =>
        (await user.list(Pod)).every((pod) => !pod.metadata.deletionTimestamp),
      );
      // Each client has to get further, since a request that hangs is not a failure until it times out.
      const before = (await read()).done;
      const { answers, failures } = await waitFor('more answers', async () => {
        const latest = await read();
        return latest.done.every((count, id) => count >= before[id] + 10) && latest;
      });
      await user.client.delete(Pod, metadata);
      return { answers, failures };
    },
  };
}
