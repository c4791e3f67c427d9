import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { checkOut, lastRelease, resolveCommit } from '@kranix/tools';

export const { commit: releasedCommit } = lastRelease();

const hasHistory = Boolean(await resolveCommit(releasedCommit));
/** A `describe` for tests that build the last release, which a shallow checkout lacks. */
export const withHistory = hasHistory ? describe : describe.skip;
// Jest prints nothing of a file whose tests are all skipped.
if (!hasHistory)
  process.stderr.write(`SKIP an upgrade test: the checkout lacks commit ${releasedCommit}; fetch it\n`);

/** Resolves to a folder in `dir` that has the last release, and builds it from its own libraries. */
export async function checkOutLastRelease(dir) {
  const root = join(dir, 'released');
  await checkOut(releasedCommit, root);
  expect(await realpath(join(root, 'node_modules/@kranix/controller'))).toBe(
    await realpath(join(root, 'libs/controller')),
  );
  return root;
}
