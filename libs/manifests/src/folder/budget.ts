import { Pace } from '../pace.ts';

export const MIB = 2 ** 20;

const SECONDS = 60;

const totals = {
  entries: { limit: 100_000, what: '100,000 files and folders to look through' },
  files: { limit: 10_000, what: '10,000 files to read' },
  bytes: { limit: 32 * MIB, what: '32 MiB to read' },
  output: { limit: 32 * MIB, what: '32 MiB once Kustomize has built it' },
  documents: { limit: 50_000, what: '50,000 YAML or JSON documents' },
  objects: { limit: 10_000, what: '10,000 objects' },
  values: { limit: 2_000_000, what: '2,000,000 values, with aliases expanded' },
  characters: { limit: 32 * MIB, what: '32 MiB of text, with aliases expanded' },
};

/** Ends the whole reading. */
export class OverBudget extends Error {
  constructor(cause: string) {
    super(`${cause}; name a smaller folder`);
  }
}

/** What one reading may use in all, of memory, of time, and of the thread without a break. */
export class Budget {
  readonly #spent = new Map<keyof typeof totals, number>();
  readonly #deadline = AbortSignal.timeout(SECONDS * 1000);
  readonly pace = new Pace();
  /** Aborted by the caller or by the deadline. */
  readonly signal: AbortSignal;

  constructor(signal?: AbortSignal) {
    this.signal = signal ? AbortSignal.any([signal, this.#deadline]) : this.#deadline;
  }

  left(total: keyof typeof totals): number {
    return totals[total].limit - (this.#spent.get(total) ?? 0);
  }

  spend(total: keyof typeof totals, amount = 1): void {
    this.#spent.set(total, (this.#spent.get(total) ?? 0) + amount);
    if (this.left(total) < 0) throw new OverBudget(`holds more than ${totals[total].what}`);
  }

  /** To be awaited between steps. */
  async pause(): Promise<void> {
    await this.pace.giveWay();
    if (this.#deadline.aborted) throw new OverBudget(`takes more than ${SECONDS} s to read and build`);
    this.signal.throwIfAborted();
  }
}
