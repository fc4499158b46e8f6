/**
 * The operations of the IR. `opcodes/` defines the operands, result and semantics of each, and the text form uses these
 * names. Their order means nothing: to test for a class of operations, use `hasTrait`.
 */
export enum Op {
  // Values that are in no region's list of instructions
  constant,
  undef,
  global,
  override,
  param,
  result,

  // Control flow
  if,
  switch,
  loop,
  block,
  exit,
  continue,
  repeat,
  return,
  unreachable,
  call,

  // Memory
  var,
  access,
  load,
  store,
  arrayLength,
  atomicLoad,
  atomicStore,
  atomicAdd,
  atomicMin,
  atomicMax,
  atomicAnd,
  atomicOr,
  atomicXor,
  atomicExchange,
  atomicCompareExchange,
  atomicCompareExchangeWeak,
  barrier,
  uniformLoad,
  dereference,
  castAddress,
  offsetAddress,

  // Composites and conversions
  construct,
  splat,
  extract,
  swizzle,
  select,
  convert,
  bitcast,
  opaque,

  // Arithmetic and comparisons
  neg,
  add,
  sub,
  mul,
  div,
  rem,
  mod,
  abs,
  sign,
  min,
  max,
  clamp,
  eq,
  ne,
  lt,
  le,
  gt,
  ge,

  // Bits and booleans
  not,
  and,
  or,
  xor,
  any,
  all,
  shl,
  shr,
  bitCount,
  bitReverse,
  findLsb,
  findMsb,
  bitfieldExtract,
  bitfieldInsert,
  addCarry,
  subBorrow,
  mulHigh,

  // Floats
  floor,
  ceil,
  trunc,
  roundEven,
  fract,
  saturate,
  mix,
  step,
  smoothstep,
  fma,
  sqrt,
  inverseSqrt,
  pow,
  exp,
  exp2,
  log,
  log2,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  atan2,
  sinh,
  cosh,
  tanh,
  asinh,
  acosh,
  atanh,
  radians,
  degrees,
  isNan,
  isInf,
  ldexp,
  frexpMantissa,
  frexpExponent,
  quantizeToF16,

  // Packing
  packUnorm4x8,
  packSnorm4x8,
  packUnorm2x16,
  packSnorm2x16,
  packHalf2x16,
  unpackUnorm4x8,
  unpackSnorm4x8,
  unpackUnorm2x16,
  unpackSnorm2x16,
  unpackHalf2x16,

  // Vectors and matrices
  dot,
  cross,
  length,
  distance,
  normalize,
  faceForward,
  reflect,
  refract,
  matAdd,
  matSub,
  matScale,
  matMul,
  outerProduct,
  transpose,
  determinant,
  inverse,

  // Images
  combine,
  sample,
  sampleClamped,
  gather,
  fetch,
  queryLod,
  imageStore,
  imageSize,
  imageLayers,
  imageLevels,
  imageSamples,
  texelPointer,

  // Stages
  discard,
  ddx,
  ddy,
  fwidth,
  interpolateAtCentroid,
  interpolateAtSample,
  interpolateAtOffset,
  print,

  // Subgroups
  subgroupAllEqual,
  subgroupBroadcast,
  subgroupBroadcastFirst,
  subgroupShuffle,
  subgroupShuffleXor,
  subgroupShuffleUp,
  subgroupShuffleDown,
  subgroupReduce,
  subgroupInclusiveScan,
  subgroupExclusiveScan,
  subgroupClusteredReduce,
  quadBroadcast,
  quadSwap,

  // Any operation that has a row in `opcodes/intrinsics.ts`
  intrinsic,
}

export function opNamed(name: string): Op | undefined {
  const op: unknown = Op[name as keyof typeof Op];
  return typeof op === 'number' ? op : undefined;
}

/**
 * The immediate of `loop` and `if`: the author's hint. The numbers are those of SPIR-V's Loop Control and Selection
 * Control.
 */
export enum Hint {
  none,
  /** Unroll the loop, or flatten the branch. */
  expand,
  keep,
}

/**
 * The immediate of `barrier`: which invocations wait, and which memory becomes visible. Without a wait, it is a memory
 * fence.
 */
export enum Barrier {
  waitWorkgroup = 1,
  waitSubgroup = 2,
  workgroupMemory = 4,
  bufferMemory = 8,
  imageMemory = 16,
  // The rest are the details of the Vulkan memory model. A target may ignore them, and order more than they ask for.
  outputMemory = 32,
  /** Without one of these two, the barrier both acquires and releases. */
  onlyAcquires = 64,
  onlyReleases = 128,
  /** The barrier publishes or sees writes to memory that is shared without being coherent. */
  makesAvailable = 256,
  makesVisible = 512,
  /** The bits from this one up hold the barrier's `Reach`. */
  reach = 1024,
}

/** The invocations that an access or a barrier is coherent with. Each value includes those before it. */
export enum Reach {
  /** A barrier or an atomic then reaches all the invocations that can see its memory. */
  unstated,
  /** The access obeys barriers, but relies on them to publish it: GLSL's `nonprivate`. */
  invocation,
  subgroup,
  workgroup,
  queueFamily,
  device,
}

/** The immediate of an atomic, and of `dereference`, for which it covers every access through the pointer. */
export enum Sharing {
  /** The mask of the `Reach`. */
  reach = 7,
  volatile = 8,
  /**
   * On `dereference`, the bits from this one up number the `restrict` variable that held the address, or are 0. Such a
   * variable lives as long as the invocation, and no other declaration reaches its memory.
   */
  restrict = 16,
}

/** The immediate of `load` and `store`. These are hints, which a pass may drop. */
export enum AccessHint {
  nontemporal = 1,
  /** The mask of a power of two, of which the address is a multiple. */
  alignment = 0xfffe,
}

/** The immediate of `discard`. */
export enum Discard {
  /** The invocation may either terminate or continue as a helper invocation. */
  any,
  /** The invocation must continue as a helper invocation, so that its neighbours' derivatives stay defined. */
  demote,
}

/** The immediate of `ddx`, `ddy` and `fwidth`. */
export enum Derivative {
  any,
  coarse,
  fine,
}
