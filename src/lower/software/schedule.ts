/** The schedule that replaces a GPU's texture and special function units with plain arithmetic and memory accesses. */

import type { Capabilities } from '../../features/capabilities.js';
import type { Runner } from '../../pass/runner.js';
import { LOWER_OPERATIONS } from '../operations/lower-operations.js';
import { type HandleStates, lowerImagesFor } from './lower-images.js';
import { LOWER_SPECIAL_FUNCTIONS } from './lower-special-functions.js';

export function lowerInSoftware(run: Runner, has: Capabilities, states: HandleStates = new Map()): void {
  // Choosing a mip level takes a logarithm, and both lowerings use operations that the target may lack.
  const hadImages = !has.imageUnits && run(lowerImagesFor(states));
  if (run(LOWER_SPECIAL_FUNCTIONS, has) || hadImages) run(LOWER_OPERATIONS, has);
}
