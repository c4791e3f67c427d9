import { execFileSync } from 'node:child_process';

// In a process of its own, since tuning changes V8's flags.
const script = `
  import { setTimeout as sleep } from 'node:timers/promises';
  import { liveHeapBytes, tuneHeap } from ${JSON.stringify(new URL('heap.ts', import.meta.url))};

  async function afterCollection() {
    const before = liveHeapBytes();
    gc();
    while (liveHeapBytes() === before) await sleep(10);
    return liveHeapBytes() / 2 ** 20;
  }
  const megabytes = (count) => Array.from({ length: count * 16 }, () => new Array(8192).fill(0.5));

  tuneHeap();
  const unknown = liveHeapBytes() ?? null;
  const empty = await afterCollection();
  globalThis.kept = megabytes(4);
  megabytes(4);
  const keeping = await afterCollection();
  globalThis.kept = undefined;
  console.log(JSON.stringify({ unknown, kept: keeping - empty, left: (await afterCollection()) - empty }));`;

it('tells what is kept in the heap, without the garbage, and nothing before a full collection', () => {
  const output = execFileSync(process.execPath, ['--expose-gc', '--input-type=module', '--eval', script], {
    timeout: 60_000,
  });
  expect(JSON.parse(output)).toEqual({
    unknown: null,
    kept: expect.closeTo(4, 0),
    left: expect.closeTo(0, 0),
  });
});
