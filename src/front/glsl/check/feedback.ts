/** Where transform feedback puts outputs: the `xfb_` qualifiers, with the offsets and strides that they leave implicit. */
import type { Decorations } from '../../../ir/interface.js';
import { alignUp, layoutOf } from '../../../ir/layout.js';
import type { Type } from '../../../ir/types.js';
import type { Qualifiers } from './qualifiers.js';
import { Holds, holds } from './types.js';

type Capture = NonNullable<Decorations['feedback']>;

export interface Part {
  readonly qualifiers: Qualifiers;
  readonly type: Type;
}

/** A stride may be declared after the outputs that it applies to, and grows with them if it never is. */
class FeedbackBuffer {
  readonly captures: Capture[] = [];
  declaredStride: number | undefined;
  end = 0;
  align = 1;

  settleStride(): void {
    for (const capture of this.captures) capture.stride = this.declaredStride ?? alignUp(this.end, this.align);
  }
}

export class Feedback {
  private readonly buffers = new Map<number, FeedbackBuffer>();
  private defaultBuffer = 0;

  /** `layout(xfb_buffer = 1) out;` */
  declareDefaults(q: Qualifiers): void {
    this.defaultBuffer = q.layout?.xfb_buffer ?? this.defaultBuffer;
    this.bufferOf(q).settleStride();
  }

  /** An offset on a block captures all its members, and one on a member only that. A lone output is its own part. */
  capture(whole: Qualifiers, parts: readonly Part[]): Capture | undefined {
    const number = whole.layout?.xfb_buffer ?? this.defaultBuffer;
    const buffer = this.bufferOf(whole);
    let next = whole.layout?.xfb_offset;
    const offsets = parts.map(({ qualifiers: { layout }, type }) => {
      buffer.declaredStride = layout?.xfb_stride ?? buffer.declaredStride;
      if ((layout?.xfb_offset === undefined && next === undefined) || holds(type, Holds.opaque)) return null;
      const { size, align } = layoutOf(type, 'scalar');
      const offset = layout?.xfb_offset ?? alignUp(next as number, align);
      if (next !== undefined) next = offset + size;
      buffer.end = Math.max(buffer.end, offset + size);
      buffer.align = Math.max(buffer.align, align);
      return offset;
    });
    const capture = offsets.some((offset) => offset !== null) ? { buffer: number, stride: 0, offsets } : undefined;
    if (capture) buffer.captures.push(capture);
    buffer.settleStride();
    return capture;
  }

  /** For a member of a captured block that becomes a variable of its own. */
  captureAlone(block: Capture, member: number): Decorations {
    const offset = block.offsets[member];
    if (offset === null) return {};
    const feedback = { ...block, offsets: [offset] };
    this.buffers.get(block.buffer)?.captures.push(feedback);
    return { feedback };
  }

  private bufferOf({ layout }: Qualifiers): FeedbackBuffer {
    const number = layout?.xfb_buffer ?? this.defaultBuffer;
    const buffer = this.buffers.get(number) ?? new FeedbackBuffer();
    this.buffers.set(number, buffer);
    buffer.declaredStride = layout?.xfb_stride ?? buffer.declaredStride;
    return buffer;
  }
}
