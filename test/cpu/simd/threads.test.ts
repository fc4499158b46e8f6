import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { loadShader } from '../../../src/cpu/index.js';
import { compute, ramp } from './compare.js';

const caller = vi.hoisted(() => ({ isIdle: false }));

/** Two cores, whatever the machine has. An idle caller goes on only when the other thread has taken all that is left. */
vi.mock('../../../src/cpu/simd/node-threads.js', async (original) => {
  const real = await original<typeof import('../../../src/cpu/simd/node-threads.js')>();
  const startNodeThread = (listener: string) => {
    const thread = real.startNodeThread(listener);
    return {
      postMessage(task: { counters: Int32Array; count: number }) {
        thread?.postMessage(task);
        while (caller.isIdle && Atomics.load(task.counters, 0) < task.count) Atomics.wait(task.counters, 2, 0, 1);
      },
    };
  };
  return { nodeCores: () => 2, startNodeThread };
});

/** By this clock every job is long enough to be shared. */
beforeEach(() => {
  let now = 0;
  caller.isIdle = false;
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000));
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

/** Workgroup 1 waits for the last one, so it ends only if another thread runs that. */
const RENDEZVOUS = `layout(local_size_x = 4) in;
  layout(binding = 0) coherent buffer Data { uint flag, total; uint words[]; };
  void main() {
    if (gl_WorkGroupID.x == 1u) while (atomicOr(flag, 0u) == 0u) {}
    if (gl_WorkGroupID.x == gl_NumWorkGroups.x - 1u) atomicExchange(flag, 1u);
    words[gl_GlobalInvocationID.x] += 1u;
    atomicAdd(total, 1u);
  }`;

describe('threads', () => {
  it('share a dispatch, also once the memory has grown, and do each workgroup once', async () => {
    const shader = compute(RENDEZVOUS, { maxSteps: Infinity });
    for (const groups of [100, 50_000]) {
      const words = new Uint32Array(2 + 4 * groups);
      await shader.dispatch([groups], { buffers: { 0: words } });
      expect([words[1], new Set(words.subarray(2))]).toEqual([4 * groups, new Set([1])]);
    }
  });

  it('run the kernel of each job, when two take turns', async () => {
    caller.isIdle = true;
    const words = new Uint32Array(400);
    const [add, double] = ['+= 1u', '*= 2u'].map((update) =>
      compute(`layout(local_size_x = 4) in;
        layout(binding = 0) buffer Data { uint words[]; };
        void main() { words[gl_GlobalInvocationID.x] ${update}; }`),
    );
    for (const shader of [add, add, double, add]) await shader.dispatch([100], { buffers: { 0: words } });
    expect(new Set(words)).toEqual(new Set([5]));
  });

  it('report the endless loop that another thread meets', async () => {
    caller.isIdle = true;
    const shader = compute('layout(local_size_x = 4) in; void main() { while (gl_WorkGroupID.x == 70u) {} }', {
      maxSteps: 1000,
    });
    await expect(shader.dispatch([100])).rejects.toThrow('in invocation (280, 0, 0)');
  });

  it('are not used beyond the number that is asked for', async () => {
    const run = compute(RENDEZVOUS, { threads: 1, maxSteps: 1e6 }).dispatch([100], { buffers: { 0: ramp(402) } });
    await expect(run).rejects.toThrow('in invocation (4, 0, 0)');
  });

  it.each([90, 3000])(
    'draw the triangles of %i vertices in their order, however many rounds that takes',
    async (vertexCount) => {
      caller.isIdle = true;
      const vertex = `#version 330
      flat out int layer;
      void main() {
        layer = gl_VertexID / 3;
        gl_Position = vec4(ivec2(gl_VertexID * 7 % 11, gl_VertexID * 5 % 13) - 5, 0, 4);
      }`;
      const fragment = '#version 330\nflat in int layer; out int color; void main() { color = layer; }';
      const draw = (threads: number) =>
        loadShader({ vertex, fragment }, { threads, engine: 'simd' }).render({ width: 99, height: 301, vertexCount });
      const [alone, together] = [(await draw(1)).data, (await draw(2)).data];
      expect(new Set(alone).size).toBeGreaterThan(10);
      expect(Buffer.from(together.buffer).equals(Buffer.from(alone.buffer))).toBe(true);
    },
  );
});

describe('where there is less', () => {
  const source = `#version 450
    layout(local_size_x = 4) in;
    layout(binding = 0) buffer Data { uint total; };
    void main() { atomicAdd(total, 1u); }`;

  it('a page that is not cross-origin isolated runs on one thread, in memory that is not shared', async () => {
    vi.stubGlobal('crossOriginIsolated', false);
    const sharing = vi.fn();
    vi.stubGlobal('SharedArrayBuffer', sharing);
    vi.resetModules();
    const total = new Uint32Array(1);
    const page = await import('../../../src/cpu/index.js');
    await page.loadShader(source, { stage: 'compute', engine: 'simd' }).dispatch([100], { buffers: { 0: total } });
    expect([total[0], sharing.mock.calls]).toEqual([400, []]);
  });

  it('the interpreter stands in for WebAssembly, unless simd is asked for', async () => {
    vi.stubGlobal('WebAssembly', undefined);
    const total = new Uint32Array(1);
    await loadShader(source, { stage: 'compute' }).dispatch([2], { buffers: { 0: total } });
    expect(total[0]).toBe(8);
    expect(() => loadShader(source, { stage: 'compute', engine: 'simd' })).toThrow('missing or forbidden here');
  });
});
