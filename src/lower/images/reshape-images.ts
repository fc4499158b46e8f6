/**
 * Turns the image dimensionalities that the target lacks, or supports only in part, into 2D images.
 *
 *   sampler1D           a texture one row high, which unlike some APIs' 1D textures has levels, layers and depths
 *   sampler2DRect       coordinates divided by the size
 *   samplerBuffer       a texture of any width, with the texels row after row
 *   imageCube           an array of faces
 *   subpassInput        fetched at the fragment's position
 *   samplerExternalOES  as it is
 */

import type { Capabilities } from '../../features/capabilities.js';
import { Builder } from '../../ir/builder.js';
import { type ImageOperands, imageOperands } from '../../ir/image-operands.js';
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isImageOperation } from '../../ir/opcodes/table.js';
import { scalarOf } from '../../ir/type-queries.js';
import { F32, I32, type ImageType, imageWith, type Type, U32, vectorOf } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';
import { onEntry, readBuiltin } from '../io/io-to-temporaries.js';
import { retype } from '../resources/retype.js';
import { levelSize } from './texel-units.js';

export type ImageShapes = Pick<Capabilities, 'openGlTextures' | 'allImageShapes' | 'texelBuffers'>;

export function reshaped(type: Type, capabilities: ImageShapes): Type {
  if (type.kind !== 'image' || type.dim === '2d' || type.dim === '3d') return type;
  const isOpenGl = type.dim === 'rect' || type.dim === 'external';
  if (capabilities[isOpenGl ? 'openGlTextures' : type.dim === 'buffer' ? 'texelBuffers' : 'allImageShapes'])
    return type;
  if (type.dim !== 'cube') return imageWith(type, { dim: '2d' });
  return type.usage === 'storage' ? imageWith(type, { dim: '2d', arrayed: true }) : type;
}

export function reshapeImages(module: Module, capabilities: ImageShapes): boolean {
  const changes = ({ type }: { type: Type }): boolean => reshaped(type, capabilities) !== type;
  const images = module.variables.filter(changes);
  if (images.length === 0 && !module.exports.some(({ params }) => params.some(changes))) return false;
  const position = images.some(({ type }) => type.kind === 'image' && type.dim === 'subpass')
    ? sharePosition(module)
    : undefined;
  for (const { pointer, type, decorations } of images) {
    if (type.kind === 'image' && type.dim === 'buffer') decorations.emulates = 'texel-buffer';
    retype(pointer, 'uniform', reshaped(type, capabilities));
  }
  const shapes = new Map<Inst, ImageType>();
  const reshape = (value: Inst): void => {
    if (!changes(value)) return;
    shapes.set(value, value.imageType);
    value.type = reshaped(value.type, capabilities);
  };
  for (const fn of module.functions) fn.params.forEach(reshape);
  const b = new Builder(module);
  walkModule(module, (inst) => {
    reshape(inst);
    const shape = isImageOperation(inst.op) && shapes.get(inst.args[0]);
    if (shape) inst.replaceWith(rebuild(b.at(inst), inst.op, imageOperands(inst), shape, position));
  });
  return true;
}

/** Only the entry point may read an input, so the fragment's pixel goes in a private variable. */
function sharePosition(module: Module): Inst {
  const pixel = module.addVariable('pixel', 'private', vectorOf(I32, 2));
  const b = onEntry(module, module.entry.span);
  const position = readBuiltin(b, 'fragCoord');
  b.store(pixel.pointer, b.convert(b.swizzle(position, [0, 1]), I32));
  return pixel.pointer;
}

/** Extends a 1D coordinate, gradient or offset with a zero. A constant stays a constant, as offsets require. */
function inFirstRow(b: Builder, x: Inst): Inst {
  const type = vectorOf(scalarOf(x.type), 2);
  return x.op === Op.constant ? b.module.constant(type, [x.value, 0]) : b.construct(type, [x, b.number(x.type, 0)]);
}

function rebuild(b: Builder, op: Op, operands: ImageOperands, { dim }: ImageType, position: Inst | undefined): Inst {
  const { image, coord } = operands;
  if (dim === '1d') {
    for (const name of ['coord', 'ddx', 'ddy', 'offset'] as const) {
      const x = operands[name];
      if (x) operands[name] = inFirstRow(b, x);
    }
    if (op === Op.imageSize) return b.extract(b.image(op, operands), 0);
  } else if (dim === 'buffer') {
    const [width, height] = b.parts(b.convert(b.image(Op.imageSize, { image }), U32));
    if (!coord) return b.convert(b.op(Op.mul, width, height), I32);
    // As an unsigned number, a negative index lies past the last row.
    const index = b.convert(coord, U32);
    const row = b.op(Op.div, index, width);
    const column = b.op(Op.sub, index, b.op(Op.mul, row, width));
    operands.coord = b.convert(b.construct(vectorOf(U32, 2), [column, row]), I32);
  } else if (dim === 'rect' && coord && coord.type.scalar === F32) {
    // With only one level, gradients could at most choose between the two filters, and a comparison cannot take them.
    if (operands.compare && operands.ddx)
      Object.assign(operands, { ddx: undefined, ddy: undefined, lod: b.number(F32, 0) });
    const size = levelSize(b, image);
    for (const name of ['coord', 'ddx', 'ddy'] as const) {
      const texels = operands[name];
      if (texels) operands[name] = b.op(Op.div, texels, size);
    }
  } else if (dim === 'cube' && op === Op.imageLayers) {
    return b.op(Op.div, b.image(op, operands), b.int(6));
  } else if (dim === 'subpass' && coord && position) {
    operands.coord = b.op(Op.add, b.load(position), coord);
  }
  return b.image(op, operands);
}

export const RESHAPE_IMAGES: Pass<ImageShapes> = { name: 'reshape-images', run: reshapeImages };
