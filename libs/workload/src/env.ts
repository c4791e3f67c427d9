import type { EnvVar } from '@kranix/kube';

export function toEnvVars(env: Record<string, string> = {}): EnvVar[] {
  return Object.entries(env)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, value]) => (value ? { name, value } : { name }));
}

/**
 * Moves each variable after those that it mentions. The kubelet expands `$(NAME)` only from earlier
 * entries, and `spec.env` is a map, whose order the API server does not keep.
 */
export function inReferenceOrder(env: EnvVar[]): EnvVar[] {
  const byName = new Map(env.map((variable) => [variable.name, variable]));
  const visited = new Set<EnvVar>();
  const ordered: EnvVar[] = [];
  const visit = (variable: EnvVar | undefined) => {
    if (!variable || visited.has(variable)) return;
    visited.add(variable);
    // `$$` is an escaped dollar sign.
    for (const [, name] of variable.value?.matchAll(/\$\$|\$\(([^)$]+)\)/g) ?? [])
      if (name) visit(byName.get(name));
    ordered.push(variable);
  };
  env.forEach(visit);
  return ordered;
}
