/** Reads the declarations of types. Structs that differ in nothing but their layout become one. */
import { getOrInsert } from '../../ir/collections.js';
import { cooperativeMatrixOf, findShapeError } from '../../ir/cooperative-matrices.js';
import { constantIndex, type Inst, NONE } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { holdsCooperativeMatrix, isHandle, isInteger } from '../../ir/type-queries.js';
import {
  ACCELERATION_STRUCTURE,
  type AddressType,
  addressType,
  arrayOf,
  BOOL,
  F16,
  F32,
  I32,
  I64,
  imageOf,
  type MatrixParameter,
  type Member,
  matrixOf,
  type Override,
  type Precision,
  RAY_QUERY,
  type ReferentDecorations,
  SAMPLER,
  SCALARS,
  type ScalarClass,
  type ScalarType,
  type StructType,
  scalarType,
  structOf,
  type Type,
  U32,
  U64,
  type Varying,
  VOID,
  vectorOf,
  withUsage,
} from '../../ir/types.js';
import { LIMITS } from '../../source/limits.js';
import { DIMS, IMAGE_FORMATS, RAY_STORAGE_CLASSES } from '../../spirv/enumerants.js';
import { Decoration, ImageFormat, Spv, StorageClass } from '../../spirv/enums.generated.js';
import { Formulas } from '../shared/specialization.js';
import { addFromMembers } from './access-decorations.js';
import type { Annotations } from './annotations.js';
import { Unsupported, unsupported } from './binary.js';
import { Layouts } from './layouts.js';
import type { Reader, SpirvType } from './reader.js';

/** A variable pointer: the id of the variable, and the number of scalars in it that come before what is pointed to. */
export const VARIABLE_POINTER = vectorOf(U32, 2);

/** No target has empty structs, so one gets a member that nothing uses. */
const PLACEHOLDER: Member = { name: 'unused', type: U32 };

const LAYOUT_MARKS = /^type_(?=.)|(?<=.)_(std140|std430|natural)$/g;

/** Values of the `Depth` and `Sampled` operands of `OpTypeImage`. */
const DEPTH_IMAGE = 1;
const SAMPLED_IMAGE = 1;
const STORAGE_IMAGE = 2;

const TEXELS = [F16, F32, I32, U32, I64, U64];

/** Returns the texel type of a format, which overrides the signedness of the image's sampled type. */
function texelOf(format: string): ScalarType {
  const texelClass = format.endsWith('ui') ? 'uint' : format.endsWith('i') ? 'int' : 'float';
  return scalarType(texelClass, format.includes('64') ? 64 : 32);
}

/** Notes the decoration, if it says how a variable or a member of a block passes between stages. */
export function addVarying(varying: Varying, kind: Decoration, operand: number): void {
  if (kind === Decoration.Location) varying.location = operand;
  else if (kind === Decoration.Component) varying.component = operand;
  else if (kind === Decoration.PerVertexKHR) varying.interpolation = 'pervertex';
  else if (kind === Decoration.Flat && varying.interpolation !== 'pervertex') varying.interpolation = 'flat';
  else if (kind === Decoration.NoPerspective) varying.interpolation ??= 'noperspective';
  else if (kind === Decoration.Sample) varying.sampling = 'sample';
  else if (kind === Decoration.Centroid) varying.sampling ??= 'centroid';
  else if (kind === Decoration.Invariant) varying.invariant = true;
  else if (kind === Decoration.Patch) varying.patch = true;
  else if (kind === Decoration.PerPrimitiveEXT) varying.perPrimitive = true;
}

/** Builds a struct member. Layout and access decorations are left out, because the IR keeps them on variables. */
function memberOf(name: string, type: Type, { first }: Annotations): Member {
  const member: Varying & Member & { precision?: Precision } = { name, type };
  for (let each = first; each; each = each.next) {
    if (each.kind === Decoration.RelaxedPrecision) member.precision = 'medium';
    else addVarying(member, each.kind, each.operand);
  }
  return member;
}

