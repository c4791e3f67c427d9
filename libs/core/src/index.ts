export { ClusterCore } from './core.ts';
