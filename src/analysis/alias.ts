/** Alias analysis: whether two pointers may refer to the same memory. */
import { type Inst, rootOf } from '../ir/nodes.js';
import { Op, Sharing } from '../ir/op.js';

function depthOf(pointer: Inst): number {
  let depth = 0;
  for (let step = pointer; step.op === Op.access; step = step.args[0]) depth++;
  return depth;
}

/** Whether `inner` is `outer`, or a path that leads on from it. */
export function isWithin(inner: Inst, outer: Inst): boolean {
  let step = inner;
  while (step !== outer && step.op === Op.access) step = step.args[0];
  return step === outer;
}

function baseOf(index: Inst): Inst | undefined {
  if (index.op === Op.constant) return undefined;
  return index.op === Op.add && index.args[1].op === Op.constant ? index.args[0] : index;
}

function offsetOf(index: Inst): number {
  return baseOf(index) === index ? 0 : Number((index.op === Op.constant ? index : index.args[1]).value) | 0;
}

/** Whether two indices are provably different, as are 0 and 1, or `i` and `i + 1`. */
function provablyDiffer(a: Inst, b: Inst): boolean {
  return baseOf(a) === baseOf(b) && offsetOf(a) !== offsetOf(b);
}

/** The number of the `restrict` variable that a dereferenced address came from, or 0. */
const restrictionOf = ({ imm }: Inst): number => Math.floor(imm / Sharing.restrict);

/** Whether a path that starts at a `dereference` may meet one from another root. An address can lead into any buffer. */
function mayReach(root: Inst, other: Inst): boolean {
  const own = restrictionOf(root);
  if (other.space === 'storage') return !own && !(other.op === Op.global && other.variable.decorations.restrict);
  // The address in a `restrict` variable may have been passed on to a plain parameter.
  return other.space === 'physical' && (!own || !restrictionOf(other) || own === restrictionOf(other));
}

/** Whether a variable is a block of workgroup memory, and so shares its bytes with every other such block. */
export function isSharedBlock(root: Inst): boolean {
  return root.op === Op.global && root.space === 'workgroup' && root.variable.decorations.layout !== undefined;
}

/** Whether a root is an array of buffers, each of which has a descriptor of its own. */
export function isBufferArray(root: Inst): boolean {
  if (root.op !== Op.global || (root.space !== 'uniform' && root.space !== 'storage')) return false;
  return root.pointee.kind === 'array' && !!root.variable.decorations.block;
}

/** A quick test of two different roots. If it holds, nothing that they lead to aliases. */
export function areSeparate(a: Inst, b: Inst): boolean {
  return a.op === Op.var || b.op === Op.var || (a.op === Op.global && b.op === Op.global && a.space === 'private');
}

/**
 * Any two storage bindings may alias, even two elements of one array of blocks. A parameter or a view may point to any global of
 * its space, but the locals that are passed to a call never overlap.
 */
export function mayAlias(a: Inst, b: Inst): boolean {
  const { space } = a;
  if (space !== b.space && space !== 'physical' && b.space !== 'physical') return false;
  const root = rootOf(a);
  const other = rootOf(b);
  if (root !== other && space === 'physical') return mayReach(root, other);
  if (space !== b.space) return mayReach(other, root);
  if (root !== other)
    return (
      space === 'storage' ||
      isSharedBlock(root) ||
      (space !== 'function' && (root.op !== Op.global || other.op !== Op.global))
    );
  let first = a;
  let second = b;
  let excess = depthOf(a) - depthOf(b);
  for (; excess > 0; excess--) first = first.args[0];
  for (; excess < 0; excess++) second = second.args[0];
  let differ = false;
  for (; first !== second; first = first.args[0], second = second.args[0]) {
    const picksBuffer = space === 'storage' && first.args[0] === root && isBufferArray(root);
    if (picksBuffer && first.args[1] !== second.args[1]) return true;
    differ ||= provablyDiffer(first.args[1], second.args[1]);
  }
  return !differ;
}
