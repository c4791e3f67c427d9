import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { kubeletSettings } from '../kubelet-settings.ts';
import { pkiOf } from '../pki.ts';
import { nodeIp, podCidr, registryPort } from './network.ts';

/** Where Debian, Fedora and the plugins' own release put them. */
export const cniPluginDir = ['/usr/lib/cni', '/usr/libexec/cni', '/opt/cni/bin'].find((dir) =>
  existsSync(join(dir, 'ptp')),
);

/**
 * The kubelet, containerd and all that they run get one share of the CPU together, as under systemd. Left in
 * the root, each of their threads would get that much, and starting a few pods would starve the running ones.
 */
const RUNTIME_CGROUP = '/runtime';

/** The node's configuration files, by their path below `dir`. */
export function nodeConfigFiles(dir: string, maxOpenFiles: number): Record<string, string> {
  return {
    'containerd.toml': containerd(dir),
    // Whichever registry an image names, it is looked up by its path in ours.
    // containerd 1.6 ignores the file without a [host] table.
    'registries/_default/hosts.toml': `server = "http://${nodeIp}:${registryPort}"\n[host]\n`,
    'cni/pods.conflist': JSON.stringify(podNetwork),
    'kubelet.json': JSON.stringify(kubelet(dir, maxOpenFiles)),
    Corefile: coreDns(dir),
  };
}

const podNetwork = {
  cniVersion: '0.4.0',
  name: 'pods',
  plugins: [{ type: 'ptp', ipam: { type: 'host-local', subnet: podCidr, routes: [{ dst: '0.0.0.0/0' }] } }],
};

function containerd(dir: string): string {
  return `version = 2
root = "${dir}/containerd"
cgroup.path = "${RUNTIME_CGROUP}"

[plugins."io.containerd.internal.v1.opt"]
path = "${dir}/containerd/opt"

[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "kranix/pause:1"
registry.config_path = "${dir}/registries"
cni.bin_dir = "${cniPluginDir ?? ''}"
cni.conf_dir = "${dir}/cni"
# The host may itself be a container, which is not allowed these.
restrict_oom_score_adj = true
disable_apparmor = true
disable_hugetlb_controller = true
`;
}

function kubelet(dir: string, maxOpenFiles: number) {
  return {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    ...kubeletSettings,
    authentication: { x509: { clientCAFile: pkiOf(dir).ca.cert } },
    cgroupDriver: 'cgroupfs',
    kubeletCgroups: RUNTIME_CGROUP,
    clusterDomain: 'cluster.local',
    clusterDNS: [nodeIp],
    resolvConf: '',
    volumePluginDir: join(dir, 'volume-plugins'),
    // The defaults ask for more than a process in a container may take.
    oomScoreAdj: 0,
    maxOpenFiles,
    // The host's swap and its full disk are no reason to refuse pods or to delete images.
    failSwapOn: false,
    evictionHard: { 'memory.available': '100Mi' },
    imageGCHighThresholdPercent: 100,
  };
}

function coreDns(dir: string): string {
  return `cluster.local {
  bind ${nodeIp}
  ready
  kubernetes {
    kubeconfig ${dir}/node.kubeconfig kranix
  }
}
`;
}
