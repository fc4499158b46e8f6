/** The options of `Shader.trace`, and the copies that keep a trace from changing what the caller gave. */
import { BOOLEAN, checkOptions, NUMBER } from '../../driver/option-checks.js';
import { workgroupSize } from '../../interface/sizes.js';
import { getOrInsert } from '../../ir/collections.js';
import { keysOf } from '../../reflect/lookup.js';
import { wholeNumber, withFields } from '../arguments.js';
import { BINDING_FIELDS, type Bindings, isTexelArray, viewOf } from '../bindings.js';
import type { Extent, Focus } from '../engine.js';
import type { Program } from '../program.js';
import { type Picture, RENDER_FIELDS, type RenderOptions } from '../render.js';
import { copyOfTexels } from '../texture.js';
import type { Request } from './tracer.js';

interface Detail {
  /** Also lists each operation within an expression, with its operands. */
  operations?: boolean;
  /** The shader is stopped after this many entries; 500,000 by default. */
  maxEntries?: number;
}

export interface InvocationTraceOptions extends Bindings, Detail {
  /** The global invocation id. Coordinates that are left out are 0. */
  invocation: readonly number[];
  /** The numbers of workgroups, as for `dispatch`. By default just enough to hold the invocation. */
  groups?: readonly number[];
}

export interface PixelTraceOptions extends RenderOptions, Detail {
  /** The column and the row in the picture, from its top left corner. */
  pixel: readonly number[];
}

export interface VertexTraceOptions extends RenderOptions, Detail {
  /** The index of the vertex. */
  vertex: number;
  instance?: number;
}

export type TraceOptions = InvocationTraceOptions | PixelTraceOptions | VertexTraceOptions;

const FIELDS = {
  invocation: ['groups', ...BINDING_FIELDS],
  pixel: RENDER_FIELDS,
  vertex: ['instance', ...RENDER_FIELDS],
};

export function checkTraceOptions(options: TraceOptions): void {
  const [subject, ...others] = Object.entries(FIELDS).filter(([field]) => field in Object(options));
  if (!subject || others.length > 0) throw new TypeError('trace needs one of the options invocation, pixel and vertex');
  withFields('the options of trace', options, [subject[0], 'operations', 'maxEntries', ...subject[1]]);
  const { operations, maxEntries } = options;
  checkOptions('trace', { operations, maxEntries }, { operations: BOOLEAN, maxEntries: NUMBER });
}

function positionIn(name: string, given: readonly number[], extent: readonly number[]): number[] {
  if (!Array.isArray(given) || given.length > extent.length)
    throw new TypeError(`${name} must be a list of up to ${extent.length} coordinates`);
  return extent.map((size, axis) => wholeNumber(`the ${name}'s ${'xyz'[axis]}`, given[axis] ?? 0, 0, size - 1));
}

/** The fewest workgroups that hold the invocation. */
export function groupsAround({ invocation }: InvocationTraceOptions, { executables }: Program): number[] {
  const id = positionIn('invocation', invocation, [2 ** 32, 2 ** 32, 2 ** 32]);
  return workgroupSize(executables[0].module).map((size, axis) => Math.floor(id[axis] / size) + 1);
}

export function invocationFocus({ invocation }: InvocationTraceOptions, program: Program, groups: Extent): Focus {
  const extent = workgroupSize(program.executables[0].module).map((size, axis) => size * groups[axis]);
  return { stage: 'compute', position: positionIn('invocation', invocation, extent) };
}

export function drawFocus(options: PixelTraceOptions | VertexTraceOptions, program: Program): Focus {
  if ('pixel' in options) {
    const extent = [wholeNumber('width', options.width, 1), wholeNumber('height', options.height, 1)];
    return { stage: 'fragment', position: positionIn('pixel', options.pixel, extent) };
  }
  if (!program.stage('vertex')) throw new TypeError('to trace a vertex, load { vertex, fragment }');
  const { vertex, instance = 0 } = options;
  return { stage: 'vertex', position: [wholeNumber('vertex', vertex, 0), wholeNumber('instance', instance, 0)] };
}

export function requestOf({ operations = false, maxEntries = 500_000 }: Detail, focus: Focus): Request {
  return { focus, operations, maxEntries: wholeNumber('maxEntries', maxEntries, 1) };
}

/** Replaces the buffers and the storage images with copies. What shared its memory still does. */
export function withCopies({ bindings }: Program, given: Bindings): Bindings {
  const copies = new Map<ArrayBufferLike, ArrayBufferLike>();
  const buffers = Object.entries(given.buffers ?? {}).map(([key, bytes]) => {
    const { buffer, byteOffset, byteLength } = viewOf(bytes, key);
    const copy = getOrInsert(copies, buffer, () => buffer.slice(0));
    return [key, new DataView(copy, byteOffset, byteLength)];
  });
  const images = bindings.filter(({ kind }) => kind === 'storage-texture').flatMap(keysOf);
  const written = images.map((key) => given.textures?.[key]?.data).filter((data) => data && isTexelArray(data));
  const texels = new Map(written.map((data) => [data, data && copyOfTexels(data)]));
  const textures = Object.entries(given.textures ?? {}).map(([key, texture]) => [
    key,
    texels.has(texture?.data) ? { ...texture, data: texels.get(texture.data) } : texture,
  ]);
  return { ...given, buffers: Object.fromEntries(buffers), textures: Object.fromEntries(textures) };
}

export function copyOfPicture(picture: Picture): Picture {
  return { ...picture, attachments: picture.attachments?.map(copyOfTexels), depth: picture.depth?.slice() };
}
