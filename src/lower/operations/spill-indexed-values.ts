/**
 * Spills an array or matrix value to memory if it has a dynamic index, for targets that can only index memory.
 *
 *   %m = matMul %a, %b;  extract %m, %i   =>   %t = var;  %m = matMul %a, %b;  store %t, %m;  load (access %t, %i)
 *
 * A constant becomes an initialized private variable. A value that was loaded from immutable memory is indexed in that
 * memory, and so is every array of images or samplers, even by a constant.
 */
import { isImmutable } from '../../analysis/effects.js';
import { holdsHandles } from '../../interface/resources.js';
import { Builder } from '../../ir/builder.js';
import { after, type Cursor, startOf } from '../../ir/cursor.js';
import type { Module } from '../../ir/module.js';
import type { Func, Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { countUses, walkModule } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';

export function spillIndexedValues(module: Module): boolean {
  if (!module.mayHave(Op.extract)) return false;
  const b = new Builder(module);
  const copies = new Map<Inst, Inst>();
  /** The loads that this pass has made or has looked through. The memory that they read does not change. */
  const settled = new Set<Inst>();

  const pointerOf = (value: Inst): Inst | undefined => {
    if (value.op === Op.load && isImmutable(value.args[0])) settled.add(value);
    if (settled.has(value)) return value.args[0];
    const whole = value.op === Op.extract ? pointerOf(value.args[0]) : undefined;
    return whole && b.access(whole, value.args[1]);
  };
  const copyOf = (value: Inst, fn: Func): Inst => {
    const copy = copies.get(value) ?? (value.parent ? spill(value, fn, new Builder(module)) : table(module, value));
    copies.set(value, copy);
    return copy;
  };

  walkModule(module, (inst, fn) => {
    if (inst.op !== Op.extract || inst.args[0].type.kind === 'vector') return;
    const [composite, index] = inst.args;
    if (index.op === Op.constant && !settled.has(composite) && !holdsHandles(inst.type)) return;
    b.at(inst);
    const load = b.load(b.access(pointerOf(composite) ?? copyOf(composite, fn), index));
    settled.add(load);
    inst.replaceWith(load);
  });
  if (settled.size === 0) return false;
  removeUnused(module, settled);
  return true;
}

function table(module: Module, constant: Inst): Inst {
  const variable = module.addVariable(constant.name, 'private', constant.type);
  if (constant.op === Op.constant) variable.initializer = constant;
  return variable.pointer;
}

/** Stores a value in a new variable. It is declared at the function's start, so that a continuing region sees it. */
function spill(value: Inst, fn: Func, b: Builder): Inst {
  const variable = b.moveTo(startOf(fn.body)).variable(value.type, value.name);
  const region = value.region;
  let defined: Cursor = after(value.op === Op.result ? value.target : value);
  if (value.op === Op.param) defined = region === fn.body ? after(variable) : startOf(region);
  b.moveTo(defined).store(variable, value);
  return variable;
}

function removeUnused(module: Module, loads: Set<Inst>): void {
  for (const fn of module.functions) countUses(fn);
  for (const load of loads) if (load.uses === 0) load.remove();
}

export const SPILL_INDEXED_VALUES: Pass = { name: 'spill-indexed-values', run: spillIndexedValues };
