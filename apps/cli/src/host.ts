import type { Terminal } from './terminal.ts';

/** What a command is given of the process that it runs in. */
export interface Host {
  terminal: Terminal;
  env: NodeJS.ProcessEnv;
}
