/** What the code does with each global variable. Functions that take pointers to them must have been inlined. */

import type { Module } from '../ir/module.js';
import { type Inst, type Region, rootOf, type Variable } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { Effect } from '../ir/opcodes/info.js';
import { isAtomic, OPCODES } from '../ir/opcodes/table.js';
import { F32 } from '../ir/types.js';
import { resolveOperands } from '../ir/walk.js';
import { effectsOf } from './effects.js';

export interface Uses {
  /** The instructions that have the variable itself as an operand. There is at least one. */
  readonly direct: Inst[];
  /** The instructions that write any part of the variable or, for an image, its texels. */
  readonly writes: Inst[];
  readonly atomics: Inst[];
  readsTexels: boolean;
  /** The variable is an image that may be used with a sampler. */
  isSampled: boolean;
  /** The variable is a sampler that is used with a depth or integer image, which cannot be filtered. */
  samplesUnfilterable: boolean;
  inCallees: boolean;
  /** Some access path into the variable has a dynamic index. */
  isIndexed: boolean;
}

/** Returns `found`, to which it has added the uses in `module`. */
export function variableUses(module: Module, found = new Map<Variable, Uses>()): Map<Variable, Uses> {
  for (const fn of module.functions) noteUses(fn.body, !module.isEntry(fn), found);
  return found;
}

function noteUses(region: Region, inCallee: boolean, found: Map<Variable, Uses>): void {
  for (let inst = region.first; inst; inst = inst.next) {
    const { op, args, regions } = inst;
    for (let i = 0; i < regions.length; i++) noteUses(regions[i], inCallee, found);
    // About half of all instructions are componentwise, and those take neither pointers nor images.
    if (OPCODES[op].componentwise) continue;
    resolveOperands(inst);
    for (let i = 0; i < args.length; i++)
      if (args[i].op === Op.global) noteDirect(args[i].variable, inst, inCallee, found);
    if (op === Op.access) noteIndexing(inst, found);
    else if (op !== Op.load && op !== Op.swizzle) noteAccess(inst, found);
  }
}

function noteDirect(variable: Variable, user: Inst, inCallee: boolean, found: Map<Variable, Uses>): void {
  const uses = found.get(variable);
  if (uses) {
    uses.direct.push(user);
    uses.inCallees ||= inCallee;
    return;
  }
  found.set(variable, {
    direct: [user],
    writes: [],
    atomics: [],
    readsTexels: false,
    isSampled: false,
    samplesUnfilterable: false,
    inCallees: inCallee,
    isIndexed: false,
  });
}

function noteIndexing(step: Inst, found: ReadonlyMap<Variable, Uses>): void {
  const root = step.args[1].op === Op.constant ? undefined : rootOf(step);
  const uses = root?.op === Op.global ? found.get(root.variable) : undefined;
  if (uses) uses.isIndexed = true;
}

function noteAccess(inst: Inst, found: ReadonlyMap<Variable, Uses>): void {
  const { op, args } = inst;
  if (op === Op.intrinsic && effectsOf(inst) & Effect.writes) {
    for (const root of args.map(rootOf)) if (root.op === Op.global) found.get(root.variable)?.writes.push(inst);
  }
  if (op === Op.call || op === Op.combine || op === Op.sample || op === Op.gather) noteSampling(inst, found);
  const onTexels = (op === Op.fetch || op === Op.imageStore || op === Op.texelPointer) && args[0].op === Op.load;
  if (!onTexels && op !== Op.store && !isAtomic(op)) return;
  const root = rootOf(onTexels ? args[0].args[0] : args[0]);
  if (root.op !== Op.global) return;
  const uses = found.get(root.variable) as Uses;
  if (isAtomic(op)) uses.atomics.push(inst);
  if (op !== Op.atomicLoad && op !== Op.fetch) uses.writes.push(inst);
  uses.readsTexels ||= onTexels && op !== Op.imageStore;
}

/** Notes how an instruction uses the images and samplers that were loaded straight from their variables. */
function noteSampling({ op, args }: Inst, found: ReadonlyMap<Variable, Uses>): void {
  const image = args[0]?.type;
  for (const { op: source, args: from, type } of args) {
    const uses = source === Op.load && from[0].op === Op.global ? found.get(from[0].variable) : undefined;
    if (!uses) continue;
    if (type.kind === 'image') uses.isSampled = true;
    else if (op === Op.combine && image.kind === 'image')
      uses.samplesUnfilterable ||= image.depth || image.texel !== F32;
  }
}
