import { median } from '../../bench/measure.ts';
import { factsOf, type Fact } from '../facts.ts';
import { COMPONENTS } from '../names.ts';
import type { Verdict } from './verdict.ts';

type Sample = Fact & { is: 'memory' };
export type Measure = Sample['measure'];

export const MEASURES: Measure[] = ['resident memory', 'live heap'];

/** A process that worked for less says nothing about leaks. */
const LEAST_SPAN_MS = 180_000;
const MOST_GROWTH = 0.15;
/** What the last doubling of V8's young generation adds. A burst of work may bring that about at any time. */
const YOUNG_MIB = 8;

export interface Trend {
  component: string;
  process: string;
  /** The medians, in MiB, of the second and the last third of its samples. The first is for warming up. */
  from: number;
  to: number;
  /** The largest rise from one sample to the next, between the middles of those thirds. */
  step: number;
}

export function samplesOf(facts: readonly Fact[], measure: Measure): Sample[] {
  return factsOf(facts, 'memory').filter((sample) => sample.measure === measure);
}

/** One for each process that has worked for long enough. A restart would hide a leak, so none spans two. */
export function trendsOf(facts: readonly Fact[], measure: Measure): Trend[] {
  return [...Map.groupBy(samplesOf(facts, measure), ({ process }) => process)].flatMap(
    ([process, samples]) => {
      const [first, last] = [samples[0], samples.at(-1)];
      if (!first || !last || samples.length < 9 || last.at - first.at < LEAST_SPAN_MS) return [];
      const third = Math.floor(samples.length / 3);
      const sizes = samples.slice(-2 * third).map(({ mib }) => mib);
      const [from, to] = [median(sizes.slice(0, third)), median(sizes.slice(third))];
      const margin = Math.floor((third - 1) / 2);
      return {
        component: first.component,
        process,
        from,
        to,
        step: stepIn(sizes.slice(margin, sizes.length - margin)),
      };
    },
  );
}

/** Only a rise that lasts counts, or a spike would excuse a leak. */
function stepIn(sizes: number[]): number {
  const riseAt = (index: number) => Math.min(...sizes.slice(index)) - Math.max(...sizes.slice(0, index));
  return Math.max(0, ...sizes.slice(1).map((_, before) => riseAt(before + 1)));
}

/** The live heap shows a leak of objects, and resident memory any other. Only that may take one step. */
export function judgeMemory(facts: readonly Fact[], measure: Measure): Verdict {
  const trends = trendsOf(facts, measure);
  const excused = (step: number) => (measure === 'resident memory' && step <= YOUNG_MIB ? step : 0);
  const violations = trends
    .filter(({ from, to, step }) => to - excused(step) > from * (1 + MOST_GROWTH))
    .map(({ process, from, to }) => `${process} grew from ${from.toFixed(1)} to ${to.toFixed(1)} MiB`);
  const unjudged = COMPONENTS.filter((name) => !trends.some(({ component }) => component === name));
  const isWhole = unjudged.length === 0;
  return {
    claim: `every component's ${measure} is flat`,
    occasions: isWhole ? trends.length : 0,
    unit: isWhole ? 'long-lived processes' : `long-lived processes of ${unjudged.join(', ')}`,
    violations,
  };
}
