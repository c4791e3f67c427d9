import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';

export interface WaitOptions {
  timeoutMs?: number;
  /** Ends the wait early with the signal's reason, for when the condition can no longer come true. */
  signal?: AbortSignal;
}

type Truthy<T> = Exclude<T, false | 0 | '' | null | undefined>;

/**
 * Calls `check` until it returns something truthy, and returns that.
 * A check that throws counts as "not yet"; the timeout reports how the last one ended.
 */
export async function waitFor<T>(
  what: string,
  check: () => T | Promise<T>,
  { timeoutMs = 60_000, signal }: WaitOptions = {},
): Promise<Truthy<T>> {
  const last = { outcome: 'the check never returned' };
  const giveUp = Promise.withResolvers<never>();
  const timer = setTimeout(() => {
    giveUp.reject(new Error(`timed out after ${timeoutMs / 1000}s waiting for ${what}: ${last.outcome}`));
  }, timeoutMs);

  async function attempt(): Promise<T | undefined> {
    try {
      const value = await check();
      if (!value) last.outcome = `the check returned ${inspect(value)}`;
      return value;
    } catch (error) {
      last.outcome = error instanceof Error ? error.message : String(error);
      return undefined;
    }
  }

  try {
    for (let delayMs = 25; ; delayMs = Math.min(delayMs * 2, 250)) {
      signal?.throwIfAborted();
      // Raced, so that a check that hangs cannot hold the deadline off.
      const value = await Promise.race([attempt(), giveUp.promise]);
      if (value) return value as Truthy<T>;
      await Promise.race([sleep(delayMs), giveUp.promise]);
    }
  } finally {
    clearTimeout(timer);
  }
}
