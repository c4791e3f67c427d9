import { setImmediate } from 'node:timers/promises';
import { jest } from '@jest/globals';
import { Pace } from './pace.ts';

afterEach(() => jest.restoreAllMocks());

it('keeps a rest free of other runs, also after work that has failed', async () => {
  let now = performance.now();
  jest.spyOn(performance, 'now').mockImplementation(() => now);
  const happened = [];
  async function renewLease() {
    for (let turn = 0; turn < 10; turn++) await setImmediate();
    happened.push('renewed');
  }
  function parse() {
    now += 4000;
    happened.push('parsed');
    void renewLease();
    throw new Error('starved');
  }
  await Promise.allSettled([new Pace().hold(parse), new Pace().hold(parse)]);
  expect(happened).toEqual(['parsed', 'renewed', 'parsed', 'renewed']);
});

it('begins no work after its signal', async () => {
  const work = jest.fn();
  await expect(new Pace(AbortSignal.abort(new Error('stopped'))).hold(work)).rejects.toThrow('stopped');
  expect(work).not.toHaveBeenCalled();
});
