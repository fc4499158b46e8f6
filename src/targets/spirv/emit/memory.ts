/** Variables, access chains, loads and stores with their conversions, atomics, barriers and calls. */

import { isStoredNarrowly } from '../../../features/needs.js';
import { type Inst, indicesOf, rootOf } from '../../../ir/nodes.js';
import { Barrier, Op } from '../../../ir/op.js';
import {
  containsType,
  isHandle,
  isScalarOrVector,
  partCount,
  partType,
  scalarOf,
  withScalar,
} from '../../../ir/type-queries.js';
import { ACCELERATION_STRUCTURE, BOOL, I64, scalarType, type Type, U32 } from '../../../ir/types.js';
import { Decoration, Spv, SpvCapability, StorageClass } from '../../../spirv/enums.generated.js';
import { ATOMIC_OPERATIONS } from '../../../spirv/operations.js';
import { bitsOf, convert } from './arithmetic.js';
import type { Code, Writer, Writers } from './code.js';
import { atomicOrdering, barrier, memoryOperands } from './memory-model.js';
import { indexingCapabilities } from './requirements.js';
import { type Stored, storedPart } from './stored-types.js';
import type { Instruction } from './words.js';

/** Clamps a constant index. One that is out of bounds is only undefined in the IR, but invalid in SPIR-V. */
export function withinBounds(composite: Type, index: number): number {
  const count = composite.kind === 'array' && composite.override ? 0 : partCount(composite);
  return index < 0 || (count > 0 && index >= count) ? Math.max(count - 1, 0) : index;
}

/** Declares the capabilities for indexing an array of resources, and returns whether the index may be non-uniform. */
export function picksNonUniformly(code: Code, pointer: Inst): boolean {
  const { space, pointee } = rootOf(pointer);
  if (pointer.op !== Op.access || pointee.kind !== 'array' || (space !== 'uniform' && space !== 'storage'))
    return false;
  if (code.isConstant(indicesOf(pointer)[0])) return false;
  const { sections, module } = code;
  const [dynamic, nonUniform] = indexingCapabilities(pointee.element, space);
  // An array of acceleration structures has no capabilities of its own.
  const hasOwn = pointee.element !== ACCELERATION_STRUCTURE;
  if (hasOwn) sections.require(dynamic);
  if (!module.modes.nonUniformResources) return false;
  sections.require(SpvCapability.ShaderNonUniform);
  if (hasOwn) sections.require(nonUniform);
  return true;
}

const accessChain: Writer = (code, inst) => {
  const indices: number[] = [];
  let step = inst;
  for (; step.op === Op.access; step = step.args[0]) {
    const base = step.args[0];
    const index = step.args[1];
    const known = index.op === Op.constant && index.type !== I64 ? withinBounds(base.pointee, index.number) : undefined;
    indices.push(known === undefined || known === index.value ? bitsOf(code, index) : code.types.uint(known));
  }
  if (picksNonUniformly(code, inst)) code.sections.decorate(code.id(inst), Decoration.NonUniform);
  return [Spv.AccessChain, code.id(step), ...indices.reverse()];
};

const arrayLength: Writer = (code, { args }) => {
  if (args[0].space === 'physical') code.refuse('cannot measure an array behind a buffer reference');
  const [block, member] = args[0].args;
  return [Spv.ArrayLength, code.id(block), member.number];
};

// Conversions between the types of values and those that they are stored in

/** Whether `OpCopyLogical`, from SPIR-V 1.4, can convert between the type and its stored form. */
function copiesLogically(code: Code, type: Type): boolean {
  return code.sections.minor >= 4 && !containsType(type, (part) => part === BOOL);
}

function eachPart(code: Code, type: Type, convertPart: (i: number) => number): Instruction {
  if (type.kind === 'array' && type.override) {
    const what = 'cannot copy the whole of an array in a buffer whose length is a specialization constant';
    code.refuse(what, 'copy its elements, or compile for Vulkan 1.2');
  }
  return [Spv.CompositeConstruct, ...Array.from({ length: partCount(type) }, (_, i) => convertPart(i))];
}

export function fromStored(code: Code, id: number, type: Type, stored: Stored): Instruction {
  if (isScalarOrVector(type)) return [Spv.INotEqual, id, code.types.number(withScalar(type, U32), 0)];
  if (copiesLogically(code, type)) return [Spv.CopyLogical, id];
  return eachPart(code, type, (i) => {
    const [inner, place] = [partType(type, i), storedPart(stored, type, i)];
    const part = code.emit(code.storedTypes.idOf(inner, place), [Spv.CompositeExtract, id, i]);
    return place ? code.emit(inner, fromStored(code, part, inner, place)) : part;
  });
}

function toStored(code: Code, id: number, type: Type, stored: Stored | undefined): number {
  if (!stored) return id;
  if (isScalarOrVector(type)) {
    const words = withScalar(type, U32);
    return code.emit(words, [Spv.Select, id, code.types.number(words, 1), code.types.number(words, 0)]);
  }
  if (copiesLogically(code, type)) return code.emit(stored.id, [Spv.CopyLogical, id]);
  const convertPart = (i: number): number => {
    const inner = partType(type, i);
    return toStored(code, code.emit(inner, [Spv.CompositeExtract, id, i]), inner, storedPart(stored, type, i));
  };
  return code.emit(stored.id, eachPart(code, type, convertPart));
}

