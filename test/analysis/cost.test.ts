import { expect, it } from 'vitest';
import { isSpeculatable } from '../../src/analysis/cost.js';
import { Builder } from '../../src/ir/builder.js';
import { endOf } from '../../src/ir/cursor.js';
import { Module } from '../../src/ir/module.js';
import { arrayOf, F32, VOID } from '../../src/ir/types.js';

it.each([
  [-1, false],
  [0, true],
  [3, true],
  [4, false],
])('may speculate a load of element %i of four uniforms: %s', (index, expected) => {
  const module = new Module();
  const { pointer } = module.addVariable('weights', 'uniform', arrayOf(F32, 4));
  const b = new Builder(module, endOf(module.addFunction('f', VOID).body));
  expect(isSpeculatable(b.load(b.access(pointer, index)))).toBe(expected);
});
