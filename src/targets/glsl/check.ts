/** What GLSL ES 3.00 and WebGL 2 cannot express, mostly because it came after OpenGL ES 3.0. */

import { uncommonIn } from '../../analysis/mentions.js';
import type { CheckTable, Unsupported } from '../../features/unsupported.js';
import { interfaceName, isStorageImage } from '../../interface/resources.js';
import { isVarying, locationCount } from '../../interface/slots.js';
import { imageOperands } from '../../ir/image-operands.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isFineDerivative } from '../../ir/opcodes/table.js';
import { containsType, partCount } from '../../ir/type-queries.js';
import { F32, type Type } from '../../ir/types.js';
import { isImmediateOffset } from '../../lower/images/texel-units.js';
import { ES_BUILTINS } from './builtins.js';

const DEEPEST_STRUCT = 4;
/** The most attributes and colour outputs that ANGLE has on any device. */
const MAX_ATTRIBUTES = 16;
const MAX_COLORS = 8;

const LACKING: Partial<Record<Op, Unsupported>> = {
  [Op.queryLod]: { message: "has no 'textureQueryLod'", hint: 'work the level out from dFdx, dFdy and textureSize' },
  [Op.barrier]: { message: 'has no memory barriers' },
};

export const CHECK: CheckTable = {
  variable: unsupportedVariable,
  declaresUnused: ({ space, decorations }, { rules }) =>
    space === 'output' || Boolean(space === 'uniform' && decorations.layout && rules.keepsUnusedBlocks),
  instruction: unsupportedInstruction,
  handles: ['imageReadWithoutFormat', 'imageWriteWithoutFormat', 'int64Images'],
};

function unsupportedInstruction(inst: Inst): Unsupported | undefined {
  if (structDepth(inst.type.kind === 'pointer' ? inst.pointee : inst.type) > DEEPEST_STRUCT)
    return { message: `nests structs and arrays of arrays at most ${DEEPEST_STRUCT} deep`, isFatal: true };
  // A coarse derivative tells nothing of one pixel in each quad, so a fine one cannot be built from any number of them.
  if (isFineDerivative(inst))
    return { message: 'has no fine derivatives', hint: 'take the plain derivative, which a device may make coarse' };
  return inst.op === Op.sample || inst.op === Op.fetch ? unsupportedLookup(inst) : LACKING[inst.op];
}

const depths = new WeakMap<Type, number>();

/** How deeply a type nests structs. An array within an array counts, since it is written as a struct. */
function structDepth(type: Type): number {
  if (type.kind === 'array') return structDepth(type.element) + Number(type.element.kind === 'array');
  if (type.kind !== 'struct') return 0;
  const depth = depths.get(type) ?? 1 + type.members.reduce((most, { type }) => Math.max(most, structDepth(type)), 0);
  depths.set(type, depth);
  return depth;
}

function unsupportedVariable(variable: Variable, module: Module): Unsupported | undefined {
  const { type, space, decorations } = variable;
  const { builtin, layout, location } = decorations;
  const name = interfaceName(variable);
  if (builtin === 'sampleMask' && partCount(type) > 1) return { message: `has one word of '${variable.name}'` };
  if (builtin && ES_BUILTINS[builtin]) return undefined;
  if (builtin) return { message: `has no ${variable.name.startsWith('gl_') ? '' : 'built-in for '}'${variable.name}'` };
  if (space === 'storage')
    return { message: `cannot write to storage buffers, such as '${name}'`, hint: 'draw to a texture instead' };
  if (space === 'workgroup') return { message: `has no memory that a workgroup shares, such as '${name}'` };
  const whole = module.splitFrom.get(variable);
  if (whole && !layout && uncommonIn(whole.type).length > 0)
    return {
      message: `cannot hold samplers and numbers that are not 32 bits wide in one uniform, as '${whole.name}' does`,
    };
  if (type.kind === 'image') return unsupportedImage(whole ?? { name: decorations.combines?.texture ?? name, type });
  if ((space === 'input' || space === 'output') && !isVarying(variable, module.stage)) {
    const [count, what] = space === 'input' ? [MAX_ATTRIBUTES, 'attributes'] : [MAX_COLORS, 'colours'];
    if ((location ?? 0) + locationCount(type) > count)
      return { message: `has ${count} locations for ${what}, and '${name}' lies beyond them` };
  }
  return undefined;
}

/** Checks every image in the type, because a struct of images is declared whole, with its unused members. */
function unsupportedImage({ name, type }: Pick<Variable, 'name' | 'type'>): Unsupported | undefined {
  if (containsType(type, isStorageImage)) return undefined;
  if (containsType(type, (part) => part.kind === 'image' && part.multisampled))
    return { message: `cannot read multisampled textures, such as '${name}'`, hint: 'resolve it first' };
  const hasCubes = containsType(type, (part) => part.kind === 'image' && part.dim === 'cube' && part.arrayed);
  return hasCubes ? { message: `has no arrays of cube maps, such as '${name}'` } : undefined;
}

function unsupportedLookup(inst: Inst): Unsupported | undefined {
  const { image, offset, minLod } = imageOperands(inst);
  const { depth } = image.imageType;
  if (minLod)
    return { message: 'cannot limit the level of detail in the shader', hint: "set the texture's TEXTURE_MIN_LOD" };
  if (offset && !isImmediateOffset(offset))
    return { message: 'cannot offset a lookup by anything but a constant from -8 to 7' };
  if (depth !== (inst.type === F32))
    return { message: 'cannot both compare with a texture and read it through one sampler' };
  return undefined;
}
