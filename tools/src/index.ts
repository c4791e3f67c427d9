export { grantChartRbac, installChart, type ChartOptions } from './chart/chart.ts';
export { startApiServer, type ApiServer, type AuditedApiServer } from './cluster/api-server.ts';
export type { AuditedRequest } from './cluster/audit.ts';
export { helm, kubectl, type ClusterAccess } from './cluster/clients.ts';
export { kubeconfigFor } from './cluster/kubeconfig.ts';
export { startDaemon, type Daemon } from './process/daemon.ts';
export { run } from './process/run.ts';
export { repoRoot } from './repo-root.ts';
export { waitFor } from './wait-for.ts';
