import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { typeName } from '../../../src/ir/type-name.js';
import { asFloats, compute, lower, lowerModules } from '../../link/lowered.js';
import { dispatchModule } from '../../support/dispatch.js';
import { copies, copyShader } from './random-blocks.js';

const shader = (declarations: string, body: string, size = 1): string =>
  `${declarations}\nlayout(local_size_x = ${size}) in; layout(std430) buffer Out { uint o[]; }; void main() { ${body} }`;

describe('buffers', () => {
  it('keep every byte in its place, whatever the layout', () => {
    const property = fc.property(copies(), fc.boolean(), (copy, optimize) => {
      const { module, source, expected } = copyShader(copy);
      const [{ bindings }] = lowerModules([module], { optimize }).reflections;
      const result = new Uint8Array(expected.length).fill(0x55);
      const views = bindings.map(
        ({ name, binding }) => [binding, new DataView((name === 'Copy' ? result : source).buffer)] as const,
      );
      dispatchModule(module, [1, 1, 1], new Map(views));
      expect(result).toEqual(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });

  it('keep the types that fit', () => {
    const source = shader(
      'struct S { vec3 v; float f; mat4 m; }; uniform B { S s; float fs[2]; };',
      'o[0] = uint(s.f + fs[1]);',
    );
    const [{ type }] = lower({ compute: source }).modules[0].variables.filter(({ space }) => space === 'uniform');
    expect(type.kind === 'struct' && type.members.map((member) => typeName(member.type))).toEqual([
      'S',
      'array<Padded_f32, 2>',
    ]);
  });

  it('that share a binding are one memory', () => {
    const views = `#extension GL_EXT_scalar_block_layout : require
      layout(binding = 5) buffer A { float f[]; }; layout(binding = 5, scalar) buffer B { uint head; vec3 v[]; };`;
    const body =
      'f[5] = 2.5; atomicAdd(head, 7u); o[0] = floatBitsToUint(v[1].y); o[1] = head; o[2] = uint(v.length());';
    const [half, ...rest] = compute(shader(views, body), 3, { buffers: { A: new Uint32Array(11) } });
    expect([...asFloats([half]), ...rest]).toEqual([2.5, 7, 3]);
  });

  it('in an array are picked by any index', () => {
    const blocks = 'layout(std430) buffer B { uint n; uint list[]; } bs[2]; uniform int i;';
    const body =
      'atomicAdd(bs[i].n, 5u); bs[1 - i].n = 3u; o[0] = bs[0].n; o[1] = bs[1].n; o[2] = uint(bs[i].list.length());';
    const buffers = { 'B[0]': new Uint32Array(2), 'B[1]': Uint32Array.of(1, 0, 0, 0) };
    expect(compute(shader(blocks, body), 3, { buffers, uniforms: { i: 1 } })).toEqual([3, 6, 3]);
  });
});

describe('atomics', () => {
  it('work on members and lanes that are also copied plainly', () => {
    const tally = 'struct Tally { uint hits; ivec2 range; bool seen; }; shared Tally tallies[10];';
    const body = `uint i = gl_LocalInvocationIndex;
      if (i == 0u) { Tally fresh[10]; fresh[9] = Tally(100u, ivec2(0), true); tallies = fresh; }
      barrier();
      atomicAdd(tallies[9].hits, i); atomicMin(tallies[9].range.y, -int(i));
      barrier();
      Tally copy = tallies[9];
      if (i == 0u) { o[0] = copy.hits; o[1] = uint(-copy.range.y); o[2] = uint(copy.seen); o[3] = atomicCompSwap(o[2], 1u, 8u); }`;
    expect(compute(shader(tally, body, 4), 4)).toEqual([106, 3, 8, 1]);
  });

  it('counters lie in a buffer at their offsets', () => {
    const counters = `layout(binding = 2, offset = 8) uniform atomic_uint many[2]; layout(binding = 2, offset = 0) uniform atomic_uint one;
      uint bump(atomic_uint counter) { return atomicCounterIncrement(counter); }`;
    const body =
      'o[0] = bump(many[1]); o[1] = bump(many[1]); o[2] = atomicCounterDecrement(one); o[3] = atomicCounter(many[0]);';
    const buffers = { gl_AtomicCounters2: Uint32Array.of(10, 20, 30, 40) };
    expect(compute(shader(counters, body), 4, { buffers })).toEqual([40, 41, 9, 30]);
  });
});
