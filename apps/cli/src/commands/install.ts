import { installCrd } from '@kranix/controller';
import { kinds } from '@kranix/kranix-api';
import { withClient, type ClusterOptions } from '../cluster/connect.ts';
import type { Host } from '../host.ts';

export function install(options: ClusterOptions, { terminal, env }: Host): Promise<void> {
  return withClient(options, env, async (client) => {
    for (const kind of kinds) terminal.print(await installCrd(client, kind));
  });
}
