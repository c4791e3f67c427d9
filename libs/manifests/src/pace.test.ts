import { jest } from '@jest/globals';
import { LeaseProbe } from '@kranix/fuzz';
import { Pace } from './pace.ts';

afterEach(() => jest.restoreAllMocks());

it('keeps a rest free of other runs, also after work that has failed', async () => {
  const probe = new LeaseProbe();
  jest.spyOn(performance, 'now').mockImplementation(probe.now);
  function parse() {
    probe.parsed(4000);
    throw new Error('starved');
  }
  await Promise.allSettled([new Pace().hold(parse), new Pace().hold(parse)]);
  expect(probe.happened).toEqual(['parsed', 'renewed', 'parsed', 'renewed']);
});

it('begins no work after its signal', async () => {
  const work = jest.fn();
  await expect(new Pace(AbortSignal.abort(new Error('stopped'))).hold(work)).rejects.toThrow('stopped');
  expect(work).not.toHaveBeenCalled();
});
