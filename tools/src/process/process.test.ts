import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort } from '../cluster/free-port.ts';
import { waitFor } from '../wait-for.ts';
import { startDaemon } from './daemon.ts';
import { run } from './run.ts';

let dir: string;
beforeEach(() => {
  dir = mkdtempSync(join(tmpdir(), 'kranix-test-'));
});
afterEach(() => rmSync(dir, { recursive: true, force: true }));

/** Runs `script` in a process that is then killed, with no chance to tidy up. */
async function runAndDie(script: string) {
  const args = ['--input-type=module', '--eval', `${script}; process.kill(process.pid, 'SIGKILL')`, dir];
  await expect(run(process.execPath, args, { cwd: import.meta.dirname })).rejects.toThrow(
    'ended with SIGKILL',
  );
}

it('reports why a program failed', async () => {
  await expect(run('sh', ['-c', 'cat >&2; exit 3'], { input: 'oops' })).rejects.toThrow('exit code 3\noops');
});

it('reports the log of a daemon that exits before it is ready', async () => {
  const daemon = startDaemon(dir, 'sh', ['-c', 'echo port taken']);
  await expect(daemon.ready(() => Promise.resolve(false))).rejects.toThrow(
    'sh exited. Its log ends:\nport taken',
  );
});

it('ends a daemon whose parent is killed', async () => {
  const port = await freePort();
  await runAndDie(`
    import { once } from 'node:events';
    import { connect } from 'node:net';
    import { startDaemon } from './daemon.ts';
    const server = "net.createServer((socket) => socket.destroy()).listen(${port}, '127.0.0.1')";
    await startDaemon(process.argv[1], 'node', ['-e', server]).ready(() => once(connect(${port}, '127.0.0.1').on('error', () => {}), 'connect'))`);

  await waitFor('the port to close', async () => {
    const socket = connect(port, '127.0.0.1');
    const refused = await once(socket, 'connect').then(
      () => false,
      () => true,
    );
    // Left open, it would be reset when the daemon dies, with nobody to take the error.
    socket.destroy();
    return refused;
  });
});

it('cleans up after a parent that is killed', async () => {
  await runAndDie(`import { cleanupOnExit } from './cleanup.ts'; cleanupOnExit('rmdir', [process.argv[1]])`);
  await waitFor('the folder to go', () => !existsSync(dir));
});

it('leaves things be once the cleanup is cancelled', async () => {
  await runAndDie(
    `import { cleanupOnExit } from './cleanup.ts'; await cleanupOnExit('rmdir', [process.argv[1]]).cancel()`,
  );
  expect(existsSync(dir)).toBe(true);
});
