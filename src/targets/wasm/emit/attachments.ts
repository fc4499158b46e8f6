/** The last steps for a fragment: the depth test, blending and the writes. A quad is two pixels in each of two rows. */

import { type Arithmetic, type Blend, blendFormula } from '../../../interface/blending.js';
import type { ColorOutput } from '../../../interface/color-outputs.js';
import { ROUNDER, saturate } from './arithmetic.js';
import { Simd, ValueType, vectorAt } from './encoding.js';
import { transpose } from './memory.js';
import { Setting, SurfaceField, surfaceAt } from './records.js';
import { type Emitter, LANES, type Word } from './word.js';

/** The state of a draw that a kernel is specialized on. */
export interface OutputState {
  /** The attachments by location. The channels of one are bytes, or else words. */
  readonly colors: readonly ({ readonly isBytes: boolean; readonly blend?: Blend } | undefined)[];
  /** `passes` says whether a fragment passes whose depth is less than, equal to, and greater than the stored one. */
  readonly depth?: { readonly passes: readonly boolean[]; readonly writes: boolean };
}

type Channels = readonly (Word | undefined)[];

function arithmeticOf(emitter: Emitter): Arithmetic<Word> {
  return {
    zero: emitter.float(0),
    one: emitter.float(1),
    add: (a, b) => a.fadd(b),
    sub: (a, b) => a.fsub(b),
    mul: (a, b) => a.fmul(b),
    min: (a, b) => b.fmin(a),
    max: (a, b) => b.fmax(a),
    saturate,
  };
}

export class Attachments {
  constructor(
    private readonly emitter: Emitter,
    private readonly state: OutputState,
    private readonly setting: (index: number) => Word,
    /** Gives the index of the quad's first pixel. */
    private readonly pixel: () => Word,
  ) {}

  /** Fills the row `y` and the next with blank pixels, in all attachments. */
  blank(y: Word): void {
    const { emitter, state } = this;
    const pitch = this.setting(Setting.pitch);
    const fill = (location: number, pixelSize: number): void => {
      const [start] = this.rowsOf(location, pixelSize, y.mul(pitch));
      const pixels = emitter.join(LANES.map((i) => this.setting(surfaceAt(location) + SurfaceField.blank + i)));
      emitter.count(start, start.add(pitch.mul(2 * pixelSize)), 64, (at) => {
        for (const i of LANES) emitter.storeVector(at, 16 * i, pixels);
      });
    };
    if (state.depth) fill(-1, 4);
    for (const [location, color] of state.colors.entries()) if (color) fill(location, color.isBytes ? 4 : 16);
  }

  /** Returns those of `lanes` that pass the depth test. With `commits`, they write their depth. */
  testDepth(lanes: Word, depth: () => Word, commits: boolean): Word {
    if (!this.state.depth) return lanes;
    const { passes, writes } = this.state.depth;
    const rows = this.rowsOf(-1, 4);
    const [z, old] = [saturate(depth()), this.loadQuad(rows)];
    const outcomes = [z.flt(old), z.op(Simd.f32Eq, old), old.flt(z)].filter((_, i) => passes[i]);
    const passed = lanes.and(outcomes.reduce((a, b) => a.or(b), this.emitter.int(0)));
    if (commits && writes) this.storeQuad(rows, passed.pick(z, old));
    return passed;
  }

  /** Writes a colour. `src1` is the second colour of dual-source blending. Channels that `src` lacks stay as they are. */
  write({ location, type }: ColorOutput, [src, src1]: readonly Channels[], lanes: Word): void {
    const target = this.state.colors[location];
    if (!target) return;
    const { isBytes, blend } = target;
    const colorOver = (dst: Channels): Channels => {
      if (!blend) return src;
      const constant = dst.map((_, i) => this.setting(Setting.blendConstant + i));
      const blended = blendFormula(blend, isBytes, arithmeticOf(this.emitter))({ src, src1, dst, constant });
      return src.map((channel, i) => channel && blended[i]);
    };
    const rows = this.rowsOf(location, isBytes ? 4 : 16);
    if (isBytes) this.writeBytes(rows, colorOver, lanes, type.class === 'float');
    else this.writeWords(rows, colorOver, lanes);
  }

  private writeBytes(rows: Word[], colorOver: (dst: Channels) => Channels, lanes: Word, isFloat: boolean): void {
    const old = this.loadQuad(rows);
    const dst = [0, 8, 16, 24].map((shift) => old.shr(shift).and(255).op(Simd.convertS).fdiv(255));
    let [packed, written] = [this.emitter.int(0), 0];
    for (const [i, channel] of colorOver(dst).entries()) {
      if (!channel) continue;
      const byte = isFloat ? saturate(channel).fmul(255).fadd(ROUNDER) : channel;
      packed = packed.or((isFloat && i > 0 ? byte : byte.and(255)).shl(8 * i));
      written |= 255 << (8 * i);
    }
    this.storeQuad(rows, packed.op(Simd.bitselect, old, lanes.and(written)));
  }

  private writeWords(rows: Word[], colorOver: (dst: Channels) => Channels, lanes: Word): void {
    const { emitter } = this;
    const dst = transpose(LANES.map((lane) => emitter.loadVector(rows[lane >> 1], 16 * (lane & 1))));
    const pixels = transpose(colorOver(dst).map((channel, i) => (channel ? lanes.pick(channel, dst[i]) : dst[i])));
    for (const lane of LANES) emitter.storeVector(rows[lane >> 1], 16 * (lane & 1), pixels[lane]);
  }

  private rowsOf(location: number, pixelSize: number, pixel = this.pixel()): Word[] {
    const first = this.setting(surfaceAt(location) + SurfaceField.address).add(pixel.mul(pixelSize));
    return [first, first.add(this.setting(Setting.pitch).mul(pixelSize))];
  }

  private loadQuad([first, second]: readonly Word[]): Word {
    const loads = [vectorAt(Simd.load64Zero, 0), vectorAt(Simd.load64Lane, 0), 1];
    return this.emitter.compute(ValueType.v128, [second.scalar, first.scalar, loads]);
  }

  private storeQuad(rows: readonly Word[], quad: Word): void {
    for (const [half, row] of rows.entries())
      this.emitter.code.effect([row.scalar, quad.vector, vectorAt(Simd.store64Lane, 0), half]);
  }
}
