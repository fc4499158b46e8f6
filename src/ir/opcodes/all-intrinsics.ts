/** Every intrinsic by name, for code that reads names from text or from a user. */

import type { IntrinsicRow } from './intrinsic-row.js';
import { INTRINSICS, type Intrinsic } from './intrinsics.js';
import { BY_OFFSET } from './offset-intrinsics.js';
import { VULKAN_INTRINSICS } from './vulkan/index.js';
import { WGSL_ROWS } from './wgsl-intrinsics.js';

export const ALL_INTRINSICS: Readonly<Record<Intrinsic, IntrinsicRow>> = {
  ...INTRINSICS,
  ...WGSL_ROWS,
  ...BY_OFFSET,
  ...VULKAN_INTRINSICS,
};

export function isIntrinsicName(name: string): name is Intrinsic {
  return Object.hasOwn(ALL_INTRINSICS, name);
}
