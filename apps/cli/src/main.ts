import { errorCodeOf } from './exit.ts';
import { runProgram } from './program.ts';
import { Terminal } from './terminal.ts';

/** How long a finished command waits for what it has given up on, such as a credential plugin that hangs. */
const LINGER_MS = 1000;

const args = process.argv.slice(2);
const terminal = new Terminal(process.stdout, process.stderr, () => process.stdin);

process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
  // A reader that leaves early has what it wanted. A full disk must not pass for a complete result.
  if (code === 'EPIPE') return;
  terminal.note(`error: cannot write the output: ${message}`);
  process.exit(errorCodeOf(args));
});

// Not awaited: the launcher loads this file with require(), which refuses a top-level await.
void runProgram(args, { terminal, env: process.env }).then((code) => {
  process.exitCode = code;
  setTimeout(() => void exitOnceRead(), LINGER_MS).unref();
});

/** A slow reader still gets all of the output. */
async function exitOnceRead(): Promise<void> {
  for (const stream of [process.stdout, process.stderr])
    if (stream.writableLength > 0) await new Promise((resolve) => stream.write('', resolve));
  process.exit();
}
