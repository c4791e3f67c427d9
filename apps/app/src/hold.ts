// What keeps a plan from being carried out, and what is still done meanwhile. Pure.
import { stalled, type Verdict } from '@kranix/controller';
import type { Workload } from '@kranix/core-api';
import type { KranixApp } from '@kranix/kranix-api';
import { describeViolation, stateOf, toWorkload, violationsOf } from '@kranix/workload';
import type { Step } from './dependencies/standing.ts';
import type { Observed, Plan } from './plan.ts';
import { breaksPolicies, isWritable } from './policy.ts';

/** Returning to the stable revision, or restoring it, is no rollout. Nor is going on with a release that has begun. */
export function stepOf(
  app: KranixApp,
  { main, wanted: release = main, beside }: Plan,
  observed: Observed,
): Step {
  if (beside) return 'nothing';
  const { stableRevision } = stateOf(app.status);
  const running = runningRevision(observed);
  if (running === undefined && !stableRevision) return 'start';
  return release && ![running, stableRevision].includes(release.revision) ? 'rollout' : 'nothing';
}

/** Judges the template that would be written, and not the spec: a frozen one may predate a policy, or be forged. */
export function holdByPolicy(
  { revision, main, wanted: release = main }: Plan,
  { schedule, surroundings }: Observed,
): Verdict | undefined {
  const violations = release ? violationsOf(release.template, surroundings?.policies ?? []) : [];
  if (violations.length === 0) return undefined;
  const lead =
    release?.revision === revision ? '' : `revision ${revision} failed, but the stable one cannot return: `;
  const left =
    schedule?.suspended === false ? 'The CronJob goes on starting runs' : 'Pods that run are left running';
  const rest = `${left}, and nothing is rolled out until this is fixed`;
  return stalled('PolicyViolation', lead + [...violations.map(describeViolation), rest].join('. '));
}

/** What core is to keep up during a hold. Undefined if nothing runs, and nothing may. */
export function heldWorkload(app: KranixApp, observed: Observed): Workload | undefined {
  const { history, surroundings } = observed;
  const running = runningRevision(observed);
  if (running !== undefined) {
    const workload = toWorkload(app, { revision: running, template: {} }, surroundings);
    const mayGrow = keepsPolicies(running, observed) && !hasViolatingPods(stateOf(app.status), observed);
    return { ...workload, hold: true, noGrowth: !mayGrow };
  }

  // The Deployment has been deleted, and the app should not stay down for a revision that is waiting.
  const { stableRevision: revision = '', stablePorts: servicePorts } = stateOf(app.status);
  const stable = history.get(revision);
  if (!stable || (stable.spec.cronSchedule ?? app.spec.cronSchedule) || !keepsPolicies(revision, observed))
    return undefined;
  return toWorkload(app, { revision, template: stable.template, servicePorts }, surroundings);
}

/** Kubernetes scales the old ReplicaSet too, so a rollout away from such pods must not grow either. */
export function hasViolatingPods({ stableRevision }: Plan['state'], observed: Observed): boolean {
  const { live } = observed;
  if (!live?.replicas) return false;
  return [live.name, stableRevision ?? ''].some((revision) => breaksPolicies(revision, observed));
}

/** Of a revision that the history does not have, that cannot be known. */
function keepsPolicies(revision: string, observed: Observed): boolean {
  const { surroundings: { policies = [] } = {} } = observed;
  return policies.length === 0 || isWritable(revision, observed);
}

function runningRevision({ live, schedule }: Observed): string | undefined {
  return live?.name ?? schedule?.revision;
}
