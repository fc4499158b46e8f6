/** The last steps for a fragment: the depth test and the colour writes. A quad is two pixels in each of two rows. */

import { varyingsOf } from '../../../interface/slots.js';
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import { scalarOf } from '../../../ir/type-queries.js';
import { saturate } from './arithmetic.js';
import { Simd, ValueType, vectorAt } from './encoding.js';
import { eachLane, storeLane } from './memory.js';
import { Setting } from './records.js';
import type { Emitter, Word } from './word.js';

/** An output, or the element of one, that goes to an attachment. */
export interface ColorOutput {
  readonly output: Variable;
  readonly element: number | undefined;
  readonly location: number;
}

export function colorOutputs(module: Module): ColorOutput[] {
  return varyingsOf(module, 'output').flatMap((output): ColorOutput[] => {
    const { type, decorations } = output;
    const { location = 0, index } = decorations;
    if (index) return [];
    if (type.kind !== 'array') return [{ output, element: undefined, location }];
    return Array.from({ length: type.length }, (_, element) => ({ output, element, location: location + element }));
  });
}

/** Adding this rounds a small float to a whole number, which is then its low bits. */
const ROUNDER = 2 ** 23;

export class Attachments {
  constructor(
    private readonly emitter: Emitter,
    private readonly setting: (index: number) => Word,
    /** Gives the index of the quad's first pixel. */
    private readonly pixel: () => Word,
  ) {}

  /** Removes the lanes that fail the test from the variable `lanes`. With `commits`, the others write their depth. */
  testDepth(lanes: Word, depth: () => Word, commits: boolean): void {
    const buffer = this.setting(Setting.depth);
    this.emitter.code.unless(buffer.eq(0).some, () => {
      const rows = this.rowsOf(buffer, 4);
      const [z, old] = [saturate(depth()), this.loadQuad(rows)];
      const outcomes = [z.flt(old), z.op(Simd.f32Eq, old), old.flt(z)];
      const passed = outcomes.map((outcome, i) => outcome.and(this.setting(Setting.passes + i)));
      lanes.set(lanes.and(passed.reduce((a, b) => a.or(b))));
      if (commits) this.storeQuad(rows, lanes.pick(z, old));
    });
  }

  /** Channels that the output does not have stay as they are. */
  write({ output, location }: ColorOutput, channels: readonly Word[], lanes: Word): void {
    const { code } = this.emitter;
    const [attachment, width] = [0, 1].map((i) => this.setting(Setting.attachments + 2 * location + i));
    const { component = 0 } = output.decorations;
    const isFloat = scalarOf(output.type.kind === 'array' ? output.type.element : output.type).class === 'float';
    const asBytes = (): void => {
      const bytes = channels.map((channel, i) => {
        const byte = isFloat ? saturate(channel).fmul(255).fadd(ROUNDER) : channel;
        return (isFloat && component + i > 0 ? byte : byte.and(255)).shl(8 * (component + i));
      });
      const rows = this.rowsOf(attachment, 4);
      const written = lanes.and((256 ** channels.length - 1) * 256 ** component);
      const packed = bytes.reduce((a, b) => a.or(b));
      this.storeQuad(rows, packed.op(Simd.bitselect, this.loadQuad(rows), written));
    };
    const asWords = (): void => {
      const rows = this.rowsOf(attachment, 16);
      eachLane(lanes, (lane) => {
        for (const [i, channel] of channels.entries())
          storeLane([rows[lane >> 1], 16 * (lane & 1)], 4 * (component + i), channel, lane);
      });
    };
    code.unless(attachment.eq(0).some, () => code.unless(width.eq(4).some, asBytes, asWords));
  }

  private rowsOf(buffer: Word, pixelSize: number): Word[] {
    const first = buffer.add(this.pixel().mul(pixelSize));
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
