// Where the traffic should go, and where it goes. Every pass asks anew, so that it never points at pods
// which have gone since the release was decided.
import type { Selection } from '@kranix/core-api';
import { hasService, type ReleaseState } from '@kranix/kranix-api';
import { readyPodsOf } from './pods.ts';
import { Routine, sizeOf, type Hindrance, type Turn } from './turn.ts';

export interface Traffic {
  selection: Pick<Selection, 'allTracks' | 'revision'>;
  /** For the HTTPRoute, if there is one. */
  canaryPercent: number;
}

const TO_STABLE: Traffic = { selection: { allTracks: false, revision: '' }, canaryPercent: 0 };

/** The release's percentage, as far as there are ready pods for it. */
export function trafficOf(release: ReleaseState, turn: Turn): Traffic {
  const { revision, strategy, httpRoute, percentage, replicas } = release;
  const ready = readyPodsOf(turn.candidate, revision);
  if (percentage === 0) return TO_STABLE;
  if (httpRoute) {
    const capacity = ready >= replicas ? 100 : Math.floor((100 * ready) / Math.max(sizeOf(turn), 1));
    // The route's other backend may be about to lose its last pod, or have lost it.
    const allTracks = release.stage === 'Restoring' && percentage < 100 && ready > 0;
    return { selection: { allTracks, revision: '' }, canaryPercent: Math.min(percentage, capacity) };
  }
  if (percentage === 100 && canServeAlone(release, turn))
    return { ...TO_STABLE, selection: { allTracks: false, revision } };
  return { ...TO_STABLE, selection: { allTracks: strategy === 'canary' && ready > 0, revision: '' } };
}

/** It takes every pod to get all of the traffic. Losing one is no reason to send it all back. */
function canServeAlone({ revision }: ReleaseState, turn: Turn): boolean {
  const { live, candidate, selection } = turn;
  const serving = readyPodsOf(candidate, revision) + readyPodsOf(live, revision);
  if (serving === 0) return false;
  if (selection?.revision !== revision) return serving >= sizeOf(turn);
  return serving * 2 >= sizeOf(turn) || serving >= (live?.readyReplicas ?? 0);
}

/** The percent of traffic that the candidate has, to a tenth. */
export function shareOf(release: ReleaseState, { live, candidate, selection, route }: Turn): number {
  if (release.httpRoute) return Math.round((route?.canaryPercent ?? 0) * 10) / 10;
  if (selection?.revision === release.revision) return 100;
  // Without a Service, as for workers on a queue, every pod that runs takes its part.
  if (selection && !selection.allTracks) return 0;
  const ready = readyPodsOf(candidate, release.revision);
  return ready && Math.round((1000 * ready) / (ready + (live?.readyReplicas ?? 0))) / 10;
}

/** Undefined once the Service, or the route's gateways, have taken up what `trafficOf` says. */
export function lagOf(release: ReleaseState, turn: Turn): Hindrance | undefined {
  const { selection, canaryPercent } = trafficOf(release, turn);
  const { httpRoute } = release;
  const lagging = (message: string) => ({ reason: Routine.traffic, message });
  if (httpRoute) {
    const { route } = turn;
    if (route?.fault && (canaryPercent > 0 || !route.observed)) return route.fault;
    if (!route || Math.abs(route.canaryPercent - canaryPercent) >= 0.5)
      return lagging(`the weights of HTTPRoute ${httpRoute} are being set`);
    return route.observed
      ? undefined
      : lagging(
          `no gateway has reported on the weights of HTTPRoute ${httpRoute}; check its parentRefs and their controller`,
        );
  }
  const live = turn.selection ?? (hasService(turn.spec) ? TO_STABLE.selection : selection);
  return live.allTracks === selection.allTracks && live.revision === selection.revision
    ? undefined
    : lagging("the Service's selector is being set");
}
