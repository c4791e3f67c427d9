import { parseArgs } from 'node:util';
import { Client, messageOf } from '@kranix/kube';
import { loadConfig } from './config.ts';
import type { Controller } from './controller.ts';
import { installCrd } from './install-crds.ts';
import { runControllers } from './run.ts';

const USAGE = `Options:
  --config FILE      settings; KRANIX_<SECTION>_<KEY> overrides one
  --kubeconfig FILE  defaults to $KUBECONFIG, ~/.kube/config, then the pod's ServiceAccount
  --install-crds     apply this controller's CRDs, and exit`;

/** The whole command line of a controller's own image. Resolves to the exit code. */
export async function main(controller: Controller, args: string[], env: NodeJS.ProcessEnv): Promise<number> {
  try {
    const { values } = parseArgs({
      args,
      options: {
        config: { type: 'string' },
        kubeconfig: { type: 'string' },
        'install-crds': { type: 'boolean' },
        help: { type: 'boolean', short: 'h' },
      },
    });
    const { config, kubeconfig } = values;
    if (values.help) console.log(USAGE);
    else if (values['install-crds'])
      console.log(await installCrd(new Client({ kubeconfig, env }), controller.for));
    else await runControllers([controller], { config: loadConfig(config, env), kubeconfig, env });
    return 0;
  } catch (error) {
    console.error(JSON.stringify({ level: 'fatal', time: new Date(), msg: messageOf(error) }));
    return 1;
  }
}
