import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** A loopback proxy in front of a test's API server, whose connections can be cut or left hanging. */
export async function startTcpProxy(target) {
  const { hostname, port } = new URL(target);
  const pairs = new Set();
  const server = createServer((near) => {
    const pair = [near, connect(port, hostname)];
    pairs.add(pair);
    proxy.connections++;
    pair[0].pipe(pair[1]).pipe(pair[0]);
    for (const socket of pair) socket.on('error', () => pair.forEach((each) => each.destroy()));
  });
  const proxy = {
    connections: 0,
    /** Open connections stay open, and carry nothing. New ones work. */
    stall: () => pairs.forEach((pair) => pair.forEach((socket) => socket.unpipe().pause())),
    cut: () => pairs.forEach((pair) => pair.forEach((socket) => socket.destroy())),
    close() {
      proxy.cut();
      server.close();
    },
  };
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(proxy, { url: `https://127.0.0.1:${server.address().port}` });
}
