/**
 * Leaves each function one `return`, as its last instruction. The early ones become exits from a block, which
 * `legalize-exits` can then turn into branches and flags.
 *
 *   if %c { return %a };  return %b   =>   %r = block { if %c { exit ^block %a };  exit ^block %b };  return %r
 */
import { Builder } from '../../ir/builder.js';
import { endOf, extractRange, insertRange, startOf } from '../../ir/cursor.js';
import type { Module } from '../../ir/module.js';
import type { Func, Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { VOID } from '../../ir/types.js';
import { walk } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';

export function lowerReturns(module: Module): boolean {
  return module.functions.map((fn) => mergeReturns(module, fn)).includes(true);
}

function mergeReturns(module: Module, { body, name, returnType, span }: Func): boolean {
  const returns: Inst[] = [];
  walk(body, (inst) => void (inst.op === Op.return && returns.push(inst)));
  if (returns.every((inst) => inst === body.last)) return false;
  const code = extractRange(startOf(body), endOf(body));
  const builder = new Builder(module, endOf(body));
  builder.span = span;
  const block = builder.open(Op.block, [], 1);
  block.name = name;
  insertRange(code, endOf(block.regions[0]));
  for (const inst of returns) {
    inst.op = Op.exit;
    inst.payload = block;
  }
  builder.return(returnType === VOID ? undefined : module.addResult(block, returnType, 'result'));
  return true;
}

export const LOWER_RETURNS: Pass = { name: 'lower-returns', run: lowerReturns };
