// The program inside the sandbox. It owns the cluster's processes and does what the host asks.
import { connect, type Server } from 'node:net';
import { flags } from '../../process/flags.ts';
import { run } from '../../process/run.ts';
import { startControlPlane, type ControlPlane } from '../control-plane.ts';
import { pkiOf } from '../pki.ts';
import { apiServerPort, nodeIp } from './network.ts';
import { startNode } from './node.ts';
import type { Reply, Request } from './protocol.ts';

const dir = process.cwd();
let controlPlane: ControlPlane | undefined;

process.on('message', (request: Request, listener) => {
  const reply = (message: Reply) => process.send?.(message);
  handle(request, listener as Server).then(
    () => reply({}),
    (error: unknown) => reply({ error: error instanceof Error ? error.message : String(error) }),
  );
});

async function handle(request: Request, listener: Server): Promise<void> {
  switch (request.action) {
    case 'forward':
      forward(listener, request.port);
      return;
    case 'start-cluster':
      controlPlane = await startControlPlane(dir, apiServerPort, nodeFlags());
      return startNode(dir);
    case 'run':
      await run(request.command, request.args);
      return;
    case 'stop-api-server':
      return controlPlane?.stopApiServer();
    case 'start-api-server':
      return controlPlane?.startApiServer();
  }
}

/** What the API server needs for pods to reach it, and for it to reach the kubelet. */
function nodeFlags(): string[] {
  const { admin } = pkiOf(dir);
  return flags({
    'advertise-address': nodeIp,
    'kubelet-client-certificate': admin.cert,
    'kubelet-client-key': admin.key,
    'kubelet-preferred-address-types': 'InternalIP',
  });
}

/**
 * A socket stays in the network where it was made, so one made on the host lets the host in without
 * giving the cluster a way out. Only bytes are copied, which leaves TLS and HTTP/2 as they are.
 */
function forward(listener: Server, port: number): void {
  listener.on('connection', (outside) => {
    const inside = connect({ host: nodeIp, port, noDelay: true });
    outside.on('error', () => inside.destroy());
    inside.on('error', () => outside.destroy());
    outside.setNoDelay().pipe(inside).pipe(outside);
  });
}
