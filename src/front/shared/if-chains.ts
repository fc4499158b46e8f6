/** Builds an `if` with its `else if`s. A short chain nests, and a long one becomes a sequence inside a block. */
import type { Builder } from '../../ir/builder.js';
import { endOf } from '../../ir/cursor.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';

const MOST_NESTED_ARMS = 16;
const DEEPEST_ARM = 48;

/** Whether a chain of `arms` branches may nest at the cursor. If not, the caller emits them in sequence. */
export function mayNest(b: Builder, arms: number): boolean {
  if (arms <= 1) return true;
  let depth = arms;
  for (let { owner } = b.cursor.region; owner && depth <= DEEPEST_ARM; owner = owner.region.owner) depth++;
  return arms <= MOST_NESTED_ARMS && depth <= DEEPEST_ARM;
}

/** Exits `construct`, unless the code at the cursor has jumped already. */
export function leave(b: Builder, construct: Inst): void {
  if (!b.terminated) b.exit(construct);
}

/** How a front end builds the parts of a chain. `State` is its own emitter. */
export interface BranchEmitter<State, Branch, Body> {
  /** Emits the branch's condition, and opens an `if` on it. */
  open(state: State, branch: Branch): Inst;
  fill(state: State, body: Body): void;
}

export function emitIfChain<State extends { b: Builder }, Branch extends { body: Body }, Body>(
  state: State,
  emitter: BranchEmitter<State, Branch, Body>,
  branches: readonly Branch[],
  otherwise: Body | undefined,
): void {
  const { b } = state;
  const end = mayNest(b, branches.length) ? undefined : b.open(Op.block, [], 1);
  const unfinished = end ? [end] : [];
  if (end) b.moveTo(endOf(end.regions[0]));
  for (const branch of branches) {
    const construct = emitter.open(state, branch);
    b.moveTo(endOf(construct.regions[0]));
    emitter.fill(state, branch.body);
    leave(b, end ?? construct);
    b.moveTo(endOf(construct.regions[1]));
    if (end) close(b, construct);
    else unfinished.push(construct);
  }
  if (otherwise) emitter.fill(state, otherwise);
  for (let i = unfinished.length - 1; i >= 0; i--) close(b, unfinished[i]);
}

function close(b: Builder, construct: Inst): void {
  leave(b, construct);
  b.moveTo(endOf(construct.region));
}
