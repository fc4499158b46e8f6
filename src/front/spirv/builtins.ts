/** Declares built-in variables with the names and types that GLSL gives them, whatever the module says of either. */

import { isArrayed } from '../../interface/slots.js';
import { aShader, type Builtin, type Decorations, isRayStage, STAGES, type Stage } from '../../ir/interface.js';
import type { Inst } from '../../ir/nodes.js';
import { isInteger, isScalarOrVector } from '../../ir/type-queries.js';
import { arrayOf, BOOL, F32, I32, type Type, U32, vectorOf } from '../../ir/types.js';
import { BUILTINS } from '../../spirv/enumerants.js';
import { SpvBuiltIn } from '../../spirv/enums.generated.js';
import { spirvName } from '../../spirv/grammar.js';
import { BALLOT_MASKS } from '../shared/ballots.js';
import { RAY_INPUTS } from '../shared/ray-stages.js';
import { isVolatileBuiltin } from '../shared/volatile-builtins.js';
import { Unsupported, unsupported } from './binary.js';
import type { Reader } from './reader.js';
import { noDecorations } from './variable-rules.js';

const VEC2 = vectorOf(F32, 2);
const VEC4 = vectorOf(F32, 4);
const UVEC3 = vectorOf(U32, 3);
/** An array of floats whose length the module chooses. */
const FLOATS = arrayOf(F32, 0);

const VERTEX: readonly Stage[] = ['vertex'];
const CONTROL: readonly Stage[] = ['tess_control'];
const EVALUATION: readonly Stage[] = ['tess_evaluation'];
const FRAGMENT: readonly Stage[] = ['fragment'];
const COMPUTE: readonly Stage[] = ['compute', 'task', 'mesh'];
const MESH: readonly Stage[] = ['mesh'];
/**
 * The stages whose input is a whole primitive. `PRE_RASTER` adds the vertex stage, and the stages of `LAST_PRE_RASTER`
 * can feed the rasterizer.
 */
const PRIMITIVE_STAGES: readonly Stage[] = ['tess_control', 'tess_evaluation', 'geometry'];
const PRE_RASTER: readonly Stage[] = ['vertex', ...PRIMITIVE_STAGES, 'mesh'];
const LAST_PRE_RASTER: readonly Stage[] = ['vertex', 'tess_evaluation', 'geometry', 'mesh'];
const AFTER_VERTEX: readonly Stage[] = [...PRIMITIVE_STAGES, 'fragment'];

interface Rule {
  readonly type: Type;
  /** The stages that have the built-in as an input, and as an output. */
  readonly input?: readonly Stage[];
  readonly output?: readonly Stage[];
  /** The GLSL name without `gl_`, if it is not the IR's name capitalized. */
  readonly name?: string;
  /** Whether the built-in is a per-vertex array in geometry, tessellation and mesh shaders. A mesh shader's other outputs are per primitive. */
  readonly perVertex?: true;
}

