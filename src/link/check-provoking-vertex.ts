/**
 * Warns of flat varyings if the target's provoking vertex differs from the source's. Some APIs take a flat value from
 * the first vertex of a primitive and others from the last, and no shader code can make up for that.
 *
 * A varying that is provably the same for all vertices of an instance, or that nothing reads, gets no warning.
 */

import { matchVaryings } from '../interface/match-varyings.js';
import { interfaceName } from '../interface/resources.js';
import { varyingsOf } from '../interface/slots.js';
import { mustGet } from '../ir/collections.js';
import type { Conventions } from '../ir/conventions.js';
import type { Builtin } from '../ir/interface.js';
import type { Module } from '../ir/module.js';
import { type Inst, rootOf, type Variable } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { isAtomic } from '../ir/opcodes/table.js';
import { containsType } from '../ir/type-queries.js';
import type { Type } from '../ir/types.js';
import { walkModule } from '../ir/walk.js';
import type { ProgramPass, Reporter } from '../pass/pass.js';

interface Options {
  /** `either` leaves the choice to the device. */
  readonly provokingVertex: Conventions['provokingVertex'] | 'either';
}

const PER_INSTANCE: readonly (Builtin | undefined)[] = [
  'instanceIndex',
  'instanceId',
  'baseVertex',
  'baseInstance',
  'drawIndex',
  'viewIndex',
];

const hasFlatMember = (type: Type): boolean =>
  type.kind === 'struct' && type.members.some(({ interpolation }) => interpolation === 'flat');

const isFlat = ({ decorations, type }: Variable): boolean =>
  (decorations.interpolation === 'flat' && !decorations.fromEitherVertex) || containsType(type, hasFlatMember);

export function checkProvokingVertex(
  modules: readonly Module[],
  target: Options,
  { diagnostics, targetName }: Reporter,
): boolean {
  const last = modules[modules.length - 1];
  const { provokingVertex } = last.conventions;
  const other = target.provokingVertex;
  if (provokingVertex === other) return false;
  const [source, remedy] =
    other === 'either'
      ? ['first or last vertex, as the device chooses', '']
      : [`${other} vertex, and not from its ${provokingVertex}`, ', or reorder the indices'];
  for (const varying of varyingsThatMayDiffer(modules)) {
    const message = `${targetName} takes the flat '${interfaceName(varying)}' from a primitive's ${source}`;
    diagnostics.warn(varying.span, message, `give its vertices one value${remedy}`);
  }
  return false;
}

/** Finds the flat varyings to warn of: fragment inputs, or the outputs of a vertex shader that is compiled alone. */
function varyingsThatMayDiffer(modules: readonly Module[]): Variable[] {
  const [last, producer] = modules.toReversed();
  if (last.stage !== 'fragment' && last.stage !== 'vertex') return [];
  const flat = varyingsOf(last, last.stage === 'vertex' ? 'output' : 'input').filter(isFlat);
  if (flat.length === 0) return flat;
  if (last.stage === 'vertex') return intersection(flat, writtenPerVertex(last));
  const read = new Set<Inst>();
  walkModule(last, ({ args }) => {
    for (const arg of args) if (arg.op === Op.global) read.add(arg);
  });
  const used = intersection(flat, read);
  if (producer?.modes.outputPrimitive === 'points' || producer?.modes.pointMode) return [];
  if (producer?.stage !== 'vertex') return used;
  const [outputs, perVertex] = [matchVaryings(producer, last), writtenPerVertex(producer)];
  return used.filter((input) => !outputs.has(input) || perVertex.has(mustGet(outputs, input).pointer));
}

function intersection(variables: readonly Variable[], pointers: ReadonlySet<Inst>): Variable[] {
  return variables.filter(({ pointer }) => pointers.has(pointer));
}

/**
 * Finds the variables that may be assigned a value that differs by vertex. Any store under a branch or in a callee is
 * assumed to do so.
 */
function writtenPerVertex(module: Module): Set<Inst> {
  const written = new Set<Inst>();
  const shared = new Set<Inst>();
  const isShared = (value: Inst): boolean => {
    if (value.op !== Op.global) return value.op === Op.constant || value.op === Op.override || shared.has(value);
    const { space, decorations } = value.variable;
    return space === 'input' ? PER_INSTANCE.includes(decorations.builtin) : space !== 'private' && !written.has(value);
  };
  walkModule(module, (inst) => {
    const { op, args } = inst;
    const isSame = op !== Op.var && op !== Op.call && !isAtomic(op) && args.every(isShared);
    if (op === Op.store && !(isSame && inst.parent === module.entry.body)) written.add(rootOf(args[0]));
    else if (isSame) shared.add(inst);
  });
  return written;
}

export const CHECK_PROVOKING_VERTEX: ProgramPass<Options> = {
  name: 'check-provoking-vertex',
  runOnProgram: checkProvokingVertex,
};
