// The least that any controller must do: send prepared writes over one HTTP/2 connection, and print
// how many milliseconds that took. It reads nothing, decides nothing, and its start-up is not counted.
import { once } from 'node:events';
import { connect, type IncomingHttpHeaders } from 'node:http2';
import { json } from 'node:stream/consumers';

export interface FloorJob {
  url: string;
  ca: string;
  token: string;
  concurrency: number;
  /** For each app, its writes in order. */
  apps: { path: string; body: string }[][];
}

const { url, ca, token, concurrency, apps } = (await json(process.stdin)) as FloorJob;
const started = performance.now();
const session = connect(url, { ca });
const waiting = apps.values();

async function work(): Promise<void> {
  for (const writes of waiting) {
    for (const { path, body } of writes) {
      const stream = session.request({
        ':method': 'PATCH',
        ':path': `${path}?fieldManager=floor&fieldValidation=Strict&force=true`,
        authorization: `Bearer ${token}`,
        'content-type': 'application/apply-patch+yaml',
      });
      const [headers] = (await once(stream.end(body), 'response')) as [IncomingHttpHeaders];
      if (Number(headers[':status']) >= 300)
        throw new Error(`${path}: ${JSON.stringify(await json(stream))}`);
      await once(stream.resume(), 'end');
    }
  }
}

await Promise.all(Array.from({ length: concurrency }, work));
console.log(performance.now() - started);
session.close();
