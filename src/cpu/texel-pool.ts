/** A buffer of texels, as `lower/software/image-tables.ts` describes it. */
import { F32, I32, type ImageType, type ScalarType } from '../ir/types.js';
import { hasMargin, Packing } from '../lower/software/image-tables.js';
import { encodeChannel, type Level, type TexelArray, type Texture, unitOf } from './texture.js';

/** The texels of one level, and where they are in their pool. */
interface Run extends Level {
  readonly channels: number;
  readonly count: number;
  readonly hasMargin: boolean;
  /** The index of the first texel, which comes after some of the margin. */
  readonly start: number;
  isWritten: boolean;
}

/** A loop copies fewer texels than this sooner than `set` does. */
const FEW_TEXELS = 16;

export class TexelPool {
  private readonly runs: Run[] = [];
  private length = 0;
  /** The numbers in a texel. */
  private readonly channels: number;

  constructor(
    private readonly packing: Packing,
    private readonly scalar: ScalarType,
  ) {
    this.channels = packing === Packing.float ? 1 : 4;
  }

  get byteLength(): number {
    return this.length * (this.packing === Packing.words ? 16 : 4);
  }

  /** Adds a level and returns its first texel. Images that share an array share texels, and see each other's writes. */
  add(level: Level, { channels, samples }: Texture, type: ImageType, isWritten: boolean): number {
    const { width, height, depth, data } = level;
    const shape = { count: width * height * depth * samples, hasMargin: hasMargin(type) };
    let run = this.runs.find(
      (other) =>
        other.data === data &&
        other.count === shape.count &&
        other.hasMargin === shape.hasMargin &&
        (!shape.hasMargin || (other.width === width && other.height === height)),
    );
    if (!run) {
      // V8 copies to shared memory byte by byte unless both sides are aligned alike, so a run starts at an even texel.
      const before = shape.hasMargin ? width + 3 : 0;
      run = { ...level, ...shape, channels, start: (this.length + before + 1) & ~1, isWritten };
      this.runs.push(run);
      this.length = run.start - before + (shape.hasMargin ? (width + 2) * (height + 2) * depth : shape.count);
    }
    run.isWritten ||= isWritten;
    return run.start;
  }

  /** Fills the pool's memory, which starts at the byte `at` of `memory`. */
  pack(memory: ArrayBufferLike, at: number): void {
    const texels = this.viewOf(memory, at);
    for (const run of this.runs) {
      if (!run.hasMargin) this.decode(run, 0, run.count, texels, run.start);
      else for (let slice = 0; slice < run.depth; slice++) this.packSlice(run, slice, texels);
    }
  }

  /** Copies what has been written to storage images back into the caller's arrays. */
  unpack(memory: ArrayBufferLike, at: number): void {
    for (const run of this.runs.filter(({ isWritten }) => isWritten)) {
      const { data, channels, start, count } = run;
      const [texels, unit] = [this.viewOf(memory, at).subarray(4 * start, 4 * (start + count)), this.unit(run)];
      if (channels === 4 && (data.constructor === texels.constructor || this.packing === Packing.bytes)) {
        data.set(texels);
        continue;
      }
      // Only changed channels are copied back, since the caller's array may be more precise than the decoded values.
      const before = texels.slice();
      this.decode(run, 0, count, before, 0);
      for (let i = 0; i < count; i++) {
        for (let c = 0, at = 4 * i; c < channels; c++, at++)
          if (!Object.is(texels[at], before[at])) data[i * channels + c] = encodeChannel(texels[at], unit);
      }
    }
  }

  private viewOf(memory: ArrayBufferLike, at: number): TexelArray {
    const Words = this.scalar === F32 ? Float32Array : this.scalar === I32 ? Int32Array : Uint32Array;
    const Texels = this.packing === Packing.bytes ? Uint8Array : Words;
    return new Texels(memory as ArrayBuffer, at, this.channels * this.length);
  }

  private unit({ data }: Run): number {
    return this.packing === Packing.bytes ? 1 : unitOf(data, this.scalar);
  }

  private packSlice(run: Run, slice: number, texels: TexelArray): void {
    const { width, height } = run;
    const { channels } = this;
    const pitch = width + 2;
    const first = run.start + slice * (height + 2) * pitch;
    for (let y = 0; y < height; y++) {
      this.decode(run, (slice * height + y) * width, width, texels, first + y * pitch);
      for (let c = 0, at = channels * (first + y * pitch); c < channels; c++, at++) {
        texels[at - channels] = texels[at + channels * (width - 1)];
        texels[at + channels * width] = texels[at];
      }
    }
    const row = (y: number): number => channels * (first - 1 + y * pitch);
    texels.copyWithin(row(-1), row(height - 1), row(height));
    texels.copyWithin(row(height), row(0), row(1));
  }

  /** Decodes `count` texels of a run, from the one at `first` on, into `texels` from the one at `to` on. */
  private decode(run: Run, first: number, count: number, texels: TexelArray, to: number): void {
    const { data, channels } = run;
    const [unit, stored] = [this.unit(run), this.channels];
    if (channels === stored && unit === 1 && count >= FEW_TEXELS) {
      texels.set(data.subarray(first * channels, (first + count) * channels), to * stored);
      return;
    }
    for (let c = 0; c < stored; c++) {
      const end = (to + count) * stored;
      const missing = c < 3 ? 0 : this.packing === Packing.bytes ? 0xff : 1;
      for (let at = to * stored + c, from = first * channels + c; at < end; at += stored, from += channels) {
        const value = c < channels ? (data[from] ?? 0) : missing;
        texels[at] = unit === 1 || c >= channels ? value : Math.max(-1, value / unit);
      }
    }
  }
}
