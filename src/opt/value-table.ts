/** The hash table for value numbering, which finds common subexpressions. */
import { Flag, type Inst } from '../ir/nodes.js';
import { commutes } from '../ir/opcodes/table.js';

/**
 * A scoped hash table of operations. Entries are removed in the reverse order of insertion, as a walk leaves regions.
 */
export class ValueTable {
  /** For each bucket, the index of its newest entry, or -1. */
  private buckets = emptyBuckets(128);
  /** The number of entries. The next three arrays may be longer, since `pop` would keep shrinking them. */
  size = 0;
  private readonly entries: Inst[] = [];
  private readonly hashes: number[] = [];
  /** For each entry, what its bucket held before it. */
  private readonly older: number[] = [];

  /**
   * Returns an entry that computes the same value as `inst`, or else adds and returns `inst`. The two may differ in
   * `precise`.
   */
  intern(inst: Inst): Inst {
    const hash = hashOf(inst);
    const { buckets, entries, hashes, older, size } = this;
    const bucket = hash & (buckets.length - 1);
    for (let i = buckets[bucket]; i >= 0; i = older[i])
      if (hashes[i] === hash && computesTheSame(entries[i], inst)) return entries[i];
    entries[size] = inst;
    hashes[size] = hash;
    older[size] = buckets[bucket];
    buckets[bucket] = size;
    if (2 * ++this.size > buckets.length) this.grow();
    return inst;
  }

  /** Removes the entries that were added since the table had this size. */
  truncate(size: number): void {
    const { buckets, hashes, older } = this;
    for (let i = this.size - 1; i >= size; i--) buckets[hashes[i] & (buckets.length - 1)] = older[i];
    this.size = Math.min(this.size, size);
  }

  private grow(): void {
    const { hashes, older, size } = this;
    const buckets = emptyBuckets(4 * this.buckets.length);
    for (let i = 0; i < size; i++) {
      const bucket = hashes[i] & (buckets.length - 1);
      older[i] = buckets[bucket];
      buckets[bucket] = i;
    }
    this.buckets = buckets;
  }
}

/** The buckets are a plain array, because a typed array takes far longer to allocate. */
function emptyBuckets(count: number): number[] {
  return new Array(count).fill(-1);
}

/**
 * The first two operands are summed, so that a commutative operation hashes alike both ways round. Each is scrambled
 * first, or the products `a[i] * b[n - i]` of a convolution would all collide.
 */
export function hashOf({ op, imm, type, args }: Inst): number {
  let hash = op ^ (imm << 8) ^ (type.id << 16);
  for (let i = 0; i < args.length; i++) {
    const spread = Math.imul(args[i].id, 0x9e3779b1);
    hash = ((i < 2 ? hash : Math.imul(hash, 31)) + (spread ^ (spread >> 13))) | 0;
  }
  return (hash ^ (hash >>> 15)) & 0x3fffffff;
}

function computesTheSame(a: Inst, b: Inst): boolean {
  if (a.op !== b.op || a.imm !== b.imm || a.type !== b.type || a.args.length !== b.args.length) return false;
  if (a.payload !== b.payload || (a.flags ^ b.flags) & ~Flag.precise) return false;
  const swapped = commutes(a) && a.args[0] === b.args[1] && a.args[1] === b.args[0];
  for (let i = swapped ? 2 : 0; i < a.args.length; i++) if (a.args[i] !== b.args[i]) return false;
  return true;
}
