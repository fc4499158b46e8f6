/** The built-in names other than inputs and outputs: OpenGL's state uniforms, their structs, and the constants. */
import { I32, structOf, type Type, vectorOf } from '../../../ir/types.js';
import { BALLOT, BALLOT_MASKS } from '../../shared/ballots.js';
import { SCOPES, SEMANTICS, STORAGE_SEMANTICS } from '../../shared/memory-order.js';
import * as gates from '../language/gates.js';
import { ALWAYS, type Gate, inStage, MEMORY_SCOPES, SAMPLE_SHADING, V130 } from '../language/gates.js';
import { builtinType } from '../language/type-names.js';
import { ARB_BALLOT, arbBallotVariables } from './arb-ballots.js';
import { type BuiltinName, MAX, namesIn, type Row, variableOf } from './declarations.js';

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

const uniforms = (): Row[] => [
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

/** The `gl_Max…` constants. The compiler cannot query a device, so they have OpenGL 4.6's guaranteed values. */
const maxima = (): [Gate, string][] => [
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
  [V130, `ProgramTexelOffset=${MAX.texelOffset}`],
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

let table: Map<string, BuiltinName> | undefined;

function buildTable(): Map<string, BuiltinName> {
  const names = new Map<string, BuiltinName>();
  const typeNamed = (name: string): Type => names.get(`gl_${name}`)?.type ?? builtinType(name);
  const constant = (name: string, gate: Gate, ...components: number[]): void => {
    const value = components.length > 1 ? components : components[0];
    names.set(name, { kind: 'constant', gate, type: vectorOf(I32, components.length), value });
  };

  for (const [name, declarations] of Object.entries(STRUCTS)) {
    const members = declarations.split('; ').flatMap((declaration) => {
      const [type, ...declared] = declaration.split(/\s+/);
      return declared.map((member) => ({ name: member, type: builtinType(type) }));
    });
    const gate = name === 'DepthRangeParameters' ? 'opengl' : 'compat';
    names.set(`gl_${name}`, { kind: 'struct', gate, type: structOf(`gl_${name}`, members) });
  }
  for (const row of uniforms()) for (const name of namesIn(row)) names.set(name, variableOf(row, 'uniform', typeNamed));
  for (const [gate, list] of maxima()) {
    for (const [, name, value] of list.matchAll(/(\w+)=(\S+)/g))
      constant(`gl_Max${name}`, gate, ...value.split(',').map(Number));
  }
  constant('gl_MinProgramTexelOffset', V130, ~MAX.texelOffset);
  const enumerations = { Scope: SCOPES, Semantics: SEMANTICS, StorageSemantics: STORAGE_SEMANTICS };
  for (const [prefix, values] of Object.entries(enumerations)) {
    for (const [name, value] of Object.entries(values)) constant(`gl_${prefix}${name}`, MEMORY_SCOPES, value);
  }
  for (const [name, recipe] of Object.entries(BALLOT_MASKS)) {
    names.set(`gl_Subgroup${name}Mask`, { kind: 'mask', gate: 'KHR_shader_subgroup_ballot', type: BALLOT, recipe });
  }
  for (const [name, type, recipe] of arbBallotVariables())
    names.set(name, { kind: 'mask', gate: ARB_BALLOT, type, recipe });
  return names;
}

export function stateNamed(name: string): BuiltinName[] {
  table ??= buildTable();
  const meaning = table.get(name);
  return meaning ? [meaning] : [];
}
