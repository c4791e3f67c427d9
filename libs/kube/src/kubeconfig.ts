import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import type { User } from '@kubernetes/client-node';
// Not from the package's index, which would bring in every generated client.
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { parse } from 'yaml';

export interface KubeconfigSource {
  /** A kubeconfig file. Without one: `$KUBECONFIG`, then `~/.kube/config`, then the pod's ServiceAccount. */
  kubeconfig?: string;
  /** Defaults to the current context. */
  context?: string;
  env?: NodeJS.ProcessEnv;
}

interface RawUser {
  name: string;
  user?: { tokenFile?: string };
}

interface ExecPlugin {
  apiVersion?: string;
  command: string;
  env?: { name: string; value: string }[] | null;
}

/** Finds and merges kubeconfig files as kubectl does, except that it never falls back to localhost:8080. */
export function loadKubeconfig({ kubeconfig, context, env = {} }: KubeconfigSource): KubeConfig {
  const listed = env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  const candidates = kubeconfig
    ? [kubeconfig]
    : listed.length > 0
      ? listed
      : [join(homedir(), '.kube/config')];
  const files = candidates.filter((file) => existsSync(file));
  const config = new KubeConfig();

  if (files.length === 0) {
    if (kubeconfig || !env.KUBERNETES_SERVICE_HOST) {
      throw new Error(
        `no kubeconfig at ${candidates.join(' or ')}; pass --kubeconfig FILE or set KUBECONFIG`,
      );
    }
    config.loadFromCluster();
    return config;
  }

  // Lookups take the first entry of a name, so the first file wins.
  const parts = files.map(readKubeconfig);
  config.loadFromOptions({
    clusters: parts.flatMap((part) => part.clusters),
    contexts: parts.flatMap((part) => part.contexts),
    users: parts.flatMap((part) => part.users),
    currentContext: context ?? parts.find((part) => part.currentContext)?.currentContext ?? '',
  });
  if (!config.getCurrentCluster()) {
    const fault = config.currentContext
      ? `no cluster for context "${config.currentContext}"`
      : 'no current context';
    const contexts = config.contexts.map(({ name }) => name).join(', ') || 'none';
    throw new Error(`${files.join(', ')} has ${fault}; its contexts are: ${contexts}`);
  }
  return config;
}

function readKubeconfig(file: string): KubeConfig {
  const config = new KubeConfig();
  const text = readFileSync(file, 'utf8');
  if (!text.trim()) return config;

  let users: RawUser[] | null | undefined;
  try {
    config.loadFromFile(file);
    ({ users } = parse(text, { logLevel: 'error' }) as { users?: RawUser[] | null });
  } catch {
    // The parser's message quotes the lines around the fault, which can hold a token.
    throw new Error(
      `${file} is not a valid kubeconfig; "kubectl config view --kubeconfig ${file}" shows why`,
    );
  }
  config.users = config.users.map((user) => {
    const tokenFile = users?.find(({ name }) => name === user.name)?.user?.tokenFile;
    return tokenFile ? withTokenFile(user, resolve(dirname(file), tokenFile)) : withExecContract(user, file);
  });
  return config;
}

/** client-node ignores the standard `tokenFile` key, but re-reads a file named in this form. */
function withTokenFile(user: User, tokenFile: string): User {
  return { ...user, token: undefined, authProvider: { name: 'tokenFile', config: { tokenFile } } };
}

/** Credential plugins expect KUBERNETES_EXEC_INFO, and a relative command to be found beside the file. */
function withExecContract(user: User, file: string): User {
  const plugin = user.exec as ExecPlugin | null | undefined;
  if (!plugin) return user;
  const info = { apiVersion: plugin.apiVersion, kind: 'ExecCredential', spec: { interactive: false } };
  const exec: ExecPlugin = {
    ...plugin,
    command: plugin.command.includes('/') ? resolve(dirname(file), plugin.command) : plugin.command,
    env: [...(plugin.env ?? []), { name: 'KUBERNETES_EXEC_INFO', value: JSON.stringify(info) }],
  };
  return { ...user, exec };
}
