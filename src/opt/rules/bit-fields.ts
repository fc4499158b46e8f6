/**
 * Bit fields that are written out in shifts and masks become the operations, where the target has them.
 *
 *   (x >> offset) & ((1u << bits) - 1u)   =>   bitfieldExtract x, offset, bits
 *
 * The two forms differ in edge cases. A field that passes the top of the word is cut off by the shifts, and undefined
 * for the operation. A width of 32 is the whole word for the operation, and a shift out of range for the mask. So each
 * rule waits for the range analysis to rule both out. A target that lacks an operation gets its lowering, and none of
 * these.
 */
import { guarded, type Rule, rule } from './rule.js';

const MASK = '(sub (shl 1 bits) 1)';
const FITS = '(and (lt (max bits offset) 32) (le (add offset bits) 32))';
/** The canonical form of the mask of a field. */
const FIELD = '(bitfieldInsert 0 -1 offset bits)';
const INSERT = '(bitfieldInsert base part offset bits)';

/** A signed extraction would spread the field's highest bit, and a mask does not. */
const extract = (offset: string, bits: string): string =>
  `(convert (bitfieldExtract (convert<uint> a) ${offset} ${bits}))`;

export const BIT_FIELD_RULES: readonly Rule[] = [
  rule('(bitfieldExtract a:is32 0 32)', 'a'),
  rule('(bitfieldExtract a offset 0)', '0'),
  rule('(bitfieldInsert base part offset 0)', 'base'),

  // A mask has one spelling, and is made in the type that it is used in.
  rule('(add (shl 1 bits) -1)', MASK),
  rule('(not (shl -1 bits))', MASK),
  rule('(convert:isInt:is32 (sub:is32 (shl 1 bits) 1))', MASK),

  ...guarded(
    (has) => has.bitfieldExtract,
    rule(`(and:is32 (shr a offset:isScalar) ${MASK})`, extract('offset', 'bits'), FITS),
    rule(`(and:is32 (shr a (splat offset)) (splat ${MASK}))`, extract('offset', 'bits'), FITS),
    rule(`(and:is32:isScalar a:isUnsigned ${MASK})`, extract('0', 'bits'), '(lt bits 32)'),
    rule(`(shr:is32 (and a:isUnsigned ${FIELD}) offset)`, extract('offset', 'bits')),
  ),
  ...guarded(
    (has) => has.bitfieldInsert,
    rule(`(shl:is32 ${MASK} offset:isScalar)`, FIELD, FITS),
    rule(`(convert:isInt:is32 (bitfieldInsert:is32 0 -1 offset bits))`, FIELD),
    ...['or', 'xor', 'add'].flatMap((op) => [
      rule(`(${op} (and base (not ${FIELD})) (and (shl part offset) ${FIELD}))`, INSERT),
      rule(`(${op} (and base (not ${FIELD})) (shl (and part ${MASK}) offset))`, INSERT),
    ]),
    rule(`(xor base (and (xor base (shl part offset)) ${FIELD}))`, INSERT),
    rule(`(or (and base (not ${FIELD})) (shl part offset))`, INSERT, '(eq (shr part bits) 0)'),
    rule(`(or (and base (not ${FIELD})) (shl (bitfieldExtract part:isUnsigned 0 bits) offset))`, INSERT),
  ),
];

/** The term for the width of a constant mask. */
const widthOf = (mask: string): string => `(convert<u32> (bitCount ${mask}))`;
const isLow = (mask: string): string => `(eq (and ${mask} (add ${mask} 1)) 0)`;
const LOW_FITS = `(and ${isLow('m')} (and (lt offset 32) (le (add offset ${widthOf('m')}) 32)))`;
const INSERT_LOW = `(bitfieldInsert base part offset ${widthOf('m')})`;

/**
 * The rules for fields of constant width, whose masks have been folded. They run late, so that the rules for shifts go
 * first.
 */
export const CONSTANT_FIELD_RULES: readonly Rule[] = [
  ...guarded(
    (has) => has.bitfieldExtract,
    rule('(and:is32:isScalar (shr:isUsedOnce a:isUnsigned offset) #m)', extract('offset', widthOf('m')), LOW_FITS),
    rule(
      '(shr:is32:isScalar (and:isUsedOnce a:isUnsigned #m) #offset)',
      extract('offset', widthOf('(shr m offset)')),
      isLow('(shr m offset)'),
    ),
    rule(
      '(shr:is32:isScalar (shl:isUsedOnce a #up) #down)',
      '(bitfieldExtract a (sub down up) (sub 32 down))',
      '(le up down)',
    ),
  ),
  ...guarded(
    (has) => has.bitfieldInsert,
    rule('(or:is32:isScalar (and base (not (shl #m offset))) (shl (and part m) offset))', INSERT_LOW, LOW_FITS),
    rule(
      '(or:is32:isScalar (and base #keep) (shl (and part #m) #offset))',
      INSERT_LOW,
      `(and ${LOW_FITS} (eq keep (not (shl m offset))))`,
    ),
  ),
];
