/**
 * Fragment shaders. An item of a job is a pair of rows, with a list of the spans that triangles cover of them, in the
 * order of drawing. So threads never share a pixel. Coverage, interpolation and output all happen here, a quad at a
 * time.
 */

import { colorOutputs } from '../../../interface/color-outputs.js';
import { slotsOf } from '../../../interface/slots.js';
import type { Builtin } from '../../../ir/interface.js';
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import type { Varying } from '../../../ir/types.js';
import { Attachments, type OutputState } from './attachments.js';
import type { Code, Label } from './code.js';
import { Simd, ValueType } from './encoding.js';
import { assign, load } from './memory.js';
import { scalarAt, wordCount } from './places.js';
import { Pair, Setting, Span, surfaceAt, TriangleField } from './records.js';
import type { Driver, Fragments, Stage } from './stage.js';
import type { Variables } from './variables.js';
import { type Emitter, LANES, Word } from './word.js';

/** What the shader does, as far as it decides which fragments must run. */
export interface FragmentUsage {
  readonly inputs: readonly Variable[];
  readonly needsQuads: boolean;
  /** Fragments that fail the depth test need not run, or must not. */
  readonly testsEarly: boolean;
}

const PLANES = [0, 3, 6].map((plane) => TriangleField.weights + plane).concat(TriangleField.depth);

const COMPUTED: readonly (Builtin | undefined)[] = [
  'fragCoord',
  'helperInvocation',
  'sampleMask',
  'subgroupInvocationId',
  'subgroupSize',
];

/** The inputs that a triangle's record has, in order. */
export function interpolatedInputs({ inputs }: FragmentUsage): Variable[] {
  return inputs.filter(({ decorations }) => !COMPUTED.includes(decorations.builtin));
}

function interpolationsOf(input: Variable): Varying['interpolation'][] {
  return slotsOf(input, 'fragment').flatMap(({ type, interpolation }) =>
    new Array(type.length).fill(type.scalar.class === 'float' ? interpolation : 'flat'),
  );
}

type Interpolator = (input: Variable) => Word[];

export class FragmentStage implements Stage, Fragments {
  readonly settings: number;
  readonly stride = 2;
  readonly fragments: Fragments = this;
  private readonly attachments: Attachments;
  /** The offsets in the frame of the mask of live lanes, and of the first row of the quad. */
  private readonly liveLanes: number;
  private readonly row: number;
  /** What the entry point has computed as the quad started. */
  private started: { readonly code: Code; readonly covered: Word; readonly interpolate: Interpolator } | undefined;
  /** Where each input starts in a triangle's record. */
  private readonly fields = new Map<Variable, number>();

  constructor(
    private readonly emitter: Emitter,
    private readonly module: Module,
    private readonly variables: Variables,
    private readonly usage: FragmentUsage,
    state: OutputState,
  ) {
    this.settings = emitter.statics.take(4 * surfaceAt(state.colors.length));
    this.liveLanes = emitter.reserve(1);
    this.row = emitter.frame.take(4);
    const pixel = (): Word => this.y().mul(this.setting(Setting.pitch)).add(emitter.parameter(2));
    this.attachments = new Attachments(emitter, state, (index) => this.setting(index), pixel);
    let field = TriangleField.inputs;
    for (const input of interpolatedInputs(usage)) {
      this.fields.set(input, field);
      field += 3 * wordCount(input.type);
    }
  }

  frames(): number {
    return 1;
  }

  varies(input: Variable): boolean {
    return !this.fields.has(input) || interpolationsOf(input).some((interpolation) => interpolation !== 'flat');
  }

  input(input: Variable): Word[] | undefined {
    const isInterpolated = this.fields.has(input) && this.variables.isHeld(input);
    return isInterpolated ? this.started?.interpolate(input) : this.builtin(input);
  }

  eachQuad(body: () => void, refuel: () => void): void {
    const { emitter } = this;
    const span = emitter.scalarVariable(emitter.passed(1));
    emitter.code.loop((again) => {
      const distance = emitter.loadScalar(span, 4 * Span.next);
      emitter.code.unless(distance.eq(0).some, () => {
        span.set(span.add(distance));
        emitter.setParameter(1, span);
        // What is the same all along the span is computed here, and found again in the loop.
        for (const field of [Span.starts, Span.ends]) this.bounds(field);
        this.field(TriangleField.origin);
        for (const plane of PLANES) this.planeInRow(plane);
        const [starts, ends] = [Span.starts, Span.ends].map((field) => emitter.loadScalar(span, 4 * field));
        const left = starts.and(0xffff).min(starts.shr(16)).and(~1);
        emitter.count(left, ends.and(0xffff).max(ends.shr(16)), this.stride * emitter.quads, (x) => {
          emitter.setParameter(2, x);
          refuel();
          body();
        });
        emitter.code.jump(again);
      });
    });
  }

