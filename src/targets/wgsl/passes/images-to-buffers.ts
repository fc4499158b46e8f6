/**
 * Turns into storage buffers the images that WebGPU's storage textures cannot stand for: those that atomic operations
 * touch, texel buffers of 32-bit channels, and `rg32` images that are both read and written.
 *
 *   imageAtomicAdd(counts, p, 1u)   =>   if (p is within counts.size) atomicAdd(counts.texels[p.y * row + p.x], 1u)
 *   imageLoad(weights, i)           =>   if (i < weights.texels.length()) vec4(weights.texels[i], 0, 0, 1)
 *
 * As in OpenGL, an access outside the image does nothing and gives zeros. Bindings must have been assigned by now, or
 * an image would be taken for an alias of the storage block with its number.
 */
import { type Uses, variableUses } from '../../../analysis/variable-uses.js';
import { imageBlock, wordsPerTexel } from '../../../interface/image-blocks.js';
import { bindingKey, isStorageImage } from '../../../interface/resources.js';
import { Builder } from '../../../ir/builder.js';
import { coordOf, imageOperands } from '../../../ir/image-operands.js';
import type { Decorations } from '../../../ir/interface.js';
import { layoutOf } from '../../../ir/layout.js';
import type { Module } from '../../../ir/module.js';
import type { Inst, Variable } from '../../../ir/nodes.js';
import { Barrier, Op } from '../../../ir/op.js';
import { axisCount } from '../../../ir/opcodes/images.js';
import { isAtomic, isImageOperation } from '../../../ir/opcodes/table.js';
import { componentCount, scalarOf } from '../../../ir/type-queries.js';
import { I32, type ImageType, U32, VOID } from '../../../ir/types.js';
import { walkModule } from '../../../ir/walk.js';
import { functionsTaking, inlineRequired } from '../../../lower/inline-required.js';
import { redecorate, retype } from '../../../lower/resources/retype.js';
import type { ProgramPass } from '../../../pass/pass.js';

const canConvert = ({ type }: Variable): boolean =>
  type.kind === 'image' && type.usage === 'storage' && type.texel.bits === 32 && !type.multisampled;

/** Why the image has to be a buffer, if it has to. Only an image of words needs no conversion of its texels. */
function reasonFor(image: ImageType, uses: Uses | undefined): Decorations['emulates'] {
  const words = wordsPerTexel(image);
  if (image.dim === 'buffer' && words > 0) return 'texel-buffer';
  if (uses?.writes.some(({ op }) => op === Op.texelPointer)) return 'image-atomics';
  // No feature of WebGPU lets a shader both read and write an image of two channels.
  return words === 2 && uses?.readsTexels && uses.writes.length > 0 ? 'read-write-image' : undefined;
}

export function imagesToBuffers(modules: readonly Module[]): boolean {
  // Every declaration of a binding, in every stage, must be of one kind.
  const reasons = new Map<string, Decorations['emulates']>();
  for (const module of modules) {
    const images = module.variables.filter(canConvert);
    const uses = images.length > 0 ? variableUses(module) : undefined;
    for (const variable of images) {
      const reason = reasonFor(variable.type as ImageType, uses?.get(variable));
      if (reason) reasons.set(bindingKey(variable.decorations), reason);
    }
  }
  for (const module of modules) {
    const images = module.variables.filter((one) => canConvert(one) && reasons.has(bindingKey(one.decorations)));
    for (const variable of images) {
      const block = imageBlock(variable.type as ImageType);
      const emulates = reasons.get(bindingKey(variable.decorations));
      retype(variable.pointer, 'storage', block);
      redecorate(variable, { block: variable.name, layout: layoutOf(block, 'std430'), emulates });
    }
    if (images.length > 0) rewriteAccesses(module);
  }
  return reasons.size > 0;
}

const isConverted = (value?: Inst): boolean =>
  value?.op === Op.load && value.type.kind === 'image' && value.args[0].space === 'storage';

function rewriteAccesses(module: Module): void {
  const b = new Builder(module);
  const unused: Inst[] = [];
  walkModule(module, (inst) => {
    const { op, args } = inst;
    // An atomic operation has its image and its coordinates in a `texelPointer`.
    const access = isAtomic(op) ? args[0] : inst;
    if (op === Op.barrier && inst.imm & Barrier.imageMemory) inst.imm |= Barrier.bufferMemory;
    if (isConverted(inst) || (op === Op.texelPointer && isConverted(args[0]))) unused.push(inst);
    else if (isImageOperation(access.op) && isConverted(access.args[0]))
      inst.replaceWith(rebuild(b.at(inst), inst, access));
  });
  for (const inst of unused) inst.remove();
}

function rebuild(b: Builder, inst: Inst, access: Inst): Inst {
  const operands = imageOperands(access);
  const { image, layer } = operands;
  const isLinear = image.imageType.dim === 'buffer';
  const axes = axisCount(image.imageType);
  const member = (index: number): Inst => b.access(image.args[0], index);
  const texels = member(isLinear ? 0 : 2);
  const size = isLinear ? b.op(Op.arrayLength, texels) : b.load(member(0));
  if (inst.op === Op.imageSize) return b.convert(b.swizzle(size, [0, 1, 2].slice(0, axes)), I32);
  if (inst.op === Op.imageLayers)
    return b.op(Op.div, b.convert(b.swizzle(size, [axes]), I32), b.int(image.imageType.dim === 'cube' ? 6 : 1));

  const coord = coordOf(operands);
  const place = [...(axes > 1 ? b.parts(coord) : [coord]), ...(layer ? [layer] : [])].map((x) => b.convert(x, U32));
  const lengths = place.map((_, axis) => b.swizzle(size, [axis]));
  const isInside = place.map((x, axis) => b.op(Op.lt, x, lengths[axis])).reduce((x, y) => b.op(Op.and, x, y));
  if (place.length > 1) lengths[0] = b.op(Op.max, lengths[0], b.load(member(1)));
  const index = place.reduceRight((outer, x, axis) => b.op(Op.add, b.op(Op.mul, outer, lengths[axis]), x));
  const guard = b.if(
    isInside,
    () => accessTexel(b, inst, b.access(texels, index), operands.texel),
    () => (inst.type === VOID ? [] : [b.number(inst.type, 0)]),
  );
  return guard.results[0] ?? guard;
}

function accessTexel(b: Builder, { op, type, args }: Inst, pointer: Inst, texel: Inst | undefined): Inst[] {
  const channels = componentCount(pointer.pointee);
  if (op === Op.fetch) {
    const absent = [0, 0, 0, 1].slice(channels).map((n) => b.number(scalarOf(type), n));
    return [b.construct(type, [b.load(pointer), ...absent])];
  }
  const result = texel
    ? b.store(pointer, b.swizzle(texel, [0, 1, 2, 3].slice(0, channels)))
    : b.op(op, pointer, ...args.slice(1));
  return type === VOID ? [] : [result];
}

export const IMAGES_TO_BUFFERS: ProgramPass = {
  name: 'images-to-buffers',
  needs: ['bindings'],
  requires: inlineRequired((module) => functionsTaking(module, isStorageImage)),
  runOnProgram: imagesToBuffers,
};
