/** Checks the qualifiers of `Feature.modes`. */
import type { Modes } from '../../../ir/interface.js';
import type { Checker } from '../check/checker.js';
import type { LayoutField } from '../check/layout-qualifiers.js';
import { setMode } from '../check/modes.js';
import type { Qualifiers } from '../check/qualifiers.js';

/** Sets the modes that the qualifiers of extensions declare, and takes those qualifiers out of `layout`. */
export function declareModes(c: Checker, { storage, span, layout = {} }: Qualifiers): void {
  if (!c.language.usesAdded) return;
  for (const [field, word] of Object.entries(layout)) {
    const [place, modes] = (typeof word === 'string' && c.extensions?.layout(word)?.declares) || [];
    if (!modes || place !== storage) continue;
    for (const mode of Object.keys(modes) as (keyof Modes)[]) setMode(c, mode, modes[mode], span);
    delete layout[field as LayoutField];
  }
}
