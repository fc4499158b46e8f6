/**
 * The IR's image operations have GLSL's types, and the front end converts to and from them. WGSL needs none of those
 * conversions, so the printer leaves them out again.
 *
 *   textureLoad(t, vec2i(id.xy), 0)            =>   textureLoad(t, id.xy, 0)
 *   vec2u(vec2i(textureDimensions(t, 0)))      =>   textureDimensions(t)
 *   vec4f(textureLoad(depths, p, 0), 0, 0, 1).x   =>   textureLoad(depths, p, 0)
 */
import type { Module } from '../../../ir/module.js';
import { type Inst, isIntrinsic } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { unpackSwizzle } from '../../../ir/swizzle.js';
import { isInteger, scalarOf } from '../../../ir/type-queries.js';
import { innermostElement, type Type } from '../../../ir/types.js';
import { walkModule } from '../../../ir/walk.js';
import { textureIn } from '../../../lower/images/texel-units.js';

const QUERIES = [Op.imageSize, Op.imageLayers, Op.imageLevels, Op.imageSamples];

export function isQuery({ op }: Inst): boolean {
  return QUERIES.includes(op);
}

/** Whether a value is an integer converted to another type, with the same value if that is a valid index. */
export function isConvertedInteger({ op, type, args }: Inst): boolean {
  if (op !== Op.convert && op !== Op.bitcast) return false;
  return isInteger(scalarOf(args[0].type)) && (op === Op.convert || isInteger(scalarOf(type)));
}

const isDepthTexture = (type: Type): boolean => type.kind === 'image' && type.depth;

/** Finds the lookups in depth textures that give four components, of which the code uses only the first. */
export function findScalarLookups(module: Module): Set<Inst> {
  const found = new Set<Inst>();
  const isDeclared = module.variables.some(({ type }) => isDepthTexture(innermostElement(type)));
  if (!isDeclared && !module.exports.some(({ params }) => params.some(({ type }) => isDepthTexture(type))))
    return found;
  walkModule(module, (inst) => {
    const { op, type, args } = inst;
    const takesFirst = op === Op.swizzle ? unpackSwizzle(inst).every((i) => i === 0) : isIntrinsic(inst, 'mention');
    if (!takesFirst) for (const arg of args) found.delete(arg);
    if ((op === Op.sample || op === Op.fetch) && type.kind === 'vector' && isDepthTexture(textureIn(args[0]).type))
      found.add(inst);
  });
  return found;
}
