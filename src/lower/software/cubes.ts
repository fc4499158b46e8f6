/** Cube map addressing. Faces are in the order +x, -x, +y, -y, +z, -z, and directions may be floats or integers. */
import { Op } from '../../ir/op.js';
import { I32 } from '../../ir/types.js';
import { type Term, vector } from '../operations/term.js';

export function faceOf(direction: Term): Term {
  const [x, y, z] = direction.op(Op.abs).parts();
  const faces = direction
    .lt(0)
    .to(I32)
    .parts()
    .map((isNegative, axis) => isNegative.add(2 * axis));
  return z.ge(x).and(z.ge(y)).pick(faces[2], y.ge(x).pick(faces[1], faces[0]));
}

/** Returns helpers for a face: `onAxis` selects by its axis, and `signed` negates a value on the negative faces. */
function faceSelectors(face: Term): { onAxis(x: Term, y: Term, z: Term): Term; signed(x: Term): Term } {
  return {
    onAxis: (x, y, z) => face.lt(2).pick(x, face.lt(4).pick(y, z)),
    signed: (x) => face.and(1).eq(0).pick(x, x.neg()),
  };
}

/** Transforms a direction into the coordinates of a face: s, t and the major axis. */
export function intoFace(face: Term, direction: Term): Term {
  const { onAxis, signed } = faceSelectors(face);
  const [x, y, z] = direction.parts();
  return vector(onAxis(signed(z).neg(), x, signed(x)), onAxis(y.neg(), signed(z), y.neg()), signed(onAxis(x, y, z)));
}

function outOfFace(face: Term, direction: Term): Term {
  const { onAxis, signed } = faceSelectors(face);
  const [s, t, normal] = direction.parts();
  const major = signed(normal);
  return vector(
    onAxis(major, s, signed(s)),
    onAxis(t.neg(), major, t.neg()),
    onAxis(signed(s).neg(), signed(t), major),
  );
}

/** The direction to the centre of a texel, in half texels. It may lie past the edge of its face. */
export function towardsTexel(face: Term, texel: Term, size: Term): Term {
  return outOfFace(face, vector(texel.shl(1).add(1).sub(size), size));
}

/**
 * The x, y and face of the texel that lies just past one edge of a face, or within it. Counted in half texels from the
 * middle of the cube, all of this is exact.
 */
export function pastEdge(face: Term, texel: Term, size: Term): Term {
  const direction = towardsTexel(face, texel, size);
  const neighbour = faceOf(direction);
  return vector(intoFace(neighbour, direction).swizzle(0, 1).add(size).shr(1).min(size.sub(1)), neighbour);
}
