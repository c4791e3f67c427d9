// Whether a frozen revision may still be written. It may predate a KranixPolicy, or be forged.
import { violationsOf } from '@kranix/workload';
import type { Observed } from './plan.ts';

/** False for a revision that the history does not have. */
export function breaksPolicies(
  revision: string,
  { history, surroundings: { policies = [] } = {} }: Observed,
): boolean {
  const template = history.get(revision)?.template;
  return template !== undefined && violationsOf(template, policies).length > 0;
}

/** Its template is neither lost nor forbidden. */
export function isWritable(revision: string, observed: Observed): boolean {
  return observed.history.has(revision) && !breaksPolicies(revision, observed);
}
