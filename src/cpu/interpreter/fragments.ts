/** The interpreter's fragment stage: batches a primitive's pixels, shades them, and writes colour and depth. */

import { colorOutputs } from '../../interface/color-outputs.js';
import type { Variable } from '../../ir/nodes.js';
import { filledWith, partsOf, type Value } from '../../ir/values.js';
import { BATCH_SIZE, type Batch, type Callable, type FragmentSink, type Observer } from '../engine.js';
import { outputsOf } from '../raster/draw.js';
import { type Framebuffer, fragCoordRows, storedRow } from '../raster/framebuffer.js';
import type { Primitive, Vector } from '../raster/primitive.js';
import type { Varyings, Weights } from '../raster/varyings.js';
import { COMPARISONS } from '../texture.js';
import { ColorTarget } from './color-target.js';

/** The built-in inputs that may differ between the fragments of a primitive. */
const PER_FRAGMENT = ['fragCoord', 'pointCoord', 'helperInvocation', 'sampleMask', 'subgroupInvocationId'];

export class FragmentStage implements Batch, FragmentSink {
  size = 0;
  observed: number | undefined;
  readonly helpers = new Uint8Array(BATCH_SIZE);
  private readonly x = new Int32Array(BATCH_SIZE);
  private readonly y = new Int32Array(BATCH_SIZE);
  private readonly weights: (Weights | undefined)[] = [];
  private primitive!: Primitive;
  private readonly targets: readonly ColorTarget[];
  private readonly depthOutput: Variable | undefined;
  private readonly maskOutput: Variable | undefined;
  /** Whether the shader has no side effects, and its result depends only on the varyings. */
  private readonly isPure: boolean;

  constructor(
    private readonly shader: Callable,
    private readonly varyings: Varyings,
    private readonly framebuffer: Framebuffer,
    private readonly observer?: Observer,
  ) {
    const outputs = outputsOf(shader);
    const { inputs, hasEffects, dependsOnInvocation } = shader.usage;
    this.targets = colorOutputs(shader.module).flatMap((color) => {
      const data = framebuffer.colors[color.location];
      return data ? [new ColorTarget(color, data, framebuffer)] : [];
    });
    this.depthOutput = outputs.find(({ decorations }) => decorations.builtin === 'fragDepth');
    this.maskOutput = outputs.find(({ decorations }) => decorations.builtin === 'sampleMask');
    this.isPure =
      !hasEffects &&
      !dependsOnInvocation &&
      !inputs.some(({ decorations }) => PER_FRAGMENT.includes(decorations.builtin ?? ''));
  }

  draw(primitive: Primitive): void {
    this.primitive = primitive;
    if (this.observer) {
      if (this.observer.focus.stage === 'fragment') this.drawPixel(this.observer.focus.position);
      return;
    }
    if (this.isPure && !this.framebuffer.depth && this.varyings.areConstant(primitive)) {
      this.drawConstant(primitive);
      return;
    }
    const { firstRow, endRow, starts, ends } = primitive;
    const step = this.shader.usage.needsQuads ? 2 : 1;
    for (let y = firstRow & -step; y < endRow; y += step) {
      const lower = y + step - 1;
      const end = Math.max(ends[y], ends[lower]);
      for (let x = Math.min(starts[y], starts[lower]) & -step; x < end; x += step) {
        this.add(x, y);
        if (this.size === BATCH_SIZE) this.flush();
      }
    }
    this.flush();
  }

  finish(): void {}

  input(variable: Variable, lane: number, offset?: Vector): Value | undefined {
    const { primitive } = this;
    const { builtin } = variable.decorations;
    if (builtin === 'fragCoord') return this.fragCoord(lane);
    if (builtin === 'frontFacing') return primitive.frontFacing;
    if (builtin === 'pointCoord' && primitive.isPoint)
      return this.weightsAt(lane, [0, 0]).smooth.slice(1).map(Math.fround);
    if (builtin === 'primitiveId') return primitive.id;
    if (builtin === 'samplePosition') return [0.5, 0.5];
    if (builtin === 'sampleMask') return filledWith(variable.type, 1 - this.helpers[lane]);
    this.weights[lane] ??= this.weightsAt(lane, [0, 0]);
    return this.varyings.interpolate(variable, primitive, offset ? this.weightsAt(lane, offset) : this.weights[lane]);
  }

  pixel(lane: number): Vector {
    return [this.x[lane], this.y[lane]];
  }

