import type { Tally } from '../load/load.ts';
import { factsOf, type Fact } from './facts.ts';
import { faultOf } from './judges/coverage.ts';
import { samplesOf, trendsOf, type Measure } from './judges/memory.ts';
import type { Verdict } from './judges/verdict.ts';
import { COMPONENTS, type AppName } from './names.ts';
import type { Plan } from './schedule.ts';

export interface Report extends Plan {
  facts: Fact[];
  verdicts: Verdict[];
  traffic: (Tally & { app: AppName })[];
  seconds?: { faults: number; settling: number };
  /** Why the run could not go on. */
  error?: string;
  /** The folder with the logs and the timeline of a run that has failed. */
  evidence?: string;
}

/** An invariant that was never put to the test has not held. */
export function hasPassed({ error, verdicts }: Pick<Report, 'error' | 'verdicts'>): boolean {
  return !error && verdicts.every((verdict) => outcomeOf(verdict) === 'held');
}

function outcomeOf({ violations, occasions }: Verdict): string {
  if (violations.length > 0) return 'BROKEN';
  return occasions > 0 ? 'held' : 'UNTESTED';
}

export function formatReport(report: Report): string {
  const { seed, minutes, facts, verdicts, seconds, error, evidence } = report;
  const done = factsOf(facts, 'ended').map(({ action }) => action);
  const times =
    seconds && `steps for ${seconds.faults.toFixed(0)} s, settled ${seconds.settling.toFixed(0)} s later`;
  const rows: [string, string | undefined][] = [
    ['seed', `${seed}, for ${minutes} min`],
    ['time', times],
    ['faults', counted(done.flatMap((action) => faultOf(action) ?? []))],
    ['edits', counted(done.filter((action) => !faultOf(action)).map((action) => action.do))],
    ['too late', counted(factsOf(facts, 'skipped').map(({ action }) => faultOf(action) ?? action.do))],
    ...report.traffic.map((tally): [string, string] => ['requests', describeTraffic(tally)]),
    ['SIGTERM', describeHandOvers(facts, 'SIGTERM')],
    ['SIGKILL', describeHandOvers(facts, 'SIGKILL')],
    ['resident', describeMemory(facts, 'resident memory')],
    ['live heap', describeMemory(facts, 'live heap')],
    ...verdicts.flatMap((verdict): [string, string][] => [
      [outcomeOf(verdict), `${verdict.claim} (${verdict.unit}: ${verdict.occasions})`],
      ...verdict.violations.map((violation): [string, string] => ['', `  ${violation}`]),
    ]),
    ['ERROR', error],
    ['evidence', evidence],
  ];
  const lines = rows.flatMap(([name, text]) => (text ? `${name.padEnd(9)} ${text}` : []));
  return [...lines, hasPassed(report) ? 'The soak has passed.' : 'The soak has FAILED.'].join('\n');
}

function counted(names: string[]): string {
  const groups = Map.groupBy(names.toSorted(), (name) => name);
  return [...groups].map(([name, { length }]) => `${length} ${name}`).join(', ');
}

function describeTraffic({ app, sent, lost, failures }: Report['traffic'][0]): string {
  const causes = Object.entries(failures).map(([cause, count]) => `${count} "${cause}"`);
  return `${app}: ${lost} of ${sent} failed${causes.length > 0 ? ': ' : ''}${causes.join(', ')}`;
}

function describeHandOvers(facts: Fact[], signal: string): string {
  const times = factsOf(facts, 'hand-over').filter((each) => each.signal === signal);
  return [...Map.groupBy(times, ({ controller }) => controller)]
    .map(([controller, each]) => `${controller} ${each.map(({ ms }) => (ms / 1000).toFixed(2)).join(' ')} s`)
    .join(', ');
}

function describeMemory(facts: Fact[], measure: Measure): string {
  const trends = trendsOf(facts, measure);
  return COMPONENTS.flatMap((component) => {
    const samples = samplesOf(facts, measure).filter((sample) => sample.component === component);
    if (samples.length === 0) return [];
    const growths = trends.filter((trend) => trend.component === component).map(({ from, to }) => to - from);
    const growth = Math.max(...growths);
    const trend = growths.length > 0 ? ` (${growth < 0 ? '' : '+'}${growth.toFixed(1)})` : '';
    return `${component} ${Math.max(...samples.map(({ mib }) => mib)).toFixed(0)} MiB${trend}`;
  }).join(', ');
}
