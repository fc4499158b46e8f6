/** Reads image instructions. SPIR-V packs the layer and projector into the coordinate, and the IR separates them. */

import type { ImageOperands } from '../../ir/image-operands.js';
import { hasDerivatives } from '../../ir/interface.js';
import { constantIndex, Flag, type Inst } from '../../ir/nodes.js';
import { Op, Reach } from '../../ir/op.js';
import { axisCount, coordinateCount } from '../../ir/opcodes/images.js';
import { FLOATS, INTEGERS, isOf } from '../../ir/opcodes/info.js';
import { componentCount, isInteger, isScalarOrVector, scalarOf } from '../../ir/type-queries.js';
import { F32, I32, type ImageType, imageWith, vectorOf } from '../../ir/types.js';
import { IMAGE_OPERAND_BITS } from '../../spirv/enumerants.js';
import { ImageOperandBit, Spv, StorageClass } from '../../spirv/enums.generated.js';
import { hasLevels, SPARSE_FORMS } from '../../spirv/images.js';
import { reachOf } from '../shared/memory-order.js';
import { Unsupported } from './binary.js';
import { loadFrom } from './memory.js';
import { noteTexelAccess } from './memory-access.js';
import type { Handler, Handlers, Reader } from './reader.js';

const COMPONENTS = [0, 1, 2, 3];
const SCOPED = ImageOperandBit.MakeTexelAvailable | ImageOperandBit.MakeTexelVisible;
const SHARED = ImageOperandBit.NonPrivateTexel | ImageOperandBit.VolatileTexel;
/** The image operand bits that are followed by no operand. */
const HINTS = SHARED | ImageOperandBit.SignExtend | ImageOperandBit.ZeroExtend | ImageOperandBit.Nontemporal;

/** The opcode of the current instruction, or for a sparse one that of its ordinary form. */
function plainOpcode({ binary }: Reader): Spv {
  return SPARSE_FORMS.fromSpirv(binary.opcode) ?? binary.opcode;
}

const isSparse = (r: Reader): boolean => plainOpcode(r) !== r.binary.opcode;

function imageAt(r: Reader, i: number): [Inst, ImageType] {
  const image = r.value(i);
  return image.type.kind === 'image' ? [image, image.type] : r.b.mismatch([image.type]);
}

/** Reads an operand as `f32` or `i32` components. It clears the flags, since only the result can be relaxed. */
function widened(r: Reader, i: number, isFloat: boolean): Inst {
  r.b.flags = Flag.none;
  return r.b.convert(r.components(i, isFloat ? FLOATS : INTEGERS), isFloat ? F32 : I32);
}

function addressed(r: Reader, image: Inst, i: number, sampled: boolean, projected = false): ImageOperands {
  const { b } = r;
  const type = image.imageType;
  const position = widened(r, i, sampled);
  const count = coordinateCount(type, sampled);
  const isLayered = type.arrayed || (type.dim === 'cube' && !sampled);
  if (componentCount(position.type) < count + Number(isLayered || projected) || (isLayered && projected))
    b.mismatch([type, position.type]);
  const operands: ImageOperands = { image, coord: b.swizzle(position, COMPONENTS.slice(0, count)) };
  if (isLayered) operands.layer = b.swizzle(position, [count]);
  if (projected) operands.projector = b.swizzle(position, [count]);
  return operands;
}

/** Adds the optional image operands that the mask at word `i` lists, if there is a mask. */
function withOptions(r: Reader, operands: ImageOperands, i: number, sampled: boolean): ImageOperands {
  const mask = i < r.binary.length ? r.binary.word(i) : 0;
  let next = i + 1;
  let reach = Reach.invocation;
  for (let rest = mask & ~HINTS; rest !== 0; rest &= rest - 1) {
    const bit = rest & -rest;
    const name = IMAGE_OPERAND_BITS.fromSpirv(bit);
    if (name) operands[name] = widened(r, next++, sampled && name !== 'offset' && name !== 'sample');
    else if (bit === ImageOperandBit.Grad)
      [operands.ddx, operands.ddy] = [widened(r, next++, true), widened(r, next++, true)];
    else if (bit === ImageOperandBit.ConstOffsets || bit === ImageOperandBit.Offsets)
      operands.offsets = r.value(next++);
    else if (bit & SCOPED) reach = reachOf(r.constant(next++));
    else throw new Unsupported(`the image operand ${bit}`);
  }
  const { image } = operands;
  noteTexelAccess(r, image, mask, reach);
  const { multisampled, dim, texel } = image.imageType;
  if (mask & (texel.class === 'int' ? ImageOperandBit.ZeroExtend : ImageOperandBit.SignExtend))
    throw new Unsupported('extending texels otherwise than the type of their image says');
  if (dim === 'cube' && (operands.offset || operands.offsets || operands.projector))
    r.binary.invalid('a lookup in a cube can have neither an offset nor a projector');
  if (multisampled !== (operands.sample !== undefined))
    r.binary.invalid('an image takes a Sample operand if it is multisampled, and only then');
  return operands;
}

