/** Implements `Shader.render`: builds the draw call and the framebuffer from the caller's options. */

import { colorOutputs } from '../interface/color-outputs.js';
import { varyingsOf } from '../interface/slots.js';
import { Builder } from '../ir/builder.js';
import { endOf } from '../ir/cursor.js';
import { Module } from '../ir/module.js';
import type { Variable } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { countScalars } from '../ir/type-queries.js';
import { F32, type Type, VOID, vectorOf } from '../ir/types.js';
import type { Scalar } from '../ir/values.js';
import { LARGEST_SIDE } from '../targets/wasm/emit/records.js';
import { oneOf, rgba, wholeNumber, withFields } from './arguments.js';
import { BINDING_FIELDS, type Bindings } from './bindings.js';
import { type BlendOptions, blendsOf } from './blend-options.js';
import type { Executable } from './engine.js';
import { interpreterEngine } from './interpreter/engine.js';
import type { Program } from './program.js';
import { type DrawCall, draw } from './raster/draw.js';
import type { Convention, Viewport } from './raster/framebuffer.js';
import { assemblePrimitives, TOPOLOGIES, type Topology } from './raster/topology.js';
import { assemble, scalarsOf } from './scalars.js';
import { COMPARISONS, type Comparison, copyOfTexels, encodeChannel, type TexelArray, unitOf } from './texture.js';

export interface Attribute {
  data: ArrayLike<number | bigint>;
  /** The numbers for each vertex; by default as many as the input has. Missing components come from (0, 0, 0, 1). */
  size?: number;
  perInstance?: boolean;
}

export interface RenderOptions extends Bindings {
  width: number;
  height: number;
  /**
   * The inputs of the vertex shader, by name. A lone fragment shader fills the picture, and these are its inputs: one
   * value for all pixels, or one for each corner. An input that is left out is (u, v, 0, 1), across the picture.
   */
  attributes?: Readonly<Record<string, Attribute | Attribute['data']>>;
  /** `triangle-list` by default. */
  topology?: Topology;
  indices?: ArrayLike<number>;
  /** The number of vertices to draw; by default as many as the indices or attributes have. */
  vertexCount?: number;
  instanceCount?: number;
  /** Which faces to cull. Counterclockwise triangles are front-facing. */
  cull?: 'front' | 'back';
  /** Adds a depth buffer that starts at 1. */
  depthTest?: Comparison;
  /** With `false`, fragments are tested against the depth buffer but leave it as it is. */
  depthWrite?: boolean;
  /** How the colours are blended with those that are there: one state for all attachments, or a list by location. */
  blend?: BlendOptions | readonly (BlendOptions | undefined)[];
  /** The colour of the blend factors `constant` and `constant-alpha`. Transparent black by default. */
  blendConstant?: readonly number[];
  /** Transparent black by default. */
  clearColor?: readonly number[];
  /** With `float`, float outputs go unclamped into a `Float32Array`, not into a `Uint8ClampedArray`. */
  format?: 'rgba8' | 'float';
  /** An earlier picture of the same size, to draw over. */
  into?: Picture;
  /** Which way y points, the range of depth, and the provoking vertex. By default those of the shader's API. */
  convention?: 'opengl' | 'vulkan' | 'webgpu';
}

export const RENDER_FIELDS = [
  ...['width', 'height', 'format', 'clearColor', 'into', 'depthTest', 'depthWrite', 'blend', 'blendConstant'],
  ...['cull', 'convention'],
  ...['attributes', 'topology', 'indices', 'vertexCount', 'instanceCount', ...BINDING_FIELDS],
];

/** Pixels are RGBA, and the top row comes first. */
export interface Picture {
  readonly width: number;
  readonly height: number;
  /** The first attachment. */
  readonly data: TexelArray;
  /** The colour attachments, by output location. An integer output gets an `Int32Array` or a `Uint32Array`. */
  readonly attachments: readonly TexelArray[];
  /** The depth buffer, if the picture was drawn with `depthTest`. */
  readonly depth: Float32Array | undefined;
}

export { LARGEST_SIDE };

/** The corners of the picture, in the directions of `gl_FragCoord`. */
const CORNERS = [0, 1, 2, 3].map((corner) => [corner & 1, corner >> 1]);

/**
 * Builds a passthrough vertex shader, which feeds each input of `fragment` from an attribute of the same name. Its
 * first variable is the position attribute.
 */
