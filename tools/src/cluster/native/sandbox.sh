#!/usr/bin/env bash
# Runs a command where a kubelet can take the machine over without changing the real one.
#
#   sandbox.sh DIR NODE_NAME NODE_IP COMMAND...
#
# Killing the process in DIR/sandbox.pid ends everything inside; DIR/cgroups lists what is left to remove.
set -euo pipefail

dir=$1 node_name=$2 node_ip=$3

# Prints "controllers path" for each cgroup v1 hierarchy that this process is in.
hierarchies() { awk -F: '$2 != "" { print $2, $3 }' /proc/self/cgroup; }

# Below the caller's own cgroups, so that pods count against whatever limits the caller has.
nest_cgroups() {
  local controllers path cgroup setting
  while read -r controllers path; do
    cgroup=/sys/fs/cgroup/${controllers#name=}${path%/}/$(basename "$dir")
    echo "$cgroup" >>"$dir/cgroups"
    mkdir "$cgroup"
    # A new cpuset has no CPUs and no memory, and accepts no process until it does.
    for setting in cpuset.cpus cpuset.mems; do
      if [[ -f $cgroup/$setting ]]; then cat "$cgroup/../$setting" >"$cgroup/$setting"; fi
    done
    echo $$ >"$cgroup/cgroup.procs"
  done < <(hierarchies)
}

# Mounted afresh inside a cgroup namespace, each hierarchy has our own cgroup as its root.
mount_cgroups() {
  local controllers options
  mount -t tmpfs cgroups /sys/fs/cgroup
  while read -r controllers _; do
    options=$controllers
    if [[ $controllers == name=* ]]; then options=none,$controllers; fi
    mkdir "/sys/fs/cgroup/${controllers#name=}"
    mount -t cgroup -o "$options" cgroup "/sys/fs/cgroup/${controllers#name=}"
  done < <(hierarchies)
}

# Shows the sandbox a file of ours with the given content, in place of the host's.
shadow_file() {
  local copy=$dir/shadow/${1//\//_}
  echo "$2" >"$copy"
  mount --bind "$copy" "$1"
}

shadow_host() {
  mkdir "$dir/shadow"
  # The kubelet sets these for the whole kernel, unless they already read as it wants.
  shadow_file /proc/sys/vm/overcommit_memory 1
  shadow_file /proc/sys/vm/panic_on_oom 0
  shadow_file /proc/sys/kernel/panic 10
  shadow_file /proc/sys/kernel/panic_on_oops 1
  shadow_file /proc/sys/kernel/keys/root_maxkeys 1000000
  shadow_file /proc/sys/kernel/keys/root_maxbytes 25000000
  # The host's resolver is out of reach. Without one, a lookup fails at once instead of timing out.
  if [[ -e /etc/resolv.conf ]]; then shadow_file /etc/resolv.conf ''; fi

  local folder
  for folder in /var/lib/kubelet /var/lib/cni /var/log; do
    mkdir -p "$folder" "$dir/shadow$folder"
    mount --bind "$dir/shadow$folder" "$folder"
  done
  mount -t tmpfs run /run
  mount -t tmpfs etcd "$dir/etcd" # In memory, fsync costs nothing.
}

create_network() {
  hostname "$node_name"
  ip link set lo up
  # A bridge with no ports. The default route leads nowhere, but a packet for a Service needs some
  # route before kube-proxy's rules get to rewrite it.
  ip link add uplink type bridge
  ip address add "$node_ip/24" dev uplink
  ip link set uplink up
  ip route add default dev uplink
  echo 1 >/proc/sys/net/ipv4/ip_forward # Belongs to this network namespace.
}

# The script runs twice: outside, to make the namespaces, and then as their first process.
if [[ $$ != 1 ]]; then
  echo $$ >"$dir/sandbox.pid"
  nest_cgroups
  exec unshare --cgroup --ipc --mount --net --uts --pid --mount-proc --fork --kill-child "$0" "$@"
fi

mkdir "$dir/etcd"
create_network
shadow_host
mount_cgroups
# The kubelet and containerd pass volumes on by propagation. unshare has cut the link to the host.
mount --make-rshared /
unset {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY

# Not exec: the first process has to reap orphans, which bash does while it waits.
"${@:4}" &
wait $!
