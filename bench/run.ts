/** `npm run bench`: all the parts, or those named. `docs/internals/performance.md` explains the method. */
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { checkingCosts } from './checking.js';
import { firstUse } from './first-use.js';
import { growth, heap } from './growth.js';
import { compare } from './peers.js';
import { plugin } from './plugin.js';
import { runtimeCosts } from './runtime.js';
import { shadertoy } from './shadertoy.js';
import { variants } from './variants.js';
import { vulkan } from './vulkan.js';
import { wholeProcess } from './whole-process.js';

const PARTS: Record<string, () => unknown> = {
  'whole-process': wholeProcess,
  'first-use': () => firstUse(['glsl', 'spirv']),
  'first-use-wgsl': () => firstUse(['wgsl']),
  glsl: () => compare('glsl'),
  spirv: () => compare('spirv'),
  wgsl: () => compare('wgsl'),
  vulkan,
  variants,
  plugin,
  growth,
  heap,
  runtime: runtimeCosts,
  shadertoy,
  checking: checkingCosts,
  cpu: () => execFileSync(process.execPath, [...process.execArgv, 'bench/cpu.ts'], { stdio: 'inherit' }),
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!chosen.every((part) => Object.hasOwn(PARTS, part)))
  throw new Error(`the parts are ${Object.keys(PARTS).join(', ')}`);
// Loading extra certificates can triple the time that Node takes to start.
delete process.env.NODE_EXTRA_CA_CERTS;
console.log(`Node ${process.version} on ${cpus().length} x ${cpus()[0].model}`);
for (const part of chosen) await PARTS[part]();
