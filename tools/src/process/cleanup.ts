import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { run } from './run.ts';

export interface Cleanup {
  /** Runs the command now. */
  run(): Promise<void>;
  /** Does not run the command on exit, so that what it would remove outlives this process. */
  cancel(): Promise<void>;
}

// A line on standard input cancels; the pipe closing without one, as when this process dies, does not.
// The second try covers servers that were still being killed, and writing, during the first.
const guardian = 'read -r _ || "$@" || { sleep 1; "$@"; }';

/**
 * Arranges for a command to run when this process ends, however it ends, SIGKILL included.
 * The command must be safe to repeat.
 */
export function cleanupOnExit(command: string, args: readonly string[]): Cleanup {
  // Detached, so that the Ctrl-C that ends this process does not reach it.
  const child = spawn('sh', ['-c', guardian, 'sh', command, ...args], {
    env: process.env,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.unref();
  const exited = once(child, 'exit');

  async function cancel(): Promise<void> {
    child.ref();
    if (child.stdin.writable) child.stdin.end('\n');
    await exited;
  }

  return {
    cancel,
    async run() {
      await run(command, args);
      await cancel();
    },
  };
}
