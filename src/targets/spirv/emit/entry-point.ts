/** The entry point's declaration: its stage, its interface and its execution modes. */

import { mentions } from '../../../analysis/mentions.js';
import { workgroupSize } from '../../../interface/sizes.js';
import { firstComponent, isAlwaysActive, slotsOf, varyingsOf } from '../../../interface/slots.js';
import { type FloatControl, hasWorkgroup, isRayStage, type Modes, type Stage } from '../../../ir/interface.js';
import { isIo, NONE, type Variable } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { F32, isHandedOver, type Override, scalarType, U32, vectorOf } from '../../../ir/types.js';
import {
  COUNTED_MODES,
  EXECUTION_MODELS,
  FLOAT_CONTROLS,
  PLAIN_MODES,
  RAY_FLAG_MODES,
} from '../../../spirv/enumerants.js';
import {
  Decoration,
  ExecutionMode,
  type ExecutionModel,
  Spv,
  SpvBuiltIn,
  SpvCapability,
} from '../../../spirv/enums.generated.js';
import { NV_RAY_TRACING } from '../../../spirv/nv-ray-tracing.js';
import type { Code } from './code.js';
import { overrideId } from './overrides.js';
import { stringWords } from './words.js';

/** From this minor version of SPIR-V on, the interface lists every global, and not only inputs and outputs. */
const FIRST_LISTING_ALL = 4;
/** From this minor version of SPIR-V on, an execution mode may have ids as operands. */
const FIRST_WITH_MODE_IDS = 2;

const STAGE_CAPABILITIES: Partial<Record<Stage, SpvCapability>> = {
  geometry: SpvCapability.Geometry,
  tess_control: SpvCapability.Tessellation,
  tess_evaluation: SpvCapability.Tessellation,
  task: SpvCapability.MeshShadingEXT,
  mesh: SpvCapability.MeshShadingEXT,
};

/** Declares the capabilities of the stage, and of the ray flags that it may pass. */
export function requireStage({ module: { stage, modes }, sections }: Code): void {
  const needed = isRayStage(stage) ? SpvCapability.RayTracingKHR : STAGE_CAPABILITIES[stage];
  if (modes.nvRayTracing) {
    sections.require(NV_RAY_TRACING.capability);
    sections.requireExtension(NV_RAY_TRACING.extension);
  } else if (needed) sections.require(needed);
  for (const [capability, mode] of RAY_FLAG_MODES) if (modes[mode]) sections.require(capability);
}

export function writeEntryPoint(code: Code): void {
  const { module, sections, variables } = code;
  const { stage, entry } = module;
  // The next stage may declare an output that is never written, and an input's presence can turn sample shading on.
  for (const variable of module.variables) {
    if (variable.space === 'output' ? !variable.decorations.builtin : isAlwaysActive(variable, stage))
      variables.get(variable);
  }
  // NVIDIA's instructions name a payload by its location, so the code need not mention it.
  for (const variable of module.modes.nvRayTracing ? module.variables : NONE)
    if (isHandedOver(variable.space)) variables.get(variable);
  if (stage === 'vertex') refuseAliasedAttributes(code);
  const listed: number[] = [];
  for (const variable of module.variables) {
    const belongs = sections.minor >= FIRST_LISTING_ALL || isIo(variable);
    const global = belongs && variables.declared.get(variable);
    if (global) listed.push(global.id);
  }
  const id = code.functionId(entry);
  const model = EXECUTION_MODELS.toSpirv(stage) as ExecutionModel;
  sections.entry.write([Spv.EntryPoint, model, id, ...stringWords(entry.name), ...listed]);
  if (hasWorkgroup(stage)) declareOpenWorkgroup(code);
  for (const mode of executionModes(code)) {
    sections.requireFor('ExecutionMode', mode[0]);
    sections.entry.write([Spv.ExecutionMode, id, ...mode]);
  }
  if (module.modes.maximalReconvergence) sections.requireExtension('SPV_KHR_maximal_reconvergence');
  if (module.modes.subgroupUniformControlFlow) sections.requireExtension('SPV_KHR_subgroup_uniform_control_flow');
  for (const control of module.modes.floatControls ?? []) writeFloatControl(code, id, control);
}

