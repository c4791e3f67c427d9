import type { Controller } from '@kranix/controller';

const loaders = new Map<string, () => Promise<Controller>>([
  ['app', async () => (await import('@kranix/app')).appController],
]);

export const controllerNames = [...loaders.keys()];

/** Loads the named controllers, or all of them if none is named. */
export function loadControllers(names: readonly string[]): Promise<Controller[]> {
  const chosen = [...new Set(names.length > 0 ? names : controllerNames)];
  return Promise.all(chosen.map(loadController));
}

async function loadController(name: string): Promise<Controller> {
  const load = loaders.get(name);
  if (!load) throw new Error(`there is no controller "${name}"; choose from: ${controllerNames.join(', ')}`);
  return load();
}
