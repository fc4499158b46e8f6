/** Declares global variables, each when it is first asked for, with all that binds it to the pipeline. */

import { isSharedBlock } from '../../../analysis/alias.js';
import { locationCount, typePerVertex } from '../../../interface/slots.js';
import { getOrInsert } from '../../../ir/collections.js';
import type { Decorations } from '../../../ir/interface.js';
import type { Module } from '../../../ir/module.js';
import { Flag, type Inst, type Variable } from '../../../ir/nodes.js';
import { variablePrecision } from '../../../ir/precision.js';
import { asStruct, containsType, hasScalar, isHandle, partType } from '../../../ir/type-queries.js';
import { innermostElement, type Space, type Type, type Varying } from '../../../ir/types.js';
import { partsOf } from '../../../ir/values.js';
import { BUILTINS, RAY_STORAGE_CLASSES } from '../../../spirv/enumerants.js';
import { Decoration, Spv, type SpvBuiltIn, SpvCapability, StorageClass } from '../../../spirv/enums.generated.js';
import { builtinCapability, storageCapabilities } from './requirements.js';
import type { Sections } from './sections.js';
import { type Stored, type StoredTypes, storedPart } from './stored-types.js';
import type { Types } from './types.js';

export interface Global {
  readonly id: number;
  readonly storageClass: StorageClass;
  readonly stored: Stored | undefined;
}

/** Adds a decoration to a variable, or to a member of a block. */
type Decorate = (decoration: Decoration, ...literals: number[]) => void;

export const STORAGE_CLASSES: Record<Space, StorageClass> = {
  function: StorageClass.Function,
  private: StorageClass.Private,
  workgroup: StorageClass.Workgroup,
  input: StorageClass.Input,
  output: StorageClass.Output,
  uniform: StorageClass.Uniform,
  push: StorageClass.PushConstant,
  storage: StorageClass.StorageBuffer,
  counter: StorageClass.AtomicCounter,
  texel: StorageClass.Image,
  physical: StorageClass.PhysicalStorageBuffer,
  ...RAY_STORAGE_CLASSES,
};

/**
 * The storage class `StorageBuffer` came with SPIR-V 1.3. Before, such a buffer is a `BufferBlock` among the uniforms.
 */
const FIRST_WITH_STORAGE_BUFFERS = 3;

function cannotBeInterpolated(type: Type): boolean {
  return containsType(type, (part) => part.kind === 'scalar' && (part.class.endsWith('int') || part.bits === 64));
}

export function decorateAccess(sections: Sections, decorations: Decorations, decorate: Decorate): void {
  const { readonly, writeonly, coherent, volatile, restrict } = decorations;
  if (readonly) decorate(Decoration.NonWritable);
  if (writeonly) decorate(Decoration.NonReadable);
  if (restrict) decorate(Decoration.Restrict);
  if (sections.hasVulkanModel) return;
  if (coherent) decorate(Decoration.Coherent);
  if (volatile) decorate(Decoration.Volatile);
}

/** SPIR-V requires every variable and parameter that is an address, or an array of them, to say whether it aliases. */
export function decorateAliasing(sections: Sections, id: number, { type, flags }: Inst): void {
  const isPointer = type.kind === 'pointer';
  if (innermostElement(isPointer ? type.pointee : type).kind !== 'address') return;
  if (flags & Flag.restrict) sections.decorate(id, isPointer ? Decoration.RestrictPointer : Decoration.Restrict);
  else sections.decorate(id, isPointer ? Decoration.AliasedPointer : Decoration.Aliased);
}

export class Variables {
  readonly declared = new Map<Variable, Global>();

  constructor(
    private readonly module: Module,
    private readonly sections: Sections,
    private readonly types: Types,
    private readonly storedTypes: StoredTypes,
  ) {}

  get(variable: Variable): Global {
    return getOrInsert(this.declared, variable, () => this.declare(variable));
  }

  private storageClassOf({ space, decorations }: Variable): StorageClass {
    if (space === 'uniform' && !decorations.layout) return StorageClass.UniformConstant;
    if (space === 'storage' && this.sections.minor < FIRST_WITH_STORAGE_BUFFERS) return StorageClass.Uniform;
    return STORAGE_CLASSES[space];
  }