function writeFloatControl(code: Code, entry: number, control: FloatControl): void {
  const { sections, types } = code;
  const [mode, capability] = FLOAT_CONTROLS[control.mode];
  sections.require(capability);
  if (control.mode !== 'FPFastMathDefault') {
    sections.entry.write([Spv.ExecutionMode, entry, mode, control.bits]);
    return;
  }
  if (sections.minor < FIRST_WITH_MODE_IDS) code.refuse('has no FPFastMathDefault, which needs Vulkan 1.1');
  // The mode names a type, which for 16 or 64 bits would take a capability that the code may not need.
  const type = scalarType('float', control.bits);
  if (type === F32 || mentions(code.module, [type]))
    sections.entry.write([Spv.ExecutionModeId, entry, mode, types.of(type), types.uint(control.licences)]);
}

/** OpenGL lets attributes share a location if no path through the shader reads both. Vulkan does not. */
function refuseAliasedAttributes(code: Code): void {
  const owners = new Map<number, Variable>();
  for (const variable of varyingsOf(code.module, 'input')) {
    if (!code.variables.declared.has(variable)) continue;
    for (const slot of slotsOf(variable, 'vertex')) {
      const start = firstComponent(slot);
      const end = start + slot.type.length * Math.ceil(slot.type.scalar.bits / 32);
      for (let component = start; component < end; component++) {
        const owner = owners.get(component);
        code.span = variable.span;
        if (owner) code.refuse(`cannot read both '${owner.name}' and '${variable.name}' at location ${component >> 2}`);
        owners.set(component, variable);
      }
    }
  }
}

function executionModes(code: Code): number[][] {
  const { module, variables } = code;
  const modes: Modes = { ...module.modes, originLowerLeft: false };
  if (module.stage === 'geometry') {
    modes.invocations ??= 1;
    // GLSL lets a shader promise no vertices at all, and Vulkan does not.
    modes.outputVertices ||= 1;
  }
  const list: number[][] = [];
  if (hasWorkgroup(module.stage)) list.push([ExecutionMode.LocalSize, ...workgroupSize(module)]);
  if (module.stage === 'fragment') list.push([ExecutionMode.OriginUpperLeft]);
  const declared = [...variables.declared.keys()].map(({ decorations }) => decorations);
  if (declared.some(({ builtin }) => builtin === 'fragDepth')) list.push([ExecutionMode.DepthReplacing]);
  if (declared.some(({ builtin }) => builtin === 'fragStencilRef')) list.push([ExecutionMode.StencilRefReplacingEXT]);
  if (declared.some(({ feedback }) => feedback)) list.push([ExecutionMode.Xfb]);
  for (const [mode, field, value] of PLAIN_MODES) if (modes[field] === value) list.push([mode]);
  for (const [mode, field] of COUNTED_MODES) if (modes[field] !== undefined) list.push([mode, modes[field]]);
  return list;
}

/** A size that can be specialized is a constant that stands for the built-in, and overrules the execution mode. */
function declareOpenWorkgroup(code: Code): void {
  const { module, sections, types } = code;
  const sizes = [0, 1, 2].map((axis): number | Override => module.modes.workgroupSize?.[axis] ?? 1);
  if (sizes.every((size) => typeof size === 'number')) return;
  const parts = sizes.map((size) => {
    if (typeof size === 'number') return types.uint(size);
    const formula = { op: Op.convert, operands: [size] };
    return overrideId(code, size.type === U32 ? size : { name: '', type: U32, value: size.value, formula });
  });
  const id = sections.declare([Spv.SpecConstantComposite, ...parts], types.of(vectorOf(U32, 3)));
  sections.decorate(id, Decoration.BuiltIn, SpvBuiltIn.WorkgroupSize);
}
