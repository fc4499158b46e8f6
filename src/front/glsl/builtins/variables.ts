/** The built-in inputs and outputs, and the lookup of any name that starts with `gl_`. */
import type { Space } from '../../../ir/types.js';
import * as gates from '../language/gates.js';
import { ALWAYS, inStage, LEGACY, SAMPLE_SHADING, SHADER4, V130 } from '../language/gates.js';
import { type BuiltinName, type BuiltinVariable, MAX, namesIn, type Row, variableOf } from './declarations.js';
import { stateNamed } from './state.js';

/** The members of `gl_PerVertex`. */
const PER_VERTEX: Row[] = [
  ['vec4 Position', ALWAYS, 'position'],
  ['float PointSize', ALWAYS, 'pointSize'],
  [`float[<=${MAX.clipDistances}] ClipDistance`, gates.CLIP_DISTANCES, 'clipDistance'],
  [`float[<=${MAX.clipDistances}] CullDistance`, gates.CULL_DISTANCES, 'cullDistance'],
  ['vec4 ClipVertex', 'compat', 'clipVertex'],
  ['vec4 FrontColor BackColor FrontSecondaryColor BackSecondaryColor', 'compat'],
  [`vec4[<=${MAX.textureCoords}] TexCoord`, 'compat'],
  ['float FogFragCoord', 'compat'],
];

const SUBGROUPS = 'KHR_shader_subgroup_basic';
const TESSELLATION = 'tess_control tess_evaluation';
const LAYERED = inStage('fragment', '430 es320 ARB_fragment_layer_viewport EXT_geometry_shader');
const EARLY_LAYERS = 'vertex&ARB_shader_viewport_layer_array tess_evaluation&ARB_shader_viewport_layer_array';

const SECOND_SOURCE = 'fragment&<es300&EXT_blend_func_extended';

const INPUTS: Row[] = [
  ['int VertexID', inStage('vertex&opengl', `${V130} ${SHADER4}`), 'vertexIndex'],
  ['int InstanceID', inStage('vertex&opengl', `140 es300 ARB_draw_instanced ${SHADER4}`), 'instanceId'],
  ['int InstanceIDARB', 'vertex&ARB_draw_instanced', 'instanceId'],
  ['int VertexIndex', 'vertex&vulkan', 'vertexIndex'],
  ['int InstanceIndex', 'vertex&vulkan', 'instanceIndex'],
  ...(
    [
      ['BaseVertex', 'baseVertex', 'ANGLE_base_vertex_base_instance'],
      ['BaseInstance', 'baseInstance', 'ANGLE_base_vertex_base_instance'],
      ['DrawID', 'drawIndex', 'ANGLE_multi_draw'],
    ] as const
  ).flatMap(([name, builtin, extension]): Row[] => [
    [`int ${name}`, `vertex&460 vertex&${extension}`, builtin],
    [`int ${name}ARB`, 'vertex&ARB_shader_draw_parameters', builtin],
  ]),
  ['int ViewIndex', 'EXT_multiview', 'viewIndex'],
  ['uint ViewID_OVR', 'OVR_multiview', 'viewIndex'],
  [`vec4 Vertex MultiTexCoord${[...'01234567'].join(' MultiTexCoord')}`, 'vertex&compat'],
  ['vec4 Color SecondaryColor', 'vertex&compat fragment&compat'],
  ['vec3 Normal', 'vertex&compat'],
  ['float FogCoord', 'vertex&compat'],

  ['int PatchVerticesIn', TESSELLATION, 'patchVertices'],
  ['int PrimitiveID', `${TESSELLATION} ${inStage('fragment', `${gates.GEOMETRY} ${SHADER4}`)}`, 'primitiveId'],
  ['int PrimitiveIDIn', 'geometry', 'primitiveId'],
  ['int InvocationID', `tess_control ${inStage('geometry', '400 es310 ARB_gpu_shader5')}`, 'invocationId'],
  ['vec3 TessCoord', 'tess_evaluation', 'tessCoord'],
  ['float[4] TessLevelOuter', 'tess_evaluation', { builtin: 'tessLevelOuter', patch: true }],
  ['float[2] TessLevelInner', 'tess_evaluation', { builtin: 'tessLevelInner', patch: true }],

  ['vec4 FragCoord', 'fragment', 'fragCoord'],
  ['bool FrontFacing', 'fragment', 'frontFacing'],
  ['vec2 PointCoord', 'fragment', 'pointCoord'],
  [`float[<=${MAX.clipDistances}] ClipDistance`, inStage('fragment', gates.CLIP_DISTANCES), 'clipDistance'],
  [`float[<=${MAX.clipDistances}] CullDistance`, inStage('fragment', gates.CULL_DISTANCES), 'cullDistance'],
  ['int SampleID', SAMPLE_SHADING, 'sampleId'],
  ['vec2 SamplePosition', SAMPLE_SHADING, 'samplePosition'],
  ['int[1] SampleMaskIn', `${SAMPLE_SHADING} fragment&ARB_gpu_shader5`, 'sampleMask'],
  ['int Layer', LAYERED, 'layer'],
  ['int ViewportIndex', LAYERED, 'viewportIndex'],
  ['bool HelperInvocation', inStage('fragment', '450 es310 ARB_ES3_1_compatibility'), 'helperInvocation'],
  [`vec4[<=${MAX.textureCoords}] TexCoord`, 'fragment&compat'],
  ['float FogFragCoord', 'fragment&compat'],

  ['uvec3 NumWorkGroups', 'compute', 'numWorkgroups'],
  ['uvec3 WorkGroupID', 'compute', 'workgroupId'],
  ['uvec3 LocalInvocationID', 'compute', 'localInvocationId'],
  ['uvec3 GlobalInvocationID', 'compute', 'globalInvocationId'],
  ['uint LocalInvocationIndex', 'compute', 'localInvocationIndex'],
  ['uint SubgroupSize', SUBGROUPS, 'subgroupSize'],
  ['uint SubgroupInvocationID', SUBGROUPS, 'subgroupInvocationId'],
  ['uint NumSubgroups', `compute&${SUBGROUPS}`, 'numSubgroups'],
  ['uint SubgroupID', `compute&${SUBGROUPS}`, 'subgroupId'],
];