const RULES: Partial<Record<Builtin, Rule>> = {
  position: { type: VEC4, input: PRIMITIVE_STAGES, output: PRE_RASTER, perVertex: true },
  pointSize: { type: F32, input: PRIMITIVE_STAGES, output: PRE_RASTER, perVertex: true },
  clipDistance: { type: FLOATS, input: AFTER_VERTEX, output: PRE_RASTER, perVertex: true },
  cullDistance: { type: FLOATS, input: AFTER_VERTEX, output: PRE_RASTER, perVertex: true },
  vertexIndex: { type: I32, input: VERTEX },
  instanceIndex: { type: I32, input: VERTEX },
  instanceId: { type: I32, input: VERTEX, name: 'InstanceID' },
  baseVertex: { type: I32, input: VERTEX },
  baseInstance: { type: I32, input: VERTEX },
  drawIndex: { type: I32, input: ['vertex', 'task', 'mesh'], name: 'DrawID' },
  viewIndex: { type: I32, input: [...PRE_RASTER, 'fragment'] },
  primitiveId: {
    type: I32,
    input: [...AFTER_VERTEX, 'intersection', 'any_hit', 'closest_hit'],
    output: ['geometry', 'mesh'],
    name: 'PrimitiveID',
  },
  invocationId: { type: I32, input: ['tess_control', 'geometry'], name: 'InvocationID' },
  layer: { type: I32, input: FRAGMENT, output: LAST_PRE_RASTER },
  viewportIndex: { type: I32, input: FRAGMENT, output: LAST_PRE_RASTER },
  tessLevelOuter: { type: arrayOf(F32, 4), input: EVALUATION, output: CONTROL },
  tessLevelInner: { type: arrayOf(F32, 2), input: EVALUATION, output: CONTROL },
  tessCoord: { type: vectorOf(F32, 3), input: EVALUATION },
  patchVertices: { type: I32, input: [...CONTROL, ...EVALUATION], name: 'PatchVerticesIn' },
  fragCoord: { type: VEC4, input: FRAGMENT },
  frontFacing: { type: BOOL, input: FRAGMENT },
  pointCoord: { type: VEC2, input: FRAGMENT },
  fragDepth: { type: F32, output: FRAGMENT },
  sampleId: { type: I32, input: FRAGMENT, name: 'SampleID' },
  samplePosition: { type: VEC2, input: FRAGMENT },
  sampleMask: { type: arrayOf(I32, 0), input: FRAGMENT, output: FRAGMENT },
  helperInvocation: { type: BOOL, input: FRAGMENT },
  numWorkgroups: { type: UVEC3, input: COMPUTE, name: 'NumWorkGroups' },
  workgroupId: { type: UVEC3, input: COMPUTE, name: 'WorkGroupID' },
  localInvocationId: { type: UVEC3, input: COMPUTE, name: 'LocalInvocationID' },
  localInvocationIndex: { type: U32, input: COMPUTE },
  globalInvocationId: { type: UVEC3, input: COMPUTE, name: 'GlobalInvocationID' },
  subgroupSize: { type: U32, input: STAGES },
  subgroupInvocationId: { type: U32, input: STAGES, name: 'SubgroupInvocationID' },
  numSubgroups: { type: U32, input: COMPUTE },
  subgroupId: { type: U32, input: COMPUTE, name: 'SubgroupID' },
  deviceIndex: { type: I32, input: STAGES },
  barycentrics: { type: vectorOf(F32, 3), input: FRAGMENT, name: 'BaryCoordEXT' },
  linearBarycentrics: { type: vectorOf(F32, 3), input: FRAGMENT, name: 'BaryCoordNoPerspEXT' },
  shadingRate: { type: I32, input: FRAGMENT, name: 'ShadingRateEXT' },
  primitiveShadingRate: { type: I32, output: ['vertex', 'geometry', 'mesh'], name: 'PrimitiveShadingRateEXT' },
  fragSize: { type: vectorOf(I32, 2), input: FRAGMENT, name: 'FragSizeEXT' },
  fragInvocationCount: { type: I32, input: FRAGMENT, name: 'FragInvocationCountEXT' },
  fragStencilRef: { type: I32, output: FRAGMENT, name: 'FragStencilRefARB' },
  pointIndices: { type: U32, output: MESH, name: 'PrimitivePointIndicesEXT' },
  lineIndices: { type: vectorOf(U32, 2), output: MESH, name: 'PrimitiveLineIndicesEXT' },
  triangleIndices: { type: UVEC3, output: MESH, name: 'PrimitiveTriangleIndicesEXT' },
  cullPrimitive: { type: BOOL, output: MESH, name: 'CullPrimitiveEXT' },
  ...RAY_INPUTS,
};

