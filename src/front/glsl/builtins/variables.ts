/** The built-in variables, constants and structs. */
import type { Builtin, Decorations } from '../../../ir/interface.js';
import { arrayOf, I32, type Space, type StructType, structOf, type Type, vectorOf } from '../../../ir/types.js';
import type { Value } from '../../../ir/values.js';
import { BALLOT_MASKS } from '../../shared/ballots.js';
import * as gates from '../language/gates.js';
import { ALWAYS, type Gate, LEGACY, MEMORY_SCOPES, V130 } from '../language/gates.js';
import { builtinType } from '../language/type-names.js';
import type { Recipe } from '../tree.js';
import { inStage, SCOPES, SEMANTICS, STORAGE_SEMANTICS } from './invocations.js';

export const MAX = {
  drawBuffers: 8,
  clipDistances: 8,
  textureCoords: 8,
  patchVertices: 32,
  vertexStreams: 4,
} as const;

export interface BuiltinVariable {
  readonly kind: 'variable';
  readonly gate: Gate;
  readonly type: Type;
  readonly space: Space;
  readonly decorations: Decorations;
  /** Of an array whose length the shader decides. */
  readonly maxLength: number | undefined;
}

export type BuiltinName =
  | BuiltinVariable
  | { readonly kind: 'constant'; readonly gate: Gate; readonly type: Type; readonly value: Value }
  | { readonly kind: 'struct'; readonly gate: Gate; readonly type: StructType }
  /** Computed from `gl_SubgroupInvocationID` and `gl_SubgroupSize`. */
  | { readonly kind: 'mask'; readonly gate: Gate; readonly type: Type; readonly recipe: Recipe };

/** Declarations as in GLSL, without `gl_`; `[<=8]` is an array that the shader sizes. Then the gate and the meaning. */
type Row = [declaration: string, gate: Gate, meaning?: Builtin | Decorations];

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

const SAMPLE_SHADING = inStage('fragment', '400 es320 ARB_sample_shading OES_sample_variables');
const SUBGROUPS = 'KHR_shader_subgroup_basic';
const TESSELLATION = 'tess_control tess_evaluation';
const LAYERED = inStage('fragment', '430 es320 ARB_fragment_layer_viewport EXT_geometry_shader');
const EARLY_LAYERS = 'vertex&ARB_shader_viewport_layer_array tess_evaluation&ARB_shader_viewport_layer_array';

const INPUTS: Row[] = [
  ['int VertexID', inStage('vertex&opengl', V130), 'vertexIndex'],
  ['int InstanceID', inStage('vertex&opengl', '140 es300 ARB_draw_instanced'), 'instanceId'],
  ['int InstanceIDARB', 'vertex&ARB_draw_instanced', 'instanceId'],
  ['int VertexIndex', 'vertex&vulkan', 'vertexIndex'],
  ['int InstanceIndex', 'vertex&vulkan', 'instanceIndex'],
  ...(
    [
      ['BaseVertex', 'baseVertex'],
      ['BaseInstance', 'baseInstance'],
      ['DrawID', 'drawIndex'],
    ] as const
  ).flatMap(([name, builtin]): Row[] => [
    [`int ${name}`, 'vertex&460', builtin],
    [`int ${name}ARB`, 'vertex&ARB_shader_draw_parameters', builtin],
  ]),
  ['int ViewIndex', 'EXT_multiview', 'viewIndex'],
  ['uint ViewID_OVR', 'OVR_multiview', 'viewIndex'],
  [`vec4 Vertex ${'01234567'.replace(/./g, 'MultiTexCoord$& ').trim()}`, 'vertex&compat'],
  ['vec4 Color SecondaryColor', 'vertex&compat fragment&compat'],
  ['vec3 Normal', 'vertex&compat'],
  ['float FogCoord', 'vertex&compat'],

  ['int PatchVerticesIn', TESSELLATION, 'patchVertices'],
  ['int PrimitiveID', `${TESSELLATION} ${inStage('fragment', gates.GEOMETRY)}`, 'primitiveId'],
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
  [`vec4[<=${MAX.drawBuffers}] FragData`, inStage('fragment&opengl', LEGACY), { location: 0 }],
  ['float FragDepth', inStage('fragment', '110 es300'), 'fragDepth'],
  ['float FragDepthEXT', 'fragment&EXT_frag_depth', 'fragDepth'],
  ['int[1] SampleMask', SAMPLE_SHADING, 'sampleMask'],
];