  private declare(variable: Variable): Global {
    const { sections, types } = this;
    const { type, space, decorations, initializer } = variable;
    const storageClass = this.storageClassOf(variable);
    const isVarying = space === 'input' || space === 'output';
    const stored = decorations.layout ? this.bufferType(variable, storageClass) : this.varyingType(variable);
    const pointerType = types.pointer(storageClass, this.storedTypes.idOf(type, stored));
    // A uniform's initializer is a default for the application to write.
    const initial = initializer && space !== 'uniform' ? [this.initializerId(initializer, space, stored)] : [];
    const id = sections.declare([Spv.Variable, storageClass, ...initial], pointerType);
    const decorate: Decorate = (decoration, ...literals) => sections.decorate(id, decoration, ...literals);

    sections.name(id, decorations.anonymous ? '' : variable.name);
    if (variablePrecision(variable) !== 'high' && !stored && !decorations.builtin && isRelaxable(type))
      decorate(Decoration.RelaxedPrecision);
    decorateAliasing(sections, id, variable.pointer);
    if (isVarying) this.decorateVarying(variable, decorate);
    else if (this.module.modes.nvRayTracing && decorations.location !== undefined)
      decorate(Decoration.Location, decorations.location);
    else if (space === 'uniform' || space === 'storage') this.decorateResource(variable, decorate);
    else if (space === 'workgroup' && stored) this.decorateSharedBlock(decorate);
    if (types.hasNarrow && (space !== 'workgroup' || stored)) {
      for (const capability of storageCapabilities(variable, storageClass === StorageClass.Uniform))
        sections.require(capability);
    }
    return { id, storageClass, stored };
  }

  /** Workgroup memory can only start as zeros, and they must be said to be null. */
  private initializerId(constant: Inst, space: Space, stored: Stored | undefined): number {
    if (space !== 'workgroup') return this.storedConstant(constant, stored);
    return this.sections.declare([Spv.ConstantNull], this.storedTypes.idOf(constant.type, stored));
  }

  private storedConstant(constant: Inst, stored: Stored | undefined): number {
    if (!stored) return this.types.constant(constant);
    const { type, value } = constant;
    const parts = partsOf(value).map((part, i) =>
      this.storedConstant(this.module.constant(partType(type, i), part), storedPart(stored, type, i)),
    );
    return this.sections.declare([Spv.ConstantComposite, ...parts], stored.id);
  }

  private bufferType({ name, type, space, decorations }: Variable, storageClass: StorageClass): Stored {
    const { sections } = this;
    return this.storedTypes.block(type, decorations.block ?? name, decorations.layout, (id, { members }) => {
      const oldStyle = space === 'storage' && storageClass === StorageClass.Uniform;
      sections.decorate(id, oldStyle ? Decoration.BufferBlock : Decoration.Block);
      if (space !== 'storage') return;
      for (const i of members.keys())
        decorateAccess(sections, decorations, (access) => sections.decorateMember(id, i, access));
    });
  }

  /** All such blocks overlap, which SPIR-V wants said if there are several. */
  private decorateSharedBlock(decorate: Decorate): void {
    this.sections.require(SpvCapability.WorkgroupMemoryExplicitLayoutKHR);
    if (this.module.variables.filter(({ pointer }) => isSharedBlock(pointer)).length > 1) decorate(Decoration.Aliased);
  }

  private decorateResource({ type, decorations }: Variable, decorate: Decorate): void {
    const { set = 0, binding, attachment } = decorations;
    if (binding !== undefined) {
      decorate(Decoration.DescriptorSet, set);
      decorate(Decoration.Binding, binding);
    }
    if (decorations.aliased) decorate(Decoration.Aliased);
    const isAttachment = (part: Type): boolean => part.kind === 'image' && part.dim === 'subpass';
    if (attachment !== undefined && containsType(type, isAttachment))
      decorate(Decoration.InputAttachmentIndex, attachment);
    const isStorageImage = (part: Type): boolean =>
      part.kind === 'image' && part.usage === 'storage' && part.dim !== 'subpass';
    if (!decorations.layout && containsType(type, isStorageImage)) decorateAccess(this.sections, decorations, decorate);
    if (type.kind === 'array' && type.length === 0) this.sections.require(SpvCapability.RuntimeDescriptorArray);
  }

  /** A block of inputs or outputs has a type of its own, since its members are decorated. */
  private varyingType(variable: Variable): Stored | undefined {
    const { type, name, space, decorations } = variable;
    if ((space !== 'input' && space !== 'output') || !(decorations.block || qualifiesMembers(type))) return undefined;
    return this.storedTypes.block(type, decorations.block ?? name, undefined, (id, struct) => {
      this.sections.decorate(id, Decoration.Block);
      const locations = memberLocations(variable, this.module);
      for (const [i, member] of struct.members.entries()) {
        const decorate: Decorate = (...words) => this.sections.decorateMember(id, i, ...words);
        const interpolation = member.interpolation ?? decorations.interpolation;
        const qualifiers = {
          ...decorations,
          ...member,
          interpolation,
          location: locations?.[i],
          component: member.component,
        };
        this.qualify(qualifiers, member.type, space, decorate);
        const offset = decorations.feedback?.offsets[i] ?? null;
        if (offset !== null) decorate(Decoration.Offset, offset);
      }
    });
  }

