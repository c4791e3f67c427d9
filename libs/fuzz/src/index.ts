export { expectUnderCap } from './cap.ts';
export { cutter, joined, mutated, mutatedBytes, mutatedJson, oddKey, textOf } from './inputs.ts';
export { LeaseProbe } from './lease-probe.ts';
export { fuzzing } from './settings.ts';