const STRUCTS: Record<string, string> = {
  DepthRangeParameters: 'float near far diff',
  PointParameters: `float size sizeMin sizeMax fadeThresholdSize distanceConstantAttenuation distanceLinearAttenuation
    distanceQuadraticAttenuation`,
  MaterialParameters: 'vec4 emission ambient diffuse specular; float shininess',
  LightSourceParameters: `vec4 ambient diffuse specular position halfVector; vec3 spotDirection; float spotExponent
    spotCutoff spotCosCutoff constantAttenuation linearAttenuation quadraticAttenuation`,
  LightModelParameters: 'vec4 ambient',
  LightModelProducts: 'vec4 sceneColor',
  LightProducts: 'vec4 ambient diffuse specular',
  FogParameters: 'vec4 color; float density start end scale',
};

const matrices = (name: string): string =>
  ['', 'Inverse', 'Transpose', 'InverseTranspose'].map((end) => name + end).join(' ');

const UNIFORMS: Row[] = [
  ['DepthRangeParameters DepthRange', 'opengl'],
  ['int NumSamples', inStage('opengl', SAMPLE_SHADING)],
  ...[
    `mat4 ${['ModelViewMatrix', 'ProjectionMatrix', 'ModelViewProjectionMatrix'].map(matrices).join(' ')}`,
    `mat4[8] ${matrices('TextureMatrix')}`,
    'mat3 NormalMatrix',
    'float NormalScale',
    `vec4[8] ClipPlane TextureEnvColor${'STRQ'.replace(/./g, ' EyePlane$& ObjectPlane$&')}`,
    'PointParameters Point',
    'MaterialParameters FrontMaterial BackMaterial',
    'LightSourceParameters[8] LightSource',
    'LightModelParameters LightModel',
    'LightModelProducts FrontLightModelProduct BackLightModelProduct',
    'LightProducts[8] FrontLightProduct BackLightProduct',
    'FogParameters Fog',
  ].map((declaration): Row => [declaration, 'compat']),
];

/** The limits that GLSL shows as `gl_Max…`. A compiler has no device to ask, so these are what desktop GL 4.6 promises. */
const MAXIMA: [Gate, string][] = [
  [
    ALWAYS,
    `VertexAttribs=16 VertexTextureImageUnits=16 CombinedTextureImageUnits=96 TextureImageUnits=16
    DrawBuffers=${MAX.drawBuffers}`,
  ],
  ['110', 'VertexUniformComponents=1024 FragmentUniformComponents=1024 VaryingFloats=60'],
  ['410 es100', 'VertexUniformVectors=256 FragmentUniformVectors=256 VaryingVectors=15'],
  ['es300', 'VertexOutputVectors=16 FragmentInputVectors=15'],
  ['compat', `Lights=8 ClipPlanes=8 TextureUnits=8 TextureCoords=${MAX.textureCoords}`],
  ['130', 'VaryingComponents=60'],
  [V130, 'ProgramTexelOffset=7'],
  [gates.CLIP_DISTANCES, `ClipDistances=${MAX.clipDistances}`],
  [gates.CULL_DISTANCES, `CullDistances=${MAX.clipDistances} CombinedClipAndCullDistances=${MAX.clipDistances}`],
  [
    gates.GEOMETRY,
    `VertexOutputComponents=64 GeometryInputComponents=64 GeometryOutputComponents=128 FragmentInputComponents=128
    GeometryTextureImageUnits=16 GeometryOutputVertices=256 GeometryTotalOutputComponents=1024
    GeometryUniformComponents=1024 GeometryVaryingComponents=64`,
  ],
  [
    gates.TESSELLATION,
    `PatchVertices=${MAX.patchVertices} TessGenLevel=64 TessPatchComponents=120 TessControlTotalOutputComponents=4096
    ${'Control Evaluation'.replace(/\w+/g, 'Tess$&InputComponents=128 Tess$&OutputComponents=128 Tess$&TextureImageUnits=16 Tess$&UniformComponents=1024')}`,
  ],
  [
    gates.ATOMIC_COUNTERS,
    `AtomicCounterBindings=8 AtomicCounterBufferSize=16384
    ${'Vertex TessControl TessEvaluation Geometry Fragment Combined'.replace(/\w+/g, '$&AtomicCounters=8 $&AtomicCounterBuffers=8')}`,
  ],
  [
    gates.IMAGES,
    `ImageUnits=8 ImageSamples=0 CombinedImageUnitsAndFragmentOutputs=8 CombinedShaderOutputResources=8
    ${'Vertex TessControl TessEvaluation Geometry Fragment Combined'.replace(/\w+/g, '$&ImageUniforms=8')}`,
  ],
  [
    gates.COMPUTE,
    `ComputeUniformComponents=1024 ComputeTextureImageUnits=16 ComputeImageUniforms=8 ComputeAtomicCounters=8
    ComputeAtomicCounterBuffers=8 ComputeWorkGroupCount=65535,65535,65535 ComputeWorkGroupSize=1024,1024,64`,
  ],
  ['410 ARB_viewport_array', 'Viewports=16'],
  ['450 es320 OES_sample_variables', 'Samples=4'],
  [gates.ENHANCED_LAYOUTS, 'TransformFeedbackBuffers=4 TransformFeedbackInterleavedComponents=64'],
  ['EXT_blend_func_extended', 'DualSourceDrawBuffersEXT=1'],
];

