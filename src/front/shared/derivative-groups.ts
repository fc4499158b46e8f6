import type { Modes } from '../../ir/interface.js';

/** Returns what the workgroup's size lacks for its invocations to form the groups of four that derivatives need. */
export function derivativeGroupNeeds({ derivativeGroup, workgroupSize = [] }: Modes): string | undefined {
  if (!derivativeGroup) return undefined;
  // A size that can be specialized may yet get a value that fits.
  const [x, y, z] = workgroupSize.map((size) => (typeof size === 'number' ? size : 4));
  if (derivativeGroup === 'quads' && (x % 2 !== 0 || y % 2 !== 0)) return "an even 'local_size_x' and 'local_size_y'";
  return (x * y * z) % 4 === 0 ? undefined : 'a multiple of 4 invocations in a workgroup';
}
