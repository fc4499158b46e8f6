/**
 * Replaces some scalar types with other types throughout a module: in values, variables, parameters and results.
 *
 *   %sum: u8 = add %a, %b   =>   %sum: u32 = and (add %a, %b), 255u
 *
 * A composite keeps its parts, so access paths and control flow only change their types. A `Representation` says how
 * to lower every other operation.
 */

import { glslTypeName } from '../../interface/type-names.js';
import { Builder } from '../../ir/builder.js';
import { getOrInsert } from '../../ir/collections.js';
import type { Module } from '../../ir/module.js';
import { Flag, type Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { hasTrait, isAtomic, isImageOperation } from '../../ir/opcodes/table.js';
import { Trait } from '../../ir/opcodes/traits.js';
import { isScalarOrVector, partType, scalarOf } from '../../ir/type-queries.js';
import {
  arrayOf,
  matrixOf,
  pointerTo,
  type ScalarOrVector,
  type ScalarType,
  type Type,
  withMembers,
} from '../../ir/types.js';
import type { Scalar, Value } from '../../ir/values.js';
import { resolveAll, resolveOperands, walkModule } from '../../ir/walk.js';
import type { Reporter } from '../../pass/pass.js';
import { type Expansions, expandOperations } from '../operations/lowering.js';
import { Term, terms } from '../operations/term.js';

/** An operation to lower, with the types that it had before any were replaced. */
export interface Operation {
  readonly op: Op;
  readonly imm: number;
  readonly type: Type;
  readonly operandTypes: readonly Type[];
  /** The type that replaces the result's type. */
  readonly held: Type;
  /** Builds the same operation on the replacement types. */
  readonly unchanged: () => Term;
}

export interface Representation {
  /** Returns the type that replaces a scalar or vector type. */
  readonly hold: (type: ScalarOrVector) => Type;
  readonly constant: (x: Scalar, type: ScalarType) => Value;
  /** Rewrites that run first, and express operations in simpler ones on the original types. */
  readonly expansions: Expansions;
  /** Builds the operation from operands of the replacement types. Returns undefined if it is unsupported. */
  readonly lower: (operation: Operation, ...operands: Term[]) => Term | undefined;
}

/** Returns a function that maps the leaves of a type, such as vectors. A matrix of non-floats becomes an array. */
export function typeMapper(mapLeaf: (type: Type) => Type): (type: Type) => Type {
  const known = new Map<Type, Type>();
  const rebuild = (type: Type): Type => {
    switch (type.kind) {
      case 'matrix': {
        const column = map(type.column);
        const isFloat = column.kind === 'vector' && column.scalar.class === 'float';
        return isFloat ? matrixOf(column.scalar, type.length, column.length) : arrayOf(column, type.length);
      }
      case 'array':
        return arrayOf(map(type.element), type.length, type.override);
      case 'pointer':
        return pointerTo(type.space, map(type.pointee));
      case 'struct': {
        const members = type.members.map((member) => ({ ...member, type: map(member.type) }));
        return members.every((member, i) => member.type === type.members[i].type) ? type : withMembers(type, members);
      }
      default:
        return mapLeaf(type);
    }
  };
  const map = (type: Type): Type => getOrInsert(known, type, () => rebuild(type));
  return map;
}

/** Whether the instruction only moves values or controls flow, so that changing its type is all that it needs. */
function isStructural({ op, type }: Inst): boolean {
  if (op === Op.construct) return type.kind !== 'vector';
  if (hasTrait(op, Trait.memory)) return !isAtomic(op);
  return (
    hasTrait(op, Trait.leaf | Trait.construct | Trait.terminator) ||
    op === Op.call ||
    op === Op.extract ||
    op === Op.opaque
  );
}

/** Memory behind an address keeps its type, and so does a 64-bit index into it. */
function isBehindAddress(op: Op, [, index]: readonly Type[], scalars: readonly ScalarType[]): boolean {
  const isIndexed = op === Op.access || op === Op.offsetAddress;
  return op === Op.dereference || (isIndexed && scalars.some((scalar) => scalar === index));
}

export function represent(
  module: Module,
  scalars: readonly ScalarType[],
  representation: Representation,
  report: Reporter,
): void {
  const { expansions, hold } = representation;
  expandOperations(module, ({ op, args }) =>
    expansions[op] && scalars.some((scalar) => scalar === args[0].type.scalar) ? expansions[op] : undefined,
  );
  const held = typeMapper((type) => (isScalarOrVector(type) && scalars.includes(type.scalar) ? hold(type) : type));
  const typeOf = ({ type }: Inst): Type => type;
  const changes = ({ type }: Inst): boolean => held(type) !== type;
  const heldValue = (value: Value, type: Type): Value => {
    if (held(type) === type) return value;
    if (typeof value !== 'object') return representation.constant(value, scalarOf(type));
    return value.map((part, i) => heldValue(part, partType(type, i)));
  };
  const heldOperand = (operand: Inst): Inst => {
    const { op, type } = operand;
    if (op === Op.undef) return module.undef(held(type));
    return op === Op.constant && changes(operand)
      ? module.constant(held(type), heldValue(operand.value, type))
      : operand;
  };

  // One new value may replace several of different types, so the operand types are recorded before any change.
  const work = new Map<Inst, Type[]>();
  const definitions = [
    ...module.variables.map(({ pointer }) => pointer),
    ...module.functions.flatMap((fn) => fn.params),
  ];
  walkModule(module, (inst) => {
    if (changes(inst) || inst.args.some(changes)) work.set(inst, inst.args.map(typeOf));
    for (const result of inst.results) definitions.push(result);
    for (const { params } of inst.regions) for (const param of params) definitions.push(param);
  });
  for (const value of definitions) value.type = held(value.type);
  for (const fn of module.functions) fn.returnType = held(fn.returnType);
  for (const variable of module.variables) variable.initializer &&= heldOperand(variable.initializer);

  const b = new Builder(module);
  for (const [inst, operandTypes] of work) {
    const { op, imm, type, payload, flags } = inst;
    resolveOperands(inst);
    inst.args = inst.args.map(heldOperand);
    if (isBehindAddress(op, operandTypes, scalars)) refuse(inst, [type, ...operandTypes], scalars, report);
    if (isStructural(inst)) {
      inst.type = held(type);
      continue;
    }
    b.at(inst).flags = Flag.none;
    const unchanged = (): Term => {
      const copy = b.emit(op, held(type), inst.args, imm, payload);
      copy.flags = flags;
      return new Term(b, copy);
    };
    const operation = { op, imm, type, operandTypes, held: held(type), unchanged };
    const isNative = isAtomic(op) || isImageOperation(op);
    const result = isNative ? undefined : representation.lower(operation, ...terms(b, inst.args));
    if (result) inst.replaceWith(result.inst);
    else refuse(inst, [type, ...operandTypes], scalars, report);
  }
  for (const fn of module.functions) resolveAll(fn.body);
}

function refuse(inst: Inst, types: readonly Type[], scalars: readonly ScalarType[], report: Reporter): never {
  const { op, span } = inst;
  const scalar = scalars.find((one) => types.some((type) => type.scalars & one.scalars)) as ScalarType;
  const what = isAtomic(op)
    ? 'atomic operations on'
    : isImageOperation(op)
      ? 'images of'
      : hasTrait(op, Trait.memory)
        ? 'buffer references with'
        : `'${op === Op.intrinsic ? inst.intrinsic : Op[op]}' for`;
  return report.diagnostics.fatal(
    span,
    `${report.targetName} has no ${what} '${glslTypeName(scalar)}'`,
    `use '${scalar.class}'`,
  );
}