function sampledAt(r: Reader, projected = false): ImageOperands {
  const [image, type] = imageAt(r, 3);
  if (type.usage !== 'combined' || type.multisampled || type.dim === 'buffer') r.b.mismatch([type]);
  return addressed(r, image, 4, true, projected);
}

/** Converts a texel to the result type, which may have fewer components, or another width or signedness. */
function fitted(r: Reader, texel: Inst, type = r.resultType): Inst {
  texel.flags = r.b.flags = r.flagsOf(r.binary.word(2));
  const isAlike = isScalarOrVector(type) && isOf(type, isInteger(scalarOf(texel.type)) ? INTEGERS : FLOATS);
  if (!isAlike || type.length > componentCount(texel.type)) return r.b.mismatch([texel.type], type);
  return r.b.convert(r.b.swizzle(texel, COMPONENTS.slice(0, type.length)), type.scalar);
}

/** Builds a lookup. A sparse one gives a struct of a residency code and the texel. */
function lookUp(r: Reader, op: Op, operands: ImageOperands): Inst {
  const { b } = r;
  if (!isSparse(r)) return fitted(r, b.image(op, operands));
  const type = r.resultType;
  if (type.kind !== 'struct' || type.members.length !== 2) return b.mismatch([operands.image.type], type);
  const [code, texel] = b.parts(b.image(op, { ...operands, sparse: b.bool(true) }));
  return b.construct(type, [b.cast(code, type.members[0].type), fitted(r, texel, type.members[1].type)]);
}

function withComparison(r: Reader, operands: ImageOperands): void {
  const { texel, dim } = operands.image.imageType;
  if (texel.class !== 'float' || dim === '3d') r.b.mismatch([operands.image.type]);
  operands.compare = widened(r, 5, true);
}

/** Reads any of the eight `OpImageSample…` opcodes. From the first, bit 0 is explicit, 1 is Dref and 2 is Proj. */
function sample(r: Reader): Inst {
  const variant = plainOpcode(r) - Spv.ImageSampleImplicitLod;
  const isExplicit = (variant & 1) !== 0;
  const compares = (variant & 2) !== 0;
  const operands = withOptions(r, sampledAt(r, (variant & 4) !== 0), compares ? 6 : 5, true);
  if (compares) withComparison(r, operands);
  const levels = [operands.lod, operands.ddx].filter(Boolean).length;
  if (
    levels !== Number(isExplicit) ||
    (isExplicit && operands.bias) ||
    (operands.lod && operands.minLod) ||
    operands.offsets
  )
    r.binary.invalid(`${r.binary.name} has the wrong operands for its level of detail`);
  if (!isExplicit && !hasDerivatives(r.module)) {
    operands.lod = r.b.number(F32, 0);
    operands.bias = operands.minLod = undefined;
  }
  return lookUp(r, Op.sample, operands);
}

function gather(r: Reader): Inst {
  const { b } = r;
  const { offsets, ...operands } = withOptions(r, sampledAt(r), 6, true);
  const { dim, texel } = operands.image.imageType;
  if (dim !== '2d' && dim !== 'cube' && dim !== 'rect') b.mismatch([operands.image.type]);
  if (plainOpcode(r) === Spv.ImageDrefGather) withComparison(r, operands);
  else operands.component = r.specializable(5, I32);
  if (operands.component && (constantIndex(operands.component) ?? 0) >>> 0 > 3)
    r.binary.invalid('a texel has only 4 components');
  if (!offsets) return lookUp(r, Op.gather, operands);
  if (offsets.type.kind !== 'array' || offsets.type.length !== 4) b.mismatch([offsets.type]);
  // Separate gathers would touch more texels, which a residency code would show.
  if (isSparse(r)) return lookUp(r, Op.gather, { ...operands, offsets });
  // Four offsets take four gathers. The last component of each is the texel at its offset.
  const gatherAt = (offset: Inst): Inst =>
    b.image(Op.gather, { ...operands, offset: b.cast(offset, vectorOf(I32, 2)) });
  const texels = b.parts(offsets).map((offset) => b.extract(gatherAt(offset), 3));
  return fitted(r, b.construct(vectorOf(texel, 4), texels));
}

/** In the IR, the `lod` operand is present exactly when the image has mip levels. */
function withLevel(r: Reader, operands: ImageOperands): ImageOperands {
  const lod = operands.lod ?? r.b.int(0);
  const type = operands.image.imageType;
  if (type.usage === 'storage' && lod !== r.b.int(0)) throw new Unsupported('a level of a storage image');
  operands.lod = hasLevels(type) ? lod : undefined;
  return operands;
}

