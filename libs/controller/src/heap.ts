import { setFlagsFromString } from 'node:v8';

/**
 * Fits V8's young generation to a controller, whose garbage is small and short-lived. Set here rather than
 * on Node's command line, so that it holds however the process is started. V8 reads both at each collection.
 */
export function tuneHeap(): void {
  // Keeps the size that loading the code grew it to. One burst of work would otherwise add 100 MiB.
  setFlagsFromString('--semi-space-growth-factor=1');
  // At that size, waking helper threads costs more than they save.
  setFlagsFromString('--no-parallel-scavenge');
}
