/** Starts Deno, whose WebGPU is wgpu with naga, as Firefox's is. */
import { type ChildProcess, type StdioOptions, spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { useLavapipe } from '../setup.js';

/** The repository's TypeScript names its imports `.js`, which Deno calls sloppy. */
const FLAGS = [
  '--allow-all',
  '--unstable-webgpu',
  '--sloppy-imports',
  '--no-config',
  '--no-lock',
  '--no-remote',
  '--node-modules-dir=manual',
];

/** Runs a script of the repository, with WebGPU on lavapipe. */
export function spawnDeno(script: string, args: readonly string[], stdio: StdioOptions): ChildProcess {
  useLavapipe();
  const env = { ...process.env, DENO_WEBGPU_BACKEND: 'vulkan', DENO_NO_UPDATE_CHECK: '1', NO_COLOR: '1' };
  return spawn(resolve('judges/node_modules/.bin/deno'), ['run', '--quiet', ...FLAGS, script, ...args], { env, stdio });
}
