/**
 * Turns a function's control flow graph into the IR's regions (SPIR-V, section 2.11, "Structured Control Flow").
 *
 * A block with one predecessor is read where the branch to it is. Any other is read after a construct: the branches to
 * it are exits from that construct, and its phis are the results. A header has a construct for its merge block, and one
 * inside that for each join that it dominates:
 *
 *   switch: A falls into B, then M   =>   block { switch { A; exit | exit | … };  B; exit };  M
 *
 * A loop's phis are its parameters, its continue construct is the continuing region, and the back edge is `repeat`.
 * A branch that is none of these is unstructured.
 */
import { Flag, type Func, type Inst, NONE, type Region } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { BOOL, I32, VOID } from '../../ir/types.js';
import { LIMITS } from '../../source/limits.js';
import { Spv } from '../../spirv/enums.generated.js';
import { unsupported } from './binary.js';
import { matrixHandlerAt } from './cooperative-matrices.js';
import type { Block, JoinSequence, JumpTarget, SequencedJoin } from './flow-graph.js';
import { handlerFor } from './instructions.js';
import { intrinsicHandler, requireStage } from './invocations.js';
import { Phis } from './phis.js';
import { asData } from './pointers.js';
import type { Handler, Reader } from './reader.js';
import { openSwitch } from './switches.js';

/** Beyond this depth, the rungs of an `else if` ladder are emitted in sequence instead of nested. */
const LADDER_DEPTH = 32;
/** The longest ladder: twice SPIR-V's nesting limit. Each rung passes its phis through all earlier rungs. */
const LADDER_RUNGS = 2048;

/** A header with more joins than this emits them as a `JoinSequence` instead of nested blocks. */
const NESTED_JOINS = 16;

/** The next block to read, with the values of its phis. */
interface Arrival {
  readonly block: Block;
  readonly values: readonly Inst[];
}

function isJumpTarget({ jumpTarget, sequenced, bypassed }: Block): boolean {
  return jumpTarget !== undefined || sequenced !== undefined || bypassed > 0;
}

export class Structurizer {
  /** The innermost selection, and the block that is read after it. */
  private selected: Inst | undefined = undefined;
  private follower: Block | undefined = undefined;
  private readonly phis: Phis;
  /** The depth of the loop whose continuing region is being read. No jump may target a construct outside that loop. */
  private continuingDepth = 0;

  constructor(
    private readonly r: Reader,
    private readonly fn: Func,
    private readonly call: Handler,
  ) {
    this.phis = new Phis(r);
  }

  /** Reads blocks one after another, until the region that the builder is in has its terminator. */
  follow(first: Arrival | undefined): void {
    for (let next = first; next; ) next = next.block.isLoopHeader ? this.loop(next) : this.plain(next);
  }

  private plain({ block, values }: Arrival): Arrival | undefined {
    const { r } = this;
    const { binary } = r;
    this.phis.bind(block, values);
    for (binary.seek(block.start); binary.at < block.end; binary.next()) {
      const { opcode } = binary;
      if (opcode === Spv.Phi) continue;
      const handler = opcode === Spv.FunctionCall ? this.call : (matrixHandlerAt(r) ?? handlerFor(opcode));
      if (!handler) throw unsupported('Op', opcode);
      r.run(handler);
    }
    this.atTerminator(block);
    if (block.successors.length === 0) return this.leave();
    const { merge } = block;
    const joins = (block.isHeader && block.joins) || NONE;
    const mergesHere = merge && !block.isLoopHeader && !merge.jumpTarget && !this.bypasses(merge);
    return mergesHere ? this.branch(block, joins, merge) : this.branch(block, joins.slice(0, -1), joins.at(-1));
  }

  private atTerminator({ terminator }: Block): void {
    const { binary, b } = this.r;
    binary.seek(terminator);
    b.span = binary.span;
    b.flags = Flag.none;
  }

  // Edges

  private unstructured(complaint: string): never {
    return this.r.binary.invalid(`unstructured control flow: ${complaint}`);
  }

  /** Follows an edge. Emits the jump if `target` is a jump target, and otherwise returns it to be read in place. */
  private edge(source: Block, target: Block): Arrival | undefined {
    const { b } = this.r;
    this.atTerminator(source);
    let from = source;
    let to = target;
    for (; to.bypassed > 0; from = to, to = to.successors[0]) this.phis.bind(to, this.phis.passed(from, to));
    const { sequenced, jumpTarget } = to;
    if (sequenced) return this.jumpInSequence(sequenced, this.phis.passed(from, to));
    if (!jumpTarget) {
      if (to.order <= from.order || to.predecessors > 1 || to.isDeclared)
        this.unstructured(`%${to.id} cannot be reached from here`);
      return { block: to, values: this.phis.passed(from, to) };
    }
    const { op, construct, depth } = jumpTarget;
    if (depth < this.continuingDepth || (op === Op.repeat && b.cursor.region.owner !== construct))
      this.unstructured('a continue construct must end in the back edge');
    jumpTarget.reached = true;
    b.jump(op, construct, this.phis.passed(from, to));
    return undefined;
  }

