/** Sampling, reading, writing and measuring images. */
import { type ImageOperands, imageOperands } from '../../../ir/image-operands.js';
import { type Inst, rootOf } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { axisCount } from '../../../ir/opcodes/images.js';
import { componentCount, scalarOf } from '../../../ir/type-queries.js';
import { I32, type ImageType, vectorOf, withUsage } from '../../../ir/types.js';
import { isZeroValue } from '../../../ir/values.js';
import { Decoration, ImageOperandBit, Spv, SpvCapability } from '../../../spirv/enums.generated.js';
import { hasLevels, SPARSE_FORMS } from '../../../spirv/images.js';
import type { Code, Writer, Writers } from './code.js';
import { joinComponents, vectorStartingWith } from './composites.js';
import { picksNonUniformly } from './memory.js';
import { type Direction, texelOperands } from './memory-model.js';
import { hasSampler } from './types.js';
import type { Instruction } from './words.js';

function isNonUniform(code: Code, handle: Inst): boolean {
  if (handle.op === Op.load) return picksNonUniformly(code, handle.args[0]);
  return handle.args.some((part) => isNonUniform(code, part));
}

function emitHandle(code: Code, handle: Inst, type: ImageType | number, instruction: Instruction): number {
  const id = code.emit(type, instruction);
  if (isNonUniform(code, handle)) code.sections.decorate(id, Decoration.NonUniform);
  return id;
}

/** Makes an image, a sampler or an acceleration structure in the current block. */
export function handleId(code: Code, handle: Inst): number {
  let id = code.handles.get(handle);
  if (id !== undefined) return id;
  const { op, args } = handle;
  if (op === Op.load) id = emitHandle(code, handle, code.typeOf(handle), [Spv.Load, code.id(args[0])]);
  else if (op === Op.combine) {
    // Vulkan ignores whether an image is said to hold depths, but the two types must agree on it.
    const type = withUsage(args[0].imageType, 'combined');
    id = emitHandle(code, handle, type, [Spv.SampledImage, handleId(code, args[0]), handleId(code, args[1])]);
  } else if (op === Op.intrinsic)
    id = code.emit(handle.type, [Spv.ConvertUToAccelerationStructureKHR, code.id(args[0])]);
  else code.refuse('needs every image and sampler to come straight from a uniform');
  code.handles.set(handle, id);
  return id;
}

/** The image without its sampler. */
function textureId(code: Code, image: Inst): number {
  if (image.op === Op.combine) return handleId(code, image.args[0]);
  const id = handleId(code, image);
  if (!hasSampler(image.imageType)) return id;
  return emitHandle(code, image, withUsage(image.imageType, 'texture'), [Spv.Image, id]);
}

/**
 * Builds the coordinate, with the layer and the projector as further components. `spare` says that the instruction
 * ignores any components after those.
 */
function coordinate(code: Code, { coord, layer, projector }: ImageOperands, spare: boolean): number {
  const parts = [coord, layer, projector].filter((part) => part !== undefined);
  const length = parts.reduce((sum, part) => sum + componentCount(part.type), 0);
  const whole = vectorStartingWith(parts);
  if (whole && (spare || componentCount(whole.type) === length)) return code.id(whole);
  const type = vectorOf(scalarOf(parts[0].type), length);
  return code.materialize(type, joinComponents(code, type, parts));
}

/** The mask of the optional operands, and then the operands in the order of their bits. */
function optionalOperands(
  code: Code,
  { bias, lod, ddx, ddy, offset, offsets, sample, minLod }: ImageOperands,
): number[] {
  const words = [0];
  const add = (bit: ImageOperandBit, value: Inst | undefined): void => {
    if (!value) return;
    words[0] |= bit;
    words.push(code.id(value));
  };
  add(ImageOperandBit.Bias, bias);
  add(ImageOperandBit.Lod, lod);
  add(ImageOperandBit.Grad, ddx);
  add(ImageOperandBit.Grad, ddy);
  if (offset) add(code.isConstant(offset) ? ImageOperandBit.ConstOffset : ImageOperandBit.Offset, offset);
  add(ImageOperandBit.ConstOffsets, offsets);
  add(ImageOperandBit.Sample, sample);
  add(ImageOperandBit.MinLod, minLod);
  if (minLod) code.sections.require(SpvCapability.MinLod);
  return words[0] ? words : [];
}

function formOf(code: Code, opcode: Spv, { sparse }: ImageOperands): Spv {
  if (!sparse) return opcode;
  code.sections.require(SpvCapability.SparseResidency);
  return SPARSE_FORMS.toSpirv(opcode) ?? code.refuse('has no sparse lookups with a projector');
}

/** The eight sampling opcodes are in a row: by projection, then by comparison, then by explicit level. */
const sample: Writer = (code, inst) => {
  const operands = imageOperands(inst);
  const { image, compare, projector, lod, ddx, offset } = operands;
  if (offset && !code.isConstant(offset))
    code.refuse('cannot offset a lookup by anything but a constant', 'only textureGather can');
  const opcode = Spv.ImageSampleImplicitLod + (projector ? 4 : 0) + (compare ? 2 : 0) + (lod || ddx ? 1 : 0);
  const reference = compare ? [code.id(compare)] : [];
  const sampled = handleId(code, image);
  return [
    formOf(code, opcode, operands),
    sampled,
    coordinate(code, operands, !projector),
    ...reference,
    ...optionalOperands(code, operands),
  ];
};

