/** Stages, built-ins, images and execution modes, as the IR and as SPIR-V name them. */

import type { Builtin, FloatControl, Modes, Stage } from '../ir/interface.js';
import type { ImageOperand } from '../ir/opcodes/images.js';
import type { ImageDim } from '../ir/types.js';
import {
  Dim,
  ExecutionMode,
  ExecutionModel,
  type ImageFormat,
  ImageOperandBit,
  SpvBuiltIn,
  SpvCapability,
  StorageClass,
} from './enums.generated.js';
import { namesOf } from './grammar.js';
import { TwoWay } from './two-way.js';

export const EXECUTION_MODELS = new TwoWay<Stage, ExecutionModel>(() => [
  ['vertex', ExecutionModel.Vertex],
  ['fragment', ExecutionModel.Fragment],
  ['compute', ExecutionModel.GLCompute],
  ['geometry', ExecutionModel.Geometry],
  ['tess_control', ExecutionModel.TessellationControl],
  ['tess_evaluation', ExecutionModel.TessellationEvaluation],
  ['task', ExecutionModel.TaskEXT],
  ['mesh', ExecutionModel.MeshEXT],
  ['ray_generation', ExecutionModel.RayGenerationKHR],
  ['closest_hit', ExecutionModel.ClosestHitKHR],
  ['any_hit', ExecutionModel.AnyHitKHR],
  ['miss', ExecutionModel.MissKHR],
  ['intersection', ExecutionModel.IntersectionKHR],
  ['callable', ExecutionModel.CallableKHR],
]);

/** `clipVertex` has no counterpart, and `InstanceId` and `VertexId` in a vertex shader are OpenGL's alone. */
export const BUILTINS = new TwoWay<Builtin, SpvBuiltIn>(() => [
  ['position', SpvBuiltIn.Position],
  ['pointSize', SpvBuiltIn.PointSize],
  ['clipDistance', SpvBuiltIn.ClipDistance],
  ['cullDistance', SpvBuiltIn.CullDistance],
  ['vertexIndex', SpvBuiltIn.VertexIndex],
  ['vertexIndex', SpvBuiltIn.VertexId],
  ['instanceIndex', SpvBuiltIn.InstanceIndex],
  ['instanceId', SpvBuiltIn.InstanceId],
  ['hitInstance', SpvBuiltIn.InstanceId],
  ['baseVertex', SpvBuiltIn.BaseVertex],
  ['baseInstance', SpvBuiltIn.BaseInstance],
  ['drawIndex', SpvBuiltIn.DrawIndex],
  ['viewIndex', SpvBuiltIn.ViewIndex],
  ['primitiveId', SpvBuiltIn.PrimitiveId],
  ['invocationId', SpvBuiltIn.InvocationId],
  ['layer', SpvBuiltIn.Layer],
  ['viewportIndex', SpvBuiltIn.ViewportIndex],
  ['tessLevelOuter', SpvBuiltIn.TessLevelOuter],
  ['tessLevelInner', SpvBuiltIn.TessLevelInner],
  ['tessCoord', SpvBuiltIn.TessCoord],
  ['patchVertices', SpvBuiltIn.PatchVertices],
  ['fragCoord', SpvBuiltIn.FragCoord],
  ['frontFacing', SpvBuiltIn.FrontFacing],
  ['pointCoord', SpvBuiltIn.PointCoord],
  ['fragDepth', SpvBuiltIn.FragDepth],
  ['sampleId', SpvBuiltIn.SampleId],
  ['samplePosition', SpvBuiltIn.SamplePosition],
  ['sampleMask', SpvBuiltIn.SampleMask],
  ['helperInvocation', SpvBuiltIn.HelperInvocation],
  ['numWorkgroups', SpvBuiltIn.NumWorkgroups],
  ['workgroupId', SpvBuiltIn.WorkgroupId],
  ['localInvocationId', SpvBuiltIn.LocalInvocationId],
  ['localInvocationIndex', SpvBuiltIn.LocalInvocationIndex],
  ['globalInvocationId', SpvBuiltIn.GlobalInvocationId],
  ['pointIndices', SpvBuiltIn.PrimitivePointIndicesEXT],
  ['lineIndices', SpvBuiltIn.PrimitiveLineIndicesEXT],
  ['triangleIndices', SpvBuiltIn.PrimitiveTriangleIndicesEXT],
  ['cullPrimitive', SpvBuiltIn.CullPrimitiveEXT],
  ['launchId', SpvBuiltIn.LaunchIdKHR],
  ['launchSize', SpvBuiltIn.LaunchSizeKHR],
  ['worldRayOrigin', SpvBuiltIn.WorldRayOriginKHR],
  ['worldRayDirection', SpvBuiltIn.WorldRayDirectionKHR],
  ['objectRayOrigin', SpvBuiltIn.ObjectRayOriginKHR],
  ['objectRayDirection', SpvBuiltIn.ObjectRayDirectionKHR],
  ['rayTmin', SpvBuiltIn.RayTminKHR],
  ['rayTmax', SpvBuiltIn.RayTmaxKHR],
  ['incomingRayFlags', SpvBuiltIn.IncomingRayFlagsKHR],
  ['cullMask', SpvBuiltIn.CullMaskKHR],
  ['instanceCustomIndex', SpvBuiltIn.InstanceCustomIndexKHR],
  ['objectToWorld', SpvBuiltIn.ObjectToWorldKHR],
  ['worldToObject', SpvBuiltIn.WorldToObjectKHR],
  ['hitKind', SpvBuiltIn.HitKindKHR],
  ['hitTriangleVertexPositions', SpvBuiltIn.HitTriangleVertexPositionsKHR],
  ['geometryIndex', SpvBuiltIn.RayGeometryIndexKHR],
  ['subgroupSize', SpvBuiltIn.SubgroupSize],
  ['subgroupInvocationId', SpvBuiltIn.SubgroupLocalInvocationId],
  ['numSubgroups', SpvBuiltIn.NumSubgroups],
  ['subgroupId', SpvBuiltIn.SubgroupId],
  ['deviceIndex', SpvBuiltIn.DeviceIndex],
  ['barycentrics', SpvBuiltIn.BaryCoordKHR],
  ['linearBarycentrics', SpvBuiltIn.BaryCoordNoPerspKHR],
  ['shadingRate', SpvBuiltIn.ShadingRateKHR],
  ['primitiveShadingRate', SpvBuiltIn.PrimitiveShadingRateKHR],
  ['fragSize', SpvBuiltIn.FragSizeEXT],
  ['fragInvocationCount', SpvBuiltIn.FragInvocationCountEXT],
  ['fragStencilRef', SpvBuiltIn.FragStencilRefEXT],
]);

