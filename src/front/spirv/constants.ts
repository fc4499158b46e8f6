/** Reads constants. A specialization constant takes the caller's value, or stays open. */
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { ANY, NUMBERS } from '../../ir/opcodes/info.js';
import { BOOL, F16, F64, type Override, type ScalarType, U32, VOID, vectorOf } from '../../ir/types.js';
import { readScalar, type Scalar } from '../../ir/values.js';
import { Decoration, Spv } from '../../spirv/enums.generated.js';
import { fitScalar, type Specialization } from '../shared/specialization.js';
import { startsAtZero } from '../shared/unset-variables.js';
import { Unsupported } from './binary.js';
import { replicate } from './composites.js';
import type { Handlers, Reader } from './reader.js';

const bits = new DataView(new ArrayBuffer(8));

function scalarResult(r: Reader, classes = ANY): ScalarType {
  const type = r.componentResult(classes);
  return type.kind === 'scalar' ? type : r.b.mismatch([], type);
}

/** Returns the literal value of the current scalar constant instruction. */
function literal(r: Reader): Scalar {
  const { binary } = r;
  if (binary.opcode !== Spv.Constant && binary.opcode !== Spv.SpecConstant) {
    scalarResult(r, ['bool']);
    return binary.opcode === Spv.ConstantTrue || binary.opcode === Spv.SpecConstantTrue;
  }
  const type = scalarResult(r, NUMBERS);
  bits.setUint32(0, binary.word(3), true);
  if (type.bits === 64) bits.setUint32(4, binary.word(4), true);
  return readScalar(bits, 0, type);
}

function scalar(r: Reader): Inst {
  const value = literal(r);
  return Number.isNaN(value) ? notANumber(r, scalarResult(r)) : r.module.constant(r.resultType, value);
}

/** Reads a NaN. IR constants have only the canonical NaN, so any other is a bitcast, which is never folded. */
function notANumber({ b, binary, module }: Reader, type: ScalarType): Inst {
  const low = binary.word(3);
  if (type === F64) {
    const words = [low, binary.word(4)];
    const isUsual = low === 0 && words[1] === 0x7ff80000;
    return isUsual ? module.constant(type, Number.NaN) : b.bitcast(module.constant(vectorOf(U32, 2), words), type);
  }
  if (low === (type === F16 ? 0x7e00 : 0x7fc00000)) return module.constant(type, Number.NaN);
  return b.swizzle(b.bitcast(b.uint(low), vectorOf(type, 32 / type.bits)), [0]);
}

function filler(r: Reader, isZero: boolean): Inst {
  const { ir, opaque, unsized } = r.typeAt(1);
  if (opaque) throw new Unsupported('an undefined image or sampler');
  if (unsized || ir === VOID) r.b.mismatch([], ir);
  return isZero || startsAtZero(r.zeroing, ir) ? r.zero(ir) : r.module.undef(ir);
}

function composite(r: Reader): Inst {
  const { ir, parts, size } = r.typeAt(1);
  if (ir.kind === 'struct' && parts.length === 0) return filler(r, true);
  r.b.grow(size);
  const known = r.valuesFrom(3).map((part) => (part.op === Op.undef ? r.module.number(part.type, 0) : part));
  return r.b.emit(Op.construct, ir, known);
}

export const CONSTANTS: Handlers = {
  [Spv.ConstantTrue]: scalar,
  [Spv.ConstantFalse]: scalar,
  [Spv.Constant]: scalar,
  [Spv.ConstantComposite]: composite,
  [Spv.SpecConstantComposite]: composite,
  [Spv.ConstantCompositeReplicateEXT]: replicate,
  [Spv.SpecConstantCompositeReplicateEXT]: replicate,
  [Spv.ConstantNull]: (r) => filler(r, true),
  [Spv.Undef]: (r) => filler(r, false),
};

export function isSpecConstant(opcode: Spv): boolean {
  return opcode >= Spv.SpecConstantTrue && opcode <= Spv.SpecConstant;
}

export class Specializer {
  /** The value of each specialization id. */
  private readonly values = new Map<number, Inst>();
  /** The word offset of the first named constant for each id. glslang adds an unnamed one for a workgroup size. */
  private readonly named = new Map<number | undefined, number>();

  constructor(
    private readonly r: Reader,
    private readonly given: Specialization,
  ) {
    const { binary, survey } = r;
    for (const at of survey.declarations) {
      if (!isSpecConstant(binary.words[at] & 0xffff)) continue;
      binary.seek(at);
      if (survey.nameOf(binary.word(2)) !== '' && !this.named.has(this.specId())) this.named.set(this.specId(), at);
    }
  }

  read(): Inst {
    const { r } = this;
    const specId = this.specId();
    if (specId === undefined) return scalar(r);
    const type = scalarResult(r);
    const value = this.values.get(specId) ?? this.settle(specId);
    this.values.set(specId, value);
    return type === BOOL || value.type === BOOL ? r.b.convert(value, type) : r.b.bitcast(value, type);
  }

  private specId(): number | undefined {
    return this.r.survey.annotationsOf(this.r.binary.word(2)).get(Decoration.SpecId);
  }

  private settle(specId: number): Inst {
    const { r } = this;
    const { module, binary, survey } = r;
    const { at } = binary;
    const leader = this.named.get(specId) ?? at;
    binary.seek(r.types[binary.words[leader + 1]] ? leader : at);
    const name = survey.nameOf(binary.word(2)) || `constant_${specId}`;
    const declared: Override = { name, type: scalarResult(r), value: literal(r), specId };
    binary.seek(at);
    const keys = [String(specId), name].filter((key) => Object.hasOwn(this.given, key));
    if (keys.length === 0) return module.override(declared, binary.span);
    for (const key of keys) r.module.specialized.add(key);
    const { type } = declared;
    const given = this.given[keys[0]];
    const value =
      fitScalar(given, type) ?? binary.fail(`cannot specialize '${name}' to ${given}: its type is ${type.name}`);
    return module.constant(type, value);
  }
}
