import * as http from 'node:http';
import * as https from 'node:https';
import type { ConnectionOptions } from 'node:tls';
import { Connection, NotProcessed } from './connection.ts';
import { exchange, type HttpReply, type HttpRequest } from './exchange.ts';

export interface PoolOptions {
  tls: ConnectionOptions;
  /** An agent that tunnels through a proxy. */
  proxy: http.Agent | undefined;
  pingIntervalMs: number;
}

/**
 * The connections to one server with one certificate: HTTP/2, and as few as will carry the load. Through
 * a proxy, in plain HTTP, or to a server that declines HTTP/2, it is HTTP/1.1 with keep-alive.
 */
export class Pool {
  readonly #server: URL;
  readonly #options: PoolOptions;
  #connections: Connection[] = [];
  #http1: http.Agent | undefined;

  constructor(server: URL, options: PoolOptions) {
    this.#server = server;
    this.#options = options;
    this.#http1 =
      options.proxy ?? (server.protocol === 'http:' ? new http.Agent({ keepAlive: true }) : undefined);
  }

  async send(request: HttpRequest, repeats = 3): Promise<HttpReply> {
    if (this.#http1) return this.#sendHttp1(request, this.#http1);
    const connection = this.#connections.find(({ hasRoom }) => hasRoom) ?? this.#connect();
    try {
      return await connection.send(request);
    } catch (error) {
      if (!(error instanceof NotProcessed) || repeats === 0) throw error;
      if (connection.declined) this.#http1 ??= new https.Agent({ keepAlive: true });
      return this.send(request, repeats - 1);
    }
  }

  /** Lets the requests in flight finish. */
  retire(): void {
    for (const connection of this.#connections) connection.retire();
  }

  destroy(): void {
    for (const connection of this.#connections) connection.destroy();
    this.#http1?.destroy();
  }

  #connect(): Connection {
    const connection = new Connection(this.#server, this.#options.tls, this.#options.pingIntervalMs);
    this.#connections = [...this.#connections.filter(({ ended }) => !ended), connection];
    return connection;
  }

  #sendHttp1(request: HttpRequest, agent: http.Agent): Promise<HttpReply> {
    const { method, path, body = '' } = request;
    const headers = { ...request.headers, 'content-length': Buffer.byteLength(body) };
    const client = this.#server.protocol === 'http:' ? http : https;
    return exchange(request, (onHead) =>
      client.request(this.#server, { ...this.#options.tls, agent, method, path, headers }, (reply) =>
        onHead(reply.statusCode ?? 0, reply.headers, reply),
      ),
    );
  }
}
