import type { Consent, Context, Outcome, Verdict } from '@kranix/controller';
import { Action, Track, type Change, type Core, type WorkloadStatus } from '@kranix/core-api';
import type { AppStatus, KranixApp } from '@kranix/kranix-api';
import { idOf, toWorkload } from '@kranix/workload';
import { decide, recordedState } from './decide.ts';
import type { History } from './history.ts';
import { report, reportBlocked } from './report.ts';

export interface Deps {
  core: Core;
  history: History;
  consent: Consent;
}

/** Observe, decide, apply, report. */
export async function reconcile(
  app: KranixApp,
  context: Context,
  { core, history, consent }: Deps,
): Promise<Outcome<KranixApp>> {
  const { signal, now } = context;
  const id = idOf(app);
  const denial = await consent.refusal(id.appNamespace, id.namespace, { signal });
  if (denial) return { verdict: denial };
  // Owner references do not reach across namespaces.
  if (id.namespace !== id.appNamespace) await context.addFinalizer();

  const observed = { live: stableOf(await core.get(id, { signal })), history: history.of(app), now };
  const plan = decide(app, observed);

  if (plan.freeze) await history.freeze(app, plan.revision, plan.freeze, { signal });
  const applied = plan.release && (await core.apply(toWorkload(app, plan.release), { signal }));
  const restarted = plan.restart.length > 0 ? await core.restart(id, plan.restart, { signal }) : [];
  // The recorded stable revision stays in use until the status that names its successor is written.
  await history.tidy(app, [plan.revision, plan.state.stableRevision, recordedState(app).stableRevision], {
    signal,
  });

  const changes = applied?.changes ?? [];
  for (const change of changes) announce(app, change, context);
  if (restarted.length > 0) {
    context.record({
      type: 'Warning',
      reason: 'PodsRestarted',
      message: `autoHeal replaced stuck pods: ${restarted.join(', ')}`,
    });
  }
  const live = applied ? stableOf(applied.status) : observed.live;
  return {
    ...report(app, plan, { ...observed, live, refusal: applied?.refusal }),
    changed: changes.length + restarted.length > 0,
  };
}

/** Nothing is written to the children, but their counts in the status stay true. */
export async function statusWhenBlocked(
  app: KranixApp,
  verdict: Verdict,
  { signal }: Context,
  { core, consent }: Deps,
): Promise<AppStatus> {
  const id = idOf(app);
  const look = async () =>
    (await consent.refusal(id.appNamespace, id.namespace, { signal }))
      ? 'unknown'
      : stableOf(await core.get(id, { signal }));
  return reportBlocked(app, verdict, await look().catch(() => 'unknown' as const));
}

export async function finalize(app: KranixApp, { signal }: Context, { core, consent }: Deps): Promise<void> {
  const id = idOf(app);
  const denial = await consent.refusal(id.appNamespace, id.namespace, { signal });
  // Without consent the children are no longer ours to delete, and the app goes without them.
  if (denial?.reason === 'CrossNamespaceDenied') return;
  if (denial) throw new Error(denial.message);
  await core.delete(id, { signal });
}

function stableOf(status: WorkloadStatus | undefined) {
  return status?.revisions.find(({ track }) => track === Track.STABLE);
}

/** Changes that the spec asked for show in the status. These are the ones that it did not. */
function announce({ metadata, status }: KranixApp, { kind, name, action }: Change, context: Context): void {
  const wasRunning = status?.phase === 'Running' && status.observedGeneration === metadata.generation;
  if (action === Action.ADOPTED) {
    context.record({ type: 'Normal', reason: 'Adopted', message: `took over ${kind} ${name}` });
  } else if (action === Action.RESTORED) {
    context.record({
      type: 'Warning',
      reason: 'Restored',
      message: `undid an edit of ${kind} ${name}; change the KranixApp instead`,
    });
  } else if (action === Action.CREATED && wasRunning) {
    context.record({
      type: 'Warning',
      reason: 'Restored',
      message: `created ${kind} ${name}, which had been deleted`,
    });
  }
}
