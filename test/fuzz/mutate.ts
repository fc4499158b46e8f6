/**
 * Seeded mutations of text. Most swap a word for one of its kind, since a text that a parser refuses at once never gets
 * to the code behind the parser.
 */
type Below = (bound: number) => number;

export const words = (list: string): string[] => list.trim().split(/\s+/);

/** Words that can stand for each other. */
const KINDS: readonly (readonly string[])[] = [
  `float int uint bool double vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec4 dvec2 mat2 mat3 mat4 mat2x4
   mat4x3 dmat2 void float16_t f16vec2 int16_t uint8_t i8vec4 int64_t u64vec2 atomic_uint rayQueryEXT accelerationStructureEXT`,
  `sampler sampler1D sampler2D sampler3D samplerCube sampler2DArray sampler2DShadow samplerCubeShadow sampler2DRect
   sampler2DMS isampler2D usampler2DArray samplerBuffer texture2D samplerShadow image2D uimage3D iimage1D subpassInput
   imageBuffer uimageBuffer usamplerBuffer image2DArray imageCube iimage2D uimage2D`,
  `const uniform buffer shared in out inout attribute varying flat noperspective centroid sample patch invariant precise
   lowp mediump highp readonly writeonly coherent volatile restrict nonprivate devicecoherent nonuniformEXT perprimitiveEXT
   rayPayloadEXT rayPayloadInEXT hitAttributeEXT callableDataEXT callableDataInEXT taskPayloadSharedEXT`,
  `location component index set binding offset align constant_id local_size_x local_size_y local_size_x_id xfb_offset
   buffer_reference_align max_vertices max_primitives`,
  `std140 std430 scalar packed row_major column_major push_constant buffer_reference shaderRecordEXT rgba8 r32f r32ui
   rg16f rg32f rgba32f origin_upper_left`,
  '+ - * / % & | ^ << >> ,',
  '< > <= >= == != && || ^^',
  '= += -= *= /= %= <<= >>= &= |= ^=',
  'if while for switch',
  'break continue discard return demote ignoreIntersectionEXT terminateRayEXT',
  'define undef ifdef ifndef elif else endif include line pragma extension version error defined __LINE__',
  'x y z w xy yx xx zw xyz zyx www xyzw wzyx rgb a',
  `abs sign floor trunc round fract sqrt inversesqrt exp log2 sin acos atanh length normalize isnan isinf dFdx fwidth not any
   bitCount findLSB findMSB bitfieldReverse floatBitsToUint packHalf2x16 unpackUnorm4x8 transpose inverse determinant
   subgroupAdd subgroupBroadcastFirst interpolateAtCentroid`,
  'min max mod pow atan step dot cross distance reflect ldexp modf frexp lessThan equal matrixCompMult outerProduct',
  'clamp mix smoothstep fma refract faceforward bitfieldExtract uaddCarry usubBorrow',
  `texture textureLod textureProj textureGrad textureOffset textureGather texelFetch textureSize textureQueryLod texture2D
   imageLoad imageStore imageSize`,
  'atomicAdd atomicMin atomicMax atomicXor atomicExchange atomicCompSwap',
  'imageAtomicAdd imageAtomicMin imageAtomicOr imageAtomicExchange',
  'gl_ScopeDevice gl_ScopeWorkgroup gl_ScopeSubgroup gl_ScopeInvocation gl_ScopeQueueFamily',
  'gl_SemanticsRelaxed gl_SemanticsAcquire gl_SemanticsRelease gl_SemanticsAcquireRelease gl_SemanticsMakeVisible',
  'gl_MatrixUseA gl_MatrixUseB gl_MatrixUseAccumulator',
  `gl_Position gl_PointSize gl_ClipDistance gl_FragCoord gl_FrontFacing gl_FragColor gl_FragData gl_FragDepth gl_VertexID
   gl_InstanceIndex gl_SampleMask gl_WorkGroupSize gl_NumWorkGroups gl_LocalInvocationIndex gl_MaxDrawBuffers gl_Color`,
  '100 110 120 130 150 300 310 330 420 450 460',
  'i32 u32 f32 f16 f64 i64 u8',
  'add sub mul div rem shl shr and or xor lt ge eq select convert bitcast splat construct extract access load store',
  'loop block exit repeat unreachable function private workgroup storage input output',
].map(words);

const INTEGERS = words(
  '0 1 2 3 4 5 7 8 31 32 33 64 -1 255 1000 65536 2147483647 2147483648 4294967295 99999999999999999999',
);
const FLOATS = words('0.0 -0.0 1.0 -1.0 0.5 2.0 65520.0 1e-45 3e38 1e39 1e999 2147483648.0 (0.0/0.0)');
const NAMES = words('__proto__ constructor toString main fn let var f32 array select self _ __x a1 gl_x E');
const PIECES = [
  ...words('( ) [ ] { } [] [2] [0] ; , . ? : # ## \\ " /* */ // ++ -- - ! ~ @ % ^ $ é \u{1f600} \uFEFF \0 .length()'),
  ...['\n', '\r', '\\\n'],
];

