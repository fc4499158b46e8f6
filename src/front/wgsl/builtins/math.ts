/** The numeric and logical built-in functions. */
import { Op } from '../../../ir/op.js';
import { partType as irPartType, scalarOf as irScalarOf } from '../../../ir/type-queries.js';
import { componentwise, identity, operations, type Recipe, select } from '../../shared/recipes.js';
import { isAbstract, withScalar } from '../types/queries.js';
import {
  ABSTRACT_INT,
  BOOL,
  derive,
  F16,
  F32,
  I32,
  plainMember,
  type ScalarOrVector,
  type StructType,
  structOf,
  vectorOf,
} from '../types/types.js';
import { fitsHalf, hasDistinctEdges, hasOrderedBounds, isExponent } from './checks.js';
import type { Row } from './family.js';
import { FLOATS, family, NUMBERS, pure, SCALARS, SIGNED } from './notation.js';

const frexp: Recipe = (b, [x], type) => {
  const exponent = b.convert(b.op(Op.frexpExponent, x), irScalarOf(irPartType(type, 1)));
  return b.construct(type, [b.op(Op.frexpMantissa, x), exponent]);
};

const modf: Recipe = (b, [x], type) => {
  const whole = b.op(Op.trunc, x);
  return b.construct(type, [b.op(Op.sub, x, whole), whole]);
};

/** The struct that `frexp` or `modf` returns for an argument of `type`. */
function partsOf(name: 'frexp' | 'modf', type: ScalarOrVector): StructType {
  const { scalar, length } = type;
  return derive(type, name, () => {
    const suffix = `${length > 1 ? `vec${length}_` : ''}${isAbstract(type) ? 'abstract' : scalar.name}`;
    const second =
      name === 'modf'
        ? plainMember('whole', type)
        : plainMember('exp', withScalar(type, isAbstract(type) ? ABSTRACT_INT : I32));
    const concrete = isAbstract(type) ? [F32, F16].map((float) => partsOf(name, vectorOf(float, length))) : [];
    return structOf(`__${name}_result_${suffix}`, [plainMember('fract', type), second], concrete);
  });
}

function splitting(name: 'frexp' | 'modf', recipe: Recipe): Row {
  const written = family('(T) -> T', FLOATS, { recipe, isConst: true });
  return [
    name,
    {
      candidates: (types) =>
        written.candidates(types, undefined).map(({ parameters, result, meaning }) => ({
          parameters,
          result: partsOf(name, result as ScalarOrVector),
          meaning,
        })),
      usage: (types) => written.usage(types),
    },
  ];
}

const vote =
  (op: Op): Recipe =>
  (b, args, type) =>
    args[0].type.kind === 'scalar' ? identity(b, args, type) : b.op(op, args[0]);

export function mathFunctions(): Row[] {
  return [
    ...pure('(T) -> T', FLOATS, operations('sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh')),
    ...pure('(T) -> T', FLOATS, operations('exp exp2 log log2 sqrt inverseSqrt radians degrees')),
    ...pure('(T) -> T', FLOATS, operations('floor ceil trunc round=roundEven fract saturate')),
    ...pure('(T, T) -> T', FLOATS, operations('pow atan2 step')),
    ...pure('(T, T, T) -> T', FLOATS, operations('fma')),
    ...pure('(T, T, T) -> T; (vecN<S>, vecN<S>, S) -> T', FLOATS, operations('mix', componentwise)),
    ...pure('(T, T, T) -> T', FLOATS, operations('smoothstep'), hasDistinctEdges),
    // As in Dawn and the conformance tests, a constant `i32` exponent leaves an abstract fraction abstract.
    ...pure('(S, E) -> S; (vecN<S>, vecN<E>) -> T', FLOATS, operations('ldexp'), isExponent),
    ...pure('(T) -> T', [F32], operations('quantizeToF16'), fitsHalf),
    splitting('frexp', frexp),
    splitting('modf', modf),

    ...pure('(T) -> T', NUMBERS, operations('abs')),
    ...pure('(T) -> T', SIGNED, operations('sign')),
    ...pure('(T, T) -> T', NUMBERS, operations('min max')),
    ...pure('(T, T, T) -> T', NUMBERS, operations('clamp'), hasOrderedBounds),

    ...pure('(T) -> S', FLOATS, operations('length')),
    ...pure('(T, T) -> S', FLOATS, operations('distance')),
    ...pure('(vecN<S>, vecN<S>) -> S', NUMBERS, operations('dot')),
    ...pure('(vec3<S>, vec3<S>) -> vec3<S>', FLOATS, operations('cross')),
    ...pure('(vecN<S>) -> T', FLOATS, operations('normalize')),
    ...pure('(vecN<S>, vecN<S>) -> T', FLOATS, operations('reflect')),
    ...pure('(vecN<S>, vecN<S>, S) -> T', FLOATS, operations('refract')),
    ...pure('(vecN<S>, vecN<S>, vecN<S>) -> T', FLOATS, operations('faceForward')),
    ...pure('(matCxR<S>) -> matRxC<S>', FLOATS, operations('transpose')),
    ...pure('(matNxN<S>) -> S', FLOATS, operations('determinant')),

    ...pure('(T) -> bool', [BOOL], operations('all any', vote)),
    ...pure('(T, T, bool) -> T; (vecN<S>, vecN<S>, vecN<bool>) -> T', SCALARS, { select }),
  ];
}
