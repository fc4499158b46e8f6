/**
 * Assigns locations to the varyings of a separately compiled stage. Two such stages either agree on the locations or
 * fail to form a pipeline, even if the later stage declares only some of the earlier one's outputs.
 *
 * A varying's name decides its preferred location. If two varyings prefer the same location, it stays empty and both
 * are displaced to locations that no varying prefers. A shader that declares only one of the two then finds nothing at
 * the preferred location, which is a pipeline error. Where displaced varyings go depends on all the others, so
 * `guard-varyings` makes sure that both stages declare the same ones.
 */

import { hashOfName, varyingName } from '../interface/slots.js';
import type { Predeclared } from '../ir/interface.js';
import type { Variable } from '../ir/nodes.js';

/**
 * Every device has 16 locations, of which clip distances may take the last two. The number is the same for all targets,
 * so that a varying gets one location whatever it is compiled to.
 */
export const PORTABLE_LOCATIONS = 14;

/**
 * The preferred locations of the compatibility profile's varyings, chosen so that they never displace one another. A
 * shader declares these only by using them, and `gl_TexCoord` is only as long as each shader needs.
 */
const FIXED_LOCATIONS: Partial<Record<Predeclared, number>> = {
  texCoord: 0,
  backSecondaryColor: 9,
  backColor: 10,
  fogFragCoord: 11,
  frontSecondaryColor: 12,
  secondaryColor: 12,
  frontColor: 13,
  color: 13,
};

/** The first locations are reserved for the commonest varyings, whether they are spelled `uv`, `vUv` or `v_uv`. */
const CUSTOMARY_NAMES = [/^(uv|tex(ture)?coords?)0?$/, /^normal$/, /^(world)?pos(ition)?$/, /^colou?r$/];
const CUSTOMARY_PREFIX = /^(v|f|var|frag|vs|fs|out)(_|(?=[A-Z]))/;

/** A varying, and how many locations in a row it fills. */
export interface Run {
  readonly variable: Variable;
  readonly count: number;
}

function preferredLocation({ variable, count }: Run): number {
  const fixed = FIXED_LOCATIONS[variable.decorations.predeclared ?? 'other'];
  if (fixed !== undefined) return fixed;
  const name = varyingName(variable);
  const word = name.replace(CUSTOMARY_PREFIX, '').replaceAll('_', '').toLowerCase();
  const customary = CUSTOMARY_NAMES.findIndex((pattern) => pattern.test(word));
  const first = CUSTOMARY_NAMES.length;
  const last = Math.max(0, PORTABLE_LOCATIONS - count);
  return Math.min(last, customary >= 0 ? customary : first + (hashOfName(name) % Math.max(1, last - first + 1)));
}

/** `runs` must be sorted by name. `written` holds the locations that the source declares for other varyings. */
export function placeVaryingsByName(runs: readonly Run[], written: ReadonlySet<number>): void {
  const claims: number[] = [];
  const claim = (start: number, count: number): void => {
    for (let i = start; i < start + count; i++) claims[i] = (claims[i] ?? 0) + 1;
  };
  const preferences = runs.map(preferredLocation);
  for (const location of written) claim(location, 1);
  for (const [i, { count }] of runs.entries()) claim(preferences[i], count);

  /** For each length, where the last displaced run of that length went. The next search starts there. */
  const lastPlaced: number[] = [];
  for (const [i, { variable, count }] of runs.entries()) {
    const preferred = preferences[i];
    let location = preferred;
    if (claims.slice(preferred, preferred + count).some((claimants) => claimants > 1)) {
      location = lastPlaced[count] ?? 0;
      for (let end = location; end < location + count; end++) if (claims[end]) location = end + 1;
      lastPlaced[count] = location;
      claim(location, count);
      variable.decorations.displacement = location - preferred;
    }
    variable.decorations.location = location;
  }
}
