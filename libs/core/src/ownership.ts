import { Reason, type WorkloadId } from '@kranix/core-api';
import { Annotation, KranixApp } from '@kranix/kranix-api';
import { controllerOf, type KubeObject } from '@kranix/kube';
import { ownerKey, ownerOf } from '@kranix/workload';
import { Refusal } from './refusal.ts';

export function isOurs(object: KubeObject, id: WorkloadId): boolean {
  return ownerOf(object) === ownerKey(id);
}

/** Throws unless the object, which is not ours, may be taken over. */
export function assertAdoptable(what: string, object: KubeObject, adopt: boolean): void {
  const app = ownerOf(object);
  const controller = controllerOf(object);
  const holder = app ? `${KranixApp.kind} ${app}` : controller && `${controller.kind} ${controller.name}`;
  if (adopt && !holder) return;
  const message = holder
    ? `${what} belongs to ${holder}; give this app another name`
    : `${what} already exists and is not this app's; delete it, rename the app, or annotate the app with ${Annotation.adopt}=true`;
  throw new Refusal({ reason: Reason.Conflict, message });
}
