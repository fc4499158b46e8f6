// Bundles the package's entries into dist/, and writes their source maps and types beside them.
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';

/** Each entry becomes `dist/<name>.js`. `exports` and `bin` in package.json name all but the worker. */
const ENTRIES = {
  index: 'src/index.ts',
  cpu: 'src/cpu/index.ts',
  webgpu: 'src/webgpu/index.ts',
  babylon: 'src/babylon/index.ts',
  plugin: 'src/plugin/index.ts',
  cli: 'src/cli/main.ts',
  'cli-worker': 'src/cli/worker.ts',
};

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: ENTRIES,
  outdir: 'dist',
  bundle: true,
  // Shared code goes in chunks, so that there is one CompileError whichever entry threw it.
  splitting: true,
  format: 'esm',
  platform: 'neutral',
  target: 'es2022',
  packages: 'external',
  external: ['node:*'],
  // Minified code loads a tenth sooner. Lines stay short, so that a stack trace does not print a whole file.
  minify: true,
  lineLimit: 200,
  sourcemap: true,
  logLevel: 'warning',
});
chmodSync('dist/cli.js', 0o755);

const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));
execFileSync(process.execPath, [join(typescript, 'bin/tsc')], { stdio: 'inherit' });
