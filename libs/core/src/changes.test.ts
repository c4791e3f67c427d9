import { Changes } from './changes.ts';

it('starts with a snapshot, gives a slow reader the latest of each key once, and ends when aborted', async () => {
  const changes = new Changes();
  const stop = new AbortController();
  const reader = changes.follow(() => [], stop.signal);
  expect((await reader.next()).value).toEqual([]);

  changes.publish('a', 'a1');
  changes.publish('b', 'b1');
  changes.publish('a', 'a2');
  expect((await reader.next()).value).toEqual(['a2', 'b1']);

  const last = reader.next();
  stop.abort();
  expect((await last).done).toBe(true);
});
