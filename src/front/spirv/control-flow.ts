/**
 * Turns a function's blocks into regions.
 *
 * A block with one way in is read where the branch to it stands. Any other is a landing: it is read after a construct,
 * the branches to it are exits from that construct, and its phis are the results. A header has a construct for its merge
 * block, and one inside that for each join that it dominates:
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
import type { Block, Landing, Row, Turn } from './flow-graph.js';
import { handlerFor } from './instructions.js';
import { requireStage } from './invocations.js';
import { Phis } from './phis.js';
import { asData } from './pointers.js';
import type { Handler, Reader } from './reader.js';
import { openSwitch } from './switches.js';

/** Deeper than this, the rungs of an `else if` ladder are laid one after another. */
const LADDER_DEPTH = 32;
/** Twice as deep as SPIR-V lets constructs nest. Each rung passes its phis through all those before it. */
const LADDER_RUNGS = 2048;

/** More joins than this stand in a row, and not each after a block around those before it. */
const NESTED_JOINS = 16;

/** A block that control has come to, with the values of its phis. */
interface Arrival {
  readonly block: Block;
  readonly values: readonly Inst[];
}

function isLanding({ landing, turn, bypassed }: Block): boolean {
  return landing !== undefined || turn !== undefined || bypassed > 0;
}