export const DIMS = new TwoWay<ImageDim, Dim>(() => [
  ['1d', Dim.Dim1D],
  ['2d', Dim.Dim2D],
  ['3d', Dim.Dim3D],
  ['cube', Dim.Cube],
  ['rect', Dim.Rect],
  ['buffer', Dim.Buffer],
  ['subpass', Dim.SubpassData],
  ['external', Dim.Dim2D],
]);

/** GLSL's name of a format is SPIR-V's in lower case, with underscores. */
export const IMAGE_FORMATS = new TwoWay<string, ImageFormat>(() =>
  [...namesOf('ImageFormat')].map(([value, name]) => [
    name.replace(/(?<!^)(Snorm|G11|B10|[Aa]2)/g, '_$1').toLowerCase(),
    value,
  ]),
);

/** The image operands that are one operand on both sides. `Grad` is `ddx` and then `ddy`. */
export const IMAGE_OPERAND_BITS = new TwoWay<ImageOperand, ImageOperandBit>(() => [
  ['bias', ImageOperandBit.Bias],
  ['lod', ImageOperandBit.Lod],
  ['offset', ImageOperandBit.ConstOffset],
  ['offset', ImageOperandBit.Offset],
  ['sample', ImageOperandBit.Sample],
  ['minLod', ImageOperandBit.MinLod],
]);

type ModeRow = { [Key in keyof Modes]-?: readonly [ExecutionMode, Key, Modes[Key]] }[keyof Modes];

