/** Lowers the lookup that stays half a texel inside the image, whatever the sampler's address mode. */
import { Op } from '../../ir/op.js';
import { F32 } from '../../ir/types.js';
import { levelSize } from '../images/texel-units.js';
import type { Expansion, Lowerings } from './lowering.js';
import { terms } from './term.js';

const sampleClamped: Expansion = (b, _, image, given) => {
  const [at, size] = terms(b, [given, levelSize(b, image)]);
  const margin = size.like(0.5).div(size);
  const coord = at.op(Op.clamp, margin, margin.like(1).sub(margin)).inst;
  return b.image(Op.sample, { image, coord, lod: b.number(F32, 0) });
};

export const IMAGE_LOWERINGS: Lowerings = {
  [Op.sampleClamped]: { unless: 'clampedSampling', expand: sampleClamped },
};
