import type { Kind, KubeObject } from '@kranix/kube';
import type { Controller, ServiceName, Site } from './names.ts';
import type { Quality, Signal, Step } from './schedule.ts';

/** What the run does. Each is recorded on the safe side of its deed, so that no watch can be ahead of it. */
type Deed =
  | { is: 'began' | 'ended' | 'skipped'; id: number; action: Step['action'] }
  | { is: 'releasing'; app: string; version: string; quality: Quality }
  | { is: 'deciding'; run: string; image: string; approves: boolean }
  /** The app and the KranixSecret of this name. */
  | { is: 'deleting'; name: string }
  /** `felt` means that a status has shown the outage. */
  | { is: 'stopped' | 'felt' | 'resuming'; service: ServiceName }
  | { is: 'hand-over'; controller: Controller; signal: Signal; ms: number };

/** What the clusters show. */
type Sighting =
  /** The ready pods that an app's Service selects. */
  | { is: 'serving'; site: Site; app: string; pods: string[] }
  /** What Deployment `<app>` is set to. */
  | { is: 'deployed'; app: string; version?: string; image: string }
  /** Its keys that have a value, or none if it is gone. */
  | { is: 'secret'; name: string; keys: string[] }
  | { is: 'run'; run: string; stages: { name: string; phase: string; reason?: string }[] }
  /** A Job or a Job's pod. `work` names what it is for, whatever it is called. */
  | { is: 'worker'; kind: string; work: string; uid: string }
  | { is: 'exit'; pod: string; code: number; reason?: string }
  | {
      is: 'memory';
      measure: 'resident memory' | 'live heap';
      component: string;
      process: string;
      mib: number;
    }
  /** Only for whoever reads the timeline. */
  | { is: 'note'; text: string };

export type Happening = Deed | Sighting;

/** `at` is in milliseconds since the watches began. */
export type Fact = Happening & { at: number };

export function factsOf<Is extends Fact['is']>(facts: readonly Fact[], is: Is) {
  return facts.filter((fact): fact is Fact & { is: Is } => fact.is === is);
}

/** The objects of a kind as they are now, by default in the hub. */
export type Lookup = <T extends KubeObject>(kind: Kind<T>, site?: Site) => T[];
