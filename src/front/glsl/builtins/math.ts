/** The built-in math functions: trigonometric, exponential, common, geometric, matrix and relational. */
import { Op } from '../../../ir/op.js';
import { BOOL, F16, F64, I8, I16, I32, I64, U8, U16, U32, U64 } from '../../../ir/types.js';
import { componentwise, operations, type Recipe, select } from '../../shared/recipes.js';
import { TRINARY } from '../../shared/trinary.js';
import { ALWAYS, DESKTOP, FULL_INTEGERS, INTEGER_FUNCTIONS, SHADER4, SHADER5, V120, V130 } from '../language/gates.js';
import { columnwise } from '../tree/recipes.js';
import { type Family, FLOAT, FLOATS, family, INTEGERS, pure, SIGNED, TRANSCENDENTAL_FLOATS } from './overload.js';

const modf: Recipe = (b, [x, whole]) => {
  const truncated = b.op(Op.trunc, x);
  b.store(whole, truncated);
  // The fraction of an infinity is zero, but the subtraction would give NaN.
  return b.op(Op.select, b.op(Op.eq, x, truncated), b.number(x.type, 0), b.op(Op.sub, x, truncated));
};

const frexp: Recipe = (b, [x, exponent]) => {
  b.store(exponent, b.op(Op.frexpExponent, x));
  return b.op(Op.frexpMantissa, x);
};

/** The noise functions return zero, as they do in Mesa and glslang and as GLSL requires since 4.40. */
const noise: Recipe = (b, _, type) => b.number(type, 0);

export function mathFunctions(): Family[] {
  const integerMix = '450 es310 EXT_shader_integer_mix ARB_ES3_1_compatibility';
  const orderings = operations('lessThan=lt lessThanEqual=le greaterThan=gt greaterThanEqual=ge');
  return [
    pure(
      'T(T)',
      TRANSCENDENTAL_FLOATS,
      ALWAYS,
      operations('radians degrees sin cos tan asin acos atan exp log exp2 log2'),
    ),
    pure('T(T)', TRANSCENDENTAL_FLOATS, V130, operations('sinh cosh tanh asinh acosh atanh')),
    pure('T(T, T)', TRANSCENDENTAL_FLOATS, ALWAYS, operations('pow atan=atan2')),
    pure('T(T)', FLOATS, ALWAYS, operations('sqrt abs sign floor ceil fract inversesqrt=inverseSqrt')),
    pure('T(T)', FLOATS, V130, operations('trunc roundEven round=roundEven')),
    pure('T(T)', FLOAT, SHADER4, operations('truncate=trunc')),
    pure('T(T)', FLOAT, `<130&${SHADER4}`, operations('round=roundEven')),
    pure('T(T)', SIGNED, FULL_INTEGERS, operations('abs sign')),
    pure('T(T, T); V(V, S)', FLOATS, ALWAYS, operations('mod min max', componentwise)),
    // Drivers accept the integer overloads in GLSL 1.10 too, where such a call could mean nothing else.
    pure('T(T, T); V(V, S)', INTEGERS, `<120 ${FULL_INTEGERS}`, operations('min max', componentwise)),
    pure('T(T, T, T); V(V, S, S)', FLOATS, ALWAYS, operations('clamp', componentwise)),
    pure('T(T, T, T); V(V, S, S)', INTEGERS, FULL_INTEGERS, operations('clamp', componentwise)),
    pure('T(T, T, T)', [...FLOATS, ...INTEGERS], 'AMD_shader_trinary_minmax', TRINARY),
    pure('T(T, T, T); V(V, V, S)', FLOATS, ALWAYS, operations('mix', componentwise)),
    pure('T(T, T, T<bool>)', [...FLOATS, I64, U64, I16, U16, I8, U8], V130, { mix: select }),
    pure('T(T, T, T<bool>)', [I32, U32, BOOL], integerMix, { mix: select }),
    pure('T(T, T); V(S, V)', FLOATS, ALWAYS, operations('step', componentwise)),
    pure('T(T, T, T); V(S, S, V)', FLOATS, ALWAYS, operations('smoothstep', componentwise)),
    pure('T<bool>(T)', FLOATS, V130, operations('isnan=isNan isinf=isInf')),
    family('T(T, out T)', FLOATS, V130, { modf }),
    pure('T(T, T, T)', FLOAT, SHADER5, operations('fma')),
    pure('T(T, T, T)', [F64, F16], ALWAYS, operations('fma')),
    family('T(T, out T<int>)', FLOAT, INTEGER_FUNCTIONS, { frexp }),
    family('T(T, out T<int>)', [F64, F16], ALWAYS, { frexp }),
    pure('T(T, T<int>)', FLOAT, INTEGER_FUNCTIONS, operations('ldexp')),
    pure('T(T, T<int>)', [F64, F16], ALWAYS, operations('ldexp')),

    pure('S(T)', FLOATS, ALWAYS, operations('length')),
    pure('S(T, T)', FLOATS, ALWAYS, operations('distance dot')),
    pure('S3(S3, S3)', FLOATS, ALWAYS, operations('cross')),
    pure('T(T)', FLOATS, ALWAYS, operations('normalize')),
    pure('T(T, T, T)', FLOATS, ALWAYS, operations('faceforward=faceForward')),
    pure('T(T, T)', FLOATS, ALWAYS, operations('reflect')),
    pure('T(T, T, S)', FLOATS, ALWAYS, operations('refract')),
    pure('M(M, M)', FLOATS, ALWAYS, { matrixCompMult: columnwise(Op.mul) }),
    pure('M(Mcolumn, Mrow)', FLOATS, V120, operations('outerProduct')),
    pure('Mt(M)', FLOATS, V120, operations('transpose')),
    pure('S(Q)', FLOATS, '150 es300', operations('determinant')),
    pure('Q(Q)', FLOATS, '140 es300', operations('inverse')),

    pure('V<bool>(V, V)', [...FLOATS, ...INTEGERS], ALWAYS, orderings),
    pure('V<bool>(V, V)', [...FLOATS, ...INTEGERS, BOOL], ALWAYS, operations('equal=eq notEqual=ne')),
    pure('bool(V)', [BOOL], ALWAYS, operations('any all')),
    pure('V(V)', [BOOL], ALWAYS, operations('not')),

    ...['float', 'vec2', 'vec3', 'vec4'].map((type, i) =>
      family(`${type}(T)`, FLOAT, DESKTOP, { [`noise${i + 1}`]: noise }),
    ),
  ];
}
