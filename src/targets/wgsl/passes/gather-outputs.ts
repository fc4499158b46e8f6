/**
 * Has an entry point fill in its result member by member, which reads better than a constructor with many operands.
 *
 *   %p = mul …;  %n = normalize …;  return (construct %p, %n, %uv)
 *   =>   %out = var;  store %out.position, (mul …);  store %out.normal, (normalize …);  …;  return (load %out)
 */
import { Builder } from '../../../ir/builder.js';
import { after, before, startOf } from '../../../ir/cursor.js';
import type { Module } from '../../../ir/module.js';
import type { Func } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { hasTrait } from '../../../ir/opcodes/table.js';
import { Trait } from '../../../ir/opcodes/traits.js';
import { countUses } from '../../../ir/walk.js';
import type { Pass } from '../../../pass/pass.js';

export function gatherOutputs(module: Module): boolean {
  return module.entryPoints.filter(({ fn }) => gather(new Builder(module), fn)).length > 0;
}

function gather(b: Builder, fn: Func): boolean {
  const { body } = fn;
  const exit = body.terminator;
  const [result] = exit.args;
  if (result?.op !== Op.construct || result.type.kind !== 'struct' || result.args.length < 2) return false;
  countUses(fn);
  if (result.uses > 1) return false;
  b.span = exit.span;
  const out = b.moveTo(startOf(body)).variable(result.type, 'out');
  for (const [i, value] of result.args.entries()) {
    // A value that is computed only for the result is assigned where it is computed, and needs no name.
    const isOwn = value.parent === body && value.uses === 1 && !hasTrait(value.op, Trait.leaf);
    b.span = isOwn ? value.span : exit.span;
    b.moveTo(isOwn ? after(value) : before(exit)).store(b.access(out, i), value);
    if (!isOwn) continue;
    value.name = '';
    value.variableId = 0;
  }
  exit.args = [b.at(exit).load(out)];
  result.remove();
  return true;
}

export const GATHER_OUTPUTS: Pass = { name: 'gather-outputs', run: gatherOutputs };
