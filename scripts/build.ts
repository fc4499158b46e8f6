// Bundles the package's entries into dist/, and writes their source maps and types beside them.
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { bundle } from './bundle.js';

rmSync('dist', { recursive: true, force: true });
await bundle('dist');
chmodSync('dist/cli.js', 0o755);

const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));
execFileSync(process.execPath, [join(typescript, 'bin/tsc')], { stdio: 'inherit' });
