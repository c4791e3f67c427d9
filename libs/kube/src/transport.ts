import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Agent, ProxyAgent, type Dispatcher } from 'undici';
import type { Credentials, Identity } from './credentials.ts';
import { ApiError, messageOf, type Status } from './errors.ts';

export interface Request {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  body?: unknown;
  contentType?: string;
  /** How long the response may stay silent. */
  silenceMs?: number;
  signal?: AbortSignal;
}

/** One attempt at a request. */
export interface Exchange {
  method: string;
  path: string;
  /** 0 when no answer came. */
  code: number;
  /** In milliseconds since the epoch. */
  startedAt: number;
}

export interface TransportOptions {
  /** A connection that leaves a ping unanswered for this long is dropped, and its requests fail. */
  pingIntervalMs?: number;
  onExchange?: (exchange: Exchange) => void;
}

const DEADLINE_MS = 30_000;
const MAX_ATTEMPTS = 6;
const MAX_RETRY_AFTER_SECONDS = 10;

/** Authenticated HTTP to one API server, multiplexed over pooled HTTP/2 connections. */
export class Transport {
  readonly #credentials: Credentials;
  readonly #options: TransportOptions;
  readonly #server: URL;
  #pool?: { tls: Identity['tls']; dispatcher: Dispatcher };

  constructor(credentials: Credentials, options: TransportOptions) {
    this.#credentials = credentials;
    this.#options = options;
    this.#server = new URL(credentials.cluster.server);
  }

  /**
   * Resolves to the body of a successful response, and otherwise throws. Only requests that the server
   * is known not to have carried out are repeated: after a 429, and once with fresh credentials after a 401.
   */
  async send(request: Request): Promise<Dispatcher.ResponseData['body']> {
    let reauthenticated = false;
    for (let attempt = 1; ; attempt++) {
      const identity = this.#credentials.get();
      const { statusCode, headers, body } = await this.#attempt(request, await identity);
      if (statusCode < 300) return body;

      const error = new ApiError(statusCode, statusIn(await body.text()));
      if (statusCode === 401 && !reauthenticated) {
        reauthenticated = true;
        this.#credentials.reject(identity);
      } else if (statusCode === 429 && attempt < MAX_ATTEMPTS) {
        const seconds = Math.min(Number(headers['retry-after']) || 1, MAX_RETRY_AFTER_SECONDS);
        await sleep(seconds * 1000 * (1 + Math.random() / 4), undefined, { signal: request.signal });
      } else {
        throw error;
      }
    }
  }

  async close(): Promise<void> {
    await this.#pool?.dispatcher.destroy();
  }

  async #attempt(request: Request, { headers, tls }: Identity): Promise<Dispatcher.ResponseData> {
    const { method, path, body, contentType = 'application/json', silenceMs = DEADLINE_MS, signal } = request;
    signal?.throwIfAborted();
    const startedAt = Date.now();
    try {
      const response = await this.#dispatcherFor(tls).request({
        origin: this.#server.origin,
        path: this.#server.pathname.replace(/\/$/, '') + path,
        method,
        headers: {
          ...headers,
          accept: 'application/json',
          'content-type': contentType,
          'user-agent': 'kranix',
        },
        body: body === undefined ? undefined : JSON.stringify(body),
        headersTimeout: DEADLINE_MS,
        bodyTimeout: silenceMs,
        signal,
      });
      this.#options.onExchange?.({ method, path, code: response.statusCode, startedAt });
      return response;
    } catch (error) {
      signal?.throwIfAborted();
      this.#options.onExchange?.({ method, path, code: 0, startedAt });
      throw new Error(
        `cannot reach the API server at ${this.#server.origin} (${messageOf(error)}); check that it is up, and the kubeconfig`,
        {
          cause: error,
        },
      );
    }
  }

  /** A certificate is fixed when a connection opens, so a rotated one needs a new pool. */
  #dispatcherFor(tls: Identity['tls']): Dispatcher {
    if (this.#pool && (this.#pool.tls === tls || isDeepStrictEqual(this.#pool.tls, tls))) {
      this.#pool.tls = tls;
      return this.#pool.dispatcher;
    }
    void this.#pool?.dispatcher.close();
    const { proxyUrl } = this.#credentials.cluster;
    const http2 = { allowH2: true, h2Options: { pingInterval: this.#options.pingIntervalMs ?? 5000 } };
    const dispatcher = proxyUrl
      ? new ProxyAgent({ ...http2, uri: proxyUrl, requestTls: tls })
      : new Agent({ ...http2, connect: tls });
    this.#pool = { tls, dispatcher };
    return dispatcher;
  }
}

/** Proxies, and the API server for a path that it does not serve, answer in plain text. */
function statusIn(text: string): Status {
  try {
    return { ...(JSON.parse(text) as Status) };
  } catch {
    return { message: text.trim().slice(0, 200) || undefined };
  }
}
