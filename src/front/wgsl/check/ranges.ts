/** The rules for numbers that may be const-expressions or override-expressions, and so are checked at either time. */
import type { Override } from '../../../ir/types.js';
import type { Span } from '../../../source/files.js';
import type { Reporter } from '../tree/overload.js';
import type { Program } from '../tree/program.js';

export function isPowerOfTwo(number: number): boolean {
  return number > 0 && (number & (number - 1)) === 0;
}

/** `length` is 0 if it is not known. Returns whether the index is in range. */
export function checkIndex(index: number, length: number, span: Span, reporter: Reporter): boolean {
  if (index >= 0 && (index < length || length === 0)) return true;
  const range = length === 0 ? 'is negative' : `is out of the range 0 to ${length - 1}`;
  reporter.rejectValue(span, `the index ${index} ${range}`);
  return false;
}

export function checkLength(
  kind: 'array' | 'buffer',
  length: number,
  span: Span,
  program: Program,
  reporter: Reporter,
): void {
  if (length < 1)
    reporter.fail(
      span,
      `the length of ${kind === 'array' ? 'an array' : 'a buffer'} must be at least 1, but it is ${length}`,
    );
  const unit = program.extensions.has('f16') ? 2 : 4;
  if (kind === 'buffer' && length % unit !== 0)
    reporter.fail(span, `the length of a buffer must be a multiple of ${unit}, but it is ${length}`);
}

/** `width` is the first workgroup size. WGSL compares the two only when a pipeline is created. */
export function checkSubgroupSize(
  size: number,
  width: number | Override | undefined,
  span: Span,
  reporter: Reporter,
): void {
  if (!isPowerOfTwo(size)) reporter.fail(span, `a subgroup size must be a power of 2, but it is ${size}`);
  if (typeof width === 'number' && width % size !== 0)
    reporter.fail(span, `the first workgroup size must be a multiple of the subgroup size ${size}, but it is ${width}`);
}
