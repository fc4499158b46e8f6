import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, it } from 'vitest';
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
