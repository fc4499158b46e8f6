/** Reads the execution modes of the entry point. */

import { aShader, type FloatControl, hasWorkgroup, isRayStage, type Modes, type Stage } from '../../ir/interface.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { INTERLOCK_INTRINSICS } from '../../ir/opcodes/vulkan/interlock.js';
import { U32, vectorOf } from '../../ir/types.js';
import { findAll } from '../../ir/walk.js';
import { LIMITS } from '../../source/limits.js';
import { COUNTED_MODES, FLOAT_CONTROLS, PLAIN_MODES, RAY_FLAG_MODES } from '../../spirv/enumerants.js';
import { ExecutionMode, Spv } from '../../spirv/enums.generated.js';
import { spirvName } from '../../spirv/grammar.js';
import { NV_RAY_TRACING } from '../../spirv/nv-ray-tracing.js';
import { derivativeGroupNeeds } from '../shared/derivative-groups.js';
import { unsupported } from './binary.js';
import type { EntryPoint } from './entry-point.js';
import type { Reader } from './reader.js';
import type { TypeReader } from './types.js';

/** The execution modes that need no representation in the IR. */
const IMPLIED_MODES: readonly ExecutionMode[] = [
  ExecutionMode.OriginUpperLeft,
  ExecutionMode.DepthReplacing,
  ExecutionMode.StencilRefReplacingEXT,
  ExecutionMode.Xfb,
  ExecutionMode.LocalSizeHint,
  ExecutionMode.LocalSizeHintId,
];

const IN_ANY_STAGE: readonly (keyof Modes)[] = [
  'maximalReconvergence',
  'subgroupUniformControlFlow',
  'quadDerivatives',
];

const TESSELLATION: readonly (keyof Modes)[] = [
  'inputPrimitive',
  'spacing',
  'vertexOrder',
  'pointMode',
  'outputVertices',
];

const FIELDS: Partial<Record<Stage, readonly (keyof Modes)[]>> = {
  fragment: [
    'earlyFragmentTests',
    'originLowerLeft',
    'pixelCenterInteger',
    'depth',
    'postDepthCoverage',
    'interlock',
    'fullQuads',
  ],
  compute: ['derivativeGroup'],
  geometry: ['inputPrimitive', 'outputPrimitive', 'outputVertices', 'invocations'],
  task: ['derivativeGroup'],
  mesh: ['derivativeGroup', 'outputPrimitive', 'outputVertices', 'outputPrimitives'],
  tess_control: TESSELLATION,
  tess_evaluation: TESSELLATION,
};

/** Whether a stage may have a mode. Of the input primitives, geometry and tessellation share only triangles. */
function belongs(mode: ExecutionMode, field: keyof Modes, stage: Stage): boolean {
  if (!FIELDS[stage]?.includes(field)) return IN_ANY_STAGE.includes(field);
  if (field === 'outputPrimitive' && mode !== ExecutionMode.OutputPoints)
    return (stage === 'mesh') === (mode === ExecutionMode.OutputLinesEXT || mode === ExecutionMode.OutputTrianglesEXT);
  if (field !== 'inputPrimitive' || mode === ExecutionMode.Triangles) return true;
  return (stage === 'geometry') !== (mode === ExecutionMode.Quads || mode === ExecutionMode.Isolines);
}

function readFloatControl(r: Reader, mode: FloatControl['mode']): FloatControl {
  const { binary } = r;
  if (mode !== 'FPFastMathDefault') {
    const bits = binary.word(3);
    return [16, 32, 64].includes(bits) ? { mode, bits } : binary.invalid(`there are no floats of ${bits} bits`);
  }
  const type = r.typeAt(3).ir;
  if (type.kind !== 'scalar' || type.class !== 'float') return r.b.mismatch([type]);
  const licences = r.constant(4);
  r.setFastMathDefault(licences);
  return { mode, bits: type.bits, licences };
}

