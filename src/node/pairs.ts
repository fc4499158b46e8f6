/** Tells from the names of files which vertex shader a fragment shader goes with. */
import { basename, dirname, resolve } from 'node:path';

/** Matches the parts of a name that only say its stage, as in `waterFragment.glsl`, `water-fs.frag` and `water.fs`. */
const STAGE_PARTS = /(?:[-_.]?(?:vert(?:ex)?|frag(?:ment)?)(?:[-_]?shader)?|[-_.][vf]sh?)+(?:\.glsl)?$/;

function stemOf(path: string): string {
  return basename(path).toLowerCase().replace(STAGE_PARTS, '');
}

/** Lists the traits that a fragment shader may share with its vertex shader, from the most specific to the least. */
function traitsOf(path: string): string[] {
  const [folder, stem] = [dirname(resolve(path)), stemOf(path)];
  return [`path ${folder}/${stem}`, `name ${stem}`, `folder ${folder}`, 'any'];
}

/**
 * Gives a function that finds a fragment shader's partner among `vertexShaders`. That is the one of the same name in
 * its folder, or else the only one of that name, the only one in its folder, or the only one of all.
 */
export function partnersAmong(vertexShaders: readonly string[]): (fragment: string) => string | undefined {
  const owners = new Map<string, string | undefined>();
  for (const path of vertexShaders)
    for (const trait of traitsOf(path)) owners.set(trait, owners.has(trait) ? undefined : path);
  return (fragment) =>
    traitsOf(fragment)
      .map((trait) => owners.get(trait))
      .find((owner) => owner !== undefined);
}
