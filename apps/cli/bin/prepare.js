// The package's `prepare` script, which builds the CLI for `npm pack` and for an install from a git URL.
// Plain JavaScript, because it runs on whatever Node installs the package.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const { env } = process;
const root = realpathSync(fileURLToPath(new URL('../../..', import.meta.url)));

undoGlobalLink();
if (!existsSync(join(root, 'node_modules/esbuild'))) installDependencies();
node(['tools/src/bundle.js', 'cli']);

/**
 * For a git URL, npm runs a second `npm install` in a temporary clone, and lets it inherit `--global`. That
 * one links the clone where the package belongs, so the package would be unpacked into the clone and be
 * deleted with it. This puts back the empty directory that the first npm made.
 */
function undoGlobalLink() {
  // Only the second npm has this variable. The link of `npm link` or `npm install --global .` is meant.
  if (!env._PACOTE_NO_PREPARE_ || !env.npm_config_global_prefix) return;
  const modules = process.platform === 'win32' ? 'node_modules' : 'lib/node_modules';
  const installed = join(env.npm_config_global_prefix, modules, 'kranix');
  if (!existsSync(installed) || realpathSync(installed) !== root) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

/** Neither a global install nor `npm pack` in a fresh clone has installed what the build needs. */
function installDependencies() {
  if (!env.npm_execpath) throw new Error('run this with "npm run prepare"');
  // Each of these overrides a setting that would be inherited from the npm that runs this script.
  const here = ['--global=false', '--location=project', `--prefix=${root}`, '--include=dev', '--no-dry-run'];
  node([env.npm_execpath, 'ci', ...here, '--ignore-scripts', '--no-audit', '--no-fund']);
}

/**
 * Prints to standard error only, since scripts read the name of the tarball from `npm pack`'s output.
 * @param {string[]} args
 */
function node(args) {
  execFileSync(process.execPath, args, { cwd: root, stdio: ['ignore', process.stderr, process.stderr] });
}