/** Returns a key that is equal for structs that are the same in the IR. */
function keyOf({ name, members }: StructType): string {
  const fields = members.map((m) => [
    m.name,
    m.type.id,
    m.precision,
    m.location,
    m.component,
    m.interpolation,
    m.sampling,
    m.invariant,
    m.patch,
    m.perPrimitive,
  ]);
  return `${name} ${fields}`;
}

/** `name`, or if that is taken, `name` with a number. */
export function claimName(taken: Set<string>, name: string): string {
  let free = name;
  for (let n = taken.size; taken.has(free); n++) free = `${name}_${n}`;
  taken.add(free);
  return free;
}

export class TypeReader {
  /** The structs by name. An entry is one struct until its name recurs, and then a map from `keyOf` to structs. */
  private readonly structs = new Map<string, StructType | Map<string, StructType>>();
  private readonly addressNames = new Set<string>();
  private readonly formulas = new Formulas();

  private readonly layouts: Layouts;

  constructor(private readonly r: Reader) {
    this.layouts = new Layouts(r);
  }

  /** Reads the current instruction as a type, or returns undefined if it declares no type that the IR has. */
  read(): SpirvType | undefined {
    const { r } = this;
    switch (r.binary.opcode) {
      case Spv.TypeVoid:
        return this.made(VOID);
      case Spv.TypeBool:
        return this.made(BOOL);
      case Spv.TypeInt:
        return this.scalar(r.binary.word(3) ? 'int' : 'uint');
      case Spv.TypeFloat:
        if (r.binary.length > 3) throw new Unsupported("a float in another encoding than IEEE 754's");
        return this.scalar('float');
      case Spv.TypeVector:
        return this.vector();
      case Spv.TypeMatrix:
        return this.matrix();
      case Spv.TypeCooperativeMatrixKHR:
        return this.cooperativeMatrix();
      case Spv.TypeArray:
      case Spv.TypeRuntimeArray:
        return this.array();
      case Spv.TypeStruct:
        return this.struct();
      case Spv.TypePointer:
        return this.pointer();
      case Spv.TypeForwardPointer:
        return this.forwardPointer();
      case Spv.TypeImage:
        return this.image();
      case Spv.TypeSampler:
        return this.made(SAMPLER);
      case Spv.TypeAccelerationStructureKHR:
        return this.made(ACCELERATION_STRUCTURE);
      case Spv.TypeRayQueryKHR:
        return this.made(RAY_QUERY);
      case Spv.TypeSampledImage:
        return this.sampledImage();
      default:
        return undefined;
    }
  }

  /** The length of an array or of the workgroup along one axis, with the formula if specialization can change it. */
  size(value: Inst): [number, Override | undefined] {
    const { binary, b } = this.r;
    const { type } = value;
    if (type.kind !== 'scalar' || type.class === 'float' || type === BOOL || value.op === Op.undef) b.mismatch([type]);
    const refuse = (message: string): never => binary.fail(message, 'specialize the constants that it depends on');
    const override = value.op === Op.constant ? undefined : this.formulas.of(value, refuse);
    const size = Number(override ? override.value : value.value);
    // A size that depends on specialization constants may be invalid at their default values.
    if (override?.formula || override?.specId !== undefined) return [Math.max(size, 1), override];
    return size < 1 ? binary.invalid(`a size must be at least 1, and this is ${size}`) : [size, undefined];
  }

  private made(ir: Type, parts: readonly SpirvType[] = NONE, size = 1, storageClass?: StorageClass): SpirvType {
    const { binary } = this.r;
    const isPointer = storageClass !== undefined;
    let depth = 0;
    let unsized = binary.opcode === Spv.TypeRuntimeArray;
    let opaque = isHandle(ir);
    for (const part of parts) {
      depth = Math.max(depth, part.depth + 1);
      unsized ||= part.unsized && !isPointer;
      opaque ||= part.opaque && !isPointer;
    }
    if (size > LIMITS.typeSize) binary.fail(`a type may hold at most ${LIMITS.typeSize} scalars`);
    if (depth > LIMITS.nesting) binary.fail(`types may nest at most ${LIMITS.nesting} deep`);
    return { id: binary.word(1), ir, parts, storageClass, size, depth, unsized, opaque };
  }

