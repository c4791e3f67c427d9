// Bundles apps/<name> to dist/apps/<name>/main.js.
// Plain JavaScript, because npm runs it on whatever Node installs the package from a git URL.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

for (const app of process.argv.slice(2)) {
  await build({
    absWorkingDir: fileURLToPath(new URL('../..', import.meta.url)),
    entryPoints: [`apps/${app}/src/main.ts`],
    outfile: `dist/apps/${app}/main.js`,
    bundle: true,
    minify: true,
    // Node prints the whole line that an uncaught error came from.
    lineLimit: 200,
    sourcemap: 'linked',
    sourcesContent: false,
    platform: 'node',
    format: 'esm',
    target: 'node24',
    // Bundled CommonJS dependencies call require() for Node's own modules.
    banner: { js: "import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);" },
    logLevel: 'warning',
  });
}
