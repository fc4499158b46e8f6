/** The names that `--print-after` takes. */

import { runAllPasses, selectCode } from '../driver/legalize.js';
import { createContext, OptionError, TARGETS } from '../driver/options.js';
import { targetNamed } from '../driver/targets.js';
import { CAPABILITY_NAMES } from '../features/capabilities.js';
import { legalizeModule } from '../targets/wgsl/modules/legalize.js';

type Named = { readonly name: string; readonly requires?: Named };

/** The manual of 0.1.0 shows these passes by other names, and a name that a manual shows keeps working. */
const RENAMED = new Map([
  ['fix-uniforms', 'inline-uniforms'],
  ['type-memory', 'lower-buffer-layout'],
]);

/** `own` has the names of the user's passes. */
export function passNamed(given: string, own: readonly string[]): string {
  if (own.includes(given)) return given;
  const name = RENAMED.get(given) ?? given;
  const names = ['all', 'front-end', ...own, ...listPasses()];
  if (names.includes(name)) return name;
  throw new OptionError(`there is no pass '${given}'. The passes are:\n${names.map((one) => `  ${one}`).join('\n')}`);
}

/**
 * Lists the passes by running each target's schedule with a runner that only records names: once with the target's
 * capabilities, and once with all of them lowered.
 */
function listPasses(): Set<string> {
  const names = new Set<string>();
  const run = ({ name, requires }: Named): boolean => {
    if (requires) run(requires);
    return names.size < names.add(name).size;
  };
  run.perModule = (schedule: (runner: typeof run, found: never) => void): void => schedule(run, undefined as never);
  for (const name of [...TARGETS, 'cpu'] as const) {
    for (const lower of [[], CAPABILITY_NAMES])
      runAllPasses(
        run,
        createContext({ lower, scalarize: true, uniforms: {} }, targetNamed(name, {})),
        () => {},
        selectCode,
      );
  }
  legalizeModule(run, createContext({}, targetNamed('wgsl', {})));
  return names;
}
