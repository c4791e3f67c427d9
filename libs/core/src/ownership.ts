import { Reason, type WorkloadId } from '@kranix/core-api';
import { Annotation, KranixApp } from '@kranix/kranix-api';
import { controllerOf, keyOf, type KubeObject } from '@kranix/kube';
import { ownerKey } from '@kranix/workload';
import { Refusal } from './refusal.ts';

/**
 * The `namespace/name` of the app that an object belongs to. It goes by name and not by UID, so that
 * children are still ours after a restore from backup; and either mark is enough, so that removing
 * one is an edit like any other.
 */
export function ownerOf(object: KubeObject): string | undefined {
  const { namespace, annotations } = object.metadata;
  const controller = controllerOf(object);
  if (!controller) return annotations?.[Annotation.owner];
  const isApp = controller.kind === KranixApp.kind && controller.apiVersion.startsWith('kranix.io/');
  return isApp ? keyOf({ namespace, name: controller.name }) : undefined;
}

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
