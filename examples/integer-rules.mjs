// Rules that save a division or a multiplication. `tepui prove integer-rules.mjs` checks them.
import { rule } from 'tepui/ir';

/** The range analysis decides this condition, and the prover assumes it. */
const isByteProduct = { means: '(le x 65025)' };

/** This one has a test of its own, which looks only at the components that are read. */
const isOdd = {
  means: '(eq (and x 1) 1)',
  test: (value, _type, mask) => [value.value].flat().every((x, i) => !(mask & (1 << i)) || BigInt(x) % 2n !== 0n),
};

export const rules = [
  // Blending two 8-bit channels divides their product by 255.
  rule('(div a:isUnsigned:is32:isByteProduct 255)', '(shr (add (add a 1) (shr a 8)) 8)', { isByteProduct }),
  // An index into a ring that has gone round at most once needs no division.
  rule('(rem a:isUnsigned #n)', '(min a (sub a n))', '(lt (shr a 1) n)'),
  // An odd factor has an inverse, so it cannot make a product zero.
  rule('(eq (mul a:isInt #k:isOdd) 0)', '(eq a 0)', { isOdd }),
];
