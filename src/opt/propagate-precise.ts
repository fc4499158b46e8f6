/**
 * Marks as `precise` every operation whose result can reach a precise variable, so that only exact rules touch it.
 *
 *   %x precise = var;  %p = mul %a, %b;  store %x, %p   =>   …  %p precise = mul %a, %b  …
 *
 * What feeds an invariant output is marked too, so that it is the same in every shader. So is what feeds a NaN test:
 * a change of rounding may move the point at which a result overflows.
 */
import { Lists } from '../ir/lists.js';
import type { Module } from '../ir/module.js';
import { Flag, type Func, type Inst, isJump, type Region, receiversOf, rootOf, type Variable } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { hasTrait } from '../ir/opcodes/table.js';
import { Trait } from '../ir/opcodes/traits.js';
import type { Type } from '../ir/types.js';
import { walkModule } from '../ir/walk.js';
import type { Pass } from '../pass/pass.js';

export interface PreciseOptions {
  /**
   * Receives the values that contribute to what the source itself declares `precise`, whose roundings a driver must
   * keep.
   */
  readonly declared?: Set<Inst>;
}

export function propagatePrecise(module: Module, options: PreciseOptions): boolean {
  const marked = module.variables.map((variable) => variable.pointer).filter(isPrecise);
  const implied = module.variables.filter(isInvariant).map((variable) => variable.pointer);
  for (const fn of module.functions) {
    for (const param of fn.params) if (isPrecise(param)) marked.push(param);
    findSeeds(fn.body, marked, implied);
  }
  if (marked.length + implied.length === 0) return false;

  const sources = findSources(module);
  const declared = [...addContributors(new Set(marked), sources)];
  for (const value of declared) options.declared?.add(value);
  // A bound never rounds, and the mark would make it drop a NaN that the author is testing for.
  const needed = [...addContributors(new Set(implied), sources)].filter((value) => !hasTrait(value.op, Trait.bound));
  const unmarked = declared.concat(needed).filter((value) => !isPrecise(value));
  for (const value of unmarked) value.flags |= Flag.precise;
  return unmarked.length > 0;
}

/** Finds the instructions that the source has `marked` as precise, and those for which that is `implied`. */
function findSeeds(region: Region, marked: Inst[], implied: Inst[]): void {
  for (let inst = region.first; inst; inst = inst.next) {
    if (testsForNan(inst)) implied.push(inst);
    else if (isPrecise(inst)) (isOnlyAboutNan(inst.op) ? implied : marked).push(inst);
    for (let i = 0; i < inst.regions.length; i++) findSeeds(inst.regions[i], marked, implied);
  }
}

/** Whether `precise` on this operation only concerns NaNs, and says nothing about rounding. */
const isOnlyAboutNan = (op: Op): boolean =>
  hasTrait(op, Trait.bound | Trait.comparison) || op === Op.not || op === Op.or;

/** Adds to `values` all that flows into them. */
function addContributors(values: Set<Inst>, sources: Lists<Inst>): Set<Inst> {
  const reach = (source: Inst): void => {
    if (source.parent || (source.op === Op.global && source.space === 'private')) values.add(source);
  };
  for (const value of values) {
    value.args.forEach(reach);
    for (let link = sources.of(value.id); link; link = link.next) reach(link.item);
    if (value.op === Op.call)
      for (let link = sources.of(returnOf(value.callee)); link; link = link.next) reach(link.item);
  }
  return values;
}

function isPrecise(value: Inst): boolean {
  return (value.flags & Flag.precise) !== 0;
}

function isInvariant({ space, type, decorations }: Variable): boolean {
  return space === 'output' && (decorations.invariant || hasInvariantMember(type));
}

function hasInvariantMember(type: Type): boolean {
  if (type.kind === 'array') return hasInvariantMember(type.element);
  return type.kind === 'struct' && type.members.some(({ invariant }) => invariant);
}

function testsForNan({ op, args }: Inst): boolean {
  if (op !== Op.eq && op !== Op.ne) return op === Op.isNan || op === Op.isInf;
  return (
    args[0] === args[1] || (args[0].op === Op.load && args[1].op === Op.load && args[0].args[0] === args[1].args[0])
  );
}

/** The id that stands for all that a function returns. */
function returnOf(fn: Func): number {
  return fn.body.terminator.id;
}

/** By id, what flows into each variable, parameter, result and function, other than by being its operand. */
function findSources(module: Module): Lists<Inst> {
  const sources = new Lists<Inst>(module.idBound);
  walkModule(module, (inst, fn) => {
    const { op, args } = inst;
    if (op === Op.store) sources.add(rootOf(args[0]).id, args[1]);
    for (let i = 0; i < args.length; i++) {
      if (op === Op.return) sources.add(returnOf(fn), args[i]);
      else if (op === Op.loop) sources.add(inst.regions[0].params[i].id, args[i]);
      else if (isJump(inst)) sources.add(receiversOf(inst)[i].id, args[i]);
      else if (op === Op.call) {
        const param = inst.callee.params[i];
        sources.add(param.id, args[i]);
        if (args[i].type.kind === 'pointer') sources.add(rootOf(args[i]).id, param);
      }
    }
  });
  return sources;
}

export const PROPAGATE_PRECISE: Pass<PreciseOptions> = { name: 'propagate-precise', run: propagatePrecise };
