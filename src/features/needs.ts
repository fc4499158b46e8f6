/**
 * Finds the capabilities that a shader needs, and where it first needs each. It covers only those that distinguish
 * devices and APIs for a user.
 */

import { hasUncommon, mayMentionUncommon, uncommonIn } from '../analysis/mentions.js';
import { shadesSamples } from '../interface/slots.js';
import { type Builtin, isRayStage, type Stage } from '../ir/interface.js';
import type { Module } from '../ir/module.js';
import type { Inst, Variable } from '../ir/nodes.js';
import { Barrier, Discard, Op } from '../ir/op.js';
import { isAtomic, isInterpolation, isSubgroupOperation } from '../ir/opcodes/table.js';
import { containsType, isHandle, isInteger, isNarrow, isScalarOrVector, scalarOf } from '../ir/type-queries.js';
import { type ImageType, isHandedOver, type ScalarType, type Space, type Type } from '../ir/types.js';
import { walkModule } from '../ir/walk.js';
import type { Span } from '../source/files.js';
import type { Capabilities, Capability } from './capabilities.js';

type StageNeed = 'geometry' | 'tessellation' | 'meshShading' | 'rayTracing';

const STAGE_NEEDS: Partial<Record<Stage, StageNeed>> = {
  geometry: 'geometry',
  tess_control: 'tessellation',
  tess_evaluation: 'tessellation',
  task: 'meshShading',
  mesh: 'meshShading',
};

export function stageNeed(stage: Stage): StageNeed | undefined {
  return isRayStage(stage) ? 'rayTracing' : STAGE_NEEDS[stage];
}

export const SCALAR_NEEDS: Record<string, Capability | undefined> = {
  i8: 'int8',
  u8: 'int8',
  i16: 'int16',
  u16: 'int16',
  f16: 'float16',
  i64: 'int64',
  u64: 'int64',
  f64: 'float64',
};

/** Whether the target can neither compute with the scalar nor store it. */
export function lacksScalar({ name, bits }: ScalarType, capabilities: Capabilities): boolean {
  const need = SCALAR_NEEDS[name];
  return need !== undefined && !capabilities[need] && !(bits < 32 && capabilities[storageNeed(bits)]);
}

const storageNeed = (bits: number): Capability => (bits === 8 ? 'storage8' : 'storage16');

export const BUILTIN_NEEDS: Partial<Record<Builtin, Capability>> = {
  baseVertex: 'drawParameters',
  baseInstance: 'drawParameters',
  drawIndex: 'drawParameters',
  viewIndex: 'multiview',
  sampleId: 'sampleShading',
  samplePosition: 'sampleShading',
  sampleMask: 'sampleShading',
  clipDistance: 'clipDistances',
  cullDistance: 'clipDistances',
  gl_MaxSamples: 'sampleShading',
  gl_MaxClipDistances: 'clipDistances',
  gl_MaxCullDistances: 'clipDistances',
  gl_MaxCombinedClipAndCullDistances: 'clipDistances',
  gl_MaxDualSourceDrawBuffersEXT: 'dualSourceBlending',
  subgroupSize: 'subgroups',
  subgroupInvocationId: 'subgroups',
  numSubgroups: 'subgroupIds',
  subgroupId: 'subgroupIds',
};

const SPACE_NEEDS: Partial<Record<Space, Capability>> = { push: 'pushConstants', counter: 'atomicCounters' };

/** No storage capability covers these spaces, so their numbers need the capability for arithmetic. */
const isOwnMemory = (space: Space): boolean =>
  space === 'function' ||
  space === 'private' ||
  space === 'workgroup' ||
  space === 'shaderRecord' ||
  isHandedOver(space);

/**
 * Whether a pointer is to an 8-bit or 16-bit scalar or vector in a buffer or the interface, which needs only a storage
 * capability.
 */
export function isStoredNarrowly(pointer: Inst): boolean {
  return isScalarOrVector(pointer.pointee) && isNarrow(pointer.pointee) && !isOwnMemory(pointer.space);
}

/**
 * Whether an instruction only loads, stores, widens or narrows such a number, and so needs no arithmetic capability.
 */
function onlyMovesNarrow({ op, type, args }: Inst): boolean {
  if (op === Op.load || op === Op.store) return isStoredNarrowly(args[0]) && args[1]?.op !== Op.undef;
  if (op !== Op.convert || args[0].op === Op.constant || args[0].op === Op.undef) return false;
  const [to, from] = [scalarOf(type), scalarOf(args[0].type)];
  return (isInteger(to) ? isInteger(from) : to.class === from.class) && Math.max(to.bits, from.bits) === 32;
}

/**
 * Returns each needed capability with its first use. An unused variable counts only if it stays in the interface, as
 * outputs and per-sample inputs do. `visit` is called for each instruction, so that a caller needs no walk of its own.
 */
export function findNeeds(module: Module, visit?: (inst: Inst) => void): Map<Capability, Span> {
  const finder = new Finder(module);
  finder.note(stageNeed(module.stage), module.span);
  finder.note(module.modes.views !== undefined && module.modes.views > 1 && 'multiview', module.span);
  finder.note(module.modes.vulkanMemoryModel && 'vulkanMemoryModel', module.span);
  for (const value of module.overrides.values()) finder.value(value.type, value.span);
  for (const fn of module.functions) for (const param of fn.params) finder.value(param.type, fn.span);
  walkModule(module, (inst) => {
    finder.instruction(inst);
    visit?.(inst);
  });
  for (const variable of module.variables) {
    const stays = variable.space === 'output' ? !variable.decorations.builtin : shadesSamples(variable, module.stage);
    if (stays) finder.variable(variable, variable.span);
  }
  return finder.needs;
}

