/** Plays a Shadertoy project frame by frame: buffers A to D, then the cube, then the image. */
import { checkOptions, NUMBER, type OptionTable } from '../../driver/option-checks.js';
import { getOrInsert } from '../../ir/collections.js';
import type { UniformValue } from '../../reflect/uniforms.js';
import type { Diagnostic } from '../../source/diagnostics.js';
import { oneOf, wholeNumber, withFields } from '../arguments.js';
import type { TextureData } from '../bindings.js';
import { flipRows, LARGEST_SIDE, type Picture, type RenderOptions } from '../render.js';
import { LOAD_OPTIONS, type LoadOptions } from '../shader.js';
import type { Trace } from '../trace/entries.js';
import type { PixelTraceOptions } from '../trace/options.js';
import { FeedbackBuffer, pictureOf } from './buffer.js';
import type { Input } from './channels.js';
import { type Controls, type Held, nextControls, untouchedControls } from './controls.js';
import { bindingsFor, hasUniform, loadPass, type Pass, traceOfTabs } from './pass.js';
import { FACE_AXES, FACE_UNIFORM } from './preamble.js';
import {
  BUFFER_NAMES,
  type BufferName,
  CUBE_SIZE,
  LARGEST_CUBE,
  PASS_NAMES,
  type PassName,
  type ShadertoyProject,
} from './project.js';
import { type Clock, clockUniforms } from './uniforms.js';

export interface ShadertoyOptions extends LoadOptions {
  /** The size of the image and of buffers A to D. */
  width: number;
  height: number;
  /** The time of frame 0, in seconds. */
  time?: number;
  /** Frames a second; 60 by default. */
  fps?: number;
  /** The side of Cube A. By default it is 1024, as on the site. */
  cubeSize?: number;
}

export interface ShadertoyFrame extends Held {
  /** Values for this frame, in each pass that has the uniform. They replace those that tepui sets. */
  uniforms?: Readonly<Record<string, UniformValue>>;
}

export interface ShadertoyTraceOptions extends ShadertoyFrame, Pick<PixelTraceOptions, 'operations' | 'maxEntries'> {
  /** `image` by default. */
  pass?: PassName;
  /** The column and the row in what `render` or `buffer` returns. */
  pixel: readonly number[];
}

export interface Shadertoy {
  /** The number of the next frame, from 0. */
  readonly frame: number;
  /** The compiler's warnings. */
  readonly diagnostics: readonly Diagnostic[];
  /** Runs the next frame, and returns its image. */
  render(frame?: ShadertoyFrame): Promise<Picture>;
  /** Runs as much of the next frame as later frames depend on. */
  skip(frame?: ShadertoyFrame): Promise<void>;
  /** Copies a buffer as the last frame left it, in floats. A cube's faces are one below another. */
  buffer(name: BufferName): Picture;
  /** Lists the values that each line computes for one pixel of a pass in the next frame, which is still to be run. */
  trace(options: ShadertoyTraceOptions): Promise<Trace>;
}

export class ShadertoyPlayer implements Shadertoy {
  frame = 0;
  readonly diagnostics: readonly Diagnostic[];
  readonly passes: readonly Pass[];
  private readonly width: number;
  private readonly height: number;
  private readonly cubeSize: number;
  private readonly clock: Clock;
  private readonly buffers = new Map<BufferName, FeedbackBuffer>();
  /** The canvas keeps its pixels from one frame to the next, which an image that discards can see. */
  private readonly canvas: Picture;
  private controls: Controls = untouchedControls();
  /** The last frame that was asked for. Each waits for the one before. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(project: ShadertoyProject, options: ShadertoyOptions) {
    const sizes = { width: NUMBER, height: NUMBER, time: NUMBER, fps: NUMBER, cubeSize: NUMBER };
    checkOptions('loadShadertoy', options, { ...LOAD_OPTIONS, ...sizes } satisfies OptionTable<ShadertoyOptions>);
    const { width, height, time = 0, fps = 60, cubeSize = CUBE_SIZE, ...rest } = options;
    this.width = wholeNumber('width', width, 1, LARGEST_SIDE);
    this.height = wholeNumber('height', height, 1, LARGEST_SIDE);
    this.cubeSize = wholeNumber('cubeSize', cubeSize, 1, LARGEST_CUBE);
    if (!(fps > 0 && Number.isFinite(fps + time)))
      throw new RangeError('fps must be more than 0, and time and fps must be finite');
    this.clock = { time, fps };
    if (withFields('a Shadertoy project', project, ['common', ...PASS_NAMES, 'order']).image === undefined)
      throw new TypeError('a Shadertoy project needs the pass image');
    const first = Array.from(project.order ?? [], (name) => oneOf('a name in order', name, BUFFER_NAMES));
    const names = [...new Set([...first, ...PASS_NAMES])].filter((name) => project[name] !== undefined);
    this.passes = names.map((name) => loadPass(project, name, rest));
    // Each pass repeats the warnings about Common.
    const all = this.passes.flatMap(({ diagnostics }) => diagnostics);
    this.diagnostics = [...new Map(all.map((one) => [JSON.stringify(one), one])).values()];
    const pixels = new Uint8ClampedArray(4 * width * height);
    for (let alpha = 3; alpha < pixels.length; alpha += 4) pixels[alpha] = 0xff;
    this.canvas = pictureOf(width, height, pixels);
  }

  render(frame: ShadertoyFrame = {}): Promise<Picture> {
    return this.inTurn(async () => {
      await this.advance(frame, true);
      return pictureOf(this.width, this.height, this.canvas.data.slice());
    });
  }

  skip(frame: ShadertoyFrame = {}): Promise<void> {
    return this.inTurn(() => this.advance(frame, false));
  }

  buffer(name: BufferName): Picture {
    const { width, height, faces } = this.bufferNamed(oneOf('the name of a buffer', name, BUFFER_NAMES));
    const data = this.bufferNamed(name).texture().data.slice();
    // The first row of a cube's face is its top one.
    if (faces === 1) flipRows(data, height);
    return pictureOf(width, height * faces, data);
  }

  trace(options: ShadertoyTraceOptions): Promise<Trace> {
    return this.inTurn(async () => {
      const { pass: name = 'image', pixel, operations, maxEntries, ...frame } = options;
      const names = this.passes.map((one) => one.name);
      const index = names.indexOf(oneOf('pass', name, names));
      const pass = this.passes[index];
      const { height, faces } = name === 'image' ? { height: this.height, faces: 1 } : this.bufferNamed(name);
      if (!Array.isArray(pixel)) throw new TypeError('pixel must be [x, y]');
      const y = wholeNumber("the pixel's y", pixel[1] ?? 0, 0, height * faces - 1);
      const row = name === 'image' || name === 'cubeA' ? y % height : height - 1 - y;
      const controls = this.controlsIn(frame);
      const earlier = this.passes.slice(0, index);
      const undos = earlier.map((one) => this.bufferNamed(one.name as BufferName).checkpoint());
      try {
        await this.draw(earlier, controls, frame);
        const call = this.drawCall(pass, Math.floor(y / height), controls, frame);
        return traceOfTabs(await pass.shader.trace({ ...call, pixel: [pixel[0], row], operations, maxEntries }));
      } finally {
        for (const undo of undos) undo();
      }
    });
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  /** A buffer that is read but has no pass stays zero. */
  private bufferNamed(name: BufferName): FeedbackBuffer {
    const { width, height, cubeSize } = this;
    return getOrInsert(this.buffers, name, () =>
      name === 'cubeA' ? new FeedbackBuffer(cubeSize, cubeSize, 6) : new FeedbackBuffer(width, height, 1),
    );
  }

