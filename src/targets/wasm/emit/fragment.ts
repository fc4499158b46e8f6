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
import { Simd } from './encoding.js';
import { assign, load } from './memory.js';
import { scalarAt, wordCount } from './places.js';
import { LARGEST_SIDE, Pair, Setting, surfaceAt, TriangleField } from './records.js';
import { QUAD_WIDTH, Spans } from './spans.js';
import type { Driver, Fragments, Stage } from './stage.js';
import type { Variables } from './variables.js';
import { type Emitter, LANES, type Word } from './word.js';

/** What the shader does, as far as it decides which fragments must run. */
export interface FragmentUsage {
  readonly inputs: readonly Variable[];
  readonly needsQuads: boolean;
  /** Fragments that fail the depth test need not run, or must not. */
  readonly testsEarly: boolean;
  readonly hasEffects: boolean;
  readonly dependsOnInvocation: boolean;
}

/** The bytes of a word for each pixel in two rows of the widest picture. */
const TWO_ROWS = 8 * (LARGEST_SIDE + 8);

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
  readonly stride = QUAD_WIDTH;
  readonly fragments: Fragments = this;
  private readonly attachments: Attachments;
  private readonly spans: Spans;
  /** The offset in the frame of the mask of live lanes. */
  private readonly liveLanes: number;
  /** If the depth is settled for all spans before any is shaded: the offset in the frame of each pixel's winning span. */
  readonly winners: number | undefined;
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
    isCostly: boolean,
  ) {
    this.settings = emitter.statics.take(4 * surfaceAt(state.colors.length));
    this.liveLanes = emitter.reserve(1);
    this.spans = new Spans(emitter);
    this.winners = isCostly && this.onlyLastShows(state) ? emitter.frame.take(TWO_ROWS) : undefined;
    const pixel = (): Word => this.spans.y().mul(this.setting(Setting.pitch)).add(emitter.parameter(2));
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
    const { emitter, spans, winners } = this;
    const head = emitter.scalarVariable(emitter.passed(1));
    if (winners !== undefined) spans.walk(head, () => this.contest(winners));
    spans.walk(head, () => {
      refuel();
      body();
    });
  }

  private builtin({ type, decorations: { builtin } }: Variable): Word[] | undefined {
    const { emitter } = this;
    if (builtin === 'helperInvocation') return [this.live().not()];
    if (builtin === 'sampleMask') return new Array(wordCount(type)).fill(this.live().and(1));
    if (builtin === 'subgroupInvocationId') return [emitter.lanes(LANES)];
    if (builtin === 'subgroupSize') return [emitter.int(4)];
    if (builtin !== 'fragCoord') return undefined;
    const [x, y] = [0, 1].map((axis) => this.spans.pixels(axis).op(Simd.convertS));
    return [
      x.fadd(this.module.modes.pixelCenterInteger ? 0 : 0.5),
      y.fmul(this.setting(Setting.rowScale)).fadd(this.setting(Setting.rowShift)),
      this.depth(),
      this.spans.plane(TriangleField.weights + 6),
    ];
  }

  start(quit: Label): Word {
    const { emitter, usage } = this;
    const covered = this.visible();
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
      return Array.isArray(value) ? value[scalar].contents : load(scalarAt(value, scalar))[0];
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
    return [this.emitter.parameter(2), this.spans.y()];
  }

  drive({ firstFrame, run }: Driver): void {
    const { emitter } = this;
    const frame = emitter.parameter(0).add(firstFrame);
    emitter.count(emitter.parameter(1), emitter.parameter(2), 1, (item) => {
      const pair = item.add(this.setting(Setting.firstPair));
      emitter.storeScalar(frame, this.spans.row, pair.mul(2));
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

  /** The lanes that the span covers, less those that are known to be hidden. */
  private visible(): Word {
    const { emitter, spans, winners } = this;
    if (winners !== undefined) return emitter.loadVector(this.winnersOfQuad(), winners).eq(emitter.parameter(1));
    if (!this.usage.testsEarly) return spans.covered();
    return this.attachments.testDepth(spans.covered(), () => this.depth(), this.settlesDepthEarly);
  }

  /** Tests and writes the depth, and notes the span in the pixels that pass. */
  private contest(winners: number): void {
    const { emitter } = this;
    const [span, address] = [emitter.parameter(1), this.winnersOfQuad()];
    const passed = this.attachments.testDepth(this.spans.covered(), () => this.depth(), true);
    const old = emitter.loadVector(address, winners);
    // In an earlier round, a span at this same address may have won a pixel.
    emitter.storeVector(address, winners, passed.pick(span, old.andNot(old.eq(span))));
  }

  private winnersOfQuad(): Word {
    return this.emitter.passed(0).add(this.emitter.parameter(2).mul(8));
  }

  /** Whether a pixel shows only the last fragment to pass the depth test, so that no other need be shaded. */
  private onlyLastShows({ depth, colors }: OutputState): boolean {
    const { inputs, hasEffects, dependsOnInvocation } = this.usage;
    const readsCoverage = inputs.some(
      ({ decorations: { builtin } }) => builtin === 'helperInvocation' || builtin === 'sampleMask',
    );
    if (hasEffects || dependsOnInvocation || readsCoverage || colors.some((color) => color?.blend)) return false;
    return Boolean(depth?.writes) && this.usage.testsEarly && !this.mayDrop;
  }

  private get mayDrop(): boolean {
    return this.module.mayHave(Op.discard) || this.output('sampleMask') !== undefined;
  }

  /** Whether the early test also writes the depth: the shader asks for that, or cannot drop a fragment later. */
  private get settlesDepthEarly(): boolean {
    return this.module.modes.earlyFragmentTests === true || (this.usage.testsEarly && !this.mayDrop);
  }

  private output(builtin: Builtin): Variable | undefined {
    return this.module.variables.find(
      ({ space, decorations }) => space === 'output' && decorations.builtin === builtin,
    );
  }

  private interpolator(offset?: readonly Word[]): Interpolator {
    const field = (index: number): Word => this.spans.load(index);
    const [b, c, sum] = [0, 3, 6].map((plane) => this.spans.plane(TriangleField.weights + plane, offset));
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

  private depth(): Word {
    return this.spans.plane(TriangleField.depth);
  }
}
