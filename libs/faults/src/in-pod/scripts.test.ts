import { execFileSync } from 'node:child_process';
import { PESTER, SCRIPTS, undoScriptOf } from './scripts.ts';

it.each(Object.entries(SCRIPTS))(
  'the scripts of %s parse, and hold nothing that a kubelet rewrites',
  (fault, script) => {
    for (const each of [script, undoScriptOf(fault)]) {
      execFileSync('sh', ['-n', '-c', each]);
      expect(each).not.toMatch(/\$\$|\$\([A-Z_]+\)/);
    }
  },
);

describe('the signals of a kill', () => {
  /** How many are sent where each thousand takes `slowness` ms, with `left` seconds of the fault to go. */
  function sent({ slowness, left }) {
    const script = `sent=0
      date() { echo $((sent / 1000 * ${slowness} / 1000)); }
      before() { [ "$(date +%s)" -lt "$1" ]; }
      kill() { sent=$((sent + 1)); }
      ${PESTER}
      pester 1
      echo "$sent"`;
    return Number(execFileSync('sh', ['-c', script], { env: { PATH: process.env.PATH, ENDS_AT: left } }));
  }

  it.each([
    ['are as many on a busy node as they may be on any', { slowness: 100, left: 120 }, 500_000],
    ['stop well before the fault ends', { slowness: 1000, left: 120 }, 80_000],
    ['go on for two seconds all the same', { slowness: 100, left: 0 }, 20_000],
  ])('%s', (_, node, count) => expect(sent(node)).toBe(count));
});
