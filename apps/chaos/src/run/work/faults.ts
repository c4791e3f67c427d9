import { hash } from 'node:crypto';
import * as faults from '@kranix/faults';
import { Annotation, dnsLabel, Fault, isDetached } from '@kranix/kranix-api';
import type { ChaosTarget, KranixChaosRun } from '@kranix/kranix-api';
import { keyOf, pause } from '@kranix/kube';
import type { Reach } from '../../clusters.ts';
import type { Shared } from '../../shared.ts';
import { faultIn } from '../built-in.ts';
import { cancellationOf } from '../halt.ts';
import type { Attempt, FaultWork, Recorded } from './contract.ts';
import { Locks } from './locks.ts';
import { namespaceOf, permit } from './permit.ts';

/** A status that can be stored at all is stored well within this. */
const SALVAGE_MS = 5000;

export function faultWork(run: KranixChaosRun, shared: Shared): FaultWork {
  const { config, home, clusters } = shared;
  const { ignoreDisruptionBudgets, gate } = run.spec;
  const orderOf = <Task extends Attempt>(task: Task): Task & faults.Order => ({
    ...task,
    fault: faultIn(run.spec),
    namespace: namespaceOf(run),
    agentImage: config.chaos.agent_image,
    home,
    ignoreDisruptionBudgets,
    gate,
  });
  const siteOf = async (task: Attempt & Partial<Recorded>, signal: AbortSignal) => {
    checkRecord(run, task);
    const reach = await permit(run, task.clusterName, shared, signal);
    checkServer(task, reach);
    return { client: reach.client, signal, server: serverOf(reach) };
  };
  const undo = async (task: Recorded, site: faults.Site) => {
    if (isReadable(run)) return faults.revert(orderOf(task), site);
    const { jobId, targets } = task;
    const namespace = targets.some(({ kind }) => kind === 'Node') ? undefined : namespaceOf(run);
    const swept = await faults.sweep(site, { namespace, jobId });
    const problem = swept.find((each) => each.problem)?.problem;
    if (problem) throw Fault.passing('NotReverted', problem);
    return swept.every(({ done }) => done);
  };
  const revert: FaultWork['revert'] = async (task, signal) => {
    const reach = await clusters.reach(task.clusterName, signal);
    // First, since it may be the same cluster at a new address.
    const isUndone = await undo(task, { client: reach.client, signal });
    if (isUndone) checkServer(task, reach);
    return isUndone;
  };

  return {
    async aim(task, signal) {
      const site = await siteOf(task, signal);
      const { targets, locks, obstacle } = await faults.aim(orderOf(task), site);
      // Another run's fault is the likely cause of any other obstacle, so it is named first.
      const locked = await new Locks(run, shared, signal).claim(task, locks, task.lock && !obstacle);
      return { targets, obstacle: locked ?? obstacle, server: site.server };
    },
    async inject(task, signal) {
      const site = await siteOf(task, signal);
      refuseIfStopped(run, task, shared);
      return faults.inject(orderOf(task), site);
    },
    check: async (task, signal) => faults.check(orderOf(task), await siteOf(task, signal)),
    recovery: async (task, signal) =>
      faults.recovery(orderOf(task), await siteOf(task, signal), task.earlier),
    revert,
    async salvage(task, signal) {
      do {
        await pause(SALVAGE_MS, signal);
        signal.throwIfAborted();
      } while (!(await revert(task, signal).catch(() => false)));
    },
  };
}

/** A digest, since a member's address is not a tenant's to see. */
function serverOf({ registration, client }: Reach): string | undefined {
  return registration && hash('sha256', client.server).slice(0, 16);
}

/** In another cluster every target is gone, which would count as deleted, reverted and recovered. */
function checkServer({ clusterName, server }: Attempt & Partial<Recorded>, reach: Reach): void {
  if (!server || server === serverOf(reach)) return;
  throw Fault.lasting(
    'ClusterMoved',
    `the Secret of cluster ${clusterName} names another server than when the fault began; ` +
      `have an admin put that back, or annotate the run with ${Annotation.abandon}=${clusterName}`,
  );
}

/** Consent is given for what the spec names, and whoever can write the status could name something else there. */
function checkRecord(run: KranixChaosRun, { jobId, targets = [] }: Attempt & Partial<Recorded>): void {
  const isOwn = ({ kind, namespace }: ChaosTarget) => kind !== 'Node' && namespace === namespaceOf(run);
  const isSound = run.spec.scenario.name === 'node-drain' || targets.every(isOwn);
  if (isSound && dnsLabel.safeParse(jobId).success) return;
  throw Fault.lasting(
    'InvalidStatus',
    'its status was edited, and no longer fits its spec; make another run',
  );
}

/** The errand ends only once the stop is in the status, and `kranix chaos stop` may have reverted before that. */
export function refuseIfStopped(run: KranixChaosRun, { clusterName }: Attempt, { runs }: Shared): void {
  const latest = runs.get(keyOf(run.metadata));
  if (!latest || cancellationOf(latest, clusterName) || latest.spec.suspend || isDetached(latest.metadata))
    throw Fault.passing('Stopping', 'the run is being stopped');
}

/** A newer controller may have begun a fault whose parameters this one does not know. Its marks are the same. */
function isReadable({ spec }: KranixChaosRun): boolean {
  try {
    faultIn(spec);
    return true;
  } catch {
    return false;
  }
}
