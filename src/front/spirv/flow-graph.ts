/** The blocks of a function, and where in the nesting of constructs each belongs. */
import { type Inst, NONE } from '../../ir/nodes.js';
import { Hint, type Op } from '../../ir/op.js';
import { Spv } from '../../spirv/enums.generated.js';
import { endsBlock } from '../../spirv/grammar.js';
import type { Binary } from './binary.js';
import type { Survey } from './survey.js';

/** The jump that a branch to a block becomes. */
export interface Landing {
  readonly op: Op.exit | Op.continue | Op.repeat;
  readonly construct: Inst;
  readonly depth: number;
  reached: boolean;
}

/** Joins that stand one after another, each in an `if` of its own. */
export interface Row {
  /** The variable that holds the number of the join to be run next. */
  readonly next: Inst;
  /** The construct of the row that is being filled, and how deep that is. */
  part: Inst;
  readonly depth: number;
}

/** A join's place in a row, and the variables that hold its phis. */
export interface Turn {
  readonly row: Row;
  readonly number: number;
  readonly variables: readonly Inst[];
}

export class Block {
  /** Where its phis start, one by one. */
  phis: readonly number[] = NONE;
  /** Where its code starts, where that ends, and where the terminator is. A merge is between the two. */
  start = 0;
  end = 0;
  terminator = 0;
  /** As the terminator lists them, so a switch's default comes first. */
  successors: readonly Block[] = NONE;
  /** Beside its phis and its terminator. */
  hasCode = false;
  isHeader = false;
  isLoopHeader = false;
  hint = Hint.none;
  /** Those that it declares as a header, if control can reach them. */
  merge: Block | undefined = undefined;
  continueTarget: Block | undefined = undefined;
  isReachable = false;
  /** How many of its edges the ordering has followed; -1 until that comes to it. */
  followed = -1;
  /** Some header declares it. */
  isDeclared = false;
  /** Its place in an order in which a construct comes before its continue target, and that before its merge. */
  order = -1;
  /** How many blocks branch forward to it, and the last of them. */
  entries = 0;
  lastEntry: Block | undefined = undefined;
  dominator: Block | undefined = undefined;
  /** The blocks that it dominates at which paths meet though no header says so, such as a case that is fallen into. */
  joins: Block[] | undefined = undefined;

  // At most one of these says what a branch to it becomes, while the construct that it belongs to is being read.
  landing: Landing | undefined = undefined;
  turn: Turn | undefined = undefined;
  /** Of a merge block that only branches on, and that branches skip: how many such blocks it starts. */
  bypassed = 0;

  constructor(readonly id: number) {}
}

/** Reads from the first label to the end of the function. Gives the first block. */
export function readFlowGraph(binary: Binary, survey: Survey): Block {
  const blocks = new Map<number, Block>();
  let entry: Block | undefined;
  for (; binary.opcode !== Spv.FunctionEnd; binary.next()) {
    if (binary.opcode === Spv.Label) {
      const block = scanBlock(binary, survey);
      blocks.set(block.id, block);
      entry ??= block;
    } else if (!survey.isRemark(binary.at)) binary.invalid(`${binary.name} stands outside any block`);
  }
  if (!entry) return binary.fail('a function that is called has no body', 'link the module with spirv-link first');
  for (const block of blocks.values()) connect(binary, survey, block, blocks);
  if (entry.successors.length === 0) return entry;
  forgetUnreachable(entry);
  findJoins(binary, reversePostOrder(entry));
  return entry;
}

/** Leaves the terminator at hand. */
function scanBlock(binary: Binary, survey: Survey): Block {
  const block = new Block(binary.word(1));
  const { words } = binary;
  let at = binary.at + binary.length;
  let phis: number[] | undefined;
  block.start = at;
  for (; !endsBlock(words[at] & 0xffff); at += words[at] >>> 16) {
    const opcode: Spv = words[at] & 0xffff;
    if (opcode === Spv.Label || opcode === Spv.FunctionEnd) faultAt(binary, at, 'a block ends with no terminator');
    if (block.end && !survey.isRemark(at)) faultAt(binary, at, 'a merge instruction must come just before its branch');
    if (opcode === Spv.SelectionMerge || opcode === Spv.LoopMerge) block.end = at;
    else if (opcode === Spv.Phi) {
      phis ??= [];
      phis.push(at);
    } else block.hasCode ||= !survey.isRemark(at);
  }
  block.phis = phis ?? NONE;
  block.terminator = at;
  block.end ||= at;
  binary.seek(at);
  return block;
}

function faultAt(binary: Binary, at: number, message: string): never {
  binary.seek(at);
  return binary.invalid(message);
}

/** How many words each label of the `OpSwitch` at hand takes. */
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

/** A header must declare its merge block and continue target even if control never comes there. */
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

/** What is followed first comes last: the merge block, then the continue target, then the successors from the last. */
function reversePostOrder(entry: Block): Block[] {
  const finished: Block[] = [];
  const stack = [entry];
  entry.followed = 0;
  while (stack.length > 0) {
    const block = stack[stack.length - 1];
    const { merge, continueTarget, successors } = block;
    const edge = block.followed++;
    if (edge === successors.length + 2) finished.push(stack.pop() as Block);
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
    faultAt(binary, header.end, `unstructured control flow: %${block.id} comes before its header`);
  block.isDeclared = true;
  block.dominator ??= header;
}

/** A header dominates what it declares, so only the few other blocks with several entries need a search. */
function findJoins(binary: Binary, ordered: readonly Block[]): void {
  for (const header of ordered) {
    if (header.merge) declare(binary, header, header.merge);
    if (header.continueTarget && header.continueTarget !== header) declare(binary, header, header.continueTarget);
  }
  for (const block of ordered) {
    if (block.entries > 1 && !block.isDeclared && block.dominator) {
      block.dominator.joins ??= [];
      block.dominator.joins.push(block);
    }
    for (const successor of block.successors) {
      if (successor.order <= block.order || successor.lastEntry === block) continue;
      if (!successor.isDeclared) successor.dominator = dominatorWith(successor, block);
      successor.entries++;
      successor.lastEntry = block;
    }
  }
}

/** What dominates a block once it has one more entry. The way up from the entry before has been gone already. */
function dominatorWith({ dominator, lastEntry }: Block, entry: Block): Block {
  let a = dominator ?? entry;
  let b = entry;
  while (a !== b && b !== lastEntry) {
    if (a.order > b.order) a = a.dominator as Block;
    else b = b.dominator as Block;
  }
  return a;
}