  private decorateVarying(variable: Variable, decorate: Decorate): void {
    const { type, space, decorations } = variable;
    const { builtin, block, index, location } = decorations;
    const { module, sections } = this;
    if (builtin) {
      decorate(Decoration.BuiltIn, BUILTINS.toSpirv(builtin) as SpvBuiltIn);
      const capability = builtinCapability(builtin, module, sections.minor);
      if (capability) sections.require(capability);
      const patch = builtin === 'tessLevelOuter' || builtin === 'tessLevelInner';
      const { invariant, sampling, volatile } = decorations;
      // The arrays of indices are per primitive without saying so.
      const perPrimitive = decorations.perPrimitive && !builtin.endsWith('Indices');
      if (volatile && !sections.hasVulkanModel) decorate(Decoration.Volatile);
      this.qualify({ invariant, sampling, patch, perPrimitive }, type, space, decorate);
    } else if (block || qualifiesMembers(type)) {
      const placesMembers = memberLocations(variable, module) !== undefined;
      if (!placesMembers && location !== undefined) decorate(Decoration.Location, location);
      if (decorations.patch) decorate(Decoration.Patch);
    } else {
      this.qualify(decorations, type, space, decorate);
    }
    if (index !== undefined) decorate(Decoration.Index, index);
    if (decorations.interpolation === 'pervertex') {
      sections.require(SpvCapability.FragmentBarycentricKHR);
      decorate(Decoration.PerVertexKHR);
    }
    this.decorateDestination(decorations, decorate);
  }

  private decorateDestination({ stream, feedback, block }: Decorations, decorate: Decorate): void {
    if (stream) {
      this.sections.require(SpvCapability.GeometryStreams);
      decorate(Decoration.Stream, stream);
    }
    if (!feedback) return;
    this.sections.require(SpvCapability.TransformFeedback);
    decorate(Decoration.XfbBuffer, feedback.buffer);
    decorate(Decoration.XfbStride, feedback.stride);
    if (!block && feedback.offsets[0] !== null) decorate(Decoration.Offset, feedback.offsets[0]);
  }

  private qualify(varying: Varying, type: Type, space: Space, decorate: Decorate): void {
    const { location, component, interpolation, sampling, invariant, patch, perPrimitive } = varying;
    const { stage } = this.module;
    if (location !== undefined) decorate(Decoration.Location, location);
    if (component) decorate(Decoration.Component, component);
    if (patch) decorate(Decoration.Patch);
    if (perPrimitive) {
      this.sections.require(SpvCapability.MeshShadingEXT);
      decorate(Decoration.PerPrimitiveEXT);
    }
    if (invariant && space === 'output') decorate(Decoration.Invariant);
    // Attributes and colours are not interpolated.
    if (stage === 'compute' || stage === (space === 'input' ? 'vertex' : 'fragment')) return;
    if (interpolation === 'pervertex') return;
    if (interpolation === 'flat' || (stage === 'fragment' && cannotBeInterpolated(type))) decorate(Decoration.Flat);
    else if (interpolation === 'noperspective') decorate(Decoration.NoPerspective);
    if (sampling) decorate(sampling === 'sample' ? Decoration.Sample : Decoration.Centroid);
    if (sampling === 'sample') this.sections.require(SpvCapability.SampleRateShading);
  }
}

/** Whether `RelaxedPrecision` means anything for a value of the type. */
export function isRelaxable(type: Type): boolean {
  if (type.kind === 'array') return isRelaxable(type.element);
  return isHandle(type) || (hasScalar(type) && type.scalar.bits === 32 && type.scalar.class !== 'bool');
}

function qualifiesMembers(type: Type): boolean {
  const block = innermostElement(type);
  if (block.kind !== 'struct') return false;
  return block.members.some(
    (member) => member.location !== undefined || member.interpolation || member.sampling || member.perPrimitive,
  );
}

/**
 * The location of each member, or undefined if none has one. SPIR-V puts locations on a block or on all its members.
 * In the first form a member takes whole locations, so it could not share one with a variable that has a `component`.
 */
function memberLocations(block: Variable, { variables, stage }: Module): number[] | undefined {
  const { members } = asStruct(innermostElement(block.type));
  const mayShare =
    block.decorations.location !== undefined &&
    typePerVertex(block, stage).kind === 'struct' &&
    variables.some(({ space, decorations }) => space === block.space && decorations.component);
  if (!mayShare && members.every((member) => member.location === undefined)) return undefined;
  let next = block.decorations.location ?? 0;
  return members.map(({ type, location = next }) => {
    next = location + locationCount(type);
    return location;
  });
}
