/** Declares built-in variables with the names and types that GLSL gives them, whatever the module says of either. */
import type { Builtin, Decorations } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { arrayOf, BOOL, F32, I32, isInteger, isLaneType, type Type, U32, vectorOf } from '../../ir/types.js';
import { BUILTINS } from '../../spirv/enumerants.js';
import { SpvBuiltIn } from '../../spirv/enums.generated.js';
import { spirvName } from '../../spirv/grammar.js';
import { BALLOT_MASKS } from '../shared/ballots.js';
import { unsupported } from './binary.js';
import type { Reader } from './reader.js';

const VEC2 = vectorOf(F32, 2);
const VEC4 = vectorOf(F32, 4);
const UVEC3 = vectorOf(U32, 3);
/** A length of 0 is the module's to choose. */
const FLOATS = arrayOf(F32, 0);

/** The type, and GLSL's name where it is not `gl_` and SPIR-V's. */
const DECLARATIONS: Partial<Record<Builtin, readonly [Type, string?]>> = {
  position: [VEC4],
  pointSize: [F32],
  clipDistance: [FLOATS],
  cullDistance: [FLOATS],
  vertexIndex: [I32],
  instanceIndex: [I32],
  instanceId: [I32, 'InstanceID'],
  baseVertex: [I32],
  baseInstance: [I32],
  drawIndex: [I32, 'DrawID'],
  viewIndex: [I32],
  primitiveId: [I32, 'PrimitiveID'],
  invocationId: [I32, 'InvocationID'],
  layer: [I32],
  viewportIndex: [I32],
  tessLevelOuter: [arrayOf(F32, 4)],
  tessLevelInner: [arrayOf(F32, 2)],
  tessCoord: [vectorOf(F32, 3)],
  patchVertices: [I32, 'PatchVerticesIn'],
  fragCoord: [VEC4],
  frontFacing: [BOOL],
  pointCoord: [VEC2],
  fragDepth: [F32],
  sampleId: [I32, 'SampleID'],
  samplePosition: [VEC2],
  sampleMask: [arrayOf(I32, 0)],
  helperInvocation: [BOOL],
  numWorkgroups: [UVEC3, 'NumWorkGroups'],
  workgroupId: [UVEC3, 'WorkGroupID'],
  localInvocationId: [UVEC3, 'LocalInvocationID'],
  localInvocationIndex: [U32],
  globalInvocationId: [UVEC3, 'GlobalInvocationID'],
  subgroupSize: [U32],
  subgroupInvocationId: [U32, 'SubgroupInvocationID'],
  numSubgroups: [U32],
  subgroupId: [U32, 'SubgroupID'],
};

/** The built-ins of which geometry and tessellation shaders see one for each vertex. */
const PER_VERTEX: readonly Builtin[] = ['position', 'pointSize', 'clipDistance', 'cullDistance'];

const OUTPUTS: readonly Builtin[] = [
  ...PER_VERTEX,
  'primitiveId',
  'layer',
  'viewportIndex',
  'tessLevelOuter',
  'tessLevelInner',
  'fragDepth',
  'sampleMask',
];

/** GLSL's type with the declared lengths, if the two differ in signedness at most. */
function reconcile(declared: Type, wanted: Type): Type | undefined {
  if (declared.kind === 'array' && wanted.kind === 'array') {
    const element = reconcile(declared.element, wanted.element);
    const fits = wanted.length === 0 || wanted.length === declared.length;
    return element && fits ? arrayOf(element, declared.length, declared.override) : undefined;
  }
  if (!isLaneType(declared) || !isLaneType(wanted) || declared.length !== wanted.length) return undefined;
  const areWords = isInteger(declared.scalar) && isInteger(wanted.scalar) && declared.scalar.bits === 32;
  return declared === wanted || areWords ? wanted : undefined;
}

function find({ variables }: Module, space: 'input' | 'output', builtin: Builtin): Inst | undefined {
  return variables.find((variable) => variable.space === space && variable.decorations.builtin === builtin)?.pointer;
}

/** A module may declare one built-in several times, and they are one variable. */
export function declareBuiltin(
  r: Reader,
  number: SpvBuiltIn,
  space: 'input' | 'output',
  declared: Type,
  decorations: Decorations,
): Inst {
  const { module, binary } = r;
  const builtin = BUILTINS.fromSpirv(number);
  const declaration = builtin && DECLARATIONS[builtin];
  if (!builtin || !declaration) throw unsupported('BuiltIn', number, 'built-in');
  const [glslType, name = spirvName('BuiltIn', number)] = declaration;
  const { stage } = module;
  const isArrayed = stage === 'tess_control' || (space === 'input' && ['geometry', 'tess_evaluation'].includes(stage));
  const type = reconcile(declared, isArrayed && PER_VERTEX.includes(builtin) ? arrayOf(glslType, 0) : glslType);
  const known = find(module, space, builtin);
  if (!type || (known && known.pointee !== type) || (space === 'output' && !OUTPUTS.includes(builtin)))
    return binary.invalid(`the built-in ${spirvName('BuiltIn', number)} cannot be an ${space} of this type`);
  const { invariant, sampling, feedback, stream } = decorations;
  const patch = builtin.startsWith('tessLevel');
  const kept = { builtin, invariant, sampling, feedback, stream, patch: patch || undefined };
  return known ?? module.addVariable(`gl_${name}`, space, type, kept, binary.span).pointer;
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

/** For a built-in that the IR lacks but can compute: how, at the start of the entry point. */
export function computedBuiltin(number: SpvBuiltIn): ((r: Reader) => Inst) | undefined {
  if (number === SpvBuiltIn.DeviceIndex) return ({ b }) => b.int(0);
  if (number < SpvBuiltIn.SubgroupEqMask || number > SpvBuiltIn.SubgroupLtMask) return undefined;
  const mask = BALLOT_MASKS[spirvName('BuiltIn', number).slice('Subgroup'.length, -'Mask'.length)];
  return (r) => mask(r.b, [subgroupInvocation(r), subgroupSize(r)]);
}
