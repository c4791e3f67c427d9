import { grantChartRbac, isWrite, startApiServer } from '@kranix/tools';
import { installCrds, startController } from './controller.ts';

/**
 * Gives a test file an API server with the CRDs, and a way to start controllers on it with the chart's
 * RBAC. With `shared`, one `component` runs for the whole file; others are ended after each test.
 */
export function useStack({ shared = false, component: usual = 'app' } = {}) {
  const started = [];
  async function launch({ env, values = {}, component = usual } = {}) {
    // A shard is a release of its own. In the same one, its Role would take the Lease from the default shard.
    const release = values.config?.operator?.shard ?? 'kranix';
    const kubeconfig = await grantChartRbac(stack.server, { subchart: component, values, release });
    return startController(kubeconfig, env, { component });
  }
  const stack = {
    /** Runs cases side by side under one controller, which each is given. For those that mostly wait. */
    together(title, env, cases) {
      describe(title, () => {
        let controller;
        beforeAll(async () => {
          controller = await launch({ env });
        });
        afterAll(() => controller?.stop('SIGKILL'));
        for (const [name, run] of Object.entries(cases)) it.concurrent(name, () => run(controller));
      });
    },

    /** `values` are those of the component's subchart. */
    async start(env = {}, values = {}, component = usual) {
      const controller = await launch({ env, values, component });
      started.push(controller);
      return controller;
    },

    /** The controller's requests to change something in a namespace, dry runs aside. */
    async writes(namespace) {
      return (await stack.server.requests())
        .filter((request) => request.namespace === namespace && !request.dryRun)
        .filter(isWrite)
        .map(
          ({ verb, resource, subresource }) => `${verb} ${resource}${subresource ? `/${subresource}` : ''}`,
        );
    },
  };

  beforeAll(async () => {
    stack.server = await startApiServer({ audit: true });
    await installCrds(stack.server);
    if (shared) stack.controller = await launch();
  });
  afterEach(() => Promise.all(started.splice(0).map((controller) => controller.stop('SIGKILL'))));
  afterAll(async () => {
    await stack.controller?.stop('SIGKILL');
    await stack.server?.stop();
  });
  return stack;
}
