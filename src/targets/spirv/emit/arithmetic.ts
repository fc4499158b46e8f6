/** Arithmetic, comparisons, conversions and the built-in functions. */
import { Flag, type Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { isInteger, scalarOf, withScalar } from '../../../ir/type-queries.js';
import { BOOL, I32, scalarType, type Type } from '../../../ir/types.js';
import { componentsOf } from '../../../ir/values.js';
import { Spv, Std450 } from '../../../spirv/enums.generated.js';
import { CORE_OPERATIONS, STD450_OPERATIONS } from '../../../spirv/operations.js';
import type { Code, Writer, Writers } from './code.js';
import type { Instruction } from './words.js';

/** Whether the instruction casts between a signed and an unsigned integer of one width. */
export function isSignCast({ op, type, args }: Inst): boolean {
  if (op !== Op.convert && op !== Op.bitcast) return false;
  const [to, from] = [scalarOf(type), scalarOf(args[0].type)];
  return isInteger(to) && isInteger(from) && to.bits === from.bits && to !== from;
}

/** The id of an operand whose signedness does not matter, since the opcode says how to read it. */
export function bitsOf(code: Code, value: Inst): number {
  let source = value;
  while (isSignCast(source)) source = source.args[0];
  return code.id(source);
}

/** Writes an operation that is one SPIR-V instruction, with the same operands in the same order. */
export function writeByTable(code: Code, { op, args }: Inst): Instruction {
  const kind = scalarOf(args[0].type).class;
  const opcode = CORE_OPERATIONS.toSpirv(op, kind);
  if (opcode !== undefined)
    return args.length === 2 ? [opcode, code.id(args[0]), code.id(args[1])] : [opcode, ...code.idsOf(args)];
  return code.extended(STD450_OPERATIONS.opcodeOf(op, kind), ...code.idsOf(args));
}

const signless: Writer = (code, { op, args }) => [
  CORE_OPERATIONS.opcodeOf(op, scalarOf(args[0].type).class),
  bitsOf(code, args[0]),
  bitsOf(code, args[1]),
];

/** The scalar that fills every component of a vector, if it is plain that one does. */
function repeated(code: Code, inst: Inst): number | undefined {
  const { op, type, args } = inst;
  if (op === Op.splat) return code.id(args[0]);
  if (op !== Op.constant || type.kind !== 'vector') return undefined;
  const components = componentsOf(inst.value);
  const isEven = components.every((component) => Object.is(component, components[0]));
  return isEven ? code.id(code.module.constant(type.scalar, components[0])) : undefined;
}

const multiply: Writer = (code, inst) => {
  const { type, args } = inst;
  if (type.kind === 'vector' && type.scalar.class === 'float') {
    // A splat that is looked through saves an instruction, and a constant only a declaration.
    const factor = args[1].op === Op.splat || (args[0].op !== Op.splat && args[1].op === Op.constant) ? 1 : 0;
    const scalar = repeated(code, args[factor]);
    if (scalar) return [Spv.VectorTimesScalar, code.id(args[1 - factor]), scalar];
  }
  return signless(code, inst);
};

/**
 * Writes `min`, `max` or `clamp`. Only `precise` code gets the instruction that prefers a number to a NaN, because
 * drivers optimize the plain one better.
 */
function bound(keepingNumbers: Std450): Writer {
  return (code, inst) => {
    if (!(inst.flags & Flag.precise) || scalarOf(inst.type).class !== 'float') return writeByTable(code, inst);
    return code.extended(keepingNumbers, ...code.idsOf(inst.args));
  };
}

/** Extracts one member of the two-member struct that an instruction returns. */
function ofPair(code: Code, types: [Type, Type], instruction: Instruction, member: number): Instruction {
  const pair = code.types.shape([Spv.TypeStruct, ...types.map((type) => code.types.of(type))]);
  return [Spv.CompositeExtract, code.emit(pair, instruction), member];
}

function upperHalf(unsigned: Spv, signed = unsigned): Writer {
  return (code, { type, args }) =>
    ofPair(code, [type, type], [scalarOf(type).class === 'int' ? signed : unsigned, ...code.idsOf(args)], 1);
}

const frexp: Writer = (code, { op, args: [x] }) =>
  ofPair(
    code,
    [x.type, withScalar(x.type, I32)],
    code.extended(Std450.FrexpStruct, code.id(x)),
    +(op === Op.frexpExponent),
  );

const isUnsigned = (type: Type): boolean => scalarOf(type).class === 'uint';
const ofBools: Writer = (code, inst) => (inst.args[0].type === BOOL ? code.id(inst.args[0]) : writeByTable(code, inst));

export function convert(code: Code, value: Inst, type: Type): Instruction | number {
  const { types } = code;
  const [from, to] = [scalarOf(value.type), scalarOf(type)];
  if (from === to) return code.id(value);
  if (from === BOOL) return [Spv.Select, code.id(value), types.number(type, 1), types.number(type, 0)];
  if (from.class === 'float') {
    if (to === BOOL) return [Spv.FUnordNotEqual, code.id(value), types.number(value.type, 0)];
    return [
      to.class === 'float' ? Spv.FConvert : to.class === 'int' ? Spv.ConvertFToS : Spv.ConvertFToU,
      code.id(value),
    ];
  }
  const bits = bitsOf(code, value);
  if (to === BOOL) return [Spv.INotEqual, bits, types.number(value.type, 0)];
  if (to.class === 'float') return [from.class === 'int' ? Spv.ConvertSToF : Spv.ConvertUToF, bits];
  // A specialization constant cannot be cast, but it can be added to.
  if (from.bits === to.bits)
    return value.op !== Op.constant && code.isConstant(value)
      ? [Spv.IAdd, bits, code.id(code.module.number(type, 0))]
      : [Spv.Bitcast, code.id(value)];
  if (from.class === 'int' && (to.bits > from.bits || to.class === 'int')) return [Spv.SConvert, bits];
  if (to.class === 'uint') return [Spv.UConvert, bits];
  if (to.bits < from.bits) return [Spv.SConvert, bits];
  return [Spv.Bitcast, code.emit(withScalar(type, scalarType('uint', to.bits)), [Spv.UConvert, bits])];
}

/** Before SPIR-V 1.4 the condition has as many components as the values. */
const select: Writer = (code, { type, args: [condition, a, b] }) => {
  const negated = condition.op === Op.not;
  const test = negated ? condition.args[0] : condition;
  const choices = code.idsOf(negated ? [b, a] : [a, b]);
  if (code.sections.minor >= 4) return [Spv.Select, repeated(code, test) ?? code.id(test), ...choices];
  if (type.kind !== 'vector' || test.type !== BOOL) return [Spv.Select, code.id(test), ...choices];
  const components = withScalar(type, BOOL);
  if (test.op === Op.constant) return choices[+!componentsOf(test.value)[0]];
  return [
    Spv.Select,
    code.emit(components, [Spv.CompositeConstruct, ...new Array(type.length).fill(code.id(test))]),
    ...choices,
  ];
};

const SIGNLESS = [Op.add, Op.sub, Op.eq, Op.ne, Op.lt, Op.le, Op.gt, Op.ge, Op.and, Op.or, Op.xor, Op.shl, Op.shr];

export const ARITHMETIC_WRITERS: Writers = {
  ...Object.fromEntries(SIGNLESS.map((op) => [op, signless])),
  [Op.mul]: multiply,
  [Op.select]: select,
  [Op.convert]: (code, { type, args }) => convert(code, args[0], type),
  [Op.bitcast]: (code, inst) => {
    const { type } = inst;
    const [value] = inst.args;
    return type === value.type || isSignCast(inst) ? convert(code, value, type) : [Spv.Bitcast, code.id(value)];
  },
  [Op.opaque]: (code, { args }) => code.id(args[0]),
  [Op.abs]: (code, inst) => (isUnsigned(inst.type) ? code.id(inst.args[0]) : writeByTable(code, inst)),
  [Op.sign]: (code, inst) =>
    isUnsigned(inst.type)
      ? code.extended(Std450.UMin, code.id(inst.args[0]), code.types.number(inst.type, 1))
      : writeByTable(code, inst),
  [Op.min]: bound(Std450.NMin),
  [Op.max]: bound(Std450.NMax),
  [Op.clamp]: bound(Std450.NClamp),
  [Op.saturate]: (code, { type, flags, args }) => {
    const instruction = flags & Flag.precise ? Std450.NClamp : Std450.FClamp;
    return code.extended(instruction, code.id(args[0]), code.types.number(type, 0), code.types.number(type, 1));
  },
  [Op.any]: ofBools,
  [Op.all]: ofBools,
  [Op.addCarry]: upperHalf(Spv.IAddCarry),
  [Op.subBorrow]: upperHalf(Spv.ISubBorrow),
  [Op.mulHigh]: upperHalf(Spv.UMulExtended, Spv.SMulExtended),
  [Op.frexpMantissa]: frexp,
  [Op.frexpExponent]: frexp,
  [Op.dot]: (code, { args }) => [args[0].type.kind === 'scalar' ? Spv.FMul : Spv.Dot, ...code.idsOf(args)],
  [Op.matMul]: (code, { args }) => {
    const [left, right] = args.map(({ type }) => type.kind === 'matrix');
    return [
      left ? (right ? Spv.MatrixTimesMatrix : Spv.MatrixTimesVector) : Spv.VectorTimesMatrix,
      ...code.idsOf(args),
    ];
  },
};