const TOKEN = /\s+|\d*\.\d+\w*|[%@^$]?\w+|[-+*/%&|^<>=!]=|<<=?|>>=?|&&|\|\||\^\^|\+\+|--|##|./gsu;

export const tokensOf = (text: string): string[] => text.match(TOKEN) ?? [];
export const linesOf = (text: string): string[] => text.split(/(?<=\n)/);

const isName = (token: string): boolean => /^[%@^$]\w|^[A-Za-z_]/.test(token);

/** The words that mutations put into a text. */
export class Vocabulary {
  readonly kindOf: ReadonlyMap<string, readonly string[]>;

  /** `prefixes` are put before a word, as qualifiers are. */
  constructor(
    readonly kinds: readonly (readonly string[])[],
    readonly prefixes: readonly string[],
  ) {
    this.kindOf = new Map(kinds.flatMap((kind) => kind.map((word) => [word, kind] as const)));
  }
}

const GLSL_AND_IR = new Vocabulary(KINDS, KINDS[2]);

/** `donor` is another text in the language, which lends lines. */
export function mutate(text: string, donor: string, below: Below, vocabulary = GLSL_AND_IR): string {
  const kindOf = (token: string): readonly string[] | undefined => vocabulary.kindOf.get(token);
  const pick = <T>(items: readonly T[]): T => items[below(items.length)];
  const [tokens, lines] = [tokensOf(text), linesOf(text)];
  const someToken = (test: (token: string) => unknown): number => {
    let at = 0;
    for (let tries = 0; tries < 100 && (tries === 0 || !test(tokens[at])); tries++) at = below(tokens.length);
    return at;
  };
  const edit = (at: number, change: (token: string) => string): string => tokens.with(at, change(tokens[at])).join('');
  const anywhere = (change: (token: string) => string): string => edit(below(tokens.length), change);
  const isOwnName = (token: string): boolean => isName(token) && !kindOf(token);
  const sibling = (token: string): string => pick(kindOf(token) ?? [token]);
  const everywhere = (old: string, to: string): string => tokens.map((token) => (token === old ? to : token)).join('');
  const line = below(lines.length);
  if (tokens.length === 0) return donor;

  const swapWord = (): string => edit(someToken(kindOf), sibling);
  const swapNumber = (): string =>
    edit(
      someToken((token) => /^\d/.test(token)),
      (token) => (token.includes('.') ? pick(FLOATS) : pick(INTEGERS) + (/[a-z]*$/.exec(token)?.[0] ?? '')),
    );
  const swapName = (): string => edit(someToken(isOwnName), () => tokens[someToken(isOwnName)]);
  const dropLine = (): string => lines.toSpliced(line, 1).join('');
  const swapAll = (): string => {
    const old = tokens[someToken(kindOf)];
    return everywhere(old, sibling(old));
  };
  return pick([
    ...[swapWord, swapWord, swapWord, swapNumber, swapNumber, swapNumber, swapName, swapName, dropLine, swapAll],
    () => everywhere(tokens[someToken(isOwnName)], pick(NAMES)),
    () => edit(someToken(isOwnName), () => pick(below(2) ? INTEGERS : FLOATS)),
    () => edit(someToken(isOwnName), (name) => `${pick(pick(vocabulary.kinds))}(${name})`),
    () => edit(someToken(isOwnName), (name) => name + pick(['[2]', '[1]', '[]', '.x', '++', '[2][3]'])),
    () => edit(someToken(kindOf), (token) => `${pick(vocabulary.prefixes)} ${token}`),
    () => lines.toSpliced(below(lines.length), 0, lines[line]).join(''),
    () => lines.toSpliced(line, 1).toSpliced(below(lines.length), 0, lines[line]).join(''),
    () => lines.toSpliced(line, 0, pick(linesOf(donor))).join(''),
    () => anywhere((token) => token + pick(PIECES)),
    () => tokens.toSpliced(below(tokens.length), 1 + below(4)).join(''),
    () => (below(4) ? anywhere(() => pick(tokensOf(donor))) : text.slice(0, below(text.length))),
  ])();
}

/** Drops ever shorter runs of lines, and then of tokens, for as long as the text `stillFails`. */
export async function shrink(whole: string, stillFails: (text: string) => Promise<boolean>): Promise<string> {
  let text = whole;
  for (const split of [linesOf, linesOf, tokensOf]) {
    let parts = split(text);
    for (const run of [8, 3, 2, 1]) {
      for (let at = parts.length - run; at >= 0; at--) {
        const rest = parts.toSpliced(at, run);
        if (rest.length < parts.length && (await stillFails(rest.join('')))) parts = rest;
      }
    }
    text = parts.join('');
  }
  return text;
}
