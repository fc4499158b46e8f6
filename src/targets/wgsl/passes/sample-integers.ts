/**
 * Samples an integer texture, which WGSL can only gather or fetch from. Such a texture is never filtered, so the result
 * is one texel. Gathering honours the sampler's address modes but reads level 0; fetching reads any level but cannot
 * wrap. So a lookup that says nothing of levels gathers, and any other fetches.
 */

import type { Builder } from '../../../ir/builder.js';
import { coordOf, type ImageOperands } from '../../../ir/image-operands.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { F32, I32, vectorOf } from '../../../ir/types.js';
import { faceNormal, isZero, lastLevel, levelSize, textureIn, wantedLod } from '../../../lower/images/texel-units.js';
import { Term, vector } from '../../../lower/operations/term.js';
import type { Reporter } from '../../../pass/pass.js';

export function sampleIntegers(b: Builder, operands: ImageOperands, { diagnostics, targetName }: Reporter): Inst {
  const { image, lod, bias, ddx } = operands;
  const { dim } = image.imageType;
  const atBase = isZero(lod);
  if (dim !== '3d' && (atBase || !(lod || bias || ddx))) {
    if (!atBase)
      diagnostics.warn(
        b.span,
        `in ${targetName} this lookup in an integer texture reads level 0`,
        'use textureLod or texelFetch to say which',
      );
    return gatherNearest(b, operands);
  }
  if (dim === 'cube') diagnostics.fatal(b.span, `${targetName} can sample an integer cube map only at level 0`);
  diagnostics.warn(
    b.span,
    `in ${targetName} this lookup in an integer texture clamps to the edge, whatever the sampler says`,
  );
  return fetchNearest(b, operands);
}

function nearestTexel(b: Builder, operands: ImageOperands, size: Inst): Inst {
  const texel = b.op(Op.floor, b.op(Op.mul, coordOf(operands), size));
  return operands.offset ? b.op(Op.add, texel, b.convert(operands.offset, F32)) : texel;
}

/** The direction of a point in the nearest texel, past its centre along both axes of its face. */
function withinNearestOnCube(direction: Term, size: Term): Term {
  const normal = faceNormal(direction);
  const [x, y, z] = normal.parts();
  const isPolar = y.op(Op.abs);
  // The signs with which the face's s and t axes run along x, y and z.
  const signs = vector(isPolar.add(z), isPolar.sub(1), y.sub(x));
  const onFace = direction.mul(signs).div(direction.op(Op.dot, normal)).mul(0.5).add(0.5);
  const texel = onFace.mul(size).op(Op.floor).min(size.sub(1));
  return texel.add(0.75).div(size).mul(2).sub(1).mul(signs).add(normal);
}

/** Gathering between a texel's centre and its far corner finds that texel in the last component. */
function gatherNearest(b: Builder, operands: ImageOperands): Inst {
  const { image, layer } = operands;
  const size = levelSize(b, image);
  const coord =
    image.imageType.dim === 'cube'
      ? withinNearestOnCube(new Term(b, coordOf(operands)), new Term(b, size).swizzle(0)).inst
      : b.op(Op.div, b.op(Op.add, nearestTexel(b, operands, size), b.number(size.type, 1)), size);
  const channels = [0, 1, 2, 3].map((i) =>
    b.extract(b.image(Op.gather, { image, coord, layer, component: b.int(i) }), 3),
  );
  return b.construct(vectorOf(image.imageType.texel, 4), channels);
}

function fetchNearest(b: Builder, operands: ImageOperands): Inst {
  const { layer } = operands;
  const image = textureIn(operands.image);
  const within = (x: Inst, last: Inst): Inst => b.convert(b.op(Op.clamp, x, b.number(x.type, 0), last), I32);
  const lod = within(b.op(Op.ceil, b.op(Op.sub, wantedLod(b, operands), b.number(F32, 0.5))), lastLevel(b, image));
  const size = levelSize(b, image, lod);
  const lastLayer = layer && b.convert(b.op(Op.sub, b.image(Op.imageLayers, { image }), b.int(1)), F32);
  return b.image(Op.fetch, {
    image,
    coord: within(nearestTexel(b, operands, size), b.op(Op.sub, size, b.number(size.type, 1))),
    layer: layer && lastLayer && within(b.op(Op.roundEven, layer), lastLayer),
    lod,
  });
}
