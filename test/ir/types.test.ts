import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, it } from 'vitest';
import { byteTable, intTable } from '../../src/ir/tables.js';
import { arrayOf, F32, I32 } from '../../src/ir/types.js';

it('keeps the type of a long array for as long as anything holds it, and no longer', async () => {
  setFlagsFromString('--expose-gc');
  const held = arrayOf(F32, 7001);
  const dropped = new WeakRef(arrayOf(F32, 7002));
  expect(arrayOf(I32, 7001)).not.toBe(held);
  await setImmediate();
  runInNewContext('gc')();
  expect(dropped.deref()).toBeUndefined();
  const again = arrayOf(F32, 7002);
  await setImmediate();
  expect(arrayOf(F32, 7001)).toBe(held);
  expect(arrayOf(F32, 7002)).toBe(again);
});

it('gives side tables that start as zeros and never overlap', () => {
  const lengths = Array.from({ length: 200 }, (_, i) => (i * 4099) % 20_000);
  const tables = lengths.map((length, i) => (i % 2 ? byteTable : intTable)(length));
  expect(tables.map(({ length }) => length)).toEqual(lengths);
  for (const [i, table] of tables.entries()) {
    expect(table.some(Boolean)).toBe(false);
    table.fill(i + 1);
  }
  expect(tables.every((table, i) => table.every((n) => n === i + 1))).toBe(true);
});
