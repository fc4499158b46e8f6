/** Lays out transform feedback buffers from the `xfb_` qualifiers (GLSL 4.60, section 4.4.2.1). */
import type { Decorations } from '../../../ir/interface.js';
import { alignUp, layoutOf } from '../../../ir/layout.js';
import type { Type } from '../../../ir/types.js';
import type { Diagnostics } from '../../../source/diagnostics.js';
import type { Span } from '../../../source/files.js';
import { Holds, holds } from './types.js';

type Capture = NonNullable<Decorations['feedback']>;

/** The part of a declaration's qualifiers that concerns transform feedback. */
interface Qualifiers {
  readonly layout: { xfb_buffer?: number; xfb_offset?: number; xfb_stride?: number } | undefined;
  readonly span: Span;
}

export interface Part {
  readonly qualifiers: Qualifiers;
  readonly type: Type;
}

interface FeedbackBuffer {
  readonly captures: Capture[];
  readonly taken: [start: number, end: number][];
  declaredStride?: number;
  end: number;
  align: number;
}

export class Feedback {
  private readonly buffers = new Map<number, FeedbackBuffer>();
  private defaultBuffer = 0;

  constructor(private readonly diagnostics: Diagnostics) {}

  /** Handles a default declaration, such as `layout(xfb_buffer = 1) out;`. */
  declareDefaults(q: Qualifiers): void {
    this.defaultBuffer = q.layout?.xfb_buffer ?? this.defaultBuffer;
    this.settleStride(this.bufferOf(q), q.span);
  }

  /**
   * Assigns offsets to `parts`, which are a block's members or a single output. An `xfb_offset` on a block captures all
   * its members, and one on a member captures only that member.
   */
  capture(whole: Qualifiers, parts: readonly Part[]): Capture | undefined {
    const number = whole.layout?.xfb_buffer ?? this.defaultBuffer;
    const buffer = this.bufferOf(whole);
    let next = whole.layout?.xfb_offset;
    const offsets = parts.map(({ qualifiers: { layout, span }, type }) => {
      if ((layout?.xfb_buffer ?? number) !== number)
        this.diagnostics.error(span, "a member must be in the 'xfb_buffer' of its block");
      buffer.declaredStride = layout?.xfb_stride ?? buffer.declaredStride;
      if ((layout?.xfb_offset === undefined && next === undefined) || holds(type, Holds.opaque)) return null;
      const { size, align } = layoutOf(type, 'scalar');
      const offset = layout?.xfb_offset ?? alignUp(next as number, align);
      const end = offset + size;
      if (offset % align !== 0) this.diagnostics.error(span, `this 'xfb_offset' must be a multiple of ${align}`);
      if (buffer.taken.some(([from, to]) => from < end && offset < to))
        this.diagnostics.error(span || whole.span, "this 'xfb_offset' overlaps another");
      buffer.taken.push([offset, end]);
      if (next !== undefined) next = end;
      buffer.end = Math.max(buffer.end, end);
      buffer.align = Math.max(buffer.align, align);
      return offset;
    });
    const capture = offsets.some((offset) => offset !== null) ? { buffer: number, stride: 0, offsets } : undefined;
    if (capture) buffer.captures.push(capture);
    this.settleStride(buffer, whole.span);
    return capture;
  }

  /** Returns the decorations for a member of a captured block that becomes a variable of its own. */
  captureAlone(block: Capture, member: number): Decorations {
    const offset = block.offsets[member];
    if (offset === null) return {};
    const feedback = { ...block, offsets: [offset] };
    this.buffers.get(block.buffer)?.captures.push(feedback);
    return { feedback };
  }

  /** Updates a buffer's stride, which may be declared after its outputs, and otherwise grows to hold them. */
  private settleStride(buffer: FeedbackBuffer, span: Span): void {
    const { captures, end, align, declaredStride: stride = alignUp(end, align) } = buffer;
    for (const capture of captures) capture.stride = stride;
    if (stride >= end) return;
    this.diagnostics.error(span, `the outputs need an 'xfb_stride' of at least ${end}`);
    buffer.declaredStride = undefined;
  }

  private bufferOf({ layout }: Qualifiers): FeedbackBuffer {
    const number = layout?.xfb_buffer ?? this.defaultBuffer;
    const buffer = this.buffers.get(number) ?? { captures: [], taken: [], end: 0, align: 1 };
    this.buffers.set(number, buffer);
    buffer.declaredStride = layout?.xfb_stride ?? buffer.declaredStride;
    return buffer;
  }
}
