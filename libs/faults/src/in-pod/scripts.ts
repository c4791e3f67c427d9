// What runs in the ephemeral containers. These are shell scripts because they count against the pod's own memory
// limit, where Node would not fit. They keep to what both dash with coreutils and busybox have, and take every
// input from the environment. The kubelet rewrites "$$" in a command, so a script's own id is written "${$}".

/** How a script tells why it ended. */
export const Exit = {
  /** It was in place until its end, or it has killed. */
  done: 0,
  // With these it has changed nothing.
  late: 10,
  withdrawn: 11,
  unable: 12,
  noRoom: 13,
  notFound: 14,
  otherUser: 15,
  unkillable: 16,
  // With these it has.
  stopped: 20,
  lost: 21,
  unfinished: 22,
  crowded: 23,
  survived: 24,
} as const;

/** An ephemeral container can have no probe, so it logs this once its fault is in place. */
export const IN_PLACE = 'the fault is in place';

/** All containers of a pod share /dev/shm, and a file there needs no privilege and no common user. */
const STOP_FILE = '"/dev/shm/.$NAME"';

// A container that was held up may have its undoing queued right behind it, and gives that time to run.
const BEGIN = `set -u
before() { [ "$(date +%s)" -lt "$1" ]; }
trap 'exit ${Exit.stopped}' TERM
before $((ADDED_AT + 10)) || sleep 3
[ ! -e ${STOP_FILE} ] || exit ${Exit.withdrawn}
before "$START_BY" || exit ${Exit.late}`;

/** Needs a function `holds`. */
const HOLD = `while before "$ENDS_AT"; do
  [ ! -e ${STOP_FILE} ] || exit ${Exit.stopped}
  holds || exit ${Exit.lost}
  sleep 0.5
done`;

/** Where a pod shares one process namespace, children do not end with their parent. */
const END_CHILDREN = `trap 'trap "" TERM; kill 0' EXIT`;

/** Adding it first makes this succeed if there is none. */
const DELETE_TABLE = 'nft "add table inet $NAME; delete table inet $NAME"';

const partition = `${BEGIN}
trap '${DELETE_TABLE} || exit 1' EXIT
printf '%s\\n' "$RULES" | nft -f - || { trap - EXIT; exit ${Exit.unable}; }
echo '${IN_PLACE}'
holds() { nft list chain inet "$NAME" lose >/dev/null; }
${HOLD}`;

// The workers are nice only towards this script, which has to get its turn to end them.
const cpuHog = `${BEGIN}
${END_CHILDREN}
workers=
for _ in $(seq "$WORKERS"); do
  while :; do :; done &
  renice -n 19 -p "$!" >/dev/null
  workers="$workers $!"
done
holds() { for worker in $workers; do kill -0 "$worker" || return; done; }
echo '${IN_PLACE}'
${HOLD}`;

// dd fills its one block before it writes the first byte, and then waits on a pipe that nobody empties.
const memoryHog = `${BEGIN}
leaves_a_tenth() {
  set -- "$1" $(grep -E '^Mem(Total|Available):' /proc/meminfo)
  [ $(($6 - $1 * 1024)) -ge $(($3 / 10)) ]
}
leaves_a_tenth "$MEMORY_MB" || exit ${Exit.noRoom}
${END_CHILDREN}
outcome=${Exit.unfinished}
trap 'outcome=${Exit.done}; echo "${IN_PLACE}"' USR1
trap 'exit ${Exit.lost}' USR2
{ dd if=/dev/zero bs="\${MEMORY_MB}M" count=1 iflag=fullblock; kill -USR2 \${$}; } |
  { [ "$(head -c 1 | wc -c)" -eq 1 ] && kill -USR1 \${$} && exec sleep 86400; } &
holds() { leaves_a_tenth 0 || exit ${Exit.crowded}; }
${HOLD}
exit "$outcome"`;

/**
 * Needs a function `signals`, which is asked anew for each round, since a process that is starting changes its
 * handlers. The kernel looks at a CPU limit only when its timer finds the process running. On a busy node, signals
 * merge while the process waits for a core, and it gets one just after a tick, so no number of them is sure to do.
 * The last 40 s are kept for the signals that have had no turn, and for telling that the process has survived.
 */
export const PESTER = `has_time() { before $((ENDS_AT - 40)); }
pester() {
  at_least=$(($(date +%s) + 2))
  for _ in $(seq 500); do
    for _ in $(seq 1000); do kill "-$1" 1; done
    has_time || before "$at_least" || return
  done
}
pester_in_rounds() {
  while :; do
    for signal in $(signals); do pester "$signal"; done
    has_time || return
    sleep 1
  done
}`;

/**
 * The kernel drops a SIGKILL that a container's first process is sent from inside, but itself sends one to a process
 * that runs past its CPU limit. Signals that the process handles make an idle one run: first those that programs
 * shrug off (the C library's own, CHLD, URG, PIPE, WINCH, CONT), and last those that ask it to end. The limit cannot
 * be raised again, so it is only set on a process that can be expected to run. One that cannot, but has lost
 * a child, is given time to end by itself, as an init does.
 *
 * Processes are told by the container's id in their cgroup, so a restarted container is never hit. This script ends
 * with the container whose process namespace it is in.
 */
const kill = `${BEGIN}
field() { grep "^$2:" "/proc/$1/status" | cut -f 2; }
processes=$(grep -ls "$CONTAINER_ID" /proc/[0-9]*/cgroup | cut -d / -f 3 | sort -n)
main=$(for each in $processes; do [ "$(field "$each" PPid)" = 0 ] && echo "$each" && break; done)
[ -n "$main" ] || exit ${Exit.notFound}
owner="$(field "$main" Uid):$(field "$main" Gid)"
[ "$owner" = "$(id -u):$(id -g)" ] || { echo "$owner" >/dev/termination-log; exit ${Exit.otherUser}; }

outcome=${Exit.unkillable}
for each in $processes; do [ "$each" != 1 ] && kill -KILL "$each" && outcome=${Exit.survived}; done
[ "$main" = 1 ] || exit ${Exit.done}

signals() {
  handled=$(field 1 SigCgt | cut -c 8-)
  for signal in 33 17 23 13 28 18 14 1 12 10 2 3 15; do
    [ $((0x$handled >> (signal - 1) & 1)) = 0 ] || echo "$signal"
  done
}
cpu_time() { sed 's/.*) //' /proc/1/stat | cut -d ' ' -f 12,13; }
is_busy() { earlier=$(cpu_time); sleep 2; [ "$(cpu_time)" != "$earlier" ]; }
${PESTER}
until [ -n "$(signals)" ] || is_busy; do
  [ "$outcome" = ${Exit.survived} ] && has_time || exit "$outcome"
done

prlimit --pid 1 --cpu=0:0
pester_in_rounds
sleep 5
exit ${Exit.survived}`;

export const SCRIPTS = {
  'container-kill': kill,
  'network-partition': partition,
  'cpu-hog': cpuHog,
  'memory-hog': memoryHog,
};

export type InPodName = keyof typeof SCRIPTS;

/** A partition's rules outlive a script that was killed, so its undoing does not leave them to that script. */
export function undoScriptOf(fault: string): string {
  const stop = `touch ${STOP_FILE}`;
  return fault === 'network-partition' ? `${stop}; ${DELETE_TABLE}` : stop;
}
