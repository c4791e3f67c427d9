import type { LookupFunction } from 'node:net';
import { isDeepStrictEqual } from 'node:util';
import { pause, unlessAborted } from './backoff.ts';
import type { Credentials, Identity } from './credentials.ts';
import { ApiError, messageOf, Unreachable, type Status } from './errors.ts';
import { TooLarge, type HttpReply } from './http/exchange.ts';
import { Pool } from './http/pool.ts';
import type { Subject } from './impersonation.ts';

export interface Request {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  body?: unknown;
  contentType?: string;
  /** Whom to impersonate. */
  subject?: Subject;
  deadlineMs?: number;
  /** Fails the request once the response's body is larger. */
  maxBytes?: number;
  signal?: AbortSignal;
  /** A 429 is the caller's to judge, and is not waited out. */
  impatient?: boolean;
  /** Takes a successful response's body as it arrives. What it throws ends the request. */
  onText?: (text: string) => void;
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
  /** Resolves the server's name for each new connection, in place of the system. */
  lookup?: LookupFunction;
  /** For a server that is not trusted: the most that any one reply, or all pages of a `listAll`, may hold. */
  maxBytes?: number;
  onExchange?: (exchange: Exchange) => void;
}

const DEADLINE_MS = 30_000;
const MAX_ATTEMPTS = 6;
const MAX_RETRY_AFTER_SECONDS = 10;

/** Authenticated HTTP to one API server, multiplexed over pooled HTTP/2 connections. */
export class Transport {
  readonly maxBytes: number;
  readonly #credentials: Credentials;
  readonly #options: TransportOptions;
  readonly #server: URL;
  #current?: { identity: Identity; pool: Pool };

  constructor(credentials: Credentials, options: TransportOptions) {
    this.#credentials = credentials;
    this.#options = options;
    this.maxBytes = options.maxBytes ?? Infinity;
    this.#server = new URL(credentials.cluster.server);
  }

  /**
   * Resolves to the body of a successful response, and otherwise throws. Only requests that the server
   * is known not to have carried out are repeated: after a 429, and once with fresh credentials after a 401.
   */
  async send(request: Request): Promise<string> {
    let reauthenticated = false;
    for (let attempt = 1; ; attempt++) {
      const identity = this.#credentials.get();
      const { code, headers, text } = await this.#attempt(request, identity);
      if (code < 300) return text;

      const error = new ApiError(code, statusIn(text));
      if (code === 401 && !reauthenticated) {
        reauthenticated = true;
        this.#credentials.reject(identity);
      } else if (code === 429 && !request.impatient && attempt < MAX_ATTEMPTS) {
        const seconds = Math.min(Number(headers['retry-after']) || 1, MAX_RETRY_AFTER_SECONDS);
        // After an abort, the next attempt throws the signal's reason.
        await pause(seconds * 1000 * (1 + Math.random() / 4), request.signal);
      } else {
        throw error;
      }
    }
  }

  /** One attempt, whose answer is the caller's to judge. */
  ask(request: Request): Promise<HttpReply> {
    return this.#attempt(request, this.#credentials.get());
  }

  close(): void {
    this.#current?.pool.destroy();
  }

  async #attempt(request: Request, identifying: Promise<Identity>): Promise<HttpReply> {
    const {
      method,
      path,
      body,
      contentType = 'application/json',
      deadlineMs = DEADLINE_MS,
      maxBytes = Infinity,
      signal,
      onText,
      subject,
    } = request;
    // A credential plugin can take long, and other requests wait for the same run of it.
    const identity = await unlessAborted(identifying, signal);
    const startedAt = Date.now();
    try {
      const reply = await this.#poolFor(identity).send({
        method,
        path: this.#server.pathname.replace(/\/$/, '') + path,
        headers: {
          accept: 'application/json',
          'content-type': contentType,
          'user-agent': 'kranix',
          ...identity.headers,
          ...(subject && { 'impersonate-user': subject.user, 'impersonate-group': subject.groups }),
        },
        body: body === undefined ? undefined : JSON.stringify(body),
        deadlineMs,
        maxBytes: Math.min(maxBytes, this.maxBytes),
        signal,
        onText,
      });
      this.#options.onExchange?.({ method, path, code: reply.code, startedAt });
      return reply.code < 300 ? reply : { ...reply, text: withoutToken(reply.text, identity) };
    } catch (error) {
      signal?.throwIfAborted();
      this.#options.onExchange?.({
        method,
        path,
        code: error instanceof ApiError ? error.code : 0,
        startedAt,
      });
      if (error instanceof ApiError || error instanceof TooLarge) throw error;
      const fault = `cannot reach the API server at ${this.#server.origin} (${messageOf(error)})`;
      throw new Unreachable(`${fault}; check that it is up, and the kubeconfig`, { cause: error });
    }
  }

  /** A certificate is fixed when a connection opens, so a rotated one needs a new pool. */
  #poolFor(identity: Identity): Pool {
    if (this.#current?.identity === identity) return this.#current.pool;
    const { tls, proxy } = identity;
    let pool = this.#current?.pool;
    if (!pool || !isDeepStrictEqual(this.#current?.identity.tls, tls)) {
      pool?.retire();
      const { lookup, pingIntervalMs = 5000 } = this.#options;
      pool = new Pool(this.#server, { tls: { ...tls, lookup }, proxy, pingIntervalMs });
    }
    this.#current = { identity, pool };
    return pool;
  }
}

/** A proxy's error page may quote the request. */
function withoutToken(text: string, { headers }: Identity): string {
  const token = headers.authorization?.split(' ')[1];
  return token ? text.replaceAll(token, '***') : text;
}

/** Proxies, and the API server for a path that it does not serve, answer in plain text. */
function statusIn(text: string): Status {
  try {
    return { ...(JSON.parse(text) as Status) };
  } catch {
    return { message: text.trim().slice(0, 200) || undefined };
  }
}
