/** Draws a WGSL program through SPIR-V, on Vulkan with a plain viewport and the default front face. */
import type { Level } from '../../src/cpu/texture.js';
import { mustGet } from '../../src/ir/collections.js';
import type { Binding } from '../../src/reflect/reflection.js';
import { compile } from '../packed.js';
import { COLORS, DESCRIPTORS, drawOnVulkan, FORMATS, SETS, texels, VIEWS } from '../vulkan/run-draw.js';
import { constantsOf, type Program, resourcesOf, STAGES, typeOf } from './programs.js';
import { ATTRIBUTES, asPicture, attachmentsOf, type Pictures, placeKey, type Scene, textureFor } from './scene.js';

/** As in `run-draw.c`. */
const [TEXTURE_SIZE, LEVELS, LAYERS, LEVEL_OFFSET] = [16, 5, 6, 100];

const isDepth = (binding: Binding): boolean => binding.kind === 'texture' && binding.texture.sampleType === 'depth';

/** Whether `run-draw.c` has all that the program needs: float textures and colours, and samplers that filter. */
export function fitsVulkanRunner(program: Program): boolean {
  const fits = (binding: Binding): boolean => {
    if (binding.kind === 'sampler') return binding.sampler.type !== 'non-filtering';
    if (binding.kind !== 'texture') return 'buffer' in binding;
    return !binding.texture.sampleType.endsWith('int') && binding.texture.viewDimension in VIEWS;
  };
  return (
    resourcesOf(program).every((binding) => binding.group < SETS && fits(binding)) &&
    attachmentsOf(program).every(({ location, kind }) => location < COLORS && kind === 'float')
  );
}

/** The runner takes every texture from one list of texels. A depth takes two bytes, which are then made equal. */
function poolFor(program: Program): Uint8Array {
  const bytes = new Uint8Array(texels().buffer);
  return resourcesOf(program).some(isDepth) ? bytes.map((_, i) => bytes[i & ~1]) : bytes;
}

function levelsIn(pool: Uint8Array, view: GPUTextureViewDimension, texelBytes: number): Level[] {
  return Array.from({ length: LEVELS }, (_, level) => {
    const side = TEXTURE_SIZE >> level;
    const depth = view === '3d' ? side : view === '2d' ? 1 : LAYERS;
    const at = (i: number): number => LEVEL_OFFSET * level + (i >> 2) * texelBytes + (i % texelBytes);
    return {
      width: side,
      height: side,
      depth,
      data: new Uint8Array(4 * side * side * depth).map((_, i) => pool[at(i)]),
    };
  });
}

/** The scene with the textures and samplers that the runner has, for the reference to be drawn with. */
export function withRunnersTextures(program: Program, scene: Scene): Scene {
  const pool = poolFor(program);
  const textures = resourcesOf(program)
    .filter(({ kind }) => kind === 'texture')
    .map((one) => [placeKey(one), textureFor(one, (view) => levelsIn(pool, view, isDepth(one) ? 2 : 4))] as const);
  const samplers = [...scene.samplers].map(([key, state]) => [key, { ...state, wrap: 'repeat' }] as const);
  return { ...scene, textures: new Map(textures), samplers: new Map(samplers) };
}

function descriptorOf(binding: Binding): number[] {
  if (binding.kind === 'texture')
    return [DESCRIPTORS.texture, 1, VIEWS[binding.texture.viewDimension], +isDepth(binding)];
  if (binding.kind === 'sampler')
    return [DESCRIPTORS.sampler, 1, VIEWS['2d'], +(binding.sampler.type === 'comparison')];
  return [binding.kind === 'storage-block' ? DESCRIPTORS.storage : DESCRIPTORS.uniform, 1, VIEWS['2d'], 0];
}

export function paintOnVulkan(program: Program, { draw, vertexData, buffers }: Scene): Pictures {
  const [vertex, fragment] = STAGES.map((stage) => {
    const { text, reflection } = program[stage];
    const options = { entryPoint: reflection.entryPoint, specialization: constantsOf(program[stage]) };
    return compile(text, { ...options, language: 'wgsl', target: 'spirv' }).code;
  });
  const formats = new Array(ATTRIBUTES).fill(FORMATS.float);
  for (const input of program.vertex.reflection.inputs)
    formats[input.location ?? 0] = FORMATS[typeOf(input).scalar.class as keyof typeof FORMATS];
  const resources = resourcesOf(program);
  const lists = [
    formats,
    [draw.vertices, draw.instances, draw.baseVertex, draw.firstInstance, 0],
    vertexData,
    [0],
    resources.flatMap((one) => [one.group, one.binding, ...descriptorOf(one)]),
    ...resources.map((one) => ('buffer' in one ? new Uint32Array(mustGet(buffers, placeKey(one)).buffer) : [])),
  ];
  const colors = attachmentsOf(program).map(({ location, channels }) => ({ location, lanes: channels }));
  const [pictures] = drawOnVulkan(
    [
      [
        { vertex, fragment },
        { lists, colors },
      ],
    ],
    new Uint32Array(poolFor(program).buffer),
  );
  if (pictures instanceof Error) throw pictures;
  return pictures.map((picture, i) => asPicture(picture, colors[i]?.lanes ?? 1, 4));
}
