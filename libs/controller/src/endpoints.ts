import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf } from '@kranix/kube';

export interface Endpoint extends Disposable {
  port: number;
}

/** Serves `routes` on the port that the config key `setting` gave. */
export async function serve(
  setting: string,
  port: number,
  routes: Map<string, RequestListener>,
): Promise<Endpoint> {
  const server = createServer((request, response) => {
    const route = routes.get(request.url?.split('?')[0] ?? '');
    if (route) route(request, response);
    else response.writeHead(404).end('not found\n');
  });
  try {
    await once(server.listen(port), 'listening');
  } catch (error) {
    throw new Error(`cannot serve on ${setting} (${messageOf(error)}); set another, or 0 for any free port`, {
      cause: error,
    });
  }
  return {
    port: (server.address() as AddressInfo).port,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

export function probe(passes: () => boolean): RequestListener {
  return (_request, response) => {
    if (passes()) response.end('ok\n');
    else response.writeHead(503).end('the caches are not following the API server; see the log\n');
  };
}
