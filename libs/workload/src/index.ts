export * from './children.ts';
export { digest } from './digest.ts';
export { ownerOf } from './owner.ts';
export { renderTemplate } from './pod-template.ts';
export { render } from './render.ts';
export { revisionOf } from './revision.ts';
export { idOf, ownerReferenceTo, servicePortsOf, toWorkload, type Release } from './workload.ts';
