import { createServer } from 'node:http';

createServer((request, response) => {
  response.end(request.url === '/healthz' ? 'ok\n' : `hello from ${process.env.VERSION ?? 'dev'}\n`);
}).listen(8080);

// Like many real servers, it does not drain, so a rollout loses requests unless Kranix prevents that.
// The handler is needed because a container's first process ignores the signals it does not handle.
process.on('SIGTERM', () => process.exit(0));
