// The judges that read the timeline. Each row is a story, with the violations that it has to give.
import { formatReport, hasPassed } from '../report.ts';
import { judgeCoverage } from './coverage.ts';
import { judgeExits } from './exits.ts';
import { judgeHandOver } from './hand-over.ts';
import { judgeAll } from './index.ts';
import { judgeJobs } from './jobs.ts';
import { judgePipelineGates } from './pipeline-gates.ts';
import { judgeReleaseGates } from './release-gates.ts';
import { judgeSecrets } from './secrets.ts';
import { judgeServing } from './serving.ts';

const timeline = (story) => story.map((happening, index) => ({ at: index * 1000, ...happening }));

function judges(judge, rows) {
  it.each(rows)('%s', (_rule, story, occasions, violations) => {
    expect(judge(timeline(story))).toMatchObject({
      occasions,
      violations: violations.map((text) => expect.stringContaining(text)),
    });
  });
}

describe('serving', () => {
  const serving = (pods, site = 'hub') => ({ is: 'serving', site, app: 'web', pods });
  judges(judgeServing, [
    ['allows a rolling update', [serving([]), serving(['a']), serving(['a', 'b']), serving(['b'])], 1, []],
    [
      'catches one moment without a pod',
      [serving(['a']), serving([]), serving(['b'])],
      1,
      ['at 1.0s, web in the hub'],
    ],
    [
      'judges each cluster alone',
      [serving(['a'], 'member'), serving(['b']), serving([], 'member')],
      1,
      ['in the member'],
    ],
    ['allows a deletion', [serving(['a']), { is: 'deleting', name: 'web' }, serving([])], 0, []],
    [
      "takes no other app's deletion for an excuse",
      [serving(['a']), { is: 'deleting', name: 'x' }, serving([])],
      1,
      ['web'],
    ],
  ]);
});

describe('secrets', () => {
  const secret = (...keys) => ({ is: 'secret', name: 'db', keys });
  const outage = { is: 'felt', service: 'vault' };
  judges(judgeSecrets, [
    ['allows one that outlasts an outage', [secret('PASSWORD'), outage], 1, []],
    [
      'catches one that is empty for a moment',
      [secret('PASSWORD'), outage, secret(), secret('PASSWORD')],
      1,
      ['db'],
    ],
    ['allows a deletion', [secret('PASSWORD'), { is: 'deleting', name: 'db' }, secret()], 0, []],
    ['counts no outage while it has seen no Secret', [outage], 0, []],
  ]);
});

describe('pipeline gates', () => {
  const run = (smoke, production, reason) => ({
    is: 'run',
    run: 'one',
    stages: [
      { name: 'smoke', phase: smoke },
      { name: 'production', phase: production, reason },
    ],
  });
  const held = run('Succeeded', 'Waiting', 'AwaitingApproval');
  const promoting = run('Succeeded', 'Running');
  const approval = (more) => ({ is: 'deciding', run: 'one', image: 'web:v2', approves: true, ...more });
  const deployed = (image) => ({ is: 'deployed', app: 'production', image });
  judges(judgePipelineGates, [
    [
      'allows an approved run',
      [deployed('web:v1'), held, approval(), promoting, deployed('web:v2@sha256:0')],
      1,
      [],
    ],
    ['catches a start ahead of the approval', [held, promoting, approval()], 1, ['without an approval']],
    [
      'catches a start after a rejection',
      [held, approval({ approves: false }), promoting],
      1,
      ['without an approval'],
    ],
    [
      "catches a start on another run's approval",
      [approval({ run: 'two' }), promoting],
      0,
      ['without an approval'],
    ],
    [
      'catches a start after a failed test',
      [approval(), run('Failed', 'Running')],
      0,
      ['while smoke was Failed'],
    ],
    [
      'catches an image that no status owns up to',
      [deployed('web:v1'), deployed('web:v2')],
      0,
      ['got web:v2'],
    ],
    [
      'catches an approved image that fails its test',
      [deployed('web:v1'), approval({ image: 'web:v3' }), deployed('web:v3')],
      0,
      ['got web:v3'],
    ],
  ]);
});

