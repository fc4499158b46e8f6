/**
 * Lowers a gather to four lookups. Each samples the centre of a texel, so that filtering has no effect and the
 * sampler's wrap mode still applies.
 *
 *   textureGather(t, p, 1)   =>   vec4(textureLod(t, (floor(p * size - 0.5) + vec2(0.5, 1.5)) / size, 0.0).y, …)
 *
 * A gather from a cube map is left alone, since its four texels may lie on three faces.
 */
import { Builder } from '../../ir/builder.js';
import { coordOf, imageOperands } from '../../ir/image-operands.js';
import type { Module } from '../../ir/module.js';
import { Op } from '../../ir/op.js';
import { F32 } from '../../ir/types.js';
import { rewriteModule } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';
import { Term } from '../operations/term.js';
import { levelSize } from './texel-units.js';

/** The centres of the four texels in the order of a gather's result: counterclockwise from the upper left. */
const CENTRES = [
  [0.5, 1.5],
  [1.5, 1.5],
  [1.5, 0.5],
  [0.5, 0.5],
];

export function lowerGathers(module: Module): boolean {
  if (!module.mayHave(Op.gather)) return false;
  const b = new Builder(module);
  return rewriteModule(module, (inst) => {
    if (inst.op !== Op.gather || inst.args[0].imageType.dim === 'cube') return undefined;
    const { offset, component = 0, ...operands } = imageOperands(inst);
    const size = new Term(b.at(inst), levelSize(b, operands.image));
    const corner = new Term(b, coordOf(operands)).mul(size).sub(0.5).op(Op.floor);
    const first = offset ? corner.add(new Term(b, offset).to(F32)) : corner;
    const texels = CENTRES.map((centre) => {
      const coord = first.add(new Term(b, module.constant(size.type, centre))).div(size).inst;
      const texel = b.image(Op.sample, { ...operands, coord, lod: b.number(F32, 0) });
      return operands.compare ? texel : b.extract(texel, component);
    });
    return b.construct(inst.type, texels);
  });
}

export const LOWER_GATHERS: Pass = { name: 'lower-gathers', run: lowerGathers };
