import { describe, expect, it } from 'vitest';
import { parseModule } from '../../src/ir/parse.js';
import { validate } from '../../src/ir/validate.js';
import { Diagnostics } from '../../src/source/diagnostics.js';
import { type DispatchOptions, dispatchModule } from '../support/dispatch.js';

/** Runs `body`, which sees its index `%id` and leaves `%r`, in one workgroup. Gives each invocation's `%r`. */
function run(width: number, body: string, declarations = '', options: DispatchOptions = {}): number[] {
  const diagnostics = new Diagnostics();
  const module = parseModule(
    `stage compute
    struct $Out (words: array<u32, 0>)
    workgroup ${width}, 1, 1
    global @out: storage $Out {"block":"Out","binding":0,"layout":"std430"}
    global @index: input u32 {"builtin":"localInvocationIndex"}
    ${declarations}
    entry @main() {
      %id: u32 = load @index
      %words: ptr<storage, array<u32, 0>> = access @out, 0
      ${body}
      %slot: ptr<storage, u32> = access %words, %id
      store %slot, %r
      return
    }`,
    diagnostics,
  );
  validate(module);
  const words = new Uint32Array(width);
  const buffers = new Map([[0, new DataView(words.buffer)]]);
  dispatchModule(module, [1, 1, 1], buffers, { sources: diagnostics.sources, ...options });
  return [...words];
}

describe('control flow', () => {
  it('lets each lane leave a loop in its own time, and swaps parameters in parallel', () => {
    const body = `
      %r: u32 = loop ^0 0u, 10u, 20u (%i: u32, %a: u32, %b: u32) {
        %done: bool = ge %i, %id
        if ^1 %done { exit ^0 %a } else { continue ^0 }
        unreachable
      } continuing () {
        %next: u32 = add %i, 1u
        repeat ^0 %next, %b, %a
      }`;
    expect(run(4, body)).toEqual([10, 20, 10, 20]);
  });

  it('brings lanes together again after a call with early returns', () => {
    const pick = `fn @pick(%x: u32): u32 {
      switch ^0 %x case 1, 2 { return 100u } case default { exit ^0 }
      return %x
    }`;
    expect(run(4, '%p: u32 = call @pick %id  %r: u32 = subgroupReduce[add] %p', pick)).toEqual([203, 203, 203, 203]);
  });

  it('follows a chain of calls that is deeper than the stack', () => {
    const links = Array.from(
      { length: 20000 },
      (_, i) => `fn @f${i}(%x: u32): u32 { %y: u32 = add %x, 1u  %z: u32 = call @f${i + 1} %y  return %z }`,
    );
    const chain = `${links.join('\n')} fn @f20000(%x: u32): u32 { return %x }`;
    expect(run(2, '%r: u32 = call @f0 %id', chain)).toEqual([20000, 20001]);
  });

  it('ends an endless loop with an error at its line', () => {
    const body = '%r: u32 = loop ^0 () { continue ^0 } continuing () { repeat ^0 }';
    expect(() => run(2, body, '', { maxSteps: 1000 })).toThrow(/^ir:10:\d+: error: this loop .* 1000 steps/);
  });
});

describe('memory', () => {
  it('shares workgroup memory across a barrier', () => {
    const body = `
      %mine: ptr<workgroup, u32> = access @tile, %id
      store %mine, %id
      barrier[5]
      %mirror: u32 = sub 3u, %id
      %other: ptr<workgroup, u32> = access @tile, %mirror
      %r: u32 = load %other`;
    expect(run(4, body, 'global @tile: workgroup array<u32, 4>')).toEqual([3, 2, 1, 0]);
  });

  it('gives each lane its turn at an atomic', () => {
    expect(run(4, '%r: u32 = atomicAdd @n, 5u', 'global @n: workgroup u32')).toEqual([0, 5, 10, 15]);
  });

  it('reads zero and writes nothing past the end of a buffer', () => {
    const body = `
      %far: ptr<storage, u32> = access %words, 2u
      store %far, 7u
      %seen: u32 = load %far
      %length: u32 = arrayLength %words
      %r: u32 = add %seen, %length`;
    expect(run(2, body)).toEqual([2, 2]);
  });

  it('keeps a pointer to a part alive when the whole is stored, and a loaded value unchanged', () => {
    const body = `
      %v: ptr<function, vec2<u32>> = var
      %y: ptr<function, u32> = access %v, 1
      store %v, vec2<u32>(1, 2)
      %before: vec2<u32> = load %v
      store %v, vec2<u32>(10, 20)
      %new: u32 = load %y
      %old: u32 = swizzle[y] %before
      %r: u32 = add %old, %new`;
    expect(run(1, body)).toEqual([22]);
  });
});

describe('subgroups', () => {
  it.each([
    ['subgroupInclusiveScan[add] %id', [0, 1, 3, 6, 4, 9, 15, 22]],
    ['subgroupExclusiveScan[min] %id', [0xffffffff, 0, 0, 0, 0xffffffff, 4, 4, 4]],
    ['subgroupClusteredReduce[max] %id, 2u', [1, 1, 3, 3, 5, 5, 7, 7]],
    ['subgroupBroadcast %id, 2u', [2, 2, 2, 2, 6, 6, 6, 6]],
    ['subgroupShuffleXor %id, 1u', [1, 0, 3, 2, 5, 4, 7, 6]],
    ['subgroupShuffleUp %id, 1u', [0, 0, 1, 2, 4, 4, 5, 6]],
    ['quadSwap[3] %id', [3, 2, 1, 0, 7, 6, 5, 4]],
  ])('%s', (operation, expected) => {
    expect(run(8, `%r: u32 = ${operation}`, '', { subgroupSize: 4 })).toEqual(expected);
  });

  it('counts only the lanes that take a branch', () => {
    const body = `
      %low: u32 = and %id, 1u
      %odd: bool = eq %low, 1u
      %r: u32 = if ^0 %odd {
        %votes: vec4<u32> = intrinsic subgroupBallot true
        %word: u32 = swizzle[x] %votes
        exit ^0 %word
      } else { exit ^0 0u }`;
    expect(run(4, body)).toEqual([0, 10, 0, 10]);
  });
});
