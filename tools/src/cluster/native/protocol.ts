/** What the host asks of the supervisor inside the sandbox, one request at a time, over Node's IPC channel. */
export type Request =
  /** Comes with a listening socket, whose connections are to be passed on to `port`. */
  | { action: 'forward'; port: number }
  | { action: 'start-cluster' }
  | { action: 'run'; command: string; args: string[] }
  | { action: 'stop-api-server' }
  | { action: 'start-api-server' };

export interface Reply {
  error?: string;
}