export class Structurer {
  /** The innermost selection, and the block that is read after it. */
  private selected: Inst | undefined = undefined;
  private follower: Block | undefined = undefined;
  private readonly phis: Phis;
  /** The depth of the innermost continuing region's loop, which no jump may leave but by its own exit. */
  private floor = 0;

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
      const handler = opcode === Spv.FunctionCall ? this.call : handlerFor(opcode);
      if (!handler) throw unsupported('Op', opcode);
      r.run(handler);
    }
    this.atTerminator(block);
    if (block.successors.length === 0) return this.leave();
    const { merge } = block;
    const joins = (block.isHeader && block.joins) || NONE;
    const mergesHere = merge && !block.isLoopHeader && !merge.landing && !this.bypasses(merge);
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

  /** Takes a branch: makes the jump to a landing, or gives the block that is to be read here. */
  private edge(source: Block, target: Block): Arrival | undefined {
    const { b } = this.r;
    this.atTerminator(source);
    let from = source;
    let to = target;
    for (; to.bypassed > 0; from = to, to = to.successors[0]) this.phis.bind(to, this.phis.passed(from, to));
    const { turn, landing } = to;
    if (turn) return this.awaitTurn(turn, this.phis.passed(from, to));
    if (!landing) {
      if (to.order <= from.order || to.entries > 1 || to.isDeclared)
        this.unstructured(`%${to.id} cannot be reached from here`);
      return { block: to, values: this.phis.passed(from, to) };
    }
    const { op, construct, depth } = landing;
    if (depth < this.floor || (op === Op.repeat && b.cursor.region.owner !== construct))
      this.unstructured('a continue construct must end in the back edge');
    landing.reached = true;
    b.jump(op, construct, this.phis.passed(from, to));
    return undefined;
  }

  private bypasses(merge: Block): boolean {
    if (this.r.scope.depth < LADDER_DEPTH || merge.successors.length !== 1) return false;
    const [next] = merge.successors;
    if (merge.hasCode || merge.isHeader || next.entries < 2 || !isLanding(next) || next.bypassed >= LADDER_RUNGS)
      return false;
    merge.bypassed = next.bypassed + 1;
    return true;
  }

  private land(block: Block, op: Landing['op'], construct: Inst): Landing {
    if (isLanding(block)) this.unstructured(`%${block.id} belongs to two constructs`);
    block.landing = { op, construct, depth: this.r.scope.depth, reached: false };
    return block.landing;
  }

  private within(region: Region, start: () => Arrival | undefined): void {
    const { scope, binary } = this.r;
    if (scope.depth > LIMITS.nesting) binary.fail(`control flow may nest at most ${LIMITS.nesting} deep`);
    scope.within(region, () => this.follow(start()));
  }

  /** Fills a construct that `follower` comes after. */
  private before(follower: Block | undefined, construct: Inst, fill: () => void): Arrival | undefined {
    const landing = follower && this.land(follower, Op.exit, construct);
    fill();
    if (follower) follower.landing = undefined;
    if (follower && landing?.reached) return { block: follower, values: construct.results };
    this.r.b.unreachable();
    return undefined;
  }

  // Terminators

  private leave(): undefined {
    const { r, fn } = this;
    const { b, binary } = r;
    if (binary.opcode === Spv.Unreachable) return void b.unreachable();
    const isKill = binary.opcode === Spv.Kill || binary.opcode === Spv.TerminateInvocation;
    if (isKill) {
      requireStage(r, 'fragment');
      b.op(Op.discard);
      if (this.runOn()) return undefined;
    } else if ((binary.opcode === Spv.Return) !== (fn.returnType === VOID)) {
      binary.invalid(`${binary.name} does not fit the type of its function`);
    }
    if (this.floor > 0) this.unstructured('a continue construct must end in the back edge');
    if (fn.returnType === VOID) b.return();
    else b.return(isKill ? r.module.undef(fn.returnType) : b.cast(asData(r, r.value(1)), fn.returnType));
    return undefined;
  }

  /** After `if (…) discard;` the fragment goes on with its neighbours, whose derivatives may need it. */
  private runOn(): boolean {
    const { b, module } = this.r;
    const { selected, follower } = this;
    if (!follower || b.cursor.region.owner !== selected) return false;
    b.exit(
      selected,
      this.phis.typesIn(follower).map((type) => module.undef(type)),
    );
    return true;
  }

  /** `follower` comes after all that the block leads to, and before it come the `joins`, the first innermost. */
  private branch(block: Block, joins: readonly Block[], follower: Block | undefined): Arrival | undefined {
    const { b, binary } = this.r;
    if (joins.length > 0) {
      const construct = b.open(Op.block, [], 1);
      const inner = (): Arrival | undefined =>
        joins.length > NESTED_JOINS ? this.row(block, joins) : this.branch(block, joins.slice(0, -1), joins.at(-1));
      return this.before(follower, construct, () => this.within(construct.regions[0], inner));
    }
    const { successors } = block;
    const first = successors[0];
    const second = successors[successors.length - 1];
    if (binary.opcode === Spv.Switch) return this.selection(block, follower, ...openSwitch(this.r, block));
    if (!follower) return first === second ? this.edge(block, first) : this.stepAside(block, first, second);
    if (first === second) return this.selection(block, follower, b.open(Op.block, [], 1), [first]);
    return this.selection(block, follower, b.open(Op.if, [this.r.as(1, BOOL)], 2), successors);
  }

  /** `block { switch { next = 0 | next = 1 | … } };  if next == 0 { A; next = 1 };  if next == 1 { B; … }` */
  private row(header: Block, joins: readonly Block[]): undefined {
    const { b, scope } = this.r;
    const row: Row = { next: scope.local(I32), part: b.open(Op.block, [], 1), depth: scope.depth };
    for (const [number, join] of joins.entries())
      join.turn = { row, number, variables: this.phis.typesIn(join).map((type) => scope.local(type)) };
    this.within(row.part.regions[0], () => this.branch(header, NONE, undefined));
    for (const join of joins) {
      const { number, variables } = join.turn as Turn;
      join.turn = undefined;
      const part = b.open(Op.if, [b.op(Op.eq, b.load(row.next), b.int(number))], 2);
      row.part = part;
      this.within(part.regions[0], () => ({ block: join, values: variables.map((variable) => b.load(variable)) }));
      scope.within(part.regions[1], () => b.exit(part));
    }
    return void b.unreachable();
  }

  private awaitTurn({ row, number, variables }: Turn, values: readonly Inst[]): undefined {
    const { b } = this.r;
    if (row.depth < this.floor) this.unstructured('a continue construct must end in the back edge');
    for (const [i, variable] of variables.entries()) b.store(variable, values[i]);
    b.store(row.next, b.int(number));
    return void b.exit(row.part);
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

  /** The back edge is nearest, since it must end its region; then a block that is read in place, then inner landings. */
  private nearness(target: Block): number {
    const { landing } = target;
    if (!landing) return isLanding(target) ? 0 : Number.MAX_VALUE;
    return landing.op === Op.repeat ? Infinity : 2 * landing.depth + Number(landing.op === Op.continue);
  }

  /** Two ways that never meet again. One goes in an `if`, and the other goes on after it. */
  private stepAside(block: Block, ifTrue: Block, ifFalse: Block): Arrival | undefined {
    const { r } = this;
    if (!block.isHeader && !isLanding(ifTrue) && !isLanding(ifFalse))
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
    return this.before(merge && !isLanding(merge) ? merge : undefined, loop, () => {
      const next = continueTarget && this.land(continueTarget, Op.continue, loop);
      this.within(body, () => this.plain({ block: header, values: body.params }));
      if (continueTarget) continueTarget.landing = undefined;
      if (!continueTarget || !next?.reached || continueTarget === header) {
        scope.within(continuing, () => b.jump(Op.repeat, loop, [...(next?.reached ? continuing : body).params]));
        return;
      }
      const outerFloor = this.floor;
      this.floor = this.land(header, Op.repeat, loop).depth;
      this.within(continuing, () => ({ block: continueTarget, values: continuing.params }));
      header.landing = undefined;
      this.floor = outerFloor;
    });
  }
}
