/**
 * Walks and edits for users. Built-in passes must take care to leave no forwarded operand behind. Here `operands`
 * resolves them on every read, and `settle` on the way back to the compiler, so a user never meets one.
 */
import { imageOperands } from '../ir/image-operands.js';
import { Module } from '../ir/module.js';
import { Func, type Inst, type Region } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { hasTrait, isImageOperation } from '../ir/opcodes/table.js';
import { Trait } from '../ir/opcodes/traits.js';
import type * as Public from '../ir/public.js';
import { typeName } from '../ir/type-name.js';
import { describeInst } from '../ir/validate.js';
import * as walks from '../ir/walk.js';
import { listedInst, ownCallback, ownInst, ownModule, ownRegion, ownValue, wrongArgument } from './arguments.js';
import { type Builder, type ImageOperands, UserBuilder } from './builder.js';
import { noteCulprit } from './errors.js';

/**
 * Visits each instruction once, in order, and a construct before its contents. `visit` may change anything: new
 * instructions are not visited, and neither are those that have been removed.
 */
export function walk(root: Public.Module | Public.Func | Public.Region, visit: (inst: Public.Inst) => void): void {
  ownCallback(visit);
  if (root instanceof Func) visitAll(root.body, root, visit);
  else if (root instanceof Module) for (const fn of [...root.functions]) visitAll(fn.body, fn, visit);
  else if (root && 'owner' in root) visitAll(ownRegion(root), undefined, visit);
  else throw wrongArgument('a module, a function or a region', root);
}

function visitAll(region: Region, fn: Func | undefined, visit: (inst: Inst) => void): void {
  const all: Inst[] = [];
  walks.walk(region, (inst) => void all.push(inst));
  for (const inst of all) {
    if (!isWithin(inst, region)) continue;
    try {
      visit(inst);
    } catch (error) {
      throw noteCulprit(error, inst, fn);
    }
  }
}

function isWithin(inst: Inst, region: Region): boolean {
  let outer: Region | null | undefined = inst.parent;
  while (outer && outer !== region) outer = outer.owner?.parent;
  return outer === region;
}

/**
 * Walks a module, and replaces each instruction for which `rewriter` returns a value. The builder stands just after the
 * instruction, so the new code may use it, and the instruction then stays. Returns whether any was replaced.
 */
export function rewrite(
  module: Public.Module,
  // biome-ignore lint/suspicious/noConfusingVoidType: a rewriter returns nothing for most instructions
  rewriter: (inst: Public.Inst, builder: Builder, fn: Public.Func) => Public.Inst | undefined | void,
): boolean {
  const own = ownModule(module);
  ownCallback(rewriter);
  const builder = new UserBuilder(own);
  /** The instructions that stay for the sake of their replacements. Forwarding them would redirect that use too. */
  const wrapped = new Map<Inst, Inst>();
  let changed = false;
  for (const fn of [...own.functions]) {
    visitAll(fn.body, fn, (inst) => {
      if (wrapped.size > 0) inst.args = inst.operands.map((operand) => wrapped.get(operand) ?? operand);
      builder.startReplacing(inst);
      const given = rewriter(inst, builder, fn);
      if (!given || given === inst) return;
      if (builder.hasUsed(inst)) wrapped.set(inst, substituteFor(inst, given));
      else replace(inst, given);
      changed = true;
    });
  }
  return changed;
}

/** Checks that what a user gives can take the place of `inst`. */
export function substituteFor(inst: Inst, given: Public.Inst): Inst {
  const value = ownValue(given);
  if (value.type === inst.type) return value;
  throw new TypeError(`${describeInst(inst)} cannot be replaced by a value of type ${typeName(value.type)}`);
}

/** Makes every use of an instruction a use of `value`, and removes the instruction. */
export function replace(inst: Public.Inst, value: Public.Inst): void {
  const old = listedInst(inst);
  const substitute = substituteFor(old, value);
  if (substitute === old) return;
  if (substitute.operands.includes(old))
    throw new TypeError(`${describeInst(old)} cannot be replaced by a value that uses it: call replaceUses`);
  old.replaceWith(substitute);
}

/**
 * Changes the uses of an instruction, a parameter or a result to `by`, except for those that come before `by`, which
 * may therefore be computed from `value`. Unlike `replace`, it has to search for the uses.
 */
export function replaceUses(value: Public.Inst, by: Public.Inst): void {
  const old = ownValue(value);
  const substitute = substituteFor(old, by);
  if (!old.parent) throw new TypeError(`this ${old.opcode} belongs to no region: change its uses with setOperand`);
  const scope = old.op === Op.param && old.parent.owner ? old.parent.owner.regions : [old.parent];
  const definition = substitute.op === Op.result ? substitute.target : substitute;
  let users: Inst[] = [];
  for (const region of scope) {
    walks.walk(region, (inst) => {
      if (inst === definition) users = [];
      else if (inst.args.includes(old) && !definition.regions.some((nested) => isWithin(inst, nested)))
        users.push(inst);
    });
  }
  for (const user of users) user.args = user.args.map((arg) => (arg === old ? substitute : arg));
}

/** Takes an instruction out of its region, with all that is nested in it. Nothing may go on using its value. */
export function remove(inst: Public.Inst): void {
  listedInst(inst).remove();
}

export function setOperand(inst: Public.Inst, index: number, value: Public.Inst): void {
  const user = listedInst(inst);
  if (!Number.isInteger(index) || !user.args[index])
    throw new TypeError(`${describeInst(user)} has no operand ${index}`);
  user.args = user.args.with(index, ownValue(value));
}

/** Returns the operands of `sample`, `fetch` and the like by name. */
export function imageOperandsOf(inst: Public.Inst): ImageOperands {
  const own = ownInst(inst);
  if (!isImageOperation(own.op)) throw wrongArgument('an operation on images', own);
  walks.resolveOperands(own);
  return imageOperands(own);
}

/**
 * Returns what the text form shows in brackets after the opcode, or 0. That is an opcode for a subgroup reduction. For
 * a swizzle read `components`, and for an image operation call `imageOperandsOf`.
 */
export function immediateOf(inst: Public.Inst): number | Public.Opcode {
  const { op, imm } = ownInst(inst);
  return hasTrait(op, Trait.reduction) ? (Op[imm] as Public.Opcode) : imm;
}

/** Resolves every operand, before code that reads `args` sees a module that a user has edited. */
export function settle(given: Public.Module): Module {
  const module = ownModule(given);
  for (const { body } of module.functions) walks.resolveAll(body);
  return module;
}
