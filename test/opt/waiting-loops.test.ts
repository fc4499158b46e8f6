import { expect, test } from 'vitest';
import { compile } from '../../src/index.js';
import type { Module } from '../../src/ir/module.js';
import { printModule } from '../../src/ir/print.js';

const hasLoop = (qualifier: string, condition: string): boolean => {
  const source = `#version 460
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) ${qualifier} buffer Remote { uint flag; };
    layout(binding = 0) ${qualifier} buffer Near { uint flag; };
    layout(binding = 1, r32ui) ${qualifier} uniform uimage2D flags;
    layout(binding = 2) buffer Result { Remote address; uint done; };
    shared uint signal;
    uint peek() { return flag; }
    void main() { Remote remote = address; signal = done; while (${condition} == 0u) {} done = 1u; }`;
  let last: Module | undefined;
  compile(source, { stage: 'compute', target: 'spirv', afterPass: (_, module) => (last = module) });
  return /\bloop\b/.test(printModule(last as Module));
};

test.each(['flag', 'peek()', 'remote.flag', 'imageLoad(flags, ivec2(0)).x'])(
  'an empty loop that reads %s stays only if it may be waiting for another invocation',
  (condition) => {
    expect(['volatile', 'coherent', ''].map((qualifier) => hasLoop(qualifier, condition))).toEqual([true, true, false]);
  },
);

test('an empty loop that reads workgroup memory stays, since that is always coherent', () => {
  expect(hasLoop('', 'signal')).toBe(true);
});
