// A pass for debugging: a fragment whose colour has a NaN becomes magenta.
import { definePass, rewriteOutputs } from 'tepui/ir';

const MAGENTA = [1, 0, 1, 1];

/** Returns `color`, or magenta if any of its components is NaN. An integer has no NaN, and is left alone. */
function painted(b, color) {
  const { type } = color;
  if (type.kind === 'array') {
    const elements = Array.from({ length: type.length }, (_, i) => painted(b, b.extract(color, i)));
    return b.construct(type, ...elements);
  }
  if (type.scalar?.class !== 'float') return color;
  if (type.kind === 'scalar') return b.op('select', b.op('isNan', color), MAGENTA[0], color);
  const hasNan = b.op('any', b.op('isNan', color));
  return b.op('select', hasNan, b.constant(type, MAGENTA.slice(0, type.length)), color);
}

export const paintNans = definePass({
  name: 'paint-nans',
  run: (module) =>
    rewriteOutputs(module, (color, b, { stage, builtin }) => {
      if (stage === 'fragment' && !builtin) return painted(b, color);
    }),
});

export const passes = [paintNans];
