/**
 * Lowers a gather to four lookups. Each samples the centre of a texel, so that filtering has no effect and the
 * sampler's wrap mode still applies.
 *
 *   textureGather(t, p, 1)   =>   vec4(textureLod(t, (floor(p * size - 0.5) + vec2(0.5, 1.5)) / size, 0.0).y, …)
 *
 * In a cube map, a texel past the edge of a face is looked up on the next face. At a corner only three texels meet, and
 * one of them stands in for the fourth.
 */
import { Builder } from '../../ir/builder.js';
import { coordOf, imageOperands } from '../../ir/image-operands.js';
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { F32, I32 } from '../../ir/types.js';
import { rewriteModule } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';
import { routine, Term } from '../operations/term.js';
import { faceOf, intoFace, pastEdge, towardsTexel } from '../software/cubes.js';
import { levelSize } from './texel-units.js';

/** The centres of the four texels in the order of a gather's result: counterclockwise from the upper left. */
const CENTRES = [
  [0.5, 1.5],
  [1.5, 1.5],
  [1.5, 0.5],
  [0.5, 0.5],
];

function centresInPlane(coord: Term, size: Term, offset: Inst | undefined): Term[] {
  const { b } = coord;
  const corner = coord.mul(size).sub(0.5).op(Op.floor);
  const first = offset ? corner.add(new Term(b, offset).to(F32)) : corner;
  return CENTRES.map((centre) => first.add(new Term(b, b.module.constant(size.type, centre))).div(size));
}

const towardsCentre = routine('towards_texel', ['face', 'texel', 'size'], (face, texel, size) => {
  const found = pastEdge(face, texel, size);
  return towardsTexel(found.swizzle(2), found.swizzle(0, 1), size).to(F32);
});

function centresOnCube(direction: Term, size: Term): Term[] {
  const { b } = direction;
  const face = faceOf(direction);
  const local = intoFace(face, direction);
  const coord = local.swizzle(0, 1).div(local.swizzle(2)).mul(0.5).add(0.5);
  const first = coord.mul(size).sub(0.5).op(Op.floor).to(I32);
  const steps = CENTRES.map((centre) => new Term(b, b.module.constant(first.type, centre.map(Math.floor))));
  return steps.map((step) => towardsCentre(face, first.add(step), size.swizzle(0).to(I32)));
}

export function lowerGathers(module: Module): boolean {
  if (!module.mayHave(Op.gather)) return false;
  const b = new Builder(module);
  return rewriteModule(module, (inst) => {
    if (inst.op !== Op.gather) return undefined;
    const { offset, component = 0, ...operands } = imageOperands(inst);
    const size = new Term(b.at(inst), levelSize(b, operands.image));
    const at = new Term(b, coordOf(operands));
    const centres =
      operands.image.imageType.dim === 'cube' ? centresOnCube(at, size) : centresInPlane(at, size, offset);
    const texels = centres.map((centre) => {
      const texel = b.image(Op.sample, { ...operands, coord: centre.inst, lod: b.number(F32, 0) });
      return operands.compare ? texel : b.extract(texel, component);
    });
    return b.construct(inst.type, texels);
  });
}

export const LOWER_GATHERS: Pass = { name: 'lower-gathers', run: lowerGathers };
