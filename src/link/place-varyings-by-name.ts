/**
 * Gives locations to the varyings of a stage that is compiled apart from its neighbour, so that the two agree or the
 * pipeline is refused, even if the later stage declares only some of what the earlier one does.
 *
 * A varying's name decides its home location. Where two varyings want one home, it stays empty and both are displaced
 * to locations that none wants. A shader that declares only one of the two then looks at the home and finds nothing,
 * which is an error in the pipeline. Where the displaced ones go depends on all the others, so `guard-varyings` makes
 * sure that both stages declare the same.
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
 * A shader declares the compatibility profile's varyings only by using them, and `gl_TexCoord` is only as long as each
 * shader needs. With these homes they never displace one another.
 */
const FIXED_HOMES: Partial<Record<Predeclared, number>> = {
  texCoord: 0,
  backSecondaryColor: 9,
  backColor: 10,
  fogFragCoord: 11,
  frontSecondaryColor: 12,
  secondaryColor: 12,
  frontColor: 13,
  color: 13,
};

/** The commonest varyings have the first homes to themselves, whether they are spelled `uv`, `vUv` or `v_uv`. */
const CUSTOMARY_NAMES = [/^(uv|tex(ture)?coords?)0?$/, /^normal$/, /^(world)?pos(ition)?$/, /^colou?r$/];
const CUSTOMARY_PREFIX = /^(v|f|var|frag|vs|fs|out)(_|(?=[A-Z]))/;

/** A varying, and how many locations in a row it fills. */
export interface Run {
  readonly variable: Variable;
  readonly count: number;
}

function homeOf({ variable, count }: Run): number {
  const fixed = FIXED_HOMES[variable.decorations.predeclared ?? 'other'];
  if (fixed !== undefined) return fixed;
  const name = varyingName(variable);
  const word = name.replace(CUSTOMARY_PREFIX, '').replaceAll('_', '').toLowerCase();
  const customary = CUSTOMARY_NAMES.findIndex((pattern) => pattern.test(word));
  const first = CUSTOMARY_NAMES.length;
  const last = Math.max(0, PORTABLE_LOCATIONS - count);
  return Math.min(last, customary >= 0 ? customary : first + (hashOfName(name) % Math.max(1, last - first + 1)));
}

/** `runs` are in the order of their names. `written` are the locations that the source gives to other varyings. */
export function placeVaryingsByName(runs: readonly Run[], written: ReadonlySet<number>): void {
  const claims: number[] = [];
  const claim = (start: number, count: number): void => {
    for (let i = start; i < start + count; i++) claims[i] = (claims[i] ?? 0) + 1;
  };
  const homes = runs.map(homeOf);
  for (const location of written) claim(location, 1);
  for (const [i, { count }] of runs.entries()) claim(homes[i], count);

  /** For each length of run, where the last one went. There is no room for another before that. */
  const lastPlaced: number[] = [];
  for (const [i, { variable, count }] of runs.entries()) {
    const home = homes[i];
    let location = home;
    if (claims.slice(home, home + count).some((claimants) => claimants > 1)) {
      location = lastPlaced[count] ?? 0;
      for (let end = location; end < location + count; end++) if (claims[end]) location = end + 1;
      lastPlaced[count] = location;
      claim(location, count);
      variable.decorations.displacement = location - home;
    }
    variable.decorations.location = location;
  }
}
