import { waitFor } from './wait-for.ts';

it('returns the first truthy value', async () => {
  const answers = [false, undefined, 'yes'];
  await expect(waitFor('an answer', () => answers.shift())).resolves.toBe('yes');
});

it.each<[ending: string, check: () => unknown, message: string]>([
  ['throws', () => Promise.reject(new Error('no route')), 'no route'],
  ['is false', () => false, 'the check returned false'],
  ['hangs', () => new Promise(() => undefined), 'the check never returned'],
])('says so when the check %s until the deadline', async (_ending, check, message) => {
  await expect(waitFor('a pod', check, { timeoutMs: 50 })).rejects.toThrow(`waiting for a pod: ${message}`);
});
