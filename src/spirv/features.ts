/** The SPIR-V capabilities that make up each feature of `features/vulkan.ts`. The grammar gives their extensions. */
import type { Capability } from '../features/capabilities.js';
import { SpvCapability } from './enums.generated.js';

export const SPIRV_FEATURES: readonly (readonly [Capability, ...SpvCapability[]])[] = [
  ['bufferReferences', SpvCapability.PhysicalStorageBufferAddresses],
  ['meshShading', SpvCapability.MeshShadingEXT],
  ['rayTracing', SpvCapability.RayTracingKHR, SpvCapability.RayCullMaskKHR, SpvCapability.RayTracingPositionFetchKHR],
  [
    'rayQuery',
    SpvCapability.RayQueryKHR,
    SpvCapability.RayQueryPositionFetchKHR,
    SpvCapability.RayTraversalPrimitiveCullingKHR,
    SpvCapability.RayTracingOpacityMicromapEXT,
  ],
  ['cooperativeMatrices', SpvCapability.CooperativeMatrixKHR],
  ['shaderClock', SpvCapability.ShaderClockKHR],
  [
    'integerDotProducts',
    SpvCapability.DotProduct,
    SpvCapability.DotProductInputAll,
    SpvCapability.DotProductInput4x8Bit,
    SpvCapability.DotProductInput4x8BitPacked,
  ],
  ['sparseImages', SpvCapability.SparseResidency],
  ['barycentrics', SpvCapability.FragmentBarycentricKHR],
  ['shadingRate', SpvCapability.FragmentShadingRateKHR],
  ['fragmentDensity', SpvCapability.FragmentDensityEXT],
  [
    'interlock',
    SpvCapability.FragmentShaderPixelInterlockEXT,
    SpvCapability.FragmentShaderSampleInterlockEXT,
    SpvCapability.FragmentShaderShadingRateInterlockEXT,
  ],
  ['stencilExport', SpvCapability.StencilExportEXT],
  ['postDepthCoverage', SpvCapability.SampleMaskPostDepthCoverage],
  ['computeDerivatives', SpvCapability.ComputeDerivativeGroupQuadsKHR, SpvCapability.ComputeDerivativeGroupLinearKHR],
  [
    'workgroupLayouts',
    SpvCapability.WorkgroupMemoryExplicitLayoutKHR,
    SpvCapability.WorkgroupMemoryExplicitLayout8BitAccessKHR,
    SpvCapability.WorkgroupMemoryExplicitLayout16BitAccessKHR,
  ],
  ['quadControl', SpvCapability.QuadControlKHR],
  ['subgroupRotate', SpvCapability.GroupNonUniformRotateKHR],
];

/** The capabilities whose extensions need SPIR-V 1.4. Every device that has one of them takes that version. */
export const NEED_SPIRV_1_4: readonly SpvCapability[] = [
  SpvCapability.MeshShadingEXT,
  SpvCapability.RayTracingKHR,
  SpvCapability.WorkgroupMemoryExplicitLayoutKHR,
];
