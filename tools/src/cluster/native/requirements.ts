import { existsSync } from 'node:fs';
import { findProgram } from '../../process/find-program.ts';
import { cniPluginDir } from './node-config.ts';

const programs = [
  ...['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'kubelet', 'kube-proxy'],
  ...['coredns', 'crane', 'containerd', 'ctr', 'runc', 'busybox', 'iptables', 'conntrack', 'ip', 'unshare'],
];

/** What the native cluster needs and this host lacks. */
export function unmetRequirements(): string[] {
  if (process.platform !== 'linux') return ['Linux'];
  if (!existsSync('/sys/fs/cgroup/memory')) return ['cgroup v1'];
  if (process.geteuid?.() !== 0) return ['root'];
  return [...programs.filter((name) => !findProgram(name)), ...(cniPluginDir ? [] : ['the CNI plugins'])];
}
