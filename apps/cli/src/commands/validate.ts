import type { Host } from '../host.ts';
import { loadResources, type ManifestOptions } from '../manifests/load.ts';

export async function validate(paths: string[], options: ManifestOptions, { terminal }: Host): Promise<void> {
  const { summary } = await loadResources(paths, options, terminal);
  terminal.print(summary);
}
