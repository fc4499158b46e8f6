/** The SPIR-V capabilities that images, built-ins and variables take, and the extensions that those take. */
import type { Builtin, Stage } from '../../../ir/interface.js';
import type { Variable } from '../../../ir/nodes.js';
import { containsType } from '../../../ir/type-queries.js';
import type { ImageType, Space, Type } from '../../../ir/types.js';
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

/** The capability that a built-in needs in SPIR-V 1.`minor`, beyond that of its stage. */
export function builtinCapability(builtin: Builtin, stage: Stage, minor: number): SpvCapability | undefined {
  const beforeGeometry = stage === 'vertex' || stage === 'tess_control' || stage === 'tess_evaluation';
  if (beforeGeometry && (builtin === 'layer' || builtin === 'viewportIndex')) {
    if (minor < 5) return SpvCapability.ShaderViewportIndexLayerEXT;
    return builtin === 'layer' ? SpvCapability.ShaderLayer : SpvCapability.ShaderViewportIndex;
  }
  if (stage === 'fragment' && (builtin === 'layer' || builtin === 'primitiveId')) return SpvCapability.Geometry;
  if (builtin === 'pointSize' && stage !== 'vertex') {
    return stage === 'geometry' ? SpvCapability.GeometryPointSize : SpvCapability.TessellationPointSize;
  }
  return BUILTIN_CAPABILITIES[builtin];
}

const STORAGE_16: Partial<Record<Space, SpvCapability>> = {
  storage: SpvCapability.StorageBuffer16BitAccess,
  uniform: SpvCapability.UniformAndStorageBuffer16BitAccess,
  push: SpvCapability.StoragePushConstant16,
  input: SpvCapability.StorageInputOutput16,
  output: SpvCapability.StorageInputOutput16,
};

const STORAGE_8: Partial<Record<Space, SpvCapability>> = {
  storage: SpvCapability.StorageBuffer8BitAccess,
  uniform: SpvCapability.UniformAndStorageBuffer8BitAccess,
  push: SpvCapability.StoragePushConstant8,
};

/**
 * The capabilities for a variable's 8-bit and 16-bit numbers. Before SPIR-V 1.3, a storage buffer is `inUniformClass`.
 */
export function storageCapabilities({ type, space }: Variable, inUniformClass: boolean): SpvCapability[] {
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

/**
 * Runs of the capabilities that the writer declares, with their extension and the minor version whose core has them.
 */
const EXTENSIONS: readonly (readonly [first: SpvCapability, last: SpvCapability, name: string, minor?: number])[] = [
  [SpvCapability.DrawParameters, SpvCapability.DrawParameters, 'KHR_shader_draw_parameters', 3],
  [SpvCapability.StorageBuffer16BitAccess, SpvCapability.StorageInputOutput16, 'KHR_16bit_storage', 3],
  [SpvCapability.MultiView, SpvCapability.MultiView, 'KHR_multiview', 3],
  [SpvCapability.StorageBuffer8BitAccess, SpvCapability.StoragePushConstant8, 'KHR_8bit_storage', 5],
  [SpvCapability.DenormPreserve, SpvCapability.RoundingModeRTZ, 'KHR_float_controls', 4],
  [SpvCapability.FloatControls2, SpvCapability.FloatControls2, 'KHR_float_controls2'],
  [SpvCapability.Int64ImageEXT, SpvCapability.Int64ImageEXT, 'EXT_shader_image_int64'],
  [
    SpvCapability.ShaderViewportIndexLayerEXT,
    SpvCapability.ShaderViewportIndexLayerEXT,
    'EXT_shader_viewport_index_layer',
  ],
  [
    SpvCapability.ShaderNonUniform,
    SpvCapability.StorageTexelBufferArrayNonUniformIndexing,
    'EXT_descriptor_indexing',
    5,
  ],
  [
    SpvCapability.DemoteToHelperInvocation,
    SpvCapability.DemoteToHelperInvocation,
    'EXT_demote_to_helper_invocation',
    6,
  ],
  [SpvCapability.AtomicFloat32MinMaxEXT, SpvCapability.AtomicFloat16MinMaxEXT, 'EXT_shader_atomic_float_min_max'],
  [SpvCapability.AtomicFloat32AddEXT, SpvCapability.AtomicFloat64AddEXT, 'EXT_shader_atomic_float_add'],
  [SpvCapability.AtomicFloat16AddEXT, SpvCapability.AtomicFloat16AddEXT, 'EXT_shader_atomic_float16_add'],
];

/** The extension that provides a capability in SPIR-V 1.`minor`, or undefined if the core has it. */
export function extensionFor(capability: SpvCapability, minor: number): string | undefined {
  const [, , name, inCoreFrom = Infinity] =
    EXTENSIONS.find(([first, last]) => capability >= first && capability <= last) ?? [];
  return name && minor < inCoreFrom ? `SPV_${name}` : undefined;
}