const OUTPUTS: Row[] = [
  ...PER_VERTEX.map(([declaration, gate, meaning]): Row => {
    const gatesByStage = ['vertex', 'tess_evaluation', 'geometry'].map((stage) => inStage(stage, gate));
    return [declaration, gatesByStage.join(' '), meaning];
  }),
  ['float[4] TessLevelOuter', 'tess_control', { builtin: 'tessLevelOuter', patch: true }],
  ['float[2] TessLevelInner', 'tess_control', { builtin: 'tessLevelInner', patch: true }],
  ['int PrimitiveID', 'geometry', 'primitiveId'],
  ['int Layer', `geometry ${EARLY_LAYERS} vertex&AMD_vertex_shader_layer`, 'layer'],
  [
    'int ViewportIndex',
    `geometry&410 geometry&ARB_viewport_array ${EARLY_LAYERS} vertex&AMD_vertex_shader_viewport_index`,
    'viewportIndex',
  ],
  ['vec4 FragColor', inStage('fragment&opengl', LEGACY), { location: 0, broadcast: true }],
  // glslang keeps it for Vulkan in the old versions, as a plain output.
  ['vec4 FragColor', 'fragment&vulkan&<420', { location: 0 }],
  [`vec4[<=${MAX.drawBuffers}] FragData`, inStage('fragment&opengl', LEGACY), { location: 0 }],
  ['vec4 SecondaryFragColorEXT', SECOND_SOURCE, { location: 0, index: 1 }],
  ['vec4[1] SecondaryFragDataEXT', SECOND_SOURCE, { location: 0, index: 1 }],
  ['float FragDepth', inStage('fragment', '110 es300'), 'fragDepth'],
  ['float FragDepthEXT', 'fragment&EXT_frag_depth', 'fragDepth'],
  ['int[1] SampleMask', SAMPLE_SHADING, 'sampleMask'],
];

const found = new Map<string, readonly BuiltinName[]>();

function variablesNamed(name: string, rows: readonly Row[], space: Space): BuiltinName[] {
  const bare = name.slice('gl_'.length);
  return rows
    .filter((row) => row[0].includes(bare) && namesIn(row).includes(name))
    .map((row) => variableOf(row, space));
}

/** Returns the meanings of a `gl_` name across all versions and stages. A shader can see at most one of them. */
export function builtinMeanings(name: string): readonly BuiltinName[] {
  let meanings = found.get(name);
  if (meanings || !name.startsWith('gl_')) return meanings ?? [];
  meanings = [...variablesNamed(name, INPUTS, 'input'), ...variablesNamed(name, OUTPUTS, 'output')];
  if (meanings.length === 0) meanings = stateNamed(name);
  if (meanings.length > 0) found.set(name, meanings);
  return meanings;
}

let perVertex: Map<string, BuiltinVariable> | undefined;

export function perVertexMembers(): ReadonlyMap<string, BuiltinVariable> {
  perVertex ??= new Map(PER_VERTEX.flatMap((row) => namesIn(row).map((name) => [name, variableOf(row, 'output')])));
  return perVertex;
}
