// Bundles the package's entries into dist/, and writes their types beside them.
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { ENTRIES } from './entries.mjs';

rmSync('dist', { recursive: true, force: true });

// Shared code goes in chunks, so that there is one CompileError whichever entry threw it.
await build({
  entryPoints: ENTRIES,
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'neutral',
  target: 'es2022',
  packages: 'external',
  external: ['node:*'],
  logLevel: 'warning',
});
chmodSync('dist/cli.js', 0o755);

const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));
execFileSync(process.execPath, [join(typescript, 'bin/tsc')], { stdio: 'inherit' });
