import { isIP, type LookupFunction, type Socket } from 'node:net';
import { messageOf, unlessAborted, withoutBrackets, type CallOptions } from '@kranix/kube';
import { EgressError } from './error.ts';
import { Exchanges, targetOf, type Ask, type Reply } from './exchange.ts';
import { Guard, type EgressRules } from './guard.ts';
import { systemNetwork, type Network } from './network.ts';

export type { Reply };

export interface ConnectOptions extends CallOptions {
  /** For everything, from resolving the name to the last byte. */
  deadlineMs: number;
  /** The host's IP address or addresses, if they are known. They are guarded like those that are resolved. */
  address?: string | string[];
}

export type RequestOptions = ConnectOptions & Ask;

interface Target {
  host: string;
  port: number;
}

const PROTOCOLS = ['http:', 'https:'];

/**
 * The way to an address that a resource names. A name is resolved once and the connection goes to what was
 * checked, so a second answer from DNS cannot move it. Calls fail with an EgressError, or their signal's reason.
 */
export class Egress {
  readonly #guard: Guard;
  readonly #network: Network;
  readonly #exchanges = new Exchanges();

  constructor(rules: EgressRules, seams: Partial<Network> = {}) {
    this.#guard = new Guard(rules);
    this.#network = { ...systemNetwork, ...seams };
  }

  /** A redirect is a reply like any other, so credentials in the URL reach only its own host. */
  async request(url: URL, options: RequestOptions): Promise<Reply> {
    if (!PROTOCOLS.includes(url.protocol))
      throw new EgressError('denied', 'the URL must start with http:// or https://');
    const target = targetOf(url);
    return this.#bounded(target, options, (open, signal) => this.#exchanges.send(url, options, open, signal));
  }

  /** Opens a TCP connection, and closes it again. */
  connect(host: string, port: number, options: ConnectOptions): Promise<void> {
    return this.#bounded({ host: withoutBrackets(host), port }, options, async (open) => {
      (await open()).destroy();
    });
  }

  /** The checked addresses of a host, for a program that connects by itself. It must use no other. */
  resolve(host: string, port: number, options: ConnectOptions): Promise<string[]> {
    return this.#bounded({ host, port }, options, (_open, signal) =>
      this.#addressesOf(host, options.address, signal),
    );
  }

  /**
   * For a client that connects to `url` by itself, again and again. Node looks up only names, so an address
   * that is refused throws here.
   */
  lookupFor(url: URL): LookupFunction {
    const host = withoutBrackets(url.hostname);
    this.#guard.checkName(host);
    if (isIP(host)) this.#guard.permitted(host, [host]);
    return (name, { all }, answer) => {
      this.#addressesOf(name, undefined).then(
        (addresses) => {
          const [first = ''] = addresses;
          const found = addresses.map((address) => ({ address, family: isIP(address) }));
          answer(null, all ? found : first, isIP(first));
        },
        (error: unknown) => answer(error as Error, []),
      );
    };
  }

  /** The signal that `use` gets aborts only if the call fails, so a connection can outlive one that succeeds. */
  async #bounded<T>(
    target: Target,
    { deadlineMs, address, signal }: ConnectOptions,
    use: (open: () => Promise<Socket>, failed: AbortSignal) => Promise<T>,
  ): Promise<T> {
    signal?.throwIfAborted();
    const where = `${isIP(target.host) === 6 ? `[${target.host}]` : target.host}:${target.port}`;
    const over = new AbortController();
    const end = () => over.abort();
    const timer = setTimeout(end, Math.max(deadlineMs, 0));
    signal?.addEventListener('abort', end);
    try {
      // The signal alone is not enough, because the system's resolver cannot be interrupted.
      const using = use(() => this.#open(target, address, over.signal), over.signal);
      return await unlessAborted(using, over.signal);
    } catch (error) {
      const late = over.signal.aborted;
      // This closes the socket.
      end();
      signal?.throwIfAborted();
      if (error instanceof EgressError) throw error;
      // No cause is attached, since its fields could hold the request.
      throw late
        ? new EgressError('timeout', `${where} did not answer in ${Math.max(deadlineMs, 0) / 1000}s`)
        : new EgressError('unreachable', `${where} cannot be reached (${messageOf(error).trim()})`);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
    }
  }

  async #open(
    { host, port }: Target,
    known: ConnectOptions['address'],
    signal: AbortSignal,
  ): Promise<Socket> {
    return this.#network.connect(await this.#addressesOf(host, known, signal), port, signal);
  }

  async #addressesOf(
    host: string,
    known: ConnectOptions['address'],
    signal?: AbortSignal,
  ): Promise<string[]> {
    this.#guard.checkName(host);
    const given = known ?? (isIP(host) ? host : undefined);
    const found = given === undefined ? await this.#network.resolve(host) : [given].flat();
    signal?.throwIfAborted();
    const addresses = this.#guard.permitted(
      host,
      found.filter((address) => isIP(address)),
    );
    if (addresses.length === 0) throw new Error('it has no IP address');
    return addresses;
  }
}
