import { Pod } from '@kranix/kube';
import { waitFor } from '@kranix/tools';

// Runs in a pod. Each request has its own connection, so each is routed afresh; it ends by itself.
const CLIENT = `
const answers = {};
const failures = [];
const ask = () => new Promise((resolve, reject) => {
  require('http').get(process.argv[1], { agent: false, signal: AbortSignal.timeout(20_000) }, (response) =>
    require('stream/consumers').text(response).then(resolve, reject)).on('error', reject);
});
const client = async () => {
  for (let sent = 0; sent < 6000; sent++) {
    await ask().then((text) => (answers[text.trim()] = (answers[text.trim()] ?? 0) + 1), (error) => {
      // The Service may not be routed yet when the first request goes.
      if (Object.keys(answers).length > 0) failures.push(String(error));
    });
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
};
setInterval(() => console.log(JSON.stringify({ answers, failures: failures.slice(0, 10) })), 250).unref();
process.on('SIGTERM', () => process.exit());
client(), client();`;

/** Sends requests to a Service from inside the cluster, and resolves once the first is answered. */
export async function startTraffic(user, url) {
  const metadata = { name: 'traffic', namespace: user.namespace };
  const containers = [{ name: 'client', image: 'kranix/hello:v1', command: ['node', '-e', CLIENT, url] }];
  await waitFor('the traffic pod', () =>
    user.client.create(Pod, { metadata, spec: { restartPolicy: 'Never', containers } }),
  );
  const read = async () => JSON.parse(await user.kubectl('logs', 'traffic', '--tail=1'));
  const total = ({ answers }) => Object.values(answers).reduce((sum, count) => sum + count, 0);
  await waitFor('an answer', async () => total(await read()) > 0);

  return {
    /** Lets a few more requests through, then stops and resolves to the answers by text, and the failures. */
    async stop() {
      const enough = total(await read()) + 20;
      const tally = await waitFor('more answers', async () => {
        const latest = await read();
        return total(latest) >= enough && latest;
      });
      await user.client.delete(Pod, metadata);
      return tally;
    },
  };
}