  private async advance(frame: ShadertoyFrame, needsImage: boolean): Promise<void> {
    const controls = this.controlsIn(frame);
    const passes = this.passes.filter(({ name, discards }) => name !== 'image' || needsImage || discards);
    await this.draw(passes, controls, frame);
    this.controls = controls;
    this.frame++;
  }

  /** Checks what the caller gave for a frame, and returns the state of the mouse and the keyboard in it. */
  private controlsIn(frame: ShadertoyFrame): Controls {
    const { uniforms = {}, ...held } = withFields('a frame', frame, ['mouse', 'keys', 'uniforms']);
    const unknown = Object.keys(uniforms).find((name) => !this.passes.some((pass) => hasUniform(pass, name)));
    if (unknown !== undefined) throw new RangeError(`uniforms: no pass has '${unknown}'`);
    return nextControls(this.controls, held);
  }

  /** Runs passes in order. If one fails, the buffers are left as they were. */
  private async draw(passes: readonly Pass[], controls: Controls, frame: ShadertoyFrame): Promise<void> {
    const drawn: FeedbackBuffer[] = [];
    try {
      for (const pass of passes) {
        const buffer = pass.name === 'image' ? undefined : this.bufferNamed(pass.name);
        for (let face = 0; face < (buffer?.faces ?? 1); face++)
          await pass.shader.render(this.drawCall(pass, face, controls, frame));
        buffer?.swap();
        if (buffer) drawn.push(buffer);
      }
    } catch (error) {
      for (const buffer of drawn) buffer.swap();
      throw error;
    }
  }

  private drawCall(pass: Pass, face: number, controls: Controls, frame: ShadertoyFrame): RenderOptions {
    const textureOf = ({ source, sampler }: Input): TextureData | undefined => {
      if (source === 'keyboard') return controls.keyboard;
      return typeof source === 'string' ? this.bufferNamed(source).texture(sampler.mipmapFilter !== 'none') : source;
    };
    const into = pass.name === 'image' ? this.canvas : this.bufferNamed(pass.name).target(face);
    const { width, height } = into;
    const own = { iResolution: [width, height, 1], iMouse: controls.iMouse, [FACE_UNIFORM]: FACE_AXES[face] };
    const uniforms = { ...clockUniforms(this.frame, this.clock), ...own, ...frame.uniforms };
    // Vulkan's convention stores the row at `gl_FragCoord.y` 0 first, which is how a texture is read.
    const convention = pass.name === 'image' ? 'opengl' : 'vulkan';
    return { ...bindingsFor(pass, textureOf, uniforms), width, height, into, convention };
  }
}

/**
 * Compiles the passes of a Shadertoy project. Throws a `CompileError` that names the tab and its line.
 *
 *     const toy = loadShadertoy({ bufferA: { code, channels: ['bufferA'] }, image }, { width: 640, height: 360 });
 *     const { data } = await toy.render({ mouse: [320, 180] });
 */
export function loadShadertoy(project: ShadertoyProject, options: ShadertoyOptions): Shadertoy {
  return new ShadertoyPlayer(project, options);
}
