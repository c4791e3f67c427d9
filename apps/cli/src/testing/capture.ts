import { Writable } from 'node:stream';
import { Terminal, type Size } from '../terminal.ts';

/** A terminal that keeps what is written to it. Without a size, it stands for a pipe. */
export function captureTerminal(size?: Size) {
  const written = { stdout: '', stderr: '' };
  const streamTo = (name: keyof typeof written) =>
    new Writable({
      write(chunk: Buffer, _encoding, done) {
        written[name] += chunk.toString();
        done();
      },
    });
  return { terminal: new Terminal(Object.assign(streamTo('stdout'), size), streamTo('stderr')), written };
}
