/** Builds a function's control flow graph, and finds its dominators and join points. */
import { mustPop } from '../../ir/collections.js';
import { type Inst, NONE } from '../../ir/nodes.js';
import { Hint, type Op } from '../../ir/op.js';
import { Spv } from '../../spirv/enums.generated.js';
import { endsBlock } from '../../spirv/grammar.js';
import type { Binary } from './binary.js';
import type { Survey } from './survey.js';

/** The jump that a branch to a block becomes. */
export interface JumpTarget {
  readonly op: Op.exit | Op.continue | Op.repeat;
  readonly construct: Inst;
  readonly depth: number;
  reached: boolean;
}

/** Join blocks that are emitted one after another, each in its own `if`, to avoid deep nesting. */
export interface JoinSequence {
  /** The variable that holds the number of the join to be run next. */
  readonly next: Inst;
  /** The construct of the sequence that is being filled. `depth` is its nesting depth. */
  part: Inst;
  readonly depth: number;
}

/** A join's index in a `JoinSequence`, and the variables that hold its phis. */
export interface SequencedJoin {
  readonly sequence: JoinSequence;
  readonly number: number;
  readonly variables: readonly Inst[];
}

export class Block {
  /** The word offsets of the block's phis. */
  phis: readonly number[] = NONE;
  /** The word offsets of the code's start and end, and of the terminator. A merge instruction is at `end`. */
  start = 0;
  end = 0;
  terminator = 0;
  /** The successors in the terminator's order, so a switch's default comes first. */
  successors: readonly Block[] = NONE;
  /** Whether the block has instructions other than phis and its terminator. */
  hasCode = false;
  isHeader = false;
  isLoopHeader = false;
  hint = Hint.none;
  /** The merge block and continue target that a header declares, if they are reachable. */
  merge: Block | undefined = undefined;
  continueTarget: Block | undefined = undefined;
  isReachable = false;
  /** How many of the block's edges the depth-first search has followed, or -1 before it is visited. */
  followed = -1;
  /** Whether some header declares this block as its merge block or continue target. */
  isDeclared = false;
  /** The index in reverse postorder, where a construct precedes its continue target, and that precedes its merge. */
  order = -1;
  /** The number of predecessors, not counting back edges, and the last one found. */
  predecessors = 0;
  lastPredecessor: Block | undefined = undefined;
  dominator: Block | undefined = undefined;
  /** The blocks that this one dominates where paths join with no merge instruction, as in switch fallthrough. */
  joins: Block[] | undefined = undefined;

  // While the block's construct is being read, at most one of the next three fields says what a branch to it becomes.
  jumpTarget: JumpTarget | undefined = undefined;
  sequenced: SequencedJoin | undefined = undefined;
  /** For an empty merge block that branches skip, the length of the chain of such blocks that it starts. */
  bypassed = 0;

  constructor(readonly id: number) {}
}

/** Scans from the first label to the end of the function, and returns the entry block. */
export function readFlowGraph(binary: Binary, survey: Survey): Block {
  const blocks = new Map<number, Block>();
  let entry: Block | undefined;
  for (; binary.opcode !== Spv.FunctionEnd; binary.next()) {
    if (binary.opcode === Spv.Label) {
      const block = scanBlock(binary, survey);
      blocks.set(block.id, block);
      entry ??= block;
    } else if (!survey.isNonSemantic(binary.at)) binary.invalid(`${binary.name} stands outside any block`);
  }
  if (!entry) return binary.fail('a function that is called has no body', 'link the module with spirv-link first');
  for (const block of blocks.values()) connect(binary, survey, block, blocks);
  if (entry.successors.length === 0) return entry;
  forgetUnreachable(entry);
  findJoins(binary, reversePostOrder(entry));
  return entry;
}

/** Scans one block, and leaves the cursor at its terminator. */
function scanBlock(binary: Binary, survey: Survey): Block {
  const block = new Block(binary.word(1));
  const { words } = binary;
  let at = binary.at + binary.length;
  let phis: number[] | undefined;
  block.start = at;
  for (; !endsBlock(words[at] & 0xffff); at += words[at] >>> 16) {
    const opcode: Spv = words[at] & 0xffff;
    if (opcode === Spv.Label || opcode === Spv.FunctionEnd) invalidAt(binary, at, 'a block ends with no terminator');
    if (block.end && !survey.isNonSemantic(at))
      invalidAt(binary, at, 'a merge instruction must come just before its branch');
    if (opcode === Spv.SelectionMerge || opcode === Spv.LoopMerge) block.end = at;
    else if (opcode === Spv.Phi) {
      phis ??= [];
      phis.push(at);
    } else block.hasCode ||= !survey.isNonSemantic(at);
  }
  block.phis = phis ?? NONE;
  block.terminator = at;
  block.end ||= at;
  binary.seek(at);
  return block;
}