  describe(lane: number): string {
    const [x, y] = this.fragCoord(lane);
    return `the fragment at (${x}, ${y})`;
  }

  /** Shades one pixel for the observer, with the rest of its quad if it needs that. */
  private drawPixel([x, row]: Vector): void {
    const y = storedRow(this.framebuffer, row);
    if (!this.primitive.covers(x, y)) return;
    const alignment = this.shader.usage.needsQuads ? ~1 : ~0;
    this.observed = (x & ~alignment) + 2 * (y & ~alignment);
    this.add(x & alignment, y & alignment);
    this.flush();
  }

  /** Shades one fragment, and fills the whole primitive with its result. */
  private drawConstant(primitive: Primitive): void {
    const { firstRow, starts } = primitive;
    const alignment = this.shader.usage.needsQuads ? ~1 : ~0;
    this.add(starts[firstRow] & alignment, firstRow & alignment);
    const lane = this.helpers.indexOf(0);
    this.shader.shade(this);
    if (this.survives(lane)) {
      for (const target of this.targets)
        target.fill(
          primitive,
          target.gather((output) => this.shader.output(output, lane)),
        );
    }
    this.size = 0;
  }

  /** Adds a pixel, or the quad that starts there, to the batch, unless all of it is uncovered or hidden. */
  private add(left: number, top: number): void {
    const count = this.shader.usage.needsQuads ? 4 : 1;
    const commits = this.shader.module.modes.earlyFragmentTests === true;
    let shows = false;
    for (let i = 0; i < count; i++) {
      const lane = this.size + i;
      this.x[lane] = left + (i & 1);
      this.y[lane] = top + (i >> 1);
      this.weights[lane] = undefined;
      const covered = this.primitive.covers(this.x[lane], this.y[lane]);
      const live = covered && (!this.shader.usage.testsEarly || this.testDepth(lane, commits));
      this.helpers[lane] = Number(!live);
      shows ||= live;
    }
    if (shows) this.size += count;
  }

  private flush(): void {
    if (this.size === 0) return;
    const { shader, targets } = this;
    shader.shade(this);
    for (let lane = 0; lane < this.size; lane++) {
      if (!this.survives(lane)) continue;
      if (!shader.module.modes.earlyFragmentTests && !this.testDepth(lane, true, this.depthOutput)) continue;
      if (lane === this.observed) this.observer?.draw();
      const read = (output: Variable): Value => shader.output(output, lane);
      for (const target of targets) target.write(this.x[lane], this.y[lane], target.gather(read));
    }
    this.size = 0;
  }

  private survives(lane: number): boolean {
    if (this.helpers[lane]) return false;
    return !this.maskOutput || (Number(partsOf(this.shader.output(this.maskOutput, lane))[0]) & 1) === 1;
  }

  private testDepth(lane: number, commits: boolean, output?: Variable): boolean {
    const { depth, width } = this.framebuffer;
    if (!depth) return true;
    const [x, y] = [this.x[lane], this.y[lane]];
    const given = output ? Number(this.shader.output(output, lane)) : this.primitive.depthAt(x + 0.5, y + 0.5);
    const z = Math.max(0, Math.min(given, 1));
    const pixel = storedRow(this.framebuffer, y) * width + x;
    if (!COMPARISONS[depth.compare](z, depth.data[pixel])) return false;
    if (commits && depth.writes) depth.data[pixel] = z;
    return true;
  }

  private fragCoord(lane: number): Vector {
    const { modes } = this.shader.module;
    const { primitive } = this;
    const [x, y] = [this.x[lane] + 0.5, this.y[lane] + 0.5];
    const [scale, shift] = fragCoordRows(this.framebuffer, modes);
    const weights = primitive.weightsAt(x, y);
    const position = [modes.pixelCenterInteger ? x - 0.5 : x, this.y[lane] * scale + shift];
    return [...position, primitive.depthAt(x, y), Math.fround(weights[0] + weights[1] + weights[2])];
  }

  private weightsAt(lane: number, offset: Vector): Weights {
    const { primitive } = this;
    const [a, b, c] = primitive.weightsAt(this.x[lane] + 0.5 + offset[0], this.y[lane] + 0.5 + offset[1]);
    const sum = a + b + c;
    return {
      smooth: [a / sum, b / sum, c / sum],
      noperspective: [a, b, c].map((weight, corner) => weight * primitive.coordinate(corner, 3)),
    };
  }
}
