/** Side-effect analysis of instructions and functions. */
import { hasImplicitLod } from '../ir/image-operands.js';
import { isReadOnlySpace } from '../ir/interface.js';
import type { Module } from '../ir/module.js';
import { type Func, type Inst, rootOf } from '../ir/nodes.js';
import { Barrier, Op, Sharing } from '../ir/op.js';
import { Effect } from '../ir/opcodes/info.js';
import { OPCODES } from '../ir/opcodes/table.js';
import { someInst } from '../ir/walk.js';

/**
 * Whether what a pointer points to stays the same while the shader runs. A `readonly` buffer may alias a written one.
 */
export function isImmutable(pointer: Inst): boolean {
  const space = pointer.space;
  if (space !== 'input') return isReadOnlySpace(space);
  const root = rootOf(pointer);
  if (root.op !== Op.global) return false;
  const { builtin, volatile } = root.variable.decorations;
  return builtin !== 'helperInvocation' && !volatile;
}

/** Whether other invocations' writes may show between two loads through a pointer. */
export function isCoherent(pointer: Inst): boolean {
  const root = rootOf(pointer);
  if (root.op === Op.dereference) return root.imm % Sharing.restrict !== 0;
  return root.op === Op.global ? root.variable.decorations.coherent === true : root.space === 'storage';
}

/**
 * Whether an instruction reads coherent memory, so that a loop around it may be waiting for another invocation. In GLSL,
 * workgroup memory is coherent without saying so.
 */
export function polls(inst: Inst): boolean {
  const { op, args } = inst;
  const isLoad =
    op === Op.intrinsic ? effectsOf(inst) === Effect.reads && args[0]?.type.kind === 'pointer' : op === Op.load;
  if (isLoad) return args[0].space === 'workgroup' || (!isImmutable(args[0]) && isCoherent(args[0]));
  if (op !== Op.fetch || args[0].imageType.usage !== 'storage') return false;
  // An image that is a parameter may be any.
  return args[0].op !== Op.load || isCoherent(args[0].args[0]);
}

/** The effects of an opcode, less those that this instruction's operands rule out. */
export function effectsOf(inst: Inst): Effect {
  switch (inst.op) {
    case Op.load:
      return isImmutable(inst.args[0]) ? Effect.none : Effect.reads;
    case Op.fetch:
      return inst.args[0].imageType.usage === 'storage' ? Effect.reads : Effect.none;
    case Op.sample:
      return hasImplicitLod(inst) ? Effect.convergent : Effect.none;
    case Op.intrinsic:
      return inst.intrinsicRow.effects;
    default:
      return OPCODES[inst.op].effects;
  }
}

/** Whether an instruction's result depends only on its operands, in this invocation and in its neighbours. */
export function isPure(inst: Inst): boolean {
  return (effectsOf(inst) & ~Effect.convergent) === 0;
}

/** Whether an instruction is an intrinsic that ends the invocation, from whichever function. */
export function endsInvocation(inst: Inst): boolean {
  return inst.op === Op.intrinsic && inst.intrinsicRow.ends === true;
}

/** Whether all invocations of the workgroup must arrive here together. */
export function waitsForWorkgroup(inst: Inst): boolean {
  return inst.op === Op.uniformLoad || (inst.op === Op.barrier && (inst.imm & Barrier.waitWorkgroup) !== 0);
}

/** Returns the functions that contain an instruction that passes `test`, directly or through their callees. */
export function functionsReaching({ functions }: Pick<Module, 'functions'>, test: (inst: Inst) => boolean): Set<Func> {
  const found = new Set<Func>();
  const callers = new Map<Func, Func[]>();
  for (const fn of functions) {
    const passes = (inst: Inst): boolean => {
      if (inst.op !== Op.call) return test(inst);
      if (!callers.get(inst.callee)?.push(fn)) callers.set(inst.callee, [fn]);
      return false;
    };
    if (someInst(fn.body, passes)) found.add(fn);
  }
  for (const fn of found) for (const caller of callers.get(fn) ?? []) found.add(caller);
  return found;
}

/** Returns the functions that have an effect that their callers can observe, other than their result. */
export function functionsWithSideEffects(module: Module, alsoShows?: (inst: Inst) => boolean): Set<Func> {
  const shows = (inst: Inst): boolean => {
    if (alsoShows?.(inst)) return true;
    return inst.op === Op.store ? rootOf(inst.args[0]).op !== Op.var : (effectsOf(inst) & Effect.writes) !== 0;
  };
  return functionsReaching({ functions: module.functions.filter((fn) => !module.isEntry(fn)) }, shows);
}
