import { runProgram } from './program.ts';
import { Terminal } from './terminal.ts';

const terminal = new Terminal(process.stdout, process.stderr);

process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
  // A reader that leaves early has what it wanted. A full disk must not pass for a complete result.
  if (code === 'EPIPE') return;
  terminal.note(`error: cannot write the output: ${message}`);
  process.exit(1);
});

// Not awaited: the launcher loads this file with require(), which refuses a top-level await.
void runProgram(process.argv.slice(2), { terminal, env: process.env }).then((code) => {
  process.exitCode = code;
});