/** Returns `wanted` with the array lengths of `declared`, or undefined if they differ in more than signedness. */
function reconcile(declared: Type, wanted: Type): Type | undefined {
  if (declared.kind === 'array' && wanted.kind === 'array') {
    const element = reconcile(declared.element, wanted.element);
    const fits = declared.length > 0 && (wanted.length === 0 || wanted.length === declared.length);
    return element && fits ? arrayOf(element, declared.length, declared.override) : undefined;
  }
  if (declared.kind === 'matrix') return declared === wanted ? wanted : undefined;
  if (!isScalarOrVector(declared) || !isScalarOrVector(wanted) || declared.length !== wanted.length) return undefined;
  const areWords = isInteger(declared.scalar) && isInteger(wanted.scalar) && declared.scalar.bits === 32;
  return declared === wanted || areWords ? wanted : undefined;
}

/** Declares a built-in variable and returns its pointer. Repeated declarations of a built-in give one variable. */
export function declareBuiltin(
  r: Reader,
  number: SpvBuiltIn,
  space: 'input' | 'output',
  declared: Type,
  { invariant, sampling, feedback, stream, perPrimitive }: Decorations,
): Inst {
  const { module, binary } = r;
  const { stage } = module;
  const builtin = number === SpvBuiltIn.InstanceId && isRayStage(stage) ? 'hitInstance' : BUILTINS.fromSpirv(number);
  const rule = builtin && RULES[builtin];
  if (!builtin || !rule) throw unsupported('BuiltIn', number, 'built-in');
  if (!rule[space]?.includes(stage))
    throw new Unsupported(`the built-in ${spirvName('BuiltIn', number)} as an ${space} of ${aShader(stage)}`);
  const type = reconcile(
    declared,
    (rule.perVertex || stage === 'mesh') && isArrayed(stage, space) ? arrayOf(rule.type, 0) : rule.type,
  );
  const known = module.variables.find((other) => other.space === space && other.decorations.builtin === builtin);
  if (!type || (known && known.type !== type))
    return binary.invalid(`the built-in ${spirvName('BuiltIn', number)} cannot be of this type`);
  if (known) return known.pointer;
  const kept = noDecorations();
  kept.builtin = builtin;
  kept.invariant = invariant;
  kept.sampling = sampling;
  kept.feedback = feedback;
  kept.stream = stream;
  if (stage === 'mesh' ? space === 'output' && !rule.perVertex : perPrimitive) kept.perPrimitive = true;
  if (isVolatileBuiltin(builtin, stage)) kept.volatile = true;
  if (builtin.startsWith('tessLevel')) kept.patch = true;
  const name = rule.name ?? builtin[0].toUpperCase() + builtin.slice(1);
  return module.addVariable(`gl_${name}`, space, type, kept, binary.span).pointer;
}

/** The value of an input that an instruction needs, whether the module declares it or not. */
export function loadBuiltin(r: Reader, number: SpvBuiltIn, type: Type): Inst {
  const pointer = declareBuiltin(r, number, 'input', type, {});
  pointer.variable.decorations.referenced = true;
  return r.b.load(pointer);
}

export function subgroupInvocation(r: Reader): Inst {
  return loadBuiltin(r, SpvBuiltIn.SubgroupLocalInvocationId, U32);
}

export function subgroupSize(r: Reader): Inst {
  return loadBuiltin(r, SpvBuiltIn.SubgroupSize, U32);
}

/** For a built-in that needs no variable, returns a function that computes it at the start of the entry point. */
export function computedBuiltin({ hasOneDevice }: Reader, number: SpvBuiltIn): ((r: Reader) => Inst) | undefined {
  if (number === SpvBuiltIn.DeviceIndex && hasOneDevice) return ({ b }) => b.int(0);
  if (number < SpvBuiltIn.SubgroupEqMask || number > SpvBuiltIn.SubgroupLtMask) return undefined;
  const mask = BALLOT_MASKS[spirvName('BuiltIn', number).slice('Subgroup'.length, -'Mask'.length)];
  return (r) => mask(r.b, [subgroupInvocation(r), subgroupSize(r)]);
}
