/**
 * Reads the records of `records.ts`. While a quad runs, the second parameter is the address of its span, and the third
 * is the x of its left pixels.
 */
import { Simd, ValueType } from './encoding.js';
import { Span, TriangleField } from './records.js';
import { type Emitter, Word } from './word.js';

const PLANES = [0, 3, 6].map((plane) => TriangleField.weights + plane).concat(TriangleField.depth);

export const QUAD_WIDTH = 2;

export class Spans {
  /** The offset in the frame of the y of the first of the two rows. */
  readonly row: number;

  constructor(private readonly emitter: Emitter) {
    this.row = emitter.frame.take(4);
  }

  /** Runs `body` for each quad of each span in the list that starts at `head`. */
  walk(head: Word, body: () => void): void {
    const { emitter } = this;
    const span = emitter.scalarVariable(head);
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
        emitter.count(left, ends.and(0xffff).max(ends.shr(16)), QUAD_WIDTH * emitter.quads, (x) => {
          emitter.setParameter(2, x);
          body();
        });
        emitter.code.jump(again);
      });
    });
  }

  y(): Word {
    return this.emitter.loadScalar(this.emitter.passed(0), this.row);
  }

  /** The x or the y of each lane. */
  pixels(axis: number): Word {
    const { emitter } = this;
    return axis === 0
      ? emitter.parameter(2).add(emitter.lanes([0, 1, 0, 1]))
      : this.y().add(emitter.lanes([0, 0, 1, 1]));
  }

  /** The lanes that the span covers. */
  covered(): Word {
    const x = this.pixels(0);
    return x.lt(this.bounds(Span.ends), true).andNot(x.lt(this.bounds(Span.starts), true));
  }

  /** Loads a word of the triangle's record. */
  load(index: number): Word {
    const { emitter } = this;
    const span = emitter.parameter(1);
    const triangle = this.alongSpan(Span.triangle, ValueType.i32, () =>
      span.add(emitter.loadScalar(span, 4 * Span.triangle)),
    );
    return emitter.loadVector(triangle, 4 * index, Simd.loadSplat);
  }

  /** A plane's value at the centre of each pixel, or at an offset from there. */
  plane(index: number, offset?: readonly Word[]): Word {
    const [inRow, alongX] = this.planeInRow(index);
    const value = inRow.fadd(alongX.fmul(this.fromOrigin(0)));
    return offset ? value.fadd(alongX.fmul(offset[0]).fadd(this.field(index + 2).fmul(offset[1]))) : value;
  }

  /** A word that is the same all along a span. `key` identifies it, so that it is computed only once. */
  private alongSpan(key: number, type: ValueType, build: () => Word, isComputed = true): Word {
    const { emitter } = this;
    const local = emitter.code.once(~key, type, () => (type === ValueType.i32 ? build().scalar : build().vector));
    local.isDerived = isComputed;
    return new Word(emitter, local, type === ValueType.i32);
  }

  /** The start or the end of the covered pixels, in the row of each lane. */
  private bounds(field: Span): Word {
    const { emitter } = this;
    return this.alongSpan(field, ValueType.v128, () => {
      const both = emitter.loadVector(emitter.parameter(1), 4 * field, Simd.loadSplat);
      return both.mul(emitter.lanes([2 ** 16, 2 ** 16, 1, 1])).shr(16);
    });
  }

  private field(index: number): Word {
    return this.alongSpan(Span.size + index, ValueType.v128, () => this.load(index), false);
  }

  private fromOrigin(axis: number): Word {
    return this.pixels(axis)
      .sub(this.field(TriangleField.origin + axis))
      .op(Simd.convertS);
  }

  /** A plane's value in the row of each lane, at the x of the origin, and its slope along x. */
  private planeInRow(index: number): Word[] {
    const inRow = (): Word => this.field(index).fadd(this.field(index + 2).fmul(this.fromOrigin(1)));
    return [this.alongSpan(Span.size + TriangleField.inputs + index, ValueType.v128, inRow), this.field(index + 1)];
  }
}