  private bypasses(merge: Block): boolean {
    if (this.r.scope.depth < LADDER_DEPTH || merge.successors.length !== 1) return false;
    const [next] = merge.successors;
    if (
      merge.hasCode ||
      merge.isHeader ||
      next.predecessors < 2 ||
      !isJumpTarget(next) ||
      next.bypassed >= LADDER_RUNGS
    )
      return false;
    merge.bypassed = next.bypassed + 1;
    return true;
  }

  private addJumpTarget(block: Block, op: JumpTarget['op'], construct: Inst): JumpTarget {
    if (isJumpTarget(block)) this.unstructured(`%${block.id} belongs to two constructs`);
    block.jumpTarget = { op, construct, depth: this.r.scope.depth, reached: false };
    return block.jumpTarget;
  }

  private within(region: Region, start: () => Arrival | undefined): void {
    const { scope, binary } = this.r;
    if (scope.depth > LIMITS.nesting) binary.fail(`control flow may nest at most ${LIMITS.nesting} deep`);
    scope.within(region, () => this.follow(start()));
  }

  /** Fills `construct`, whose exits lead to `follower`. Returns `follower` if any exit reaches it. */
  private before(follower: Block | undefined, construct: Inst, fill: () => void): Arrival | undefined {
    const jumpTarget = follower && this.addJumpTarget(follower, Op.exit, construct);
    fill();
    if (follower) follower.jumpTarget = undefined;
    if (follower && jumpTarget?.reached) return { block: follower, values: construct.results };
    this.r.b.unreachable();
    return undefined;
  }

  // Terminators

  private leave(): undefined {
    const { r, fn } = this;
    const { b, binary } = r;
    if (binary.opcode === Spv.Unreachable) return void b.unreachable();
    const ending = binary.opcode > Spv.TerminateInvocation ? intrinsicHandler(binary.opcode) : undefined;
    if (ending) {
      r.run(ending);
      return void b.unreachable();
    }
    const isKill = binary.opcode === Spv.Kill || binary.opcode === Spv.TerminateInvocation;
    if (isKill) {
      requireStage(r, 'fragment');
      b.op(Op.discard);
      if (this.continueAfterDiscard()) return undefined;
    } else if ((binary.opcode === Spv.Return) !== (fn.returnType === VOID)) {
      binary.invalid(`${binary.name} does not fit the type of its function`);
    }
    if (this.continuingDepth > 0) this.unstructured('a continue construct must end in the back edge');
    if (fn.returnType === VOID) b.return();
    else b.return(isKill ? r.module.undef(fn.returnType) : b.cast(asData(r, r.value(1)), fn.returnType));
    return undefined;
  }

  /**
   * Lets control continue after `if (…) discard;`, because neighbouring fragments may need this one for derivatives.
   */
  private continueAfterDiscard(): boolean {
    const { b, module } = this.r;
    const { selected, follower } = this;
    if (!follower || b.cursor.region.owner !== selected) return false;
    const values = this.phis.typesIn(follower).map((type) => module.undef(type));
    b.exit(selected, values);
    return true;
  }

  /** Reads a block's branch. The `joins` follow its successors, innermost first, and `follower` comes last. */
  private branch(block: Block, joins: readonly Block[], follower: Block | undefined): Arrival | undefined {
    const { b, binary } = this.r;
    if (joins.length > 0) {
      const construct = b.open(Op.block, [], 1);
      const inner = (): Arrival | undefined =>
        joins.length > NESTED_JOINS
          ? this.sequence(block, joins)
          : this.branch(block, joins.slice(0, -1), joins.at(-1));
      return this.before(follower, construct, () => this.within(construct.regions[0], inner));
    }
    const { successors } = block;
    const first = successors[0];
    const second = successors[successors.length - 1];
    if (binary.opcode === Spv.Switch) return this.selection(block, follower, ...openSwitch(this.r, block));
    if (!follower) return first === second ? this.edge(block, first) : this.branchWithoutMerge(block, first, second);
    if (first === second) return this.selection(block, follower, b.open(Op.block, [], 1), [first]);
    return this.selection(block, follower, b.open(Op.if, [this.r.as(1, BOOL)], 2), successors);
  }

