/** The SPIR-V capabilities that images, built-ins and variables take. */

import { isPerPrimitive } from '../../../interface/slots.js';
import { type Builtin, isVulkanOnly } from '../../../ir/interface.js';
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import { containsType } from '../../../ir/type-queries.js';
import type { ImageType, Space, Type } from '../../../ir/types.js';
import { BUILTINS } from '../../../spirv/enumerants.js';
import { type ImageFormat, SpvCapability } from '../../../spirv/enums.generated.js';
import { capabilityOf } from '../../../spirv/grammar.js';

export function imageCapabilities(image: ImageType, format: ImageFormat): SpvCapability[] {
  const { dim, arrayed, multisampled, texel } = image;
  const storage = image.usage === 'storage' && dim !== 'subpass';
  const ofFormat = format && capabilityOf('ImageFormat', format);
  const needed = ofFormat ? [ofFormat] : [];
  if (dim === '1d') needed.push(storage ? SpvCapability.Image1D : SpvCapability.Sampled1D);
  if (dim === 'rect') needed.push(storage ? SpvCapability.ImageRect : SpvCapability.SampledRect);
  if (dim === 'buffer') needed.push(storage ? SpvCapability.ImageBuffer : SpvCapability.SampledBuffer);
  if (dim === 'cube' && arrayed) needed.push(storage ? SpvCapability.ImageCubeArray : SpvCapability.SampledCubeArray);
  if (dim === 'subpass') needed.push(SpvCapability.InputAttachment);
  if (storage && multisampled) needed.push(SpvCapability.StorageImageMultisample);
  if (storage && multisampled && arrayed) needed.push(SpvCapability.ImageMSArray);
  if (texel.bits === 64) needed.push(SpvCapability.Int64ImageEXT);
  return needed;
}

const BUILTIN_CAPABILITIES: Partial<Record<Builtin, SpvCapability>> = {
  clipDistance: SpvCapability.ClipDistance,
  cullDistance: SpvCapability.CullDistance,
  baseVertex: SpvCapability.DrawParameters,
  baseInstance: SpvCapability.DrawParameters,
  drawIndex: SpvCapability.DrawParameters,
  viewIndex: SpvCapability.MultiView,
  viewportIndex: SpvCapability.MultiViewport,
  sampleId: SpvCapability.SampleRateShading,
  samplePosition: SpvCapability.SampleRateShading,
  subgroupSize: SpvCapability.GroupNonUniform,
  subgroupInvocationId: SpvCapability.GroupNonUniform,
  numSubgroups: SpvCapability.GroupNonUniform,
  subgroupId: SpvCapability.GroupNonUniform,
};

/** The built-ins of other stages that a ray tracing, task or mesh shader has without their usual capability. */
const COME_WITH_STAGE: readonly Builtin[] = ['pointSize', 'primitiveId', 'layer', 'viewportIndex', 'drawIndex'];

/** The capability that a built-in needs in SPIR-V 1.`minor`, beyond that of its stage. */
export function builtinCapability(builtin: Builtin, module: Module, minor: number): SpvCapability | undefined {
  const { stage, declaredCapabilities: declared } = module;
  if (isVulkanOnly(stage) && COME_WITH_STAGE.includes(builtin)) return undefined;
  const beforeGeometry = stage === 'vertex' || stage === 'tess_control' || stage === 'tess_evaluation';
  if (beforeGeometry && (builtin === 'layer' || builtin === 'viewportIndex')) {
    if (minor < 5) return SpvCapability.ShaderViewportIndexLayerEXT;
    return builtin === 'layer' ? SpvCapability.ShaderLayer : SpvCapability.ShaderViewportIndex;
  }
  if (stage === 'fragment' && (builtin === 'layer' || builtin === 'primitiveId')) {
    // A device that has mesh shaders may lack geometry shaders.
    const followsMesh =
      declared.has(SpvCapability.MeshShadingEXT) ||
      module.variables.some(({ type, decorations }) => isPerPrimitive(type, decorations));
    return followsMesh ? SpvCapability.MeshShadingEXT : SpvCapability.Geometry;
  }
  if (builtin === 'pointSize' && stage !== 'vertex') {
    return stage === 'geometry' ? SpvCapability.GeometryPointSize : SpvCapability.TessellationPointSize;
  }
  const capability = BUILTIN_CAPABILITIES[builtin] ?? capabilityOf('BuiltIn', BUILTINS.toSpirv(builtin) ?? 0);
  // The stage has declared this one, or NVIDIA's in its place.
  return capability === SpvCapability.RayTracingKHR ? undefined : capability;
}

const STORAGE_16: Partial<Record<Space, SpvCapability>> = {
  storage: SpvCapability.StorageBuffer16BitAccess,
  uniform: SpvCapability.UniformAndStorageBuffer16BitAccess,
  push: SpvCapability.StoragePushConstant16,
  workgroup: SpvCapability.WorkgroupMemoryExplicitLayout16BitAccessKHR,
  input: SpvCapability.StorageInputOutput16,
  output: SpvCapability.StorageInputOutput16,
};

const STORAGE_8: Partial<Record<Space, SpvCapability>> = {
  storage: SpvCapability.StorageBuffer8BitAccess,
  uniform: SpvCapability.UniformAndStorageBuffer8BitAccess,
  push: SpvCapability.StoragePushConstant8,
  workgroup: SpvCapability.WorkgroupMemoryExplicitLayout8BitAccessKHR,
};

/**
 * The capabilities for a variable's 8-bit and 16-bit numbers. Before SPIR-V 1.3, a storage buffer is `inUniformClass`.
 */
export function storageCapabilities(
  { type, space }: Pick<Variable, 'type' | 'space'>,
  inUniformClass: boolean,
): SpvCapability[] {
  const holds = (bits: number): boolean => containsType(type, (part) => part.kind === 'scalar' && part.bits === bits);
  const needed = [holds(16) && STORAGE_16[space], holds(8) && STORAGE_8[inUniformClass ? 'uniform' : space]];
  return needed.filter((capability) => typeof capability === 'number');
}

/** The capabilities for indexing an array of resources with a dynamic index, and with a non-uniform one. */
export function indexingCapabilities(element: Type, space: Space): [dynamic: SpvCapability, nonUniform: SpvCapability] {
  if (element.kind === 'struct') {
    return space === 'storage'
      ? [SpvCapability.StorageBufferArrayDynamicIndexing, SpvCapability.StorageBufferArrayNonUniformIndexing]
      : [SpvCapability.UniformBufferArrayDynamicIndexing, SpvCapability.UniformBufferArrayNonUniformIndexing];
  }
  const image = element.kind === 'image' ? element : undefined;
  if (image?.dim === 'subpass') {
    return [SpvCapability.InputAttachmentArrayDynamicIndexing, SpvCapability.InputAttachmentArrayNonUniformIndexing];
  }
  if (image?.dim === 'buffer') {
    return image.usage === 'storage'
      ? [SpvCapability.StorageTexelBufferArrayDynamicIndexing, SpvCapability.StorageTexelBufferArrayNonUniformIndexing]
      : [SpvCapability.UniformTexelBufferArrayDynamicIndexing, SpvCapability.UniformTexelBufferArrayNonUniformIndexing];
  }
  return image?.usage === 'storage'
    ? [SpvCapability.StorageImageArrayDynamicIndexing, SpvCapability.StorageImageArrayNonUniformIndexing]
    : [SpvCapability.SampledImageArrayDynamicIndexing, SpvCapability.SampledImageArrayNonUniformIndexing];
}
