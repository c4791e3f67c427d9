import { COMPONENTS } from '../names.ts';
import { judgeMemory, MEASURES } from './memory.ts';

/** Of ten minutes, in which every component but the app controller is flat. */
function verdictOn(measure, mibAt, processAt = () => 'app') {
  const samples = COMPONENTS.flatMap((component) =>
    Array.from({ length: 60 }, (_, index) => ({
      is: 'memory',
      at: index * 10_000,
      measure,
      component,
      ...(component === 'app'
        ? { process: processAt(index), mib: mibAt(index) }
        : { process: component, mib: 50 }),
    })),
  );
  return judgeMemory(samples, measure);
}

const step = (mib, at) => (index) => (index < at ? 0 : mib);

describe.each(MEASURES)('%s', (measure) => {
  it.each([
    ['allows warming up', (index) => 40 + Math.min(index, 20) * 2, []],
    ['allows a spike, and the collector', (index) => (index === 55 ? 200 : 50 + (index % 4) * 5), []],
    ['catches a leak of 6 MiB a minute', (index) => 50 + index, ['app grew from 79.5 to 99.5 MiB']],
    [
      'catches one behind a spike',
      (index) => 40 + index / 2 + (index === 40 ? 7 : 0),
      [expect.stringContaining('app grew from 54.8')],
    ],
    [
      'catches one that comes in steps',
      (index) => 30 + Math.floor(index / 10) * 10,
      ['app grew from 55.0 to 75.0 MiB'],
    ],
    [
      'catches one step that is larger than the young generation',
      (index) => 50 + step(9, 40)(index),
      ['app grew from 50.0 to 59.0 MiB'],
    ],
    [
      'takes no step for an excuse that has not moved a median',
      (index) => 40 + index / 2 + step(7, 58)(index),
      ['app grew from 54.8 to 64.8 MiB'],
    ],
  ])('%s', (_rule, mibAt, violations) => {
    expect(verdictOn(measure, mibAt)).toMatchObject({ occasions: 7, violations });
  });

  it('catches a leak that a restart would hide', () => {
    const { violations } = verdictOn(
      measure,
      (index) => 50 + (index % 30) * 2,
      (index) => `app-${Math.floor(index / 30)}`,
    );
    expect(violations).toEqual([
      expect.stringContaining('app-0 grew'),
      expect.stringContaining('app-1 grew'),
    ]);
  });

  it('is untested if a component was restarted too often', () => {
    const verdict = verdictOn(
      measure,
      () => 50,
      (index) => `app-${Math.floor(index / 10)}`,
    );
    expect(verdict).toMatchObject({ occasions: 0, unit: 'long-lived processes of app', violations: [] });
  });
});

it('excuses one step of the young generation in resident memory, but none in the live heap', () => {
  const mibAt = (index) => 45 + index / 10 + step(6, 42)(index);
  expect(verdictOn('resident memory', mibAt).violations).toEqual([]);
  expect(verdictOn('live heap', mibAt).violations).toHaveLength(1);
});

it('excuses such a step that is given back just before the end', () => {
  expect(
    verdictOn('resident memory', (index) => 48 + step(8, 40)(index) - step(8, 58)(index)).violations,
  ).toEqual([]);
});

it('catches a leak of 1 MiB a minute in a live heap of 14', () => {
  expect(verdictOn('live heap', (index) => 14 + index / 6).violations).toHaveLength(1);
});
