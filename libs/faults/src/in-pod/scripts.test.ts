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
  /**
   * How many thousands of each are sent in a row, where a thousand take `slowness` ms and `left` seconds are to go.
   * The process handles the signals `first`, and after one round `later`.
   */
  function turns({ slowness = 10, left, first = '1 15', later = first }) {
    const script = `sent=0 slept=0
      date() { echo $((sent / 1000 * ${slowness} / 1000 + slept)); }
      sleep() { slept=$((slept + $1)); }
      before() { [ "$(date +%s)" -lt "$1" ]; }
      signals() { [ "$slept" = 0 ] && echo ${first} || echo ${later}; }
      kill() { [ $((sent % 1000)) != 0 ] || echo "$1"; sent=$((sent + 1)); }
      ${PESTER}
      pester_in_rounds | uniq -c`;
    const env = { PATH: process.env.PATH, ENDS_AT: left };
    return execFileSync('sh', ['-c', script], { env, encoding: 'utf8' }).match(/\d+ -\d+/g) ?? [];
  }

  it.each([
    ['come round again while there is time', { left: 53 }, ['500 -1', '500 -15', '200 -1', '200 -15']],
    ['follow a change of handlers', { left: 48, first: '17', later: '1' }, ['500 -17', '200 -1']],
    ['stop well before the fault ends', { slowness: 1000, left: 120 }, ['80 -1', '2 -15']],
    ['go on for two seconds each all the same', { slowness: 100, left: 0 }, ['20 -1', '20 -15']],
    ['are none for a process that handles none', { left: 120, first: '' }, []],
  ])('%s', (_, scene, expected) => expect(turns(scene)).toEqual(expected));
});