function fetch(r: Reader): Inst {
  const [image, type] = imageAt(r, 3);
  const isRead = type.usage === 'storage' || type.dim === 'subpass';
  if (isRead !== (plainOpcode(r) === Spv.ImageRead) || (type.dim === 'cube' && !isRead)) r.b.mismatch([type]);
  return lookUp(r, Op.fetch, withLevel(r, withOptions(r, addressed(r, image, 4, false), 5, false)));
}

function write(r: Reader): void {
  const { b } = r;
  const [image, type] = imageAt(r, 1);
  if (type.usage !== 'storage') b.mismatch([type]);
  const given = b.convert(r.components(3, isInteger(type.texel) ? INTEGERS : FLOATS), type.texel);
  const missing = 4 - componentCount(given.type);
  const texel = missing
    ? b.construct(vectorOf(type.texel, 4), [given, b.number(vectorOf(type.texel, missing), 0)])
    : given;
  b.image(Op.imageStore, { texel, ...withLevel(r, withOptions(r, addressed(r, image, 2, false), 4, false)) });
}

function size(r: Reader): Inst {
  const { b } = r;
  const [image, type] = imageAt(r, 3);
  const lod = r.binary.opcode === Spv.ImageQuerySizeLod ? widened(r, 4, false) : undefined;
  const axes = b.image(Op.imageSize, withLevel(r, { image, lod }));
  if (!type.arrayed) return fitted(r, axes);
  return fitted(r, b.construct(vectorOf(I32, axisCount(type) + 1), [axes, b.image(Op.imageLayers, { image })]));
}

function count(op: Op, applies: (type: ImageType) => boolean): Handler {
  return (r) => {
    const [image, type] = imageAt(r, 3);
    return applies(type) ? fitted(r, r.b.image(op, { image })) : r.b.mismatch([type]);
  };
}

function queryLod(r: Reader): Inst {
  const [image, type] = imageAt(r, 3);
  const position = widened(r, 4, true);
  const components = coordinateCount(type, true);
  if (!hasLevels(type) || componentCount(position.type) < components || !hasDerivatives(r.module))
    r.b.mismatch([type, position.type]);
  return fitted(r, r.b.image(Op.queryLod, { image, coord: r.b.swizzle(position, COMPONENTS.slice(0, components)) }));
}

function combine(r: Reader): Inst {
  const [texture, type] = imageAt(r, 3);
  if (type.usage === 'combined') throw new Unsupported('sampling a combined image with another sampler');
  const result = r.resultType;
  const depth = result.kind === 'image' && result.depth;
  const combined = imageWith(type, { usage: 'combined', depth, format: '' });
  return r.b.emit(Op.combine, combined, [texture, r.value(4)]);
}

/** Reads `OpImage`. The IR's fetches and queries accept a combined image, so this emits nothing. */
function imageOfCombined(r: Reader): Inst {
  const [image] = imageAt(r, 3);
  return image.op === Op.combine ? r.scope.reach(image.args[0]) : image;
}

function texelPointer(r: Reader): Inst {
  const image = loadFrom(r, 3);
  const { storageClass, parts } = r.typeAt(1);
  const { type } = image;
  if (
    type.kind !== 'image' ||
    type.usage !== 'storage' ||
    storageClass !== StorageClass.Image ||
    parts[0].ir !== type.texel
  )
    return r.b.mismatch([type]);
  const sampleIndex = type.multisampled ? widened(r, 5, false) : undefined;
  return r.b.image(Op.texelPointer, { ...addressed(r, image, 4, false), sample: sampleIndex });
}

export const IMAGES: Handlers = {
  [Spv.SampledImage]: combine,
  [Spv.Image]: imageOfCombined,
  [Spv.ImageSampleImplicitLod]: sample,
  [Spv.ImageSampleExplicitLod]: sample,
  [Spv.ImageSampleDrefImplicitLod]: sample,
  [Spv.ImageSampleDrefExplicitLod]: sample,
  [Spv.ImageSampleProjImplicitLod]: sample,
  [Spv.ImageSampleProjExplicitLod]: sample,
  [Spv.ImageSampleProjDrefImplicitLod]: sample,
  [Spv.ImageSampleProjDrefExplicitLod]: sample,
  [Spv.ImageGather]: gather,
  [Spv.ImageDrefGather]: gather,
  [Spv.ImageFetch]: fetch,
  [Spv.ImageRead]: fetch,
  [Spv.ImageWrite]: write,
  [Spv.ImageQuerySize]: size,
  [Spv.ImageQuerySizeLod]: size,
  [Spv.ImageQueryLevels]: count(Op.imageLevels, hasLevels),
  [Spv.ImageQuerySamples]: count(Op.imageSamples, (type) => type.multisampled),
  [Spv.ImageQueryLod]: queryLod,
  [Spv.ImageTexelPointer]: texelPointer,
};