/** The load happens in its place. Its conversion is deferred, since its users may only want parts or store it again. */
export function writeLoad(code: Code, load: Inst): void {
  const pointer = load.args[0];
  if (pointer.space === 'output' && code.module.stage === 'mesh')
    code.refuse('cannot read the outputs of a mesh shader', 'keep the value in a variable');
  // The `HelperInvocation` built-in need not change on demotion, so the instruction is used instead.
  if (load.type === BOOL && isHelperFlag(pointer) && code.needs.has('demote')) {
    code.sections.require(SpvCapability.DemoteToHelperInvocation);
    code.define(load, [Spv.IsHelperInvocationEXT]);
    return;
  }
  const stored = code.storedAt(pointer);
  const instruction = loadFrom(code, pointer, load.imm);
  if (stored) {
    const id = code.emit(stored.id, instruction);
    code.unconverted.set(load, id);
    code.defer(load, () => fromStored(code, id, load.type, stored));
  } else code.define(load, instruction);
}

function loadFrom(code: Code, pointer: Inst, hints = 0): Instruction {
  return [Spv.Load, code.id(pointer), ...memoryOperands(code, pointer, 'read', hints)];
}

function isHelperFlag(pointer: Inst): boolean {
  return pointer.op === Op.global && pointer.variable.decorations.builtin === 'helperInvocation';
}

function storable(code: Code, pointer: Inst, value: Inst): number {
  const { type } = value;
  if (value.op === Op.constant && isStoredNarrowly(pointer)) {
    // A narrow constant would take the capability for arithmetic on its type.
    const wide = withScalar(type, scalarType(scalarOf(type).class, 32));
    return code.materialize(type, convert(code, code.module.constant(wide, value.value), type));
  }
  const stored = code.storedAt(pointer);
  const unconverted = stored && code.unconverted.get(value);
  if (unconverted && code.storedAt(value.args[0])?.id === stored.id) return unconverted;
  return toStored(code, code.id(value), type, stored);
}

// Atomics and barriers

const FLOAT_ADD = [
  SpvCapability.AtomicFloat16AddEXT,
  SpvCapability.AtomicFloat32AddEXT,
  SpvCapability.AtomicFloat64AddEXT,
];
const FLOAT_BOUND = [
  SpvCapability.AtomicFloat16MinMaxEXT,
  SpvCapability.AtomicFloat32MinMaxEXT,
  SpvCapability.AtomicFloat64MinMaxEXT,
];

/** The pointer, the scope and the semantics. */
function atomicOperands(code: Code, atomic: Inst): [number, number, number] {
  const { sections } = code;
  const {
    op,
    args: [pointer],
  } = atomic;
  const cell = scalarOf(pointer.pointee);
  if (cell.class !== 'float') {
    if (cell.bits === 64) sections.require(SpvCapability.Int64Atomics);
  } else if (op === Op.atomicAdd) {
    sections.require(FLOAT_ADD[cell.bits >> 5]);
    sections.requireExtension('SPV_EXT_shader_atomic_float_add');
  } else if (op === Op.atomicMin || op === Op.atomicMax) sections.require(FLOAT_BOUND[cell.bits >> 5]);
  return [code.id(pointer), ...atomicOrdering(code, atomic)];
}

export const writeAtomic: Writer = (code, inst) => {
  const [pointer, ...values] = inst.args;
  const opcode = ATOMIC_OPERATIONS.opcodeOf(inst.op, scalarOf(pointer.pointee).class);
  return [opcode, ...atomicOperands(code, inst), ...code.idsOf(values)];
};

function compareExchange(code: Code, inst: Inst): Instruction {
  const [pointer, scope, semantics] = atomicOperands(code, inst);
  const [expected, desired] = [inst.args[1], inst.args[2]];
  return [Spv.AtomicCompareExchange, pointer, scope, semantics, semantics, code.id(desired), code.id(expected)];
}

export const MEMORY_WRITERS: Writers = {
  [Op.var]: (code, inst) => {
    if (containsType(inst.pointee, isHandle)) code.refuse('cannot keep an image or a sampler in a variable');
    code.define(inst, [Spv.Variable, StorageClass.Function], code.locals);
    return code.id(inst);
  },
  [Op.access]: accessChain,
  [Op.store]: (code, { imm, args: [pointer, value] }) => [
    Spv.Store,
    code.id(pointer),
    storable(code, pointer, value),
    ...memoryOperands(code, pointer, 'write', imm),
  ],
  [Op.arrayLength]: arrayLength,
  [Op.atomicCompareExchange]: compareExchange,
  [Op.atomicCompareExchangeWeak]: (code, inst) => {
    const expected = inst.args[1];
    const old = code.emit(expected.type, compareExchange(code, inst));
    return [Spv.CompositeConstruct, old, code.emit(BOOL, [Spv.IEqual, old, code.id(expected)])];
  },
  [Op.barrier]: (code, { imm }) => barrier(code, imm),
  [Op.uniformLoad]: (code, { type, args: [pointer] }) => {
    const wait = barrier(code, Barrier.waitWorkgroup | Barrier.workgroupMemory) as Instruction;
    code.effect(wait);
    const value = code.emit(type, loadFrom(code, pointer));
    code.effect(wait);
    return value;
  },
  [Op.call]: (code, { type, callee, args }) =>
    code.emit(type, [Spv.FunctionCall, code.functionId(callee), ...code.idsOf(args)]),
};
