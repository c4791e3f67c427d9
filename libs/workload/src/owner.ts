import { Annotation, KranixApp } from '@kranix/kranix-api';
import { controllerOf, keyOf, type KubeObject } from '@kranix/kube';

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
