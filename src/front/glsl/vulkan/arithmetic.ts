/** The extensions whose functions compute the same on every target. */
import { DOT_INTRINSICS } from '../../../ir/opcodes/vulkan/integer-dot.js';
import { BOOL } from '../../../ir/types.js';
import { intrinsic, type Recipe } from '../../shared/recipes.js';
import { family, INTEGERS } from '../builtins/overload.js';
import type { Feature } from './feature.js';

const dot = intrinsic(DOT_INTRINSICS.integerDot);

/** `builtins/bits.ts` declares the functions. */
export const INTEGER_DOTS: Feature = {
  extensions: 'EXT_integer_dot_product',
  nativeRecipes: { dotEXT: dot, dotAccSatEXT: dot, dotPacked4x8EXT: dot, dotPacked4x8AccSatEXT: dot },
};

const HINTS = 'EXT_expect_assume';
const ignoreHint: Recipe = (_, [value]) => value;

/** These are only hints, and are dropped. */
export const EXPECT_ASSUME: Feature = {
  extensions: HINTS,
  functions: () => [
    family('void(S)', [BOOL], HINTS, { assumeEXT: ignoreHint }),
    family('T(T, T)', [...INTEGERS, BOOL], HINTS, { expectEXT: ignoreHint }),
  ],
};