  private builtin({ type, decorations: { builtin } }: Variable): Word[] | undefined {
    const { emitter } = this;
    if (builtin === 'helperInvocation') return [this.live().not()];
    if (builtin === 'sampleMask') return new Array(wordCount(type)).fill(this.live().and(1));
    if (builtin === 'subgroupInvocationId') return [emitter.lanes(LANES)];
    if (builtin === 'subgroupSize') return [emitter.int(4)];
    if (builtin !== 'fragCoord') return undefined;
    const [x, y] = this.pixels().map((word) => word.op(Simd.convertS));
    return [
      x.fadd(this.module.modes.pixelCenterInteger ? 0 : 0.5),
      y.fmul(this.setting(Setting.rowScale)).fadd(this.setting(Setting.rowShift)),
      this.plane(TriangleField.depth),
      this.plane(TriangleField.weights + 6),
    ];
  }

  start(quit: Label): Word {
    const { emitter, usage } = this;
    const [x] = this.pixels();
    const [starts, ends] = [Span.starts, Span.ends].map((field) => this.bounds(field));
    const inside = x.lt(ends, true).andNot(x.lt(starts, true));
    const covered = usage.testsEarly
      ? this.attachments.testDepth(inside, () => this.depth(), this.settlesDepthEarly)
      : inside;
    emitter.code.jump(quit, covered.none);
    emitter.storeVector(emitter.parameter(0), this.liveLanes, covered);
    const interpolate = this.interpolator();
    this.started = { code: emitter.code, covered, interpolate };
    for (const input of this.fields.keys())
      if (!this.variables.isHeld(input)) assign(this.variables.place(input), interpolate(input), emitter.int(-1));
    return usage.needsQuads ? emitter.int(-1) : covered;
  }

  finish(): void {
    const { attachments, module, variables } = this;
    const read = (output: Variable, scalar: number): Word => {
      const value = variables.value(output);
      return Array.isArray(value) ? value[scalar] : load(scalarAt(value, scalar))[0];
    };
    const builtin = (name: Builtin): Word | undefined => {
      const output = this.output(name);
      return output && read(output, 0);
    };
    const kept = this.live().and(builtin('sampleMask')?.and(1).ne(0) ?? -1);
    const depth = (): Word => builtin('fragDepth') ?? this.depth();
    const lanes = this.settlesDepthEarly ? kept : attachments.testDepth(kept, depth, true);
    for (const color of colorOutputs(module)) {
      const sources = color.sources.map((channels) => channels.map((one) => one && read(one.output, one.scalar)));
      attachments.write(color, sources, lanes);
    }
  }

  quadId(): [Word, Word] {
    return [this.emitter.parameter(2), this.y()];
  }

  drive({ firstFrame, run }: Driver): void {
    const { emitter } = this;
    const frame = emitter.parameter(0).add(firstFrame);
    emitter.count(emitter.parameter(1), emitter.parameter(2), 1, (item) => {
      const pair = item.add(this.setting(Setting.firstPair));
      emitter.storeScalar(frame, this.row, pair.mul(2));
      const head = this.setting(Setting.pairs).add(pair.mul(4 * Pair.size));
      emitter.code.unless(emitter.loadScalar(head, 4 * Pair.isBlank).eq(0).some, () =>
        this.attachments.blank(pair.mul(2)),
      );
      run(frame, head, emitter.int(0));
    });
  }

  live(): Word {
    const { emitter, started } = this;
    if (started?.code === emitter.code && !this.module.mayHave(Op.discard)) return started.covered;
    return emitter.loadVector(emitter.parameter(0), this.liveLanes);
  }

  discard(lanes: Word): void {
    this.emitter.storeVector(this.emitter.parameter(0), this.liveLanes, this.live().andNot(lanes));
  }