  /**
   * Emits the joins in sequence: `block { switch { next = 0 | next = 1 } }; if next == 0 { A }; if next == 1 { B }`.
   */
  private sequence(header: Block, joins: readonly Block[]): undefined {
    const { b, scope } = this.r;
    const sequence: JoinSequence = { next: scope.local(I32), part: b.open(Op.block, [], 1), depth: scope.depth };
    for (const [number, join] of joins.entries())
      join.sequenced = { sequence, number, variables: this.phis.typesIn(join).map((type) => scope.local(type)) };
    this.within(sequence.part.regions[0], () => this.branch(header, NONE, undefined));
    for (const join of joins) {
      const { number, variables } = join.sequenced as SequencedJoin;
      join.sequenced = undefined;
      const part = b.open(Op.if, [b.op(Op.eq, b.load(sequence.next), b.int(number))], 2);
      sequence.part = part;
      this.within(part.regions[0], () => ({ block: join, values: variables.map((variable) => b.load(variable)) }));
      scope.within(part.regions[1], () => b.exit(part));
    }
    return void b.unreachable();
  }

  private jumpInSequence({ sequence, number, variables }: SequencedJoin, values: readonly Inst[]): undefined {
    const { b } = this.r;
    if (sequence.depth < this.continuingDepth) this.unstructured('a continue construct must end in the back edge');
    for (const [i, variable] of variables.entries()) b.store(variable, values[i]);
    b.store(sequence.next, b.int(number));
    return void b.exit(sequence.part);
  }

  private selection(
    header: Block,
    follower: Block | undefined,
    construct: Inst,
    arms: readonly Block[],
  ): Arrival | undefined {
    if (construct.op === Op.if) construct.imm = header.hint;
    return this.before(follower, construct, () => {
      const { selected, follower: outerFollower } = this;
      this.selected = construct;
      this.follower = follower;
      for (let i = 0; i < arms.length; i++) this.within(construct.regions[i], () => this.edge(header, arms[i]));
      this.selected = selected;
      this.follower = outerFollower;
    });
  }

  /**
   * Ranks a branch target for staying outside an `if`. The back edge ranks highest, since it must end its region. Then
   * come a block that is read in place, and jump targets from the innermost out.
   */
  private nearness(target: Block): number {
    const { jumpTarget } = target;
    if (!jumpTarget) return isJumpTarget(target) ? 0 : Number.MAX_VALUE;
    return jumpTarget.op === Op.repeat ? Infinity : 2 * jumpTarget.depth + Number(jumpTarget.op === Op.continue);
  }

  /** Reads a conditional branch whose arms never reconverge. One arm goes in an `if`, and the other follows it. */
  private branchWithoutMerge(block: Block, ifTrue: Block, ifFalse: Block): Arrival | undefined {
    const { r } = this;
    if (!block.isHeader && !isJumpTarget(ifTrue) && !isJumpTarget(ifFalse))
      this.unstructured('OpBranchConditional does not have the merge instruction that it needs');
    const staying = this.nearness(ifTrue) > this.nearness(ifFalse) ? 0 : 1;
    const construct = r.b.open(Op.if, [r.as(1, BOOL)], 2);
    this.within(construct.regions[1 - staying], () => this.edge(block, block.successors[1 - staying]));
    r.scope.within(construct.regions[staying], () => r.b.exit(construct));
    return this.edge(block, block.successors[staying]);
  }

  private loop({ block: header, values }: Arrival): Arrival | undefined {
    const { b, module, binary, scope } = this.r;
    const { merge, continueTarget } = header;
    binary.seek(header.end);
    b.span = binary.span;
    const loop = b.open(Op.loop, [...values], 2);
    loop.imm = header.hint;
    const [body, continuing] = loop.regions;
    for (const { type } of values) module.addParam(body, type);
    return this.before(merge && !isJumpTarget(merge) ? merge : undefined, loop, () => {
      const next = continueTarget && this.addJumpTarget(continueTarget, Op.continue, loop);
      this.within(body, () => this.plain({ block: header, values: body.params }));
      if (continueTarget) continueTarget.jumpTarget = undefined;
      if (!continueTarget || !next?.reached || continueTarget === header) {
        scope.within(continuing, () => b.jump(Op.repeat, loop, [...(next?.reached ? continuing : body).params]));
        return;
      }
      const outerDepth = this.continuingDepth;
      this.continuingDepth = this.addJumpTarget(header, Op.repeat, loop).depth;
      this.within(continuing, () => ({ block: continueTarget, values: continuing.params }));
      header.jumpTarget = undefined;
      this.continuingDepth = outerDepth;
    });
  }
}
