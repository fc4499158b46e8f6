import { expect, it } from 'vitest';
import { Module } from '../../src/ir/module.js';
import { Op } from '../../src/ir/op.js';
import { F32 } from '../../src/ir/types.js';
import { hashOf } from '../../src/opt/value-table.js';

it('hashes the products of a convolution apart, and each alike both ways round', () => {
  const module = new Module();
  const values = Array.from({ length: 2000 }, (_, i) => module.constant(F32, i));
  const hashes = values.map((a, i) => hashOf(module.create(Op.mul, F32, [a, values[1999 - i]])));
  expect(hashes).toEqual(hashes.toReversed());
  const buckets = new Set(hashes.map((hash) => hash & 1023));
  expect(buckets.size).toBeGreaterThan(500);
});