function passthroughFor(fragment: Module): Module {
  const module = new Module();
  module.addEntryPoint('vertex').fn = module.addFunction('main', VOID);
  const builder = new Builder(module, endOf(module.entry.body));
  const handOn = (name: string, type: Type, decorations: Variable['decorations']): void => {
    const input = module.addVariable(name, 'input', type);
    builder.store(module.addVariable(name, 'output', type, decorations).pointer, builder.load(input.pointer));
  };
  handOn('gl_Position', vectorOf(F32, 4), { builtin: 'position' });
  for (const { name, type, decorations } of varyingsOf(fragment, 'input')) handOn(name, type, decorations);
  builder.emit(Op.return, VOID, []);
  return module;
}

function readAttributes(
  program: Program,
  inputs: readonly Variable[],
  given: RenderOptions['attributes'] = {},
): Map<string, Required<Attribute>> {
  const known = [...new Set(program.inputs.map(({ name }) => name.replace(/[[.].*/, '')))];
  return new Map(
    Object.entries(given).flatMap(([name, attribute]) => {
      const input = inputs.find((candidate) => candidate.name === name);
      if (!input && known.includes(name)) return [];
      if (!input) throw new RangeError(`attributes: the shader has no '${name}'; it has ${known.join(', ') || 'none'}`);
      const fields = ('data' in Object(attribute) ? attribute : { data: attribute }) as Attribute;
      const {
        data,
        size = countScalars(program.declaredType(input)),
        perInstance = false,
      } = withFields(`the attribute '${name}'`, fields, ['data', 'size', 'perInstance']);
      if (typeof data !== 'object' || !(data?.length >= 0))
        throw new TypeError(`attributes: '${name}' must be a list of numbers, or { data, size }`);
      if (data.length % wholeNumber(`the size of '${name}'`, size, 1) === 0)
        return [[name, { data, size, perInstance }]];
      throw new RangeError(`attributes: '${name}' has ${data.length} numbers, which is not ${size} for each vertex`);
    }),
  );
}

function readers(
  program: Program,
  attributes: ReadonlyMap<string, Required<Attribute>>,
): Pick<DrawCall, 'attribute' | 'array'> {
  const array: DrawCall['array'] = (input) => {
    const { name, type } = input;
    const given = attributes.get(name);
    const fits = type.kind === 'vector' || given?.size === countScalars(type);
    return fits && program.declaredType(input) === type ? given : undefined;
  };
  const attribute: DrawCall['attribute'] = (input) =>
    program.reader(input, (part) => {
      const attribute = attributes.get(part);
      if (!attribute) return undefined;
      const { data, size, perInstance } = attribute;
      return (vertex, instance) => {
        const start = (perInstance ? instance : vertex) * size;
        if (start >= data.length) throw new RangeError(`attributes: '${part}' has no element ${start / size}`);
        const scalars: Scalar[] = [];
        for (let i = 0; i < size; i++) scalars.push(data[start + i]);
        return scalars;
      };
    });
  return { attribute, array };
}

/** Builds the default attribute of a full-screen draw, in which every vector of the input is (u, v, 0, 1). */
function acrossPicture(type: Type, isPosition: boolean): Required<Attribute> {
  const data = CORNERS.flatMap((corner) => {
    const components = [...corner.map((x) => (isPosition ? 2 * x - 1 : x)), 0, 1];
    return scalarsOf(assemble(type, (_, component) => components[component])) as number[];
  });
  return { data, size: data.length / CORNERS.length, perInstance: false };
}

function coveringCall(program: Program, vertex: Executable, options: RenderOptions, convention: Convention): DrawCall {
  const attributes = readAttributes(program, vertex.usage.inputs, options.attributes);
  for (const input of vertex.usage.inputs) {
    const given = attributes.get(input.name);
    attributes.set(
      input.name,
      given
        ? { ...given, perInstance: given.data.length === given.size }
        : acrossPicture(program.declaredType(input), input === vertex.module.variables[0]),
    );
  }
  const frontFacing = convention === 'opengl' ? [0, 1, 2, 3] : [0, 2, 1, 3];
  return {
    primitives: assemblePrimitives('triangle-strip', Uint32Array.from(frontFacing), convention),
    instances: 1,
    ...readers(program, attributes),
  };
}

/** The first `length` of the caller's indices, which by default count from 0. */
function verticesOf(indices: RenderOptions['indices'], length: number): Uint32Array {
  if (indices instanceof Uint32Array) return indices.subarray(0, length);
  const vertices = new Uint32Array(length);
  for (let i = 0; i < length; i++) vertices[i] = indices ? wholeNumber('an index', indices[i], 0) : i;
  return vertices;
}

function geometryCall(program: Program, vertex: Executable, options: RenderOptions, convention: Convention): DrawCall {
  const { indices, topology = 'triangle-list', instanceCount = 1, cull } = options;
  const inputs = varyingsOf(vertex.module, 'input');
  const attributes = readAttributes(program, inputs, options.attributes);
  const missing = inputs.find((input) => vertex.usage.inputs.includes(input) && !attributes.has(input.name));
  if (missing) throw new RangeError(`attributes: the shader uses '${missing.name}', which is not given`);
  const counts = [...attributes.values()].flatMap(({ data, size, perInstance }) =>
    perInstance ? [] : [data.length / size],
  );
  const length = options.vertexCount ?? indices?.length ?? Math.min(...counts);
  if (length === Infinity) throw new RangeError('no attribute says how many vertices there are: give vertexCount');
  wholeNumber('vertexCount', length, 0, indices?.length);
  return {
    primitives: assemblePrimitives(oneOf('topology', topology, TOPOLOGIES), verticesOf(indices, length), convention),
    instances: wholeNumber('instanceCount', instanceCount, 0),
    ...readers(program, attributes),
    cull: cull && oneOf('cull', cull, ['front', 'back']),
  };
}

function blankPicture(
  fragment: Module,
  { width, height, format = 'rgba8', clearColor, depthTest }: RenderOptions,
): Picture {
  const arrays = {
    float: oneOf('format', format, ['rgba8', 'float']) === 'float' ? Float32Array : Uint8ClampedArray,
    int: Int32Array,
    uint: Uint32Array,
    bool: Uint32Array,
  };
  const scalars = [F32];
  for (const { location, type } of colorOutputs(fragment)) scalars[location] = type;
  const attachments = Array.from(scalars, (scalar = F32) => {
    const data = new arrays[scalar.class](4 * width * height);
    data.set(rgba('clearColor', clearColor ?? []).map((channel) => encodeChannel(channel, unitOf(data, scalar))));
    if (clearColor) for (let done = 4; done < data.length; done *= 2) data.copyWithin(done, 0, done);
    return data;
  });
  return {
    width,
    height,
    data: attachments[0],
    attachments,
    depth: depthTest && new Float32Array(width * height).fill(1),
  };
}

/** Turns an image of `height` rows upside down, in place. */
export function flipRows(data: TexelArray, height: number): void {
  const length = data.length / height;
  const row = copyOfTexels(data.subarray(0, length));
  for (let top = 0, bottom = data.length - length; top < bottom; top += length, bottom -= length) {
    row.set(data.subarray(top, top + length));
    data.copyWithin(top, bottom, bottom + length);
    data.set(row, bottom);
  }
}

export function renderPicture(
  program: Program,
  fragment: Executable,
  options: RenderOptions,
  { api, depthRange }: { api: NonNullable<RenderOptions['convention']>; depthRange: Viewport['depthRange'] },
): Picture {
  // WebGPU draws as Vulkan does once positions are mirrored.
  const convention = api === 'webgpu' ? 'vulkan' : api;
  const width = wholeNumber('width', options.width, 1, LARGEST_SIDE);
  const height = wholeNumber('height', options.height, 1, LARGEST_SIDE);
  const other = program.executables.find(({ module }) => module.stage !== 'vertex' && module.stage !== 'fragment');
  if (other) throw new RangeError(`the CPU cannot draw with a ${other.module.stage} shader`);
  const given = program.stage('vertex');
  const vertex = given ?? interpreterEngine({}).load(passthroughFor(fragment.module));
  const call = given
    ? { ...geometryCall(program, vertex, options, convention), mirrorsY: api === 'webgpu' }
    : coveringCall(program, vertex, options, convention);
  const picture = options.into ?? blankPicture(fragment.module, options);
  if (picture.width !== width || picture.height !== height || !picture.attachments)
    throw new RangeError('into must be a picture that render has given, of the same width and height');
  const compare = options.depthTest && oneOf('depthTest', options.depthTest, Object.keys(COMPARISONS));
  if (compare && !picture.depth) throw new RangeError('into has no depth buffer: draw it with depthTest too');
  const writes = oneOf('depthWrite', options.depthWrite ?? true, [true, false]);
  // A literal that starts with a spread would get a new shape each time, and V8 would deoptimize the rasterizer.
  draw(vertex, fragment, call, {
    width,
    height,
    convention,
    depthRange,
    colors: picture.attachments,
    depth: compare && picture.depth && { data: picture.depth, compare, writes },
    blends: blendsOf(options.blend, fragment.module),
    blendConstant: rgba('blendConstant', options.blendConstant ?? []).map(Math.fround),
    isBlank: !options.into,
    // OpenGL's first row is the bottom one.
    isFlipped: convention === 'opengl',
  });
  return picture;
}
