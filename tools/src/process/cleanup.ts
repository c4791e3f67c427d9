import { spawn } from 'node:child_process';
import { once } from 'node:events';

export interface Cleanup {
  /** Runs the command now. Calling it again waits for the same run. */
  run(): Promise<void>;
  /** Never runs the command, so that what it would remove outlives this process. */
  cancel(): Promise<void>;
}

// A line on standard input cancels; the pipe closing without one, as when this process dies, does not.
// The second try covers servers that were still being killed, and writing, during the first.
const guardian = 'read -r _ || "$@" || { sleep 1; "$@"; }';

/** Arranges for a command to run when this process ends, however it ends, SIGKILL included. */
export function cleanupOnExit(command: string, args: readonly string[]): Cleanup {
  // Detached, so that the Ctrl-C that ends this process does not reach it.
  const child = spawn('sh', ['-c', guardian, 'sh', command, ...args], {
    env: process.env,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.unref();
  const exited = once(child, 'exit');

  async function finish(input: string): Promise<void> {
    child.ref();
    if (child.stdin.writable) child.stdin.end(input);
    await exited;
    if (child.exitCode !== 0) throw new Error(`could not clean up; run: ${[command, ...args].join(' ')}`);
  }

  return { run: () => finish(''), cancel: () => finish('\n') };
}
