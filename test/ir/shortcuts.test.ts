/** Quick tests in the IR that restate a table or a definition, and so must agree with it. */
import { describe, expect, it } from 'vitest';
import { Module } from '../../src/ir/module.js';
import { isJump } from '../../src/ir/nodes.js';
import { hasTrait, OPCODES } from '../../src/ir/opcodes/table.js';
import { Trait } from '../../src/ir/opcodes/traits.js';
import { composeSwizzles, isInOrder, packSwizzle } from '../../src/ir/swizzle.js';
import { I32, VOID } from '../../src/ir/types.js';

describe('shortcuts', () => {
  it('take the opcodes with the trait for jumps', () => {
    const module = new Module();
    for (const op of OPCODES.keys()) expect(isJump(module.create(op, VOID, []))).toBe(hasTrait(op, Trait.jump));
  });

  it.each([-1, 0, 31, 32])('intern the integer %i as any other constant', (n) => {
    const module = new Module();
    expect(module.int(n)).toBe(module.constant(I32, n));
  });

  it('compose packed swizzles', () => {
    expect(composeSwizzles(packSwizzle([3, 1, 0]), packSwizzle([2, 0]), 2)).toBe(packSwizzle([0, 3]));
    expect(isInOrder(packSwizzle([0, 1, 3]), 2)).toBe(true);
    expect(isInOrder(packSwizzle([0, 1, 3]), 3)).toBe(false);
  });
});
