import type { Context } from '@kranix/controller';

const BUDGET_MS = 5000;

/** A late pass begins no more dry runs or repairs, which a webhook can make slow, and leaves them to the next. */
export function isLate({ now, stopping }: Context): boolean {
  return stopping.aborted || Date.now() >= now + BUDGET_MS;
}