/** The execution modes that take no operand, each with the field of `Modes` that it sets and the value. */
export const PLAIN_MODES: readonly ModeRow[] = [
  [ExecutionMode.EarlyFragmentTests, 'earlyFragmentTests', true],
  [ExecutionMode.MaximallyReconvergesKHR, 'maximalReconvergence', true],
  [ExecutionMode.SubgroupUniformControlFlowKHR, 'subgroupUniformControlFlow', true],
  [ExecutionMode.OriginLowerLeft, 'originLowerLeft', true],
  [ExecutionMode.PixelCenterInteger, 'pixelCenterInteger', true],
  [ExecutionMode.DepthGreater, 'depth', 'greater'],
  [ExecutionMode.DepthLess, 'depth', 'less'],
  [ExecutionMode.DepthUnchanged, 'depth', 'unchanged'],
  [ExecutionMode.InputPoints, 'inputPrimitive', 'points'],
  [ExecutionMode.InputLines, 'inputPrimitive', 'lines'],
  [ExecutionMode.InputLinesAdjacency, 'inputPrimitive', 'lines_adjacency'],
  [ExecutionMode.Triangles, 'inputPrimitive', 'triangles'],
  [ExecutionMode.InputTrianglesAdjacency, 'inputPrimitive', 'triangles_adjacency'],
  [ExecutionMode.Quads, 'inputPrimitive', 'quads'],
  [ExecutionMode.Isolines, 'inputPrimitive', 'isolines'],
  [ExecutionMode.OutputPoints, 'outputPrimitive', 'points'],
  [ExecutionMode.OutputLineStrip, 'outputPrimitive', 'line_strip'],
  [ExecutionMode.OutputTriangleStrip, 'outputPrimitive', 'triangle_strip'],
  [ExecutionMode.OutputLinesEXT, 'outputPrimitive', 'lines'],
  [ExecutionMode.OutputTrianglesEXT, 'outputPrimitive', 'triangles'],
  [ExecutionMode.SpacingEqual, 'spacing', 'equal_spacing'],
  [ExecutionMode.SpacingFractionalEven, 'spacing', 'fractional_even_spacing'],
  [ExecutionMode.SpacingFractionalOdd, 'spacing', 'fractional_odd_spacing'],
  [ExecutionMode.VertexOrderCw, 'vertexOrder', 'cw'],
  [ExecutionMode.VertexOrderCcw, 'vertexOrder', 'ccw'],
  [ExecutionMode.PointMode, 'pointMode', true],
  [ExecutionMode.PostDepthCoverage, 'postDepthCoverage', true],
  [ExecutionMode.PixelInterlockOrderedEXT, 'interlock', 'pixel_ordered'],
  [ExecutionMode.PixelInterlockUnorderedEXT, 'interlock', 'pixel_unordered'],
  [ExecutionMode.SampleInterlockOrderedEXT, 'interlock', 'sample_ordered'],
  [ExecutionMode.SampleInterlockUnorderedEXT, 'interlock', 'sample_unordered'],
  [ExecutionMode.ShadingRateInterlockOrderedEXT, 'interlock', 'shading_rate_ordered'],
  [ExecutionMode.ShadingRateInterlockUnorderedEXT, 'interlock', 'shading_rate_unordered'],
  [ExecutionMode.RequireFullQuadsKHR, 'fullQuads', true],
  [ExecutionMode.QuadDerivativesKHR, 'quadDerivatives', true],
  [ExecutionMode.DerivativeGroupQuadsKHR, 'derivativeGroup', 'quads'],
  [ExecutionMode.DerivativeGroupLinearKHR, 'derivativeGroup', 'linear'],
];

/** The modes that stand for a capability alone, since no instruction shows which ray flags a module passes. */
export const RAY_FLAG_MODES: readonly (readonly [SpvCapability, 'primitiveCulling' | 'opacityMicromaps'])[] = [
  [SpvCapability.RayTraversalPrimitiveCullingKHR, 'primitiveCulling'],
  [SpvCapability.RayTracingOpacityMicromapEXT, 'opacityMicromaps'],
];

/** The storage classes of the ray tracing and mesh stages. */
export const RAY_STORAGE_CLASSES = {
  payload: StorageClass.RayPayloadKHR,
  incomingPayload: StorageClass.IncomingRayPayloadKHR,
  callableData: StorageClass.CallableDataKHR,
  incomingCallableData: StorageClass.IncomingCallableDataKHR,
  hitAttribute: StorageClass.HitAttributeKHR,
  shaderRecord: StorageClass.ShaderRecordBufferKHR,
  taskPayload: StorageClass.TaskPayloadWorkgroupEXT,
};

/** The float controls, each with the capability that it takes. */
export const FLOAT_CONTROLS: Readonly<Record<FloatControl['mode'], readonly [ExecutionMode, SpvCapability]>> = {
  DenormPreserve: [ExecutionMode.DenormPreserve, SpvCapability.DenormPreserve],
  DenormFlushToZero: [ExecutionMode.DenormFlushToZero, SpvCapability.DenormFlushToZero],
  SignedZeroInfNanPreserve: [ExecutionMode.SignedZeroInfNanPreserve, SpvCapability.SignedZeroInfNanPreserve],
  RoundingModeRTE: [ExecutionMode.RoundingModeRTE, SpvCapability.RoundingModeRTE],
  RoundingModeRTZ: [ExecutionMode.RoundingModeRTZ, SpvCapability.RoundingModeRTZ],
  FPFastMathDefault: [ExecutionMode.FPFastMathDefault, SpvCapability.FloatControls2],
};

/** The execution modes that take one literal, which goes in the field. */
export const COUNTED_MODES: readonly (readonly [
  ExecutionMode,
  'invocations' | 'outputVertices' | 'outputPrimitives',
])[] = [
  [ExecutionMode.Invocations, 'invocations'],
  [ExecutionMode.OutputVertices, 'outputVertices'],
  [ExecutionMode.OutputPrimitivesEXT, 'outputPrimitives'],
];
