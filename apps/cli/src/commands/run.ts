import { loadConfig, runControllers } from '@kranix/controller';
import { withClient, type ClusterOptions } from '../cluster/connect.ts';
import { ensureLeaseNamespace, requireCrd } from '../cluster/prepare.ts';
import { loadControllers } from '../controllers.ts';
import type { Host } from '../host.ts';

export interface RunOptions extends ClusterOptions {
  config?: string;
}

export async function run(names: string[], options: RunOptions, { terminal, env }: Host): Promise<void> {
  const controllers = await loadControllers(names);
  const config = loadConfig(options.config, env);
  const { namespaces, leader_election, leader_election_namespace } = config.operator;

  await withClient(options, env, async (client) => {
    for (const controller of controllers) await requireCrd(client, controller.for, namespaces[0]);
    if (leader_election) await ensureLeaseNamespace(client, leader_election_namespace, terminal);
  });
  await runControllers(controllers, { ...options, config, env });
}
