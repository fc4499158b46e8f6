/** The words that GLSL ES 3.00 and WebGL keep for themselves. */

const KEYWORDS = `const uniform layout centroid flat smooth break continue do for while switch case default if else in out inout float
  int uint void bool true false invariant discard return lowp mediump highp precision struct attribute varying coherent
  volatile restrict readonly writeonly resource atomic_uint noperspective patch sample subroutine common partition active
  asm class union enum typedef template this goto inline noinline public static extern external interface long short
  double half fixed unsigned superp input output filter sizeof cast namespace using main defined yuvCscStandardEXT`;

const TYPES =
  /^([biudhf]?vec[234]|mat[234](x[234])?|[iu]?(sampler|image)([123]D|Cube|Buffer)(Rect|MS)?(Array)?(Shadow)?|samplerExternalOES|samplerVideoWEBGL)$/;

const FUNCTIONS = `radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2 log2 sqrt inversesqrt abs
  sign floor trunc round roundEven ceil fract mod modf min max clamp mix step smoothstep isnan isinf floatBitsToInt
  floatBitsToUint intBitsToFloat uintBitsToFloat packSnorm2x16 unpackSnorm2x16 packUnorm2x16 unpackUnorm2x16 packHalf2x16
  unpackHalf2x16 length distance dot cross normalize faceforward reflect refract matrixCompMult outerProduct transpose
  determinant inverse lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual any all not textureSize texture
  textureProj textureLod textureOffset texelFetch texelFetchOffset textureProjOffset textureLodOffset textureProjLod
  textureProjLodOffset textureGrad textureGradOffset textureProjGrad textureProjGradOffset dFdx dFdy fwidth
  interpolateAtCentroid interpolateAtSample interpolateAtOffset`;

let keywords: Set<string> | undefined;
let functions: Set<string> | undefined;

export function isKeyword(word: string): boolean {
  keywords ??= new Set(KEYWORDS.split(/\s+/));
  return keywords.has(word) || TYPES.test(word) || /^(gl|GL|_?webgl)_/.test(word);
}

export function isBuiltinFunction(word: string): boolean {
  functions ??= new Set(FUNCTIONS.split(/\s+/));
  return functions.has(word);
}

/** WebGL 2 takes 1024 characters, and a suffix may follow. */
const LONGEST_NAME = 1000;

/** Returns a name unchanged if it is legal. Its replacement depends on it alone, so stages compiled apart agree. */
export function legalName(name: string): string {
  if (name.length <= LONGEST_NAME && /^_?[A-Za-z][A-Za-z\d]*(_[A-Za-z\d]+)*$/.test(name) && !isKeyword(name))
    return name;
  const word = name
    .slice(0, LONGEST_NAME)
    .replace(/\W+$/, '')
    .replace(/[\W_]+/g, '_')
    .replace(/^gl_/, 'tepui_')
    .replace(/^(?=_?webgl_|GL_|\d|_?$)/, 'v');
  return isKeyword(word) ? `${word}_` : word;
}

/** A legal name that stays so with a suffix, which could complete a reserved prefix such as `gl_`. */
export function legalStem(hint: string): string {
  const name = legalName(hint);
  return /^(gl|GL|_?webgl)(_|$)/.test(name) ? `v${name}` : name;
}
