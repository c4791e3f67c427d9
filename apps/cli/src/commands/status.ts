import { withClient, type ClusterOptions } from '../cluster/connect.ts';
import type { Host } from '../host.ts';
import { describeNoMatch, readApps } from '../status/query.ts';
import { appendingScreen, redrawingScreen } from '../status/screen.ts';
import { detailView, tableView } from '../status/views.ts';
import { watchApps } from '../status/watch.ts';

export interface StatusOptions extends ClusterOptions {
  namespace?: string;
  allNamespaces?: boolean;
  watch?: boolean;
}

export function status(name: string | undefined, options: StatusOptions, { terminal, env }: Host) {
  const { namespace, allNamespaces = false, watch } = options;
  const view = name === undefined || allNamespaces ? tableView({ allNamespaces }) : detailView;
  const redraw = watch && terminal.size && env.TERM !== 'dumb';
  const show = redraw ? redrawingScreen(terminal) : appendingScreen(terminal);

  return withClient(options, env, async (client) => {
    const query = { name, namespace: allNamespaces ? undefined : (namespace ?? client.defaultNamespace) };
    const noMatch = describeNoMatch(query);

    // A watch reads first too: a mistake in the command should end it, where a later failure is retried.
    const apps = await readApps(client, query);
    if (name !== undefined && apps.length === 0) {
      throw new Error(`${noMatch}; "kranix status -A" lists them all`);
    }
    show({ rows: view(apps), notice: apps.length === 0 ? noMatch : undefined });
    if (!watch) return;

    await watchApps(client, query, {
      signal: terminal.closed,
      onChange: (latest, outage) => {
        show({ rows: view(latest), notice: latest.length === 0 ? noMatch : undefined, outage });
      },
    });
  });
}