  private scalar(scalarClass: ScalarClass): SpirvType {
    const bits = this.r.binary.word(2);
    const type = SCALARS.find((scalar) => scalar.class === scalarClass && scalar.bits === bits);
    if (!type) throw new Unsupported(`a ${bits}-bit ${scalarClass}`);
    return this.made(type);
  }

  /** Reads the number of components of a vector, or of columns of a matrix. */
  private count(): number {
    const { binary } = this.r;
    const count = binary.word(3);
    return count >= 2 && count <= 4 ? count : binary.invalid(`${binary.name} must have 2 to 4 parts, not ${count}`);
  }

  private vector(): SpirvType {
    const { ir } = this.r.typeAt(2);
    if (ir.kind !== 'scalar') return this.r.b.mismatch([ir]);
    return this.made(vectorOf(ir, this.count()), NONE, this.count());
  }

  private matrix(): SpirvType {
    const { ir } = this.r.typeAt(2);
    if (ir.kind !== 'vector' || ir.scalar.class !== 'float') return this.r.b.mismatch([ir]);
    return this.made(matrixOf(ir.scalar, this.count(), ir.length), NONE, this.count() * ir.length);
  }

  private openSize(value: Inst): MatrixParameter {
    const [size, override] = this.size(value);
    return override ?? size;
  }

  private cooperativeMatrix(): SpirvType {
    const { r } = this;
    const { ir } = r.typeAt(2);
    if (ir.kind !== 'scalar' || ir === BOOL) return r.b.mismatch([ir]);
    const shape = [3, 4, 5, 6].map((i) => constantIndex(r.specializable(i, I32)) ?? this.openSize(r.value(i)));
    const error = findShapeError(shape);
    if (error) r.binary.invalid(error);
    r.hasCooperativeMatrices = true;
    r.module.modes.vulkanMemoryModel = true;
    return this.made(cooperativeMatrixOf(ir, shape));
  }

  private part(i: number): SpirvType {
    const type = this.r.typeAt(i);
    return type.ir === VOID ? this.r.b.mismatch([VOID]) : type;
  }

  private array(): SpirvType {
    const { r } = this;
    const element = this.part(2);
    const [length, override] = r.binary.opcode === Spv.TypeArray ? this.size(r.value(3)) : [0, undefined];
    return this.made(arrayOf(element.ir, length, override), [element], element.size * (length || 1));
  }

  private struct(): SpirvType {
    const { binary, survey } = this.r;
    const id = binary.word(1);
    const annotations = survey.annotationsOf(id);
    // DXC and Slang add a prefix or suffix to the names of structs that have a layout.
    const name = survey.isHlsl ? survey.nameOf(id).replace(LAYOUT_MARKS, '') : survey.nameOf(id);
    const parts: SpirvType[] = [];
    const members: Member[] = [];
    const names = new Set<string>();
    let size = 0;
    for (let i = 0; i < binary.length - 2; i++) {
      const part = this.part(i + 2);
      const ofMember = annotations.member(i);
      const memberName = claimName(names, survey.memberNameOf(ofMember) || `member${i}`);
      parts.push(part);
      members.push(memberOf(memberName, part.ir, ofMember));
      size += part.size;
    }
    const type = structOf(name || 'Struct', members.length > 0 ? members : [PLACEHOLDER]);
    return this.made(this.interned(type), parts, size || 1);
  }

  private interned(type: StructType): StructType {
    const known = this.structs.get(type.name);
    const sameName = !known || known instanceof Map ? known : new Map([[keyOf(known), known]]);
    this.structs.set(type.name, sameName ?? type);
    return sameName ? getOrInsert(sameName, keyOf(type), () => type) : type;
  }

  private pointer(): SpirvType {
    const storageClass = this.r.binary.word(2);
    if (this.r.typeAt(3).ir === VOID) throw new Unsupported('a pointer to void');
    const isOwn = storageClass === StorageClass.Function || storageClass === StorageClass.Private;
    if (!isOwn && holdsCooperativeMatrix(this.part(3).ir))
      this.r.binary.invalid('only a local or a private variable can hold a cooperative matrix');
    if (storageClass === StorageClass.PhysicalStorageBuffer) return this.physicalPointer();
    if (storageClass > StorageClass.StorageBuffer && !Object.values(RAY_STORAGE_CLASSES).includes(storageClass))
      throw unsupported('StorageClass', storageClass, 'storage class');
    return this.made(VARIABLE_POINTER, [this.part(3)], VARIABLE_POINTER.length, storageClass);
  }

