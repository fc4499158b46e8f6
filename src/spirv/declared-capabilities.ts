/** Compares the capabilities that a SPIR-V module declares with those of the target. */

import type { Capabilities, Capability } from '../features/capabilities.js';
import { findNeeds } from '../features/needs.js';
import { findVulkanNeeds } from '../features/vulkan-needs.js';
import type { Module } from '../ir/module.js';
import type { Reporter } from '../pass/pass.js';
import type { Span } from '../source/files.js';
import { SpvCapability } from './enums.generated.js';
import { SPIRV_FEATURES } from './features.js';
import { spirvName } from './grammar.js';

/** Maps SPIR-V capability names to the target capability that each needs. Unlisted ones are never supported. */
const MEANINGS: readonly (readonly [name: RegExp, need?: Capability])[] = [
  [/^Geometry(PointSize|Streams)?$/, 'geometry'],
  [/^Tessellation/, 'tessellation'],
  [/^RayTracingNV$/, 'rayTracing'],
  [/^Int8$/, 'int8'],
  [/^Int16$/, 'int16'],
  [/^Int64$/, 'int64'],
  [/^Float16$/, 'float16'],
  [/^Float64$/, 'float64'],
  [/Storage.*8(BitAccess)?$/, 'storage8'],
  [/Storage.*16(BitAccess)?$/, 'storage16'],
  [/^(GroupNonUniform(?!Rotate|Partitioned)|Subgroup(Ballot|Vote)KHR)/, 'subgroups'],
  [/^Demote/, 'demote'],
  [/^AtomicStorage/, 'atomicCounters'],
  [/ArrayDynamicIndexing$/, 'resourceArrays'],
  [/^(ShaderNonUniform|RuntimeDescriptorArray)$|ArrayNonUniformIndexing$/, 'descriptorIndexing'],
  [/^AtomicFloat/, 'floatAtomics'],
  [/^Int64Atomics$/, 'int64Atomics'],
  [/^((Sampled|Image)1D|InputAttachment|ImageCubeArray)$/, 'allImageShapes'],
  [/^(Sampled|Image)Rect$/, 'openGlTextures'],
  [/^(Sampled|Image)Buffer$/, 'texelBuffers'],
  [/^(ImageMSArray|StorageImageMultisample)$/, 'allMultisampledImages'],
  [/ReadWithoutFormat$/, 'imageReadWithoutFormat'],
  [/WriteWithoutFormat$/, 'imageWriteWithoutFormat'],
  [/^Int64Image/, 'int64Images'],
  [/^DrawParameters$/, 'drawParameters'],
  [/^MultiView$/, 'multiview'],
  [/^Shader(Layer|ViewportIndex)/, 'vertexLayers'],
  [/^InterpolationFunction$/, 'interpolationFunctions'],
  // Every target has these, or they are gone once the module is read.
  [/^(Matrix|Shader|ImageQuery|DerivativeControl|SampleRateShading|SampledCubeArray|StorageImageExtendedFormats)$/],
  [
    /^(ImageGatherExtended|MinLod|MultiViewport|TransformFeedback|C(lip|ull)Distance|VariablePointers|VulkanMemoryModel)/,
  ],
  [/^(DeviceGroup|ExpectAssume|FMA|FloatControls2|UniformDecoration|Denorm|SignedZero|RoundingMode)/],
];

/** Finds where the module declared variable pointers. The reader lowers them, so only the declaration remains. */
export function variablePointersDeclaredAt({ declaredCapabilities: declared }: Module): Span | undefined {
  return declared.get(SpvCapability.VariablePointers) ?? declared.get(SpvCapability.VariablePointersStorageBuffer);
}

/** Warns of declared capabilities that are unsupported and unused. The passes lower or reject the used ones. */
export function warnOfUnusedCapabilities(
  module: Module,
  capabilities: Capabilities,
  { diagnostics, targetName }: Reporter,
): void {
  let needs: ReturnType<typeof findNeeds> | undefined;
  for (const [capability, span] of module.declaredCapabilities) {
    if (capability === SpvCapability.Shader) continue;
    const name = spirvName('Capability', capability);
    const feature = SPIRV_FEATURES.find((row) => row.includes(capability))?.[0];
    const meaning = feature ? ([name, feature] as const) : MEANINGS.find(([pattern]) => pattern.test(name));
    if (meaning) {
      const [, need] = meaning;
      if (!need || capabilities[need]) continue;
      needs ??= new Map([...findNeeds(module), ...findVulkanNeeds(module)]);
      // A fragment shader declares `Geometry` in order to read the index of its primitive.
      if (needs.has(need) || (need === 'geometry' && readsPrimitive(module))) continue;
    }
    diagnostics.warn(
      span,
      `the capability ${name} is declared but not used, and ${meaning ? targetName : 'tepui'} does not support it`,
    );
  }
}

function readsPrimitive({ variables }: Module): boolean {
  return variables.some(({ decorations: { builtin } }) => builtin === 'primitiveId' || builtin === 'layer');
}
