import { factsOf, type Fact } from '../facts.ts';
import { LONG_MINUTES } from '../schedule.ts';
import { faultOf, judgeCoverage } from './coverage.ts';
import { judgeExits } from './exits.ts';
import { judgeHandOver } from './hand-over.ts';
import { judgeJobs } from './jobs.ts';
import { judgeMemory, MEASURES } from './memory.ts';
import { judgePipelineGates } from './pipeline-gates.ts';
import { judgeReleaseGates } from './release-gates.ts';
import { judgeSecrets } from './secrets.ts';
import { judgeServing } from './serving.ts';
import type { Verdict } from './verdict.ts';

/** What was amiss when the run stopped waiting for the clusters to settle. */
export interface Ending {
  unsettled: string[];
  orphans: string[];
}

/** The invariants that hold at every moment. */
export function judgeSoFar(facts: readonly Fact[]): Verdict[] {
  const judges = [judgeServing, judgeSecrets, judgePipelineGates, judgeReleaseGates, judgeJobs, judgeExits];
  return judges.map((judge) => judge(facts));
}

/** A run that stopped early has no `ending`, and so has not tested what only its end can show. */
export function judgeAll(
  facts: readonly Fact[],
  ending: Ending | undefined,
  { minutes, timed }: { minutes: number; timed: boolean },
): Verdict[] {
  const edits = factsOf(facts, 'ended').filter(({ action }) => !faultOf(action));
  return [
    ...judgeSoFar(facts),
    {
      claim: 'nothing is orphaned',
      occasions: ending ? factsOf(facts, 'deleting').length : 0,
      unit: 'apps deleted',
      violations: ending?.orphans ?? [],
    },
    {
      claim: 'everything converges',
      occasions: ending ? edits.length : 0,
      unit: 'edits',
      violations: ending?.unsettled ?? [],
    },
    ...(timed ? [judgeHandOver(facts, 'SIGTERM'), judgeHandOver(facts, 'SIGKILL')] : []),
    ...(minutes >= LONG_MINUTES ? MEASURES.map((measure) => judgeMemory(facts, measure)) : []),
    judgeCoverage(facts),
  ];
}
