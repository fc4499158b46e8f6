/** The words that a WGSL declaration must not take: the language's own, and built-ins that it would hide. */

const KEYWORDS = `alias break case const const_assert continue continuing default diagnostic discard else enable false fn
  for if let loop override requires return struct switch true var while`;

const RESERVED = `NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become
  binding_array cast catch class co_await co_return co_yield coherent column_major common compile compile_fragment concept
  const_cast consteval constexpr constinit crate debugger decltype delete demote demote_to_helper do dynamic_cast enum
  explicit export extends extern external fallthrough filter final finally friend from fxgroup get goto groupshared highp
  impl implements import inline instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut
  mutable namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null nullptr of
  operator package packoffset partition pass patch pixelfragment precise precision premerge priv protected pub public
  readonly ref regardless register reinterpret_cast require resource restrict self set shared sizeof smooth snorm static
  static_assert static_cast std subroutine super target template this thread_local throw trait try type typedef typeid
  typename typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl where with writeonly yield`;

const PREDECLARED = `array atomic bool f16 f32 i32 u32 ptr sampler sampler_comparison function private workgroup uniform
  storage read write read_write immediate main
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
    'texture(Sample\\w*|Gather\\w*|Load|Store|Dimensions|Num[A-Z]\\w*|Barrier)',
    '(atomic|subgroup)[A-Z]\\w*',
    'quad(Broadcast|Swap\\w+)',
    '(un)?pack\\dx\\d\\w*',
    '(dpd[xy]|fwidth)(Coarse|Fine)?',
  ].join('|')})$`,
);

let keywords: Set<string> | undefined;
let predeclared: Set<string> | undefined;

/** What a struct's member cannot be called. */
export function isKeyword(word: string): boolean {
  keywords ??= new Set(`${KEYWORDS} ${RESERVED}`.split(/\s+/));
  return keywords.has(word);
}

export function isReserved(word: string): boolean {
  predeclared ??= new Set(PREDECLARED.split(/\s+/));
  return isKeyword(word) || predeclared.has(word) || (word.length > 3 && FAMILIES.test(word));
}
