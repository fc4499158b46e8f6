import { expect, it } from 'vitest';
import { F16 } from '../../src/ir/types.js';
import { halfFromBits, roundToHalf } from '../../src/ir/values.js';
import { literal } from '../../src/targets/text/literals.js';

it('writes every f16 so that rounding toward zero and rounding to the nearest both read it back', () => {
  const values = Array.from({ length: 0x7c00 }, (_, bits) => halfFromBits(bits));
  const misread = values.filter((x) => {
    const decimal = Number.parseFloat(literal(F16, x).text);
    return roundToHalf(decimal) !== x || decimal < x || decimal > 65504;
  });
  expect(misread).toEqual([]);
});
