/** The blocks of a function, and where in the nesting of constructs each belongs. */
import { Hint } from '../../ir/op.js';
import { Spv } from '../../spirv/enums.generated.js';
import type { Binary } from './binary.js';
import { endsBlock } from './lines.js';
import type { Survey } from './survey.js';

export class Block {
  /** Where its phis start, one by one. */
  readonly phis: number[] = [];
  /** Where its code starts, where that ends, and where the terminator is. A merge is between the two. */
  start = 0;
  end = 0;
  terminator = 0;
  /** As the terminator lists them, so a switch's default comes first. */
  successors: Block[] = [];
  isHeader = false;
  isLoopHeader = false;
  hint = Hint.none;
  /** Those that it declares as a header, if control can reach them. */
  merge: Block | undefined;
  continueTarget: Block | undefined;
  /** Some header declares it. */
  isDeclared = false;
  /** Its place in an order in which a construct comes before its continue target, and that before its merge. */
  order = -1;
  /** How many blocks branch forward to it. */
  entries = 0;
  dominator: Block | undefined;
  /** The blocks that it dominates at which paths meet though no header says so, such as a case that is fallen into. */
  readonly joins: Block[] = [];

  constructor(
    readonly id: number,
    readonly at: number,
  ) {}
}

/** Reads from the first label to the end of the function. Gives the first block. */
export function readFlowGraph(binary: Binary, survey: Survey): Block {
  const blocks = new Map<number, Block>();
  while (binary.opcode !== Spv.FunctionEnd) {
    if (binary.opcode === Spv.Label) blocks.set(binary.word(1), scanBlock(binary));
    else if (!isRemark(binary.opcode)) binary.invalid(`${binary.name} stands outside any block`);
    binary.next();
  }
  const [entry] = blocks.values();
  if (!entry) binary.fail('a function that is called has no body', 'link the module with spirv-link first');
  for (const block of blocks.values()) connect(binary, survey, block, blocks);

  const reachable = new Set(reversePostOrder(entry, ({ successors }) => successors));
  for (const block of reachable) {
    if (block.merge && !reachable.has(block.merge)) block.merge = undefined;
    if (block.continueTarget && !reachable.has(block.continueTarget)) block.continueTarget = undefined;
  }
  const ordered = reversePostOrder(entry, (block) => [...declaredBy(block), ...block.successors.toReversed()]);
  for (const [i, block] of ordered.entries()) block.order = i;
  findJoins(binary, ordered);
  return entry;
}

export function isRemark(opcode: Spv): boolean {
  return opcode === Spv.Line || opcode === Spv.NoLine || opcode === Spv.Nop;
}

/** Leaves the terminator at hand. */
function scanBlock(binary: Binary): Block {
  const block = new Block(binary.word(1), binary.at);
  block.start = binary.at + binary.length;
  for (binary.next(); !endsBlock(binary.opcode); binary.next()) {
    const { opcode, at } = binary;
    if (opcode === Spv.Label || opcode === Spv.FunctionEnd) binary.invalid('a block ends with no terminator');
    if (block.end && !isRemark(opcode)) binary.invalid('a merge instruction must come just before its branch');
    if (opcode === Spv.SelectionMerge || opcode === Spv.LoopMerge) block.end = at;
    else if (opcode === Spv.Phi) block.phis.push(at);
  }
  block.terminator = binary.at;
  block.end ||= binary.at;
  return block;
}

/** How many words each label of the `OpSwitch` at hand takes. */
export function labelWords(binary: Binary, survey: Survey): number {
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
    for (let i = 2; i < binary.length + step - 1; i += step) block.successors.push(target(i));
  }
  const fitsHeader = block.isLoopHeader ? binary.opcode <= Spv.BranchConditional : binary.opcode !== Spv.Branch;
  if (block.isHeader ? !fitsHeader || block.successors.length === 0 : binary.opcode === Spv.Switch)
    binary.invalid(`unstructured control flow: ${binary.name} does not have the merge instruction that it needs`);
}

function declaredBy(header: Block): Block[] {
  const { merge, continueTarget } = header;
  const declared = merge ? [merge] : [];
  if (continueTarget && continueTarget !== header) declared.push(continueTarget);
  return declared;
}

/** What `successorsOf` lists first comes last. */
function reversePostOrder(entry: Block, successorsOf: (block: Block) => readonly Block[]): Block[] {
  const order: Block[] = [];
  const seen = new Set([entry]);
  const stack = [{ block: entry, successors: successorsOf(entry), next: 0 }];
  while (stack.length > 0) {
    const top = stack[stack.length - 1];
    const block = top.successors[top.next++];
    if (!block) {
      order.push(top.block);
      stack.pop();
    } else if (!seen.has(block)) {
      seen.add(block);
      stack.push({ block, successors: successorsOf(block), next: 0 });
    }
  }
  return order.reverse();
}

/** A header dominates what it declares, so only the few other blocks with several entries need a search. */
function findJoins(binary: Binary, ordered: readonly Block[]): void {
  for (const header of ordered) {
    for (const block of declaredBy(header)) {
      binary.seek(header.end);
      if (block.order <= header.order)
        binary.invalid(`unstructured control flow: %${block.id} comes before its header`);
      block.isDeclared = true;
      block.dominator ??= header;
    }
  }
  for (const block of ordered) {
    if (block.entries > 1 && !block.isDeclared) block.dominator?.joins.push(block);
    for (const successor of block.successors.length > 1 ? new Set(block.successors) : block.successors) {
      if (successor.order <= block.order) continue;
      successor.entries++;
      if (!successor.isDeclared) successor.dominator = commonDominator(successor.dominator ?? block, block);
    }
  }
}

function commonDominator(first: Block, second: Block): Block {
  let [a, b] = [first, second];
  while (a !== b) {
    if (a.order > b.order) a = a.dominator as Block;
    else b = b.dominator as Block;
  }
  return a;
}
