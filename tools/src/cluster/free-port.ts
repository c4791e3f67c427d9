import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { waitFor } from '../wait-for.ts';

/**
 * A free loopback port below the range that the kernel gives to outgoing connections and to
 * `listen(0)`, so that neither takes it while its server is starting or restarting.
 */
export function freePort(): Promise<number> {
  return waitFor('a free port', async () => {
    const port = randomInt(10_000, 30_000);
    const server = createServer().listen(port, '127.0.0.1');
    await once(server, 'listening');
    await once(server.close(), 'close');
    return port;
  });
}