interface Tables {
  readonly names: Map<string, BuiltinName[]>;
  readonly perVertex: Map<string, BuiltinVariable>;
}

let tables: Tables | undefined;

function buildTables(): Tables {
  const names = new Map<string, BuiltinName[]>();
  const add = (name: string, meaning: BuiltinName): void => {
    names.set(name, [...(names.get(name) ?? []), meaning]);
  };
  const variablesOf = ([declaration, gate, meaning = {}]: Row, space: Space): [string, BuiltinVariable][] => {
    const [written, ...declared] = declaration.split(' ');
    const [, base, open, length] = /^(\w+)(?:\[(<=)?(\d+)\])?$/.exec(written) as string[];
    const element = base in STRUCTS ? (names.get(`gl_${base}`) as BuiltinName[])[0].type : builtinType(base);
    const type = length ? arrayOf(element, open ? 0 : Number(length)) : element;
    const decorations = typeof meaning === 'string' ? { builtin: meaning } : meaning;
    const maxLength = open ? Number(length) : undefined;
    return declared.map((name) => [`gl_${name}`, { kind: 'variable', gate, type, space, decorations, maxLength }]);
  };
  const constant = (name: string, gate: Gate, ...lanes: number[]): void =>
    add(name, {
      kind: 'constant',
      gate,
      type: vectorOf(I32, lanes.length),
      value: lanes.length > 1 ? lanes : lanes[0],
    });

  for (const [name, declarations] of Object.entries(STRUCTS)) {
    const members = declarations.split('; ').flatMap((declaration) => {
      const [type, ...declared] = declaration.split(/\s+/);
      return declared.map((member) => ({ name: member, type: builtinType(type) }));
    });
    const gate = name === 'DepthRangeParameters' ? 'opengl' : 'compat';
    add(`gl_${name}`, { kind: 'struct', gate, type: structOf(`gl_${name}`, members) });
  }
  for (const [space, rows] of Object.entries({ input: INPUTS, output: OUTPUTS, uniform: UNIFORMS })) {
    for (const row of rows) for (const [name, variable] of variablesOf(row, space as Space)) add(name, variable);
  }
  for (const [gate, maxima] of MAXIMA) {
    for (const [, name, value] of maxima.matchAll(/(\w+)=(\S+)/g))
      constant(`gl_Max${name}`, gate, ...value.split(',').map(Number));
  }
  constant('gl_MinProgramTexelOffset', V130, -8);
  for (const [prefix, values] of Object.entries({
    Scope: SCOPES,
    Semantics: SEMANTICS,
    StorageSemantics: STORAGE_SEMANTICS,
  })) {
    for (const [name, value] of Object.entries(values)) constant(`gl_${prefix}${name}`, MEMORY_SCOPES, value);
  }
  for (const [name, recipe] of Object.entries(BALLOT_MASKS)) {
    add(`gl_Subgroup${name}Mask`, {
      kind: 'mask',
      gate: 'KHR_shader_subgroup_ballot',
      type: builtinType('uvec4'),
      recipe,
    });
  }
  return { names, perVertex: new Map(PER_VERTEX.flatMap((row) => variablesOf(row, 'output'))) };
}

/** What a name that starts with `gl_` means in any GLSL. At most one meaning's gate is open. */
export function builtinMeanings(name: string): readonly BuiltinName[] {
  tables ??= buildTables();
  return tables.names.get(name) ?? [];
}

export function perVertexMembers(): ReadonlyMap<string, BuiltinVariable> {
  tables ??= buildTables();
  return tables.perVertex;
}
