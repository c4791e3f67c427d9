export * from './children.ts';
export { digest } from './digest.ts';
export { renderTemplate } from './pod-template.ts';
export { render } from './render.ts';
export { revisionOf } from './revision.ts';
export { idOf, ownerReferenceTo, toWorkload, type Release } from './workload.ts';
