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
import type { Label } from './code.js';
import { Simd } from './encoding.js';
import { assign, load } from './memory.js';
import { scalarAt, wordCount } from './places.js';
import { Setting, Span, TriangleField } from './records.js';
import type { Driver, Fragments, Stage } from './stage.js';
import type { Variables } from './variables.js';
import { type Emitter, LANES, type Word } from './word.js';

/** What the shader does, as far as it decides which fragments must run. */
export interface FragmentUsage {
  readonly inputs: readonly Variable[];
  readonly needsQuads: boolean;
  /** Fragments that fail the depth test need not run, or must not. */
  readonly testsEarly: boolean;
}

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

export class FragmentStage implements Stage, Fragments {
  readonly settings: number;
  readonly fragments: Fragments = this;
  private readonly attachments: Attachments;
  /** The offset in the frame of the mask of live lanes. */
  private readonly liveLanes: number;
  /** Where each input starts in a triangle's record. */
  private readonly fields = new Map<Variable, number>();

  constructor(
    private readonly emitter: Emitter,
    private readonly module: Module,
    private readonly variables: Variables,
    private readonly usage: FragmentUsage,
    state: OutputState,
  ) {
    this.settings = emitter.statics.take(4 * (Setting.attachments + state.colors.length));
    this.liveLanes = emitter.frame.take(16);
    const pixel = (): Word => this.span(Span.y).mul(this.setting(Setting.pitch)).add(emitter.parameter(2));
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

  input({ type, decorations: { builtin } }: Variable): Word[] | undefined {
    const { emitter } = this;
    if (builtin === 'helperInvocation') return [this.live().not()];
    if (builtin === 'sampleMask') return new Array(wordCount(type)).fill(this.live().and(1));
    if (builtin === 'subgroupInvocationId') return [emitter.lanes(LANES)];
    if (builtin === 'subgroupSize') return [emitter.int(4)];
    if (builtin !== 'fragCoord') return undefined;
    const [x, y] = this.pixels().map((word) => word.op(Simd.convertS));
    const at = this.fromOrigin();
    return [
      x.fadd(this.module.modes.pixelCenterInteger ? 0 : 0.5),
      y.fmul(this.setting(Setting.rowScale)).fadd(this.setting(Setting.rowShift)),
      this.plane(TriangleField.depth, at),
      this.plane(TriangleField.weights + 6, at),
    ];
  }

  start(quit: Label): Word {
    const { emitter, usage } = this;
    const [x] = this.pixels();
    const [starts, ends] = [Span.starts, Span.ends].map((field) => emitter.loadVector(emitter.parameter(1), 4 * field));
    const inside = x.lt(ends, true).andNot(x.lt(starts, true));
    const covered = usage.testsEarly
      ? this.attachments.testDepth(inside, () => this.depth(), this.settlesDepthEarly)
      : inside;
    emitter.code.jump(quit, covered.none);
    emitter.storeVector(emitter.parameter(0), this.liveLanes, covered);
    const interpolate = this.interpolator(this.fromOrigin());
    for (const input of this.fields.keys()) assign(this.variables.place(input), interpolate(input), emitter.int(-1));
    return usage.needsQuads ? emitter.int(-1) : covered;
  }

  finish(): void {
    const { attachments, module, variables } = this;
    const read = (output: Variable, scalar: number): Word => load(scalarAt(variables.place(output), scalar))[0];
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
    return [this.emitter.parameter(2), this.span(Span.y)];
  }

  drive({ firstFrame, refuel, run }: Driver): void {
    const { emitter } = this;
    const frame = emitter.parameter(0).add(firstFrame);
    emitter.count(emitter.parameter(1), emitter.parameter(2), 1, (rows) => {
      const span = emitter.scalarVariable(this.setting(Setting.spans).add(rows.mul(4)));
      const field = (index: Span): Word => emitter.loadScalar(span, 4 * index);
      emitter.code.loop((again) => {
        const distance = field(Span.next);
        emitter.code.unless(distance.eq(0).some, () => {
          span.set(span.add(distance));
          emitter.count(field(Span.left), field(Span.right), 2, (x) => {
            refuel();
            run(frame, span, x);
          });
          emitter.code.jump(again);
        });
      });
    });
  }

  live(): Word {
    return this.emitter.loadVector(this.emitter.parameter(0), this.liveLanes);
  }

  discard(lanes: Word): void {
    this.emitter.storeVector(this.emitter.parameter(0), this.liveLanes, this.live().andNot(lanes));
  }

  interpolate(input: Variable, offset: Word[]): Word[] {
    return this.input(input) ?? this.interpolator(this.fromOrigin().map((word, i) => word.fadd(offset[i])))(input);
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

  private interpolator(at: readonly Word[]): (input: Variable) => Word[] {
    const triangle = this.triangle();
    const field = (index: number): Word => this.emitter.loadVector(triangle, 4 * index, Simd.loadSplat);
    const [b, c, sum] = [0, 3, 6].map((plane) => this.plane(TriangleField.weights + plane, at, triangle));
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

  private span(field: Span): Word {
    return this.emitter.loadScalar(this.emitter.parameter(1), 4 * field);
  }

  private triangle(): Word {
    return this.emitter.parameter(1).add(this.span(Span.triangle));
  }

  /** The x and y of each lane. */
  private pixels(): Word[] {
    const { emitter } = this;
    return [emitter.parameter(2).add(emitter.lanes([0, 1, 0, 1])), this.span(Span.y).add(emitter.lanes([0, 0, 1, 1]))];
  }

  private fromOrigin(): Word[] {
    const triangle = this.triangle();
    const origin = (axis: number): Word =>
      this.emitter.loadVector(triangle, 4 * (TriangleField.origin + axis), Simd.loadSplat);
    return this.pixels().map((word, axis) => word.sub(origin(axis)).op(Simd.convertS));
  }

  private plane(index: number, [x, y]: readonly Word[], triangle = this.triangle()): Word {
    const [value, alongX, alongY] = [0, 1, 2].map((i) =>
      this.emitter.loadVector(triangle, 4 * (index + i), Simd.loadSplat),
    );
    return value.fadd(alongX.fmul(x).fadd(alongY.fmul(y)));
  }

  private depth(): Word {
    return this.plane(TriangleField.depth, this.fromOrigin());
  }
}
