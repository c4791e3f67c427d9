import { constants, PerformanceObserver, type PerformanceEntry } from 'node:perf_hooks';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

/** Each of the young generation's two halves doubles until it is past this, which is at 8 MiB. */
const ENOUGH_YOUNG_BYTES = 6 * 2 ** 20;

/** Where objects end up. Compiled code is apart, and grows for as long as functions turn hot. */
const OLD_SPACES = ['old_space', 'large_object_space'];

let isTuned = false;
let liveBytes: number | undefined;

/** What outlived the latest full collection, if there has been one. Unlike resident memory, it holds no garbage. */
export const liveHeapBytes = (): number | undefined => liveBytes;

/**
 * Fits V8's heap to a controller, whose garbage is small and short-lived. Set here rather than
 * on Node's command line, so that it holds however the process is started. V8 reads them each time it needs them.
 */
export function tuneHeap(): void {
  if (isTuned) return;
  isTuned = true;
  limitYoungGeneration();
  watchLiveHeap();
  // At that size, waking helper threads costs more than they save.
  setFlagsFromString('--no-parallel-scavenge');
  // Left to itself on a large machine, the old generation grows up to fourfold between collections.
  setFlagsFromString('--heap-growing-percent=50');
  // Or a burst can end without one full collection, with twice as much in the heap as is alive.
  setFlagsFromString('--incremental-marking-hard-trigger=50');
  // A controller has no hot loop that would repay the top compiler's memory. The middle one stays on.
  setFlagsFromString('--no-turbofan');
  // All of a pass's functions turn hot together, and the middle compiler would free none's workspace until it
  // had compiled the last. That is 15 MiB at the peak.
  setFlagsFromString('--no-maglev-destroy-on-background');
}

/**
 * Unlimited, one burst of work adds 100 MiB; at its first size, work takes a tenth more CPU. V8 takes a limit only
 * on the command line, so growth is turned on and off here. It is off until the code has loaded.
 */
function limitYoungGeneration(): void {
  let factor = 1;
  const apply = () => setFlagsFromString(`--semi-space-growth-factor=${factor}`);
  apply();
  new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');
    const wanted = young && young.space_used_size + young.space_available_size < ENOUGH_YOUNG_BYTES ? 2 : 1;
    if (wanted === factor) return;
    factor = wanted;
    apply();
  }).observe({ entryTypes: ['gc'] });
}

function watchLiveHeap(): void {
  const isFull = ({ detail }: PerformanceEntry & { detail?: { kind?: number } }) =>
    detail?.kind === constants.NODE_PERFORMANCE_GC_MAJOR;
  new PerformanceObserver((collections) => {
    if (!collections.getEntries().some(isFull)) return;
    liveBytes = getHeapSpaceStatistics()
      .filter(({ space_name }) => OLD_SPACES.includes(space_name))
      .reduce((sum, { space_used_size }) => sum + space_used_size, 0);
  }).observe({ entryTypes: ['gc'] });
}