  interpolate(input: Variable, offset: Word[]): Word[] {
    return this.builtin(input) ?? this.interpolator(offset)(input);
  }

  /** Whether the early test also writes the depth: the shader asks for that, or cannot drop a fragment later. */
  private get settlesDepthEarly(): boolean {
    const { module, usage } = this;
    if (module.modes.earlyFragmentTests) return true;
    return usage.testsEarly && !module.mayHave(Op.discard) && !this.output('sampleMask');
  }

  private output(builtin: Builtin): Variable | undefined {
    return this.module.variables.find(
      ({ space, decorations }) => space === 'output' && decorations.builtin === builtin,
    );
  }

  private interpolator(offset?: readonly Word[]): Interpolator {
    const triangle = this.triangle();
    const field = (index: number): Word => this.emitter.loadVector(triangle, 4 * index, Simd.loadSplat);
    const [b, c, sum] = [0, 3, 6].map((plane) => this.plane(TriangleField.weights + plane, offset));
    const smooth = [b.fdiv(sum), c.fdiv(sum)];
    const noperspective = [b.fmul(field(TriangleField.w)), c.fmul(field(TriangleField.w + 1))];
    return (input) =>
      interpolationsOf(input).map((interpolation, i) => {
        const [first, toSecond, toThird] = [0, 1, 2].map((k) => field((this.fields.get(input) as number) + 3 * i + k));
        const weights = interpolation === 'noperspective' ? noperspective : smooth;
        return interpolation === 'flat' ? first : first.fadd(toSecond.fmul(weights[0]).fadd(toThird.fmul(weights[1])));
      });
  }

  private setting(index: number): Word {
    return this.emitter.given(this.settings + 4 * index);
  }

  /** A word that is the same all along a span. `key` identifies it, so that it is computed only once. */
  private alongSpan(key: number, type: ValueType, build: () => Word): Word {
    const { emitter } = this;
    const local = emitter.code.once(~key, type, () => (type === ValueType.i32 ? build().scalar : build().vector));
    return new Word(emitter, local, type === ValueType.i32);
  }

  private y(): Word {
    return this.emitter.loadScalar(this.emitter.passed(0), this.row);
  }

  /** The start or the end of the covered pixels, in the row of each lane. */
  private bounds(field: Span): Word {
    const { emitter } = this;
    const both = (): Word => emitter.loadVector(emitter.parameter(1), 4 * field, Simd.loadSplat);
    return this.alongSpan(field, ValueType.v128, () =>
      both()
        .mul(emitter.lanes([2 ** 16, 2 ** 16, 1, 1]))
        .shr(16),
    );
  }

  private triangle(): Word {
    const span = this.emitter.parameter(1);
    return this.alongSpan(Span.triangle, ValueType.i32, () =>
      span.add(this.emitter.loadScalar(span, 4 * Span.triangle)),
    );
  }

  private field(index: number): Word {
    const load = (): Word => this.emitter.loadVector(this.triangle(), 4 * index, Simd.loadSplat);
    return this.alongSpan(Span.size + index, ValueType.v128, load);
  }

  /** The x and y of each lane. */
  private pixels(): Word[] {
    const { emitter } = this;
    return [emitter.parameter(2).add(emitter.lanes([0, 1, 0, 1])), this.y().add(emitter.lanes([0, 0, 1, 1]))];
  }

  private fromOrigin(axis: number): Word {
    return this.pixels()
      [axis].sub(this.field(TriangleField.origin + axis))
      .op(Simd.convertS);
  }

  /** A plane's value in the row of each lane, at the x of the origin, and its slope along x. */
  private planeInRow(index: number): Word[] {
    const inRow = (): Word => this.field(index).fadd(this.field(index + 2).fmul(this.fromOrigin(1)));
    return [this.alongSpan(Span.size + TriangleField.inputs + index, ValueType.v128, inRow), this.field(index + 1)];
  }

  /** A plane's value at the centre of each pixel, or at an offset from there. */
  private plane(index: number, offset?: readonly Word[]): Word {
    const [inRow, alongX] = this.planeInRow(index);
    const value = inRow.fadd(alongX.fmul(this.fromOrigin(0)));
    return offset ? value.fadd(alongX.fmul(offset[0]).fadd(this.field(index + 2).fmul(offset[1]))) : value;
  }

  private depth(): Word {
    return this.plane(TriangleField.depth);
  }
}
