/** The Deno end of `wgpu.ts`. */
import process from 'node:process';
import { createInterface } from 'node:readline';
import { openDevice, runCompute } from '../../test/support/dawn.js';
import type { Reply, Request } from './wgpu.js';

const device = await openDevice();
for await (const line of createInterface({ input: process.stdin })) {
  const { code, buffers, groups }: Request = JSON.parse(line);
  const contents = buffers.map((words) => Uint32Array.from(words));
  const reply: Reply = await runCompute(device, code, contents, groups).then(
    (results) => ({ buffers: results.map((words) => [...words]) }),
    (error: Error) => ({ error: error.message }),
  );
  console.log(JSON.stringify(reply));
}
process.exit();