describe('release gates', () => {
  const [stopped, felt, resuming] = ['stopped', 'felt', 'resuming'].map((is) => ({
    is,
    service: 'prometheus',
  }));
  const release = (quality = 'good', app = 'canary') => ({ is: 'releasing', app, version: 'r1', quality });
  const promoted = (app = 'canary') => ({ is: 'deployed', app, version: 'r1' });
  judges(judgeReleaseGates, [
    ['allows a canary that waits for Prometheus', [stopped, release(), felt, resuming, promoted()], 1, []],
    [
      'catches one that does not',
      [stopped, release(), felt, promoted(), resuming],
      1,
      ['Prometheus was down'],
    ],
    ['allows one that may have been measured before', [release(), stopped, promoted()], 0, []],
    ['catches a bad canary', [release('errors'), promoted()], 0, ['bad release r1']],
    [
      'catches a bad preview',
      [release('errors', 'blue-green'), promoted('blue-green')],
      0,
      ['bad release r1'],
    ],
    ['allows a bad release that has no gate', [release('missing', 'plain'), promoted('plain')], 0, []],
  ]);
});

describe('Jobs', () => {
  const worker = (kind, uid, work = 'smoke r1') => ({ is: 'worker', kind, work, uid });
  judges(judgeJobs, [
    [
      'allows a Job and a pod for each test',
      [worker('Job', 'a'), worker('pod', 'b'), worker('Job', 'c', 'smoke r2')],
      2,
      [],
    ],
    ['catches a second Job', [worker('Job', 'a'), worker('Job', 'b')], 1, ['second Job for smoke r1']],
    ['catches a second pod', [worker('pod', 'a'), worker('pod', 'b')], 1, ['second pod']],
  ]);
});

describe('exits', () => {
  const exit = (code, reason) => ({ is: 'exit', pod: 'kranix-app-1', code, reason });
  judges(judgeExits, [
    ['allows what SIGTERM and SIGKILL cause', [exit(0), exit(137, 'Error')], 2, []],
    ['catches a crash, and a lack of memory', [exit(1), exit(137, 'OOMKilled')], 2, ['code 1', 'OOMKilled']],
  ]);
});

describe('hand-overs', () => {
  const story = [1999, 2000, 19_999, 20_000].flatMap((ms) =>
    ['SIGTERM', 'SIGKILL'].map((signal) => ({ is: 'hand-over', controller: 'app', signal, ms })),
  );
  judges(
    (facts) => judgeHandOver(facts, 'SIGTERM'),
    [['has 2 s for SIGTERM', story, 4, ['2000 ms', '19999 ms', '20000 ms']]],
  );
  judges((facts) => judgeHandOver(facts, 'SIGKILL'), [['has 20 s for SIGKILL', story, 4, ['20000 ms']]]);
});

describe('coverage', () => {
  const step = (is, action) => ({ is, id: 1, action });
  judges(judgeCoverage, [
    [
      'names the faults that were left out, or not finished',
      [
        step('ended', { do: 'kill', signal: 'SIGTERM' }),
        step('began', { do: 'stall' }),
        step('ended', { do: 'stop', service: 'git' }),
      ],
      2,
      ['left out: SIGKILL, restart-api-server, stall, stop-vault, stop-prometheus, stop-member'],
    ],
  ]);
});

describe('a run', () => {
  const verdict = (more) => ({ claim: 'all is well', occasions: 1, unit: 'looks', violations: [], ...more });
  it.each([
    [
      'passes if everything was tested and has held',
      { verdicts: [verdict()] },
      true,
      'held      all is well',
    ],
    [
      'fails for a violation',
      { verdicts: [verdict({ violations: ['no'] })] },
      false,
      'BROKEN    all is well',
    ],
    [
      'fails for what was never tested',
      { verdicts: [verdict({ occasions: 0 })] },
      false,
      'UNTESTED  all is well',
    ],
    ['fails if it could not go on', { verdicts: [verdict()], error: 'stuck' }, false, 'ERROR     stuck'],
  ])('%s', (_rule, outcome, passes, line) => {
    const report = { seed: 1, minutes: 1, facts: [], traffic: [], ...outcome };
    expect([hasPassed(report), formatReport(report)]).toEqual([passes, expect.stringContaining(line)]);
  });

  it('in which nothing has happened has tested nothing', () => {
    const verdicts = judgeAll([], { unsettled: [], orphans: [] }, { minutes: 20, timed: true });
    expect(verdicts.filter(({ occasions }) => occasions > 0)).toEqual([]);
  });

  it('is judged on time only if it is timed, and on memory only if it is long', () => {
    const claims = (options) =>
      judgeAll([], undefined, options)
        .map(({ claim }) => claim)
        .join();
    expect(claims({ minutes: 1, timed: false })).not.toMatch(/leader|memory|heap/);
    expect(claims({ minutes: 10, timed: true })).toMatch(/SIGTERM.*SIGKILL.*memory.*heap/);
  });
});
