/** `npm run bench`: all the parts, or those named. `docs/performance.md` explains the method. */
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { growth, heap } from './growth.js';
import { compare } from './peers.js';

const PARTS: Record<string, () => unknown> = {
  glsl: () => compare('glsl'),
  spirv: () => compare('spirv'),
  growth,
  heap,
  cpu: () => execFileSync(process.execPath, [...process.execArgv, 'bench/cpu.ts'], { stdio: 'inherit' }),
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!chosen.every((part) => Object.hasOwn(PARTS, part)))
  throw new Error(`the parts are ${Object.keys(PARTS).join(', ')}`);
console.log(`Node ${process.version} on ${cpus().length} x ${cpus()[0].model}`);
for (const part of chosen) await PARTS[part]();
