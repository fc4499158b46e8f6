/** Names, at the source line, whatever the code still uses that came after OpenGL ES 3.0. */

import { uncommonIn } from '../../analysis/mentions.js';
import { interfaceName, isStorageImage } from '../../interface/resources.js';
import { isVarying, locationCount } from '../../interface/slots.js';
import { imageOperands } from '../../ir/image-operands.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { containsType, F32, type ImageType, partCount, type Type } from '../../ir/types.js';
import { isImmediateOffset } from '../../lower/images/texel-units.js';
import { type Fault, report, reportFaults } from '../../lower/resources/faults.js';
import type { Pass } from '../../pass/pass.js';
import type { Context } from '../../target/context.js';
import { ES_BUILTINS } from '../../target/es-builtins.js';

const DEEPEST_STRUCT = 4;
/** As many as ANGLE has on any device. */
const MAX_ATTRIBUTES = 16;
const MAX_COLORS = 8;

const LACKING: Partial<Record<Op, Fault>> = {
  [Op.gather]: ['cannot gather from a cube map'],
  [Op.queryLod]: ["has no 'textureQueryLod'", 'work the level out from dFdx, dFdy and textureSize'],
  [Op.imageLevels]: ["has no 'textureQueryLevels'", 'pass the count in a uniform'],
  [Op.barrier]: ['has no memory barriers'],
};

export function checkEsLimits(module: Module, context: Context): void {
  const depths = new Map<Type, number>();
  const instructionFault = (inst: Inst): Fault | undefined => {
    if (structDepth(inst.type.kind === 'pointer' ? inst.pointee : inst.type, depths) > DEEPEST_STRUCT)
      context.diagnostics.fatal(
        inst.span,
        `${context.targetName} nests structs and arrays of arrays at most ${DEEPEST_STRUCT} deep`,
      );
    return inst.op === Op.sample || inst.op === Op.fetch ? lookupFault(inst) : LACKING[inst.op];
  };
  const used = reportFaults(module, context, (variable) => variableFault(variable, module), instructionFault);
  for (const variable of module.variables) {
    const isDeclared =
      variable.space === 'output' ||
      (variable.space === 'uniform' && variable.decorations.layout && module.rules.keepsUnusedBlocks);
    if (isDeclared && !used.has(variable)) report(variableFault(variable, module), variable.span, context);
  }
}

/** An inner array is written as a struct. */
function structDepth(type: Type, known: Map<Type, number>): number {
  if (type.kind === 'array') return structDepth(type.element, known) + Number(type.element.kind === 'array');
  if (type.kind !== 'struct') return 0;
  const depth =
    known.get(type) ?? 1 + type.members.reduce((most, { type }) => Math.max(most, structDepth(type, known)), 0);
  known.set(type, depth);
  return depth;
}

function variableFault(variable: Variable, module: Module): Fault | undefined {
  const { type, space, decorations } = variable;
  const { builtin, layout, location, component } = decorations;
  const name = interfaceName(variable);
  if (builtin === 'sampleMask' && partCount(type) > 1) return [`has one word of '${variable.name}'`];
  if (builtin) return ES_BUILTINS[builtin] ? undefined : [`has no '${variable.name}'`];
  if (space === 'storage' || space === 'counter')
    return [
      `has no storage buffers or atomic counters, such as '${name}'`,
      'read a texture or a uniform block instead',
    ];
  const whole = module.bundles.get(variable);
  if (whole && !layout && uncommonIn(whole.type).length > 0)
    return [`cannot hold samplers and numbers that are not 32 bits wide in one uniform, as '${whole.name}' does`];
  if (type.kind === 'image') return imageFault(whole ?? variable);
  if ((space === 'input' || space === 'output') && !isVarying(variable, module.stage)) {
    if (component) return [`cannot put '${name}' in a part of a location`, "leave out 'component'"];
    const [count, what] = space === 'input' ? [MAX_ATTRIBUTES, 'attributes'] : [MAX_COLORS, 'colours'];
    if ((location ?? 0) + locationCount(type) > count)
      return [`has ${count} locations for ${what}, and '${name}' lies beyond them`];
  }
  return undefined;
}

/** A struct of images is declared whole, with those that the code does not use. */
function imageFault({ name, type }: Pick<Variable, 'name' | 'type'>): Fault | undefined {
  if (containsType(type, isStorageImage))
    return [`has no storage images, such as '${name}'`, 'sample a texture, and draw to another'];
  if (containsType(type, (part) => part.kind === 'image' && part.multisampled))
    return [`cannot read multisampled textures, such as '${name}'`, 'resolve it first'];
  const hasCubes = containsType(type, (part) => part.kind === 'image' && part.dim === 'cube' && part.arrayed);
  return hasCubes ? [`has no arrays of cube maps, such as '${name}'`] : undefined;
}

function lookupFault(inst: Inst): Fault | undefined {
  const { image, offset, minLod } = imageOperands(inst);
  const { depth } = image.type as ImageType;
  if (minLod) return ['cannot limit the level of detail in the shader', "set the texture's TEXTURE_MIN_LOD"];
  if (offset && !isImmediateOffset(offset)) return ['cannot offset a lookup by anything but a constant from -8 to 7'];
  if (depth !== (inst.type === F32)) return ['cannot both compare with a texture and read it through one sampler'];
  return undefined;
}

export const CHECK_ES_LIMITS: Pass<Context> = { name: 'check-es-limits', run: checkEsLimits };