class Finder {
  readonly needs = new Map<Capability, Span>();
  private readonly seen = new Set<Variable>();
  private readonly hasUncommon: boolean;

  constructor(private readonly module: Module) {
    this.hasUncommon = mayMentionUncommon(module);
  }

  note(need: Capability | false | undefined, span: Span): void {
    if (need && !this.needs.has(need)) this.needs.set(need, span);
  }

  /** Notes what arithmetic on a type needs. Pointers into buffers and the interface are left to `variable`. */
  value(type: Type, span: Span): void {
    if (!hasUncommon(type) || (type.kind === 'pointer' && !isOwnMemory(type.space))) return;
    for (const scalar of uncommonIn(type)) this.note(SCALAR_NEEDS[scalar.name], span);
  }

  instruction(inst: Inst): void {
    const { op, args, span } = inst;
    for (let i = 0; i < args.length; i++) if (args[i].op === Op.global) this.variable(args[i].variable, span);
    if (this.hasUncommon && !onlyMovesNarrow(inst)) {
      this.value(inst.type, span);
      for (let i = 0; i < args.length; i++) this.value(args[i].type, span);
    }
    if (isSubgroupOperation(inst) || (op === Op.barrier && inst.imm & Barrier.waitSubgroup))
      this.note('subgroups', span);
    else if (isInterpolation(op)) this.note('interpolationFunctions', span);
    else if (op === Op.discard) this.note(inst.imm === Discard.demote && 'demote', span);
    else if (op === Op.print) this.note('debugPrint', span);
    else if (op === Op.dereference) this.stored(inst.pointee, span);
    else if (op === Op.texelPointer) this.note('imageAtomics', span);
    else if (op === Op.fetch) this.note(lacksFormat(args[0].imageType) && 'imageReadWithoutFormat', span);
    else if (op === Op.imageStore) this.note(lacksFormat(args[0].imageType) && 'imageWriteWithoutFormat', span);
    else if (isAtomic(op)) {
      const cell = scalarOf(args[0].pointee);
      this.note(cell.class === 'float' ? 'floatAtomics' : cell.bits === 64 && 'int64Atomics', span);
    }
    if (writesResource(inst) && this.module.stage === 'vertex') this.note('vertexStores', span);
  }

  variable(variable: Variable, span: Span): void {
    if (this.seen.has(variable)) return;
    this.seen.add(variable);
    const { type, space } = variable;
    const { builtin, layout, sampling, index } = variable.decorations;
    const { stage, modes } = this.module;
    this.note(builtin ? BUILTIN_NEEDS[builtin] : SPACE_NEEDS[space], span);
    this.note(sampling === 'sample' ? 'sampleShading' : index === 1 && 'dualSourceBlending', span);
    this.note(variable.decorations.predeclared === 'numSamples' && 'sampleShading', span);
    if (builtin === 'numSubgroups' || builtin === 'subgroupId') this.note('subgroups', span);
    if (builtin === 'layer' || builtin === 'viewportIndex')
      this.note(stage !== 'geometry' && stage !== 'fragment' && stage !== 'mesh' && 'vertexLayers', span);
    if (!isOwnMemory(space)) this.stored(type, span);
    if (space !== 'uniform' && space !== 'storage') return;
    if (!layout && !containsType(type, isHandle)) this.note('looseUniforms', span);
    else if (type.kind === 'array') {
      this.note('resourceArrays', span);
      this.note((type.length === 0 || modes.nonUniformResources) && 'descriptorIndexing', span);
    }
    if (layout) return;
    containsType(type, (part) => {
      if (part.kind === 'image') this.image(part, span);
      return false;
    });
  }

  private stored(type: Type, span: Span): void {
    for (const scalar of uncommonIn(type))
      this.note(scalar.bits < 32 ? storageNeed(scalar.bits) : SCALAR_NEEDS[scalar.name], span);
  }

  private image({ usage, dim, texel, arrayed, multisampled }: ImageType, span: Span): void {
    this.note(usage === 'combined' && 'combinedSamplers', span);
    this.note((dim === '1d' || dim === 'subpass' || (dim === 'cube' && usage === 'storage')) && 'allImageShapes', span);
    this.note((dim === 'rect' || dim === 'external') && 'openGlTextures', span);
    this.note(dim === 'buffer' && 'texelBuffers', span);
    this.note(multisampled && (arrayed || usage === 'storage') && 'allMultisampledImages', span);
    this.note(texel.bits === 64 && 'int64Images', span);
  }
}

function lacksFormat({ usage, dim, format }: ImageType): boolean {
  return usage === 'storage' && dim !== 'subpass' && !format;
}

export function writesResource({ op, args }: Inst): boolean {
  if (op === Op.imageStore) return true;
  return (
    (op === Op.store || (isAtomic(op) && op !== Op.atomicLoad)) &&
    (args[0].space === 'storage' || args[0].space === 'physical')
  );
}