function invalidAt(binary: Binary, at: number, message: string): never {
  binary.seek(at);
  return binary.invalid(message);
}

/** How many words each label of the current `OpSwitch` takes. */
function labelWords(binary: Binary, survey: Survey): number {
  const type = survey.definitionOf(binary.words[survey.definitionOf(binary.word(1)) + 1]);
  return binary.words[type + 2] === 64 ? 2 : 1;
}

function connect(binary: Binary, survey: Survey, block: Block, blocks: ReadonlyMap<number, Block>): void {
  const target = (i: number): Block =>
    blocks.get(binary.word(i)) ?? binary.invalid(`%${binary.word(i)} is not a block of this function`);
  if (block.end !== block.terminator) {
    binary.seek(block.end);
    block.isHeader = true;
    block.isLoopHeader = binary.opcode === Spv.LoopMerge;
    block.merge = target(1);
    const control = binary.word(block.isLoopHeader ? 3 : 2);
    block.hint = control & Hint.keep || control & Hint.expand;
    if (block.isLoopHeader) block.continueTarget = target(2);
  }
  binary.seek(block.terminator);
  if (binary.opcode === Spv.Branch) block.successors = [target(1)];
  else if (binary.opcode === Spv.BranchConditional) block.successors = [target(2), target(3)];
  else if (binary.opcode === Spv.Switch) {
    const step = labelWords(binary, survey) + 1;
    const successors: Block[] = [];
    for (let i = 2; i < binary.length + step - 1; i += step) successors.push(target(i));
    block.successors = successors;
  }
  const fitsHeader = block.isLoopHeader ? binary.opcode <= Spv.BranchConditional : binary.opcode !== Spv.Branch;
  if (block.isHeader ? !fitsHeader || block.successors.length === 0 : binary.opcode === Spv.Switch)
    binary.invalid(`unstructured control flow: ${binary.name} does not have the merge instruction that it needs`);
}

/** Drops unreachable merge blocks and continue targets, which SPIR-V requires a header to declare anyway. */
function forgetUnreachable(entry: Block): void {
  const reachable = [entry];
  entry.isReachable = true;
  for (const { successors } of reachable) {
    for (const successor of successors) {
      if (!successor.isReachable) reachable.push(successor);
      successor.isReachable = true;
    }
  }
  for (const block of reachable) {
    if (!block.merge?.isReachable) block.merge = undefined;
    if (!block.continueTarget?.isReachable) block.continueTarget = undefined;
  }
}

/** Orders the blocks. The search visits the merge block and the continue target first, so that they come last. */
function reversePostOrder(entry: Block): Block[] {
  const finished: Block[] = [];
  const stack = [entry];
  entry.followed = 0;
  while (stack.length > 0) {
    const block = stack[stack.length - 1];
    const { merge, continueTarget, successors } = block;
    const edge = block.followed++;
    if (edge === successors.length + 2) finished.push(mustPop(stack));
    else {
      const next = edge === 0 ? merge : edge === 1 ? continueTarget : successors[successors.length + 1 - edge];
      if (!next || next.followed >= 0) continue;
      next.followed = 0;
      stack.push(next);
    }
  }
  for (let i = 0; i < finished.length; i++) finished[i].order = finished.length - 1 - i;
  return finished.reverse();
}

function declare(binary: Binary, header: Block, block: Block): void {
  if (block.order <= header.order)
    invalidAt(binary, header.end, `unstructured control flow: %${block.id} comes before its header`);
  block.isDeclared = true;
  block.dominator ??= header;
}

/** Finds the joins. A header dominates the blocks that it declares, so only the others need a dominator search. */
function findJoins(binary: Binary, ordered: readonly Block[]): void {
  for (const header of ordered) {
    if (header.merge) declare(binary, header, header.merge);
    if (header.continueTarget && header.continueTarget !== header) declare(binary, header, header.continueTarget);
  }
  for (const block of ordered) {
    if (block.predecessors > 1 && !block.isDeclared && block.dominator) {
      block.dominator.joins ??= [];
      block.dominator.joins.push(block);
    }
    for (const successor of block.successors) {
      if (successor.order <= block.order || successor.lastPredecessor === block) continue;
      if (!successor.isDeclared) successor.dominator = dominatorWith(successor, block);
      successor.predecessors++;
      successor.lastPredecessor = block;
    }
  }
}

/** Updates a block's immediate dominator for one more predecessor. The search can stop at the previous one. */
function dominatorWith({ dominator, lastPredecessor }: Block, entry: Block): Block {
  let a = dominator ?? entry;
  let b = entry;
  while (a !== b && b !== lastPredecessor) {
    if (a.order > b.order) a = a.dominator as Block;
    else b = b.dominator as Block;
  }
  return a;
}
