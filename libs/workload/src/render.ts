import type { KranixApp } from '@kranix/kranix-api';
import type { KubeObject } from '@kranix/kube';
import { childrenOf } from './children.ts';
import { renderTemplate } from './pod-template.ts';
import { revisionOf } from './revision.ts';
import { toWorkload } from './workload.ts';

/** The objects that a first deploy of a valid app creates. */
export function render(app: KranixApp): KubeObject[] {
  const workload = toWorkload(app, { revision: revisionOf(app), template: renderTemplate(app) });
  const { deployments, service, autoscaler } = childrenOf(workload);
  return [...deployments, service, autoscaler].filter((child) => child !== undefined);
}