/** Reads any execution mode other than the workgroup size. */
function readMode(r: Reader, mode: ExecutionMode): void {
  const { binary, module } = r;
  const { modes, stage } = module;
  const row = PLAIN_MODES.find((plain) => plain[0] === mode) ?? COUNTED_MODES.find((counted) => counted[0] === mode);
  if (row) {
    const [, field, value = binary.word(3)] = row;
    if (!belongs(mode, field, stage) || (field === 'invocations' && value === 0))
      binary.invalid(`${aShader(stage)} cannot have this execution mode ${spirvName('ExecutionMode', mode)}`);
    Object.assign(modes, { [field]: value });
  } else if (Object.values(FLOAT_CONTROLS).some(([control]) => control === mode)) {
    const control = readFloatControl(r, spirvName('ExecutionMode', mode) as FloatControl['mode']);
    const others = modes.floatControls?.filter((other) => other.mode !== control.mode || other.bits !== control.bits);
    modes.floatControls = [...(others ?? []), control];
  } else if (!IMPLIED_MODES.includes(mode)) throw unsupported('ExecutionMode', mode, 'execution mode');
}

/** Reads the entry point's modes. `sizeConstant`, the `WorkgroupSize` built-in, overrides `LocalSize`. */
export function readModes(r: Reader, types: TypeReader, entry: EntryPoint, sizeConstant: Inst | undefined): void {
  const { binary, module, b } = r;
  const { modes, stage } = module;
  let axes: Inst[] | undefined;
  for (const at of r.survey.modes) {
    binary.seek(at);
    if (binary.word(1) !== entry.id) continue;
    const mode = binary.word(2);
    if (mode !== ExecutionMode.LocalSize && mode !== ExecutionMode.LocalSizeId) readMode(r, mode);
    else axes = [3, 4, 5].map((i) => (binary.opcode === Spv.ExecutionModeId ? r.value(i) : b.uint(binary.word(i))));
  }
  binary.seek(entry.at);
  if (stage === 'geometry' && !(modes.inputPrimitive && modes.outputPrimitive && modes.outputVertices !== undefined))
    binary.invalid('a geometry shader must give the primitives that it takes and makes, and its most vertices');
  if (stage === 'mesh' && !(modes.outputPrimitive && modes.outputVertices && modes.outputPrimitives))
    binary.invalid('a mesh shader must give the primitives that it makes, and its most vertices and primitives');
  for (const [capability, mode] of RAY_FLAG_MODES) if (module.declaredCapabilities.has(capability)) modes[mode] = true;
  if (isRayStage(stage) && module.declaredCapabilities.has(NV_RAY_TRACING.capability)) modes.nvRayTracing = true;
  if (!hasWorkgroup(stage)) return;
  if (sizeConstant) axes = b.parts(b.cast(sizeConstant, vectorOf(U32, 3)));
  if (!axes) r.binary.invalid(`${aShader(stage)} must give the size of its workgroup`);
  let invocations = 1;
  modes.workgroupSize = axes.map((axis) => {
    const [size, override] = types.size(axis);
    invocations *= size;
    if (invocations > LIMITS.workgroupSize)
      binary.fail(`a workgroup may have at most ${LIMITS.workgroupSize} invocations`);
    return override ?? size;
  });
  const needed = derivativeGroupNeeds(modes);
  if (needed) binary.invalid(`a group for derivatives needs ${needed}`);
}

const PRIMITIVE_INDICES: readonly unknown[] = ['pointIndices', 'lineIndices', 'triangleIndices'];

/** Checks that the modes agree with the variables and the code, once those are read. */
export function checkModes({ binary, module }: Reader): void {
  const { interlock, outputPrimitives } = module.modes;
  for (const { type, decorations } of module.variables) {
    if (!PRIMITIVE_INDICES.includes(decorations.builtin) || type.kind !== 'array' || type.override) continue;
    if (type.length !== outputPrimitives)
      binary.invalid('a mesh shader must have indices for as many primitives as it may make');
  }
  if (!interlock && findAll(module, Op.intrinsic).some(({ intrinsic }) => intrinsic in INTERLOCK_INTRINSICS))
    binary.invalid('a shader with an interlock must give its execution mode');
}
