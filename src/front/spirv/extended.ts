/** Reads `OpExtInst`: GLSL.std.450, AMD's trinary min and max, `debugPrintfEXT`, and the non-semantic sets. */
import { Flag, type Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { ANY, FLOATS, INTEGERS } from '../../ir/opcodes/info.js';
import { scalarOf } from '../../ir/type-queries.js';
import { F32, F64, I32, U32, VOID, vectorOf } from '../../ir/types.js';
import { Spv, Std450 } from '../../spirv/enums.generated.js';
import { spirvName, std450Shape } from '../../spirv/grammar.js';
import { STD450_OPERATIONS } from '../../spirv/operations.js';
import { TRINARY } from '../shared/trinary.js';
import { pair, readOperation } from './arithmetic.js';
import { Unsupported, unsupported } from './binary.js';
import { requireStage } from './invocations.js';
import { storeTo } from './memory.js';
import type { Handler, Reader } from './reader.js';

/** The word of the first operand, after the result type, result id, set and instruction number. */
const FIRST = 5;

function direct(op: Op, flags = Flag.none): Handler {
  return (r) => {
    r.b.flags |= flags;
    return r.b.emit(op, r.componentResult(FLOATS), r.valuesFrom(FIRST));
  };
}

/** Splits a float into the result, and the part that is stored through the pointer or in the second member. */
type Split = (r: Reader, x: Inst) => [Inst, Inst];

const modf: Split = ({ b }, x) => {
  const whole = b.op(Op.trunc, x);
  return [b.op(Op.sub, x, whole), whole];
};

const frexp: Split = ({ b }, x) => [b.op(Op.frexpMantissa, x), b.op(Op.frexpExponent, x)];

function throughPointer(split: Split): Handler {
  return (r) => {
    const [result, other] = split(r, r.components(FIRST, FLOATS));
    storeTo(r, FIRST + 1, r.b.cast(other, r.pointerType(FIRST + 1).parts[0].ir));
    return result;
  };
}

function inStruct(split: Split): Handler {
  return (r) => pair(r, ...split(r, r.components(FIRST, FLOATS)));
}

function interpolation(op: Op, operands: (r: Reader) => Inst[]): Handler {
  return (r) => {
    requireStage(r, 'fragment');
    return r.b.emit(op, r.componentResult(FLOATS), [r.value(FIRST), ...operands(r)]);
  };
}

const STD450: Partial<Record<Std450, Handler>> = {
  [Std450.Round]: direct(Op.roundEven),
  // The IR's `min`, `max` and `clamp` prefer a number to a NaN, provided that `precise` keeps inexact rules off.
  [Std450.NMin]: direct(Op.min, Flag.precise),
  [Std450.NMax]: direct(Op.max, Flag.precise),
  [Std450.NClamp]: direct(Op.clamp, Flag.precise),
  [Std450.Modf]: throughPointer(modf),
  [Std450.ModfStruct]: inStruct(modf),
  [Std450.Frexp]: throughPointer(frexp),
  [Std450.FrexpStruct]: inStruct(frexp),
  [Std450.Ldexp]: (r) =>
    r.b.op(Op.ldexp, r.components(FIRST, FLOATS), r.b.convert(r.components(FIRST + 1, INTEGERS), I32)),
  [Std450.PackDouble2x32]: (r) => r.b.bitcast(r.as(FIRST, vectorOf(U32, 2)), F64),
  [Std450.UnpackDouble2x32]: (r) => r.b.bitcast(r.as(FIRST, F64), vectorOf(U32, 2)),
  [Std450.Refract]: (r) => {
    const incident = r.components(FIRST, FLOATS);
    const normal = r.value(FIRST + 1);
    const eta = r.b.convert(r.components(FIRST + 2, FLOATS), scalarOf(incident.type));
    return r.b.op(Op.refract, incident, normal, eta);
  },
  [Std450.InterpolateAtCentroid]: interpolation(Op.interpolateAtCentroid, () => []),
  [Std450.InterpolateAtSample]: interpolation(Op.interpolateAtSample, (r) => [r.as(FIRST + 1, I32)]),
  [Std450.InterpolateAtOffset]: interpolation(Op.interpolateAtOffset, (r) => [
    r.b.convert(r.components(FIRST + 1, FLOATS), F32),
  ]),
};

/** Makes the handler for an instruction in `STD450_OPERATIONS`. It is added to `STD450` on first use. */
function fromTable(number: Std450): Handler {
  const reading = STD450_OPERATIONS.fromSpirv(number);
  if (!reading) throw unsupported('Std450', number, 'instruction');
  return (r) => readOperation(r, reading, FIRST);
}

function std450(r: Reader): ReturnType<Handler> {
  const { binary } = r;
  const number: Std450 = binary.word(4);
  const required = std450Shape(number)?.requiredWords ?? binary.invalid(`GLSL.std.450 has no instruction ${number}`);
  if (binary.length !== FIRST + required) binary.invalid(`${spirvName('Std450', number)} takes ${required} operands`);
  STD450[number] ??= fromTable(number);
  return STD450[number](r);
}

/** Instruction numbers start at 1, and each function has three: float, unsigned and signed. */
function trinary(r: Reader): Inst {
  const { binary } = r;
  const index = binary.word(4) - 1;
  const build = Object.values(TRINARY)[Math.floor(index / 3)];
  if (!build) binary.invalid(`SPV_AMD_shader_trinary_minmax has no instruction ${index + 1}`);
  if (binary.length !== FIRST + 3) binary.invalid('an instruction of SPV_AMD_shader_trinary_minmax takes 3 operands');
  const x = index % 3 === 0 ? r.components(FIRST, FLOATS) : r.integer(FIRST, index % 3 === 1 ? 'uint' : 'int');
  return build(r.b, [x, r.as(FIRST + 1, x.type), r.as(FIRST + 2, x.type)]);
}

function print(r: Reader): void {
  const format = r.survey.textOf(r.binary.word(FIRST), Spv.String);
  const args = r.binary.rest(FIRST + 1).map((_, i) => r.components(FIRST + 1 + i, ANY));
  r.b.emit(Op.print, VOID, args, 0, format);
}

export function readExtended(r: Reader): ReturnType<Handler> {
  const set = r.survey.textOf(r.binary.word(3), Spv.ExtInstImport);
  if (set === 'GLSL.std.450') return std450(r);
  if (set === 'SPV_AMD_shader_trinary_minmax') return trinary(r);
  if (set === 'NonSemantic.DebugPrintf') return print(r);
  if (!r.survey.isNonSemantic(r.binary.at)) throw new Unsupported(`the instruction set ${set}`);
}
