/** The words that a WGSL declaration must not take: the language's own, and built-ins that it would hide. */
import { KEYWORDS, RESERVED } from '../../../wgsl/words.js';

const PREDECLARED = `array atomic bool f16 f32 i32 u32 ptr sampler sampler_comparison function private workgroup uniform
  storage read write read_write bufferView bufferArrayView bufferLength main
  abs acos acosh all any arrayLength asin asinh atan atan2 atanh bitcast ceil clamp cos cosh countOneBits cross degrees
  determinant distance dot exp exp2 extractBits faceForward firstLeadingBit firstTrailingBit floor fma fract frexp
  insertBits inverseSqrt ldexp length log log2 max min mix normalize pow quantizeToF16 radians reflect refract
  reverseBits round saturate select sign sin sinh smoothstep sqrt step storageBarrier tan tanh transpose trunc
  workgroupBarrier workgroupUniformLoad`;

/** Types, texel formats and families of built-in functions. */
const FAMILIES = new RegExp(
  `^(${[
    '(vec[234]|mat[234]x[234])[fhiu]?',
    'texture_(\\dd|cube|depth|storage|multisampled|external).*',
    '(r|rg|rgba?|bgra)\\d\\w*(norm|int|float)',
    'texture(Sample([A-Z]\\w*)?|Gather(Compare)?|Load|Store|Dimensions|Num[A-Z]\\w*|Barrier)',
    '(atomic|subgroup)[A-Z]\\w*',
    'quad(Broadcast|Swap\\w+)',
    '(un)?pack\\dx[IU]?\\d\\w*',
    'count(Lead|Trail)ingZeros|dot4[IU]8Packed',
    '(dpd[xy]|fwidth)(Coarse|Fine)?',
  ].join('|')})$`,
);

let keywords: Set<string> | undefined;
let predeclared: Set<string> | undefined;

/** What a struct's member cannot be called. naga also reserves `binding_array`. */
export function isKeyword(word: string): boolean {
  keywords ??= new Set(`${KEYWORDS} ${RESERVED} binding_array`.split(/\s+/));
  return keywords.has(word);
}

export function isReserved(word: string): boolean {
  predeclared ??= new Set(PREDECLARED.split(/\s+/));
  return isKeyword(word) || predeclared.has(word) || (word.length > 3 && FAMILIES.test(word));
}
