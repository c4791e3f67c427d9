import { installChart } from '../chart/chart.ts';
import { kubectl } from '../cluster/clients.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { buildImages } from '../images/images.ts';
import { repoRoot } from '../repo-root.ts';
import { waitFor } from '../wait-for.ts';
import { commandLine, detail, heading } from './terminal.ts';

interface App {
  metadata: { generation: number };
  status?: {
    phase?: string;
    observedGeneration?: number;
    conditions?: { type: string; status: string; message: string }[];
  };
}

/** Takes an empty cluster to a running KranixApp, and that to its next version. */
export async function tour(cluster: Cluster): Promise<void> {
  async function show(...args: string[]): Promise<void> {
    detail(`$ ${commandLine(['kubectl', ...args])}`);
    detail(await kubectl(cluster, args, { cwd: repoRoot }));
  }

  heading('Building the images');
  detail((await buildImages(cluster)).join('\n'));

  heading('Installing the Helm chart');
  await installChart(cluster);
  await show('get', 'deployments', '--namespace=kranix-system');

  heading('Creating a KranixApp');
  await show('apply', '-f', 'examples/hello/app.yaml');
  await followUntilReady(cluster);
  await show('get', 'kranixapps,deployments,services,pods');

  heading('Sending it a request');
  await startClient(cluster);
  await request(cluster, 'v1');

  heading('Rolling out a new version');
  await show('patch', 'kranixapp', 'hello', '--type=merge', '-p', '{"spec":{"image":"kranix/hello:v2"}}');
  await followUntilReady(cluster);
  await show('get', 'kranixapps');
  await request(cluster, 'v2');
}

/** Prints each change in the app's status, until it is Ready for its latest spec. */
async function followUntilReady(cluster: Cluster): Promise<void> {
  let shown: string | undefined;
  await waitFor(
    'the app to be ready',
    async () => {
      const { metadata, status } = JSON.parse(
        await kubectl(cluster, ['get', 'kranixapp/hello', '-o=json']),
      ) as App;
      const ready = status?.conditions?.find(({ type }) => type === 'Ready');
      if (!ready || status?.observedGeneration !== metadata.generation) return false;

      const line = `${status.phase ?? ''}: ${ready.message}`;
      if (line !== shown) detail(line);
      shown = line;
      return ready.status === 'True';
    },
    { timeoutMs: 120_000 },
  );
}

/** A Service answers only inside the cluster, so requests come from a pod. Any image with Node will do. */
async function startClient(cluster: Cluster): Promise<void> {
  await kubectl(cluster, ['run', 'client', '--image=kranix/hello:v1']);
  await kubectl(cluster, ['wait', 'pod/client', '--for=condition=Ready', '--timeout=1m']);
}

async function request(cluster: Cluster, version: string): Promise<void> {
  const url = 'http://hello:8080';
  const script = `fetch('${url}').then((response) => response.text()).then(console.log)`;
  // Repeated, because kube-proxy learns of a ready pod a moment after the app's status does.
  const answer = await waitFor(`an answer from ${version}`, async () => {
    const body = await kubectl(cluster, ['exec', 'client', '--', 'node', '--eval', script]);
    return body.includes(version) && body;
  });
  detail(`GET ${url}\n${answer}`);
}
