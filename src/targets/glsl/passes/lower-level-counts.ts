/**
 * Takes the number of a texture's levels from a uniform. GLSL ES 3.00 has no query for it, and the size of a level that
 * does not exist is undefined, so a shader cannot count them either.
 *
 *   textureQueryLevels(map)   =>   uniform int gl_LevelsOf_map;
 */
import { Builder } from '../../../ir/builder.js';
import type { Module } from '../../../ir/module.js';
import { rootOf } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { isHandle } from '../../../ir/type-queries.js';
import { rewriteModule } from '../../../ir/walk.js';
import { functionsTaking, inlineRequired } from '../../../lower/inline-required.js';
import type { Pass, Reporter } from '../../../pass/pass.js';
import { measureOf } from '../measures.js';

export function lowerLevelCounts(module: Module, _: unknown, { diagnostics, targetName }: Reporter): boolean {
  if (!module.mayHave(Op.imageLevels)) return false;
  const b = new Builder(module);
  return rewriteModule(module, (inst) => {
    if (inst.op !== Op.imageLevels) return undefined;
    if (inst.args[0].op !== Op.load) {
      const message = `${targetName} cannot count the levels of a texture that a library is passed`;
      diagnostics.fatal(inst.span, message, 'make their number a parameter too');
    }
    const texture = rootOf(inst.args[0].args[0]).variable;
    return b.at(inst).load(measureOf(module, texture, 'level-count').pointer);
  });
}

export const LOWER_LEVEL_COUNTS: Pass = {
  name: 'lower-level-counts',
  requires: inlineRequired((module) => (module.mayHave(Op.imageLevels) ? functionsTaking(module, isHandle) : [])),
  run: lowerLevelCounts,
};