  /** Declares an address, which refers to nothing until its `OpTypePointer` comes. It is named after its referent. */
  private forwardPointer(): SpirvType {
    const { binary, survey } = this.r;
    const [id, storageClass] = [binary.word(1), binary.word(2)];
    if (storageClass !== StorageClass.PhysicalStorageBuffer)
      throw unsupported('StorageClass', storageClass, 'storage class');
    const definition = survey.definitionOf(id);
    if (survey.opcodeOf(id) !== Spv.TypePointer || binary.words[definition + 2] !== storageClass || this.r.types[id])
      binary.invalid(`${binary.name} must come once, before a pointer type of its storage class`);
    const name = claimName(this.addressNames, survey.nameOf(binary.words[definition + 3]) || 'Reference');
    return this.made(addressType(name), [this.made(VOID)], 1, storageClass);
  }

  private physicalPointer(): SpirvType {
    const { r } = this;
    const id = r.binary.word(1);
    const pointer = r.types[id] ?? this.forwardPointer();
    const referent = this.part(3);
    const annotations = r.survey.annotationsOf(referent.id);
    const decorations: ReferentDecorations = { layout: this.layouts.ofReferent(referent) };
    if (referent.ir.kind === 'struct' && (annotations.has(Decoration.Block) || referent.unsized)) {
      decorations.block = referent.ir.name;
      addFromMembers(
        decorations,
        referent.parts.map((_, i) => annotations.member(i)),
      );
    }
    const stride = r.survey.annotationsOf(id).get(Decoration.ArrayStride);
    // Each access states its own alignment.
    (pointer.ir as AddressType).referent = { type: referent.ir, decorations, align: 1, stride };
    return Object.assign(pointer, { parts: [referent] });
  }

  private image(): SpirvType {
    const { binary, b } = this.r;
    const declared = this.r.typeAt(2).ir;
    const [dimension, depth, arrayed, multisampled, sampled, formatNumber] = binary.rest(3);
    const dim = DIMS.fromSpirv(dimension);
    const format = formatNumber === ImageFormat.Unknown ? '' : IMAGE_FORMATS.fromSpirv(formatNumber);
    if (declared.kind !== 'scalar' || !TEXELS.includes(declared)) return b.mismatch([declared]);
    if (!dim) throw unsupported('Dim', dimension, 'image dimension');
    if (format === undefined) return binary.invalid(`the image format ${formatNumber} is unknown`);
    if (declared === F16) throw new Unsupported('an image of 16-bit floats');
    if (sampled !== SAMPLED_IMAGE && sampled !== STORAGE_IMAGE)
      throw new Unsupported('an image that does not say whether it is sampled');
    const hasLayers = dim === '1d' || dim === '2d' || dim === 'cube';
    if ((arrayed && !hasLayers) || (multisampled && dim !== '2d' && dim !== 'subpass'))
      binary.invalid(`a ${dim} image cannot be ${multisampled ? 'multisampled' : 'an array'}`);
    const texel = format ? texelOf(format) : declared;
    if (texel.bits !== declared.bits || isInteger(texel) !== isInteger(declared))
      binary.invalid(`an image of ${declared.name} cannot have the format ${format}`);
    const isStorage = sampled === STORAGE_IMAGE && dim !== 'subpass';
    const image = imageOf({
      usage: isStorage ? 'storage' : 'texture',
      dim,
      texel,
      arrayed: arrayed !== 0,
      multisampled: multisampled !== 0,
      depth: !isStorage && depth === DEPTH_IMAGE && texel.class === 'float',
      format: isStorage ? format : '',
    });
    return this.made(image);
  }

  private sampledImage(): SpirvType {
    const { ir } = this.r.typeAt(2);
    if (ir.kind !== 'image' || ir.usage !== 'texture' || ir.dim === 'subpass') return this.r.b.mismatch([ir]);
    return this.made(withUsage(ir, 'combined'));
  }
}
