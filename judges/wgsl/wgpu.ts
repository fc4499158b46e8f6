/** Runs compute shaders on wgpu, in a Deno process that takes and gives one line of JSON for each. */
import type { ChildProcess } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { spawnDeno } from './deno.js';

export interface Request {
  code: string;
  buffers: number[][];
  groups: number;
}

export type Reply = { buffers: number[][] } | { error: string };

export class Wgpu {
  private deno?: { child: ChildProcess; replies: AsyncIterator<string> };

  /** Does what `runCompute` does on Dawn. If wgpu panics, this run fails and the next starts a new process. */
  async runCompute(code: string, contents: Uint32Array[], groups = 1): Promise<Uint32Array[]> {
    if (!this.deno) {
      const child = spawnDeno('judges/wgsl/wgpu-process.ts', [], ['pipe', 'pipe', 'inherit']);
      this.deno = { child, replies: createInterface(child.stdout as Readable)[Symbol.asyncIterator]() };
    }
    const request: Request = { code, buffers: contents.map((words) => [...words]), groups };
    this.deno.child.stdin?.write(`${JSON.stringify(request)}\n`);
    const line = await this.deno.replies.next();
    if (line.done) this.close();
    const reply: Reply = line.done ? { error: 'Deno has died' } : JSON.parse(line.value);
    if ('error' in reply) throw new Error(reply.error);
    return reply.buffers.map((words) => Uint32Array.from(words));
  }

  close(): void {
    this.deno?.child.stdin?.end();
    this.deno = undefined;
  }
}