const gather: Writer = (code, inst) => {
  const operands = imageOperands(inst);
  const { image, compare, component, offset, offsets } = operands;
  if (offsets && !code.isConstant(offsets)) code.refuse('needs the four offsets of a sparse gather to be constants');
  if (offsets || (offset && !code.isConstant(offset))) code.sections.require(SpvCapability.ImageGatherExtended);
  const what = code.id(compare ?? component ?? code.module.number(I32, 0));
  const opcode = formOf(code, compare ? Spv.ImageDrefGather : Spv.ImageGather, operands);
  return [opcode, handleId(code, image), coordinate(code, operands, true), what, ...optionalOperands(code, operands)];
};

/** The optional operands of a read or write, of which those of the memory model have the highest bits. */
function accessOperands(code: Code, operands: ImageOperands, direction: Direction): number[] {
  const [mask = 0, ...rest] = optionalOperands(code, operands);
  const [sharing, ...scope] = texelOperands(code, operands.image, direction);
  return mask | sharing ? [mask | sharing, ...rest, ...scope] : [];
}

function levelOf(code: Code, { image, lod }: ImageOperands): Inst | undefined {
  return hasLevels(image.imageType) ? (lod ?? code.module.number(I32, 0)) : undefined;
}

/** SPIR-V has no name for `bgra8`, so such an image is declared with an unknown format. */
function hasFormat({ format }: ImageType): boolean {
  return format !== '' && format !== 'bgra8';
}

const fetch: Writer = (code, inst) => {
  const operands = imageOperands(inst);
  const { usage, dim } = operands.image.imageType;
  const isStorage = usage === 'storage' && dim !== 'subpass';
  if (isStorage && !hasFormat(operands.image.imageType))
    code.sections.require(SpvCapability.StorageImageReadWithoutFormat);
  if (operands.offset && !code.isConstant(operands.offset))
    code.refuse('cannot offset a fetch by anything but a constant');
  if (dim === 'subpass' && !(operands.coord?.op === Op.constant && isZeroValue(operands.coord.value)))
    code.refuse('reads an input attachment only at the constant (0, 0)');
  const opcode = formOf(code, isStorage || dim === 'subpass' ? Spv.ImageRead : Spv.ImageFetch, operands);
  operands.lod = levelOf(code, operands);
  const rest = accessOperands(code, operands, 'read');
  return [opcode, textureId(code, operands.image), coordinate(code, operands, false), ...rest];
};

const imageStore: Writer = (code, inst) => {
  const operands = imageOperands(inst);
  const { image, texel } = operands;
  if (!hasFormat(image.imageType)) code.sections.require(SpvCapability.StorageImageWriteWithoutFormat);
  return [
    Spv.ImageWrite,
    textureId(code, image),
    coordinate(code, operands, false),
    code.id(texel as Inst),
    ...accessOperands(code, operands, 'write'),
  ];
};

function query(code: Code, opcode: Spv, image: Inst, ...operands: number[]): Instruction {
  code.sections.require(SpvCapability.ImageQuery);
  return [opcode, opcode === Spv.ImageQueryLod ? handleId(code, image) : textureId(code, image), ...operands];
}

/** SPIR-V gives the number of layers as one more component of the size. */
const measure: Writer = (code, inst) => {
  const operands = imageOperands(inst);
  const { image } = operands;
  const lod = levelOf(code, operands);
  const size = lod ? query(code, Spv.ImageQuerySizeLod, image, code.id(lod)) : query(code, Spv.ImageQuerySize, image);
  if (!image.imageType.arrayed) return inst.op === Op.imageSize ? size : code.types.number(I32, 1);
  const axes = axisCount(image.imageType);
  const all = code.emit(vectorOf(I32, axes + 1), size);
  if (inst.op === Op.imageLayers) return [Spv.CompositeExtract, all, axes];
  return axes === 1 ? [Spv.CompositeExtract, all, 0] : [Spv.VectorShuffle, all, all, 0, 1];
};

const texelPointer: Writer = (code, inst) => {
  const operands = imageOperands(inst);
  const { image, sample: index = code.module.number(I32, 0) } = operands;
  if (image.op !== Op.load || rootOf(image.args[0]).op !== Op.global)
    code.refuse('needs the image of an atomic operation to be a uniform');
  if (!/^r(32|64)/.test(image.imageType.format))
    code.refuse(
      'needs the image of an atomic operation to have one channel of 32 or 64 bits',
      'declare it r32i, r32ui or r32f',
    );
  if (isNonUniform(code, image)) code.sections.decorate(code.id(inst), Decoration.NonUniform);
  return [Spv.ImageTexelPointer, code.id(image.args[0]), coordinate(code, operands, false), code.id(index)];
};

export const IMAGE_WRITERS: Writers = {
  [Op.sample]: sample,
  [Op.gather]: gather,
  [Op.fetch]: fetch,
  [Op.imageStore]: imageStore,
  [Op.imageSize]: measure,
  [Op.imageLayers]: measure,
  [Op.queryLod]: (code, { args: [image, coord] }) => query(code, Spv.ImageQueryLod, image, code.id(coord)),
  [Op.imageLevels]: (code, { args: [image] }) => query(code, Spv.ImageQueryLevels, image),
  [Op.imageSamples]: (code, { args: [image] }) => query(code, Spv.ImageQuerySamples, image),
  [Op.texelPointer]: texelPointer,
};
