import { Script } from 'node:vm';
import { jest } from '@jest/globals';
import { LeaseProbe } from '@kranix/fuzz';
import { Budget } from './folder/budget.ts';
import { documentsOf } from './folder/documents.ts';
import { editableDocuments } from './index.ts';

/** Long enough to be parsed under a timeout. */
const LONG = `image: a\n#${'-'.repeat(10_000)}\n`;

const open = async (text) => (await editableDocuments(Buffer.from(text), () => true))[0];

/** The next parse runs out of time, after so many seconds on the CPU. */
function interrupt(cpuSeconds) {
  jest.spyOn(process, 'threadCpuUsage').mockReturnValue({ user: cpuSeconds * 1e6, system: 0 });
  return jest.spyOn(Script.prototype, 'runInContext').mockImplementationOnce(() => {
    throw Object.assign(new Error('timed out'), { code: 'ERR_SCRIPT_EXECUTION_TIMEOUT' });
  });
}

afterEach(() => jest.restoreAllMocks());

it.each([
  ['frozen', 0],
  ['starved', 2.9],
])('gives the thread back on a node that is %s, with a fault that may pass', async (_node, cpuSeconds) => {
  const parse = interrupt(cpuSeconds);
  await expect(open(LONG)).rejects.toMatchObject({ reason: 'StarvedOfCpu', passing: true });
  expect(parse.mock.calls.map(([, { timeout }]) => timeout)).toEqual([4000]);
  expect((await open(LONG)).valueAt(['image'])).toBe('a');
});

it('refuses a document that has had 3 s of CPU', async () => {
  interrupt(3);
  await expect(open(LONG)).rejects.toThrow(/^the document takes more than 3 s of CPU to parse/);
});

it('leaves the event loop many turns between two slow documents', async () => {
  const probe = new LeaseProbe();
  jest.spyOn(performance, 'now').mockImplementation(probe.now);
  const { runInContext } = Script.prototype;
  jest.spyOn(Script.prototype, 'runInContext').mockImplementation(function (...args) {
    probe.parsed(4000);
    return runInContext.apply(this, args);
  });
  await Array.fromAsync(documentsOf(`${LONG}---\n${LONG}`, new Budget()));
  expect(probe.happened).toEqual(['parsed', 'renewed', 'parsed', 'renewed']);
});

describe('an edit that passes a limit names that, and blames no alias', () => {
  it('for time', async () => {
    const document = await open(LONG);
    interrupt(3);
    await expect(document.replace(['image'], 'b')).rejects.toThrow(
      /^the document takes more than 3 s of CPU/,
    );
  });

  it('for size', async () => {
    const document = await open('image: a\n#'.padEnd(1.5 * 2 ** 20, '-'));
    await expect(document.replace(['image'], 'longer')).rejects.toThrow(
      /^the document is larger than 1.5 MiB/,
    );
  });
});
