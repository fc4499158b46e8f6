/**
 * Writes a function's regions as blocks. A construct's results are phis in its merge block, and a loop's parameters are
 * phis in its header and continue target. `legalize-exits` has left only the jumps that SPIR-V allows.
 *
 * Blocks are not spent where none is needed: an arm that only jumps is an edge, an `if` that only breaks or continues
 * is a branch with no merge, a loop's first test stands in its header, and the end of its body may be its continue
 * target.
 */
import { endsInvocation } from '../../../analysis/effects.js';
import { mustGet } from '../../../ir/collections.js';
import { type Func, fallsOut, type Inst, isJump, type Region } from '../../../ir/nodes.js';
import { Discard, Op } from '../../../ir/op.js';
import { Spv } from '../../../spirv/enums.generated.js';
import type { Code } from './code.js';
import { writeInstruction } from './instructions.js';
import type { Instruction } from './words.js';

/** A block where jumps meet. */
interface Join {
  label: number;
  /** For each edge, the block that it comes from and then the values that it brings. */
  readonly edges: number[][];
}

/** The word count of a phi with two edges, and the offset of its second edge. */
const LOOP_PHI = { length: 7, backEdge: 5 };
/** The control mask of a function or a switch that has no hints. */
const NO_CONTROL = 0;

const isBare = (region: Region): boolean => isJump(region.head);
const leavesAtOnce = (arm: Region): boolean => isBare(arm) && !fallsOut(arm.terminator);

export class FunctionWriter {
  /** The joins, keyed by the construct whose results, or the region whose parameters, the jumps supply. */
  private readonly joins = new Map<Inst | Region, Join>();
  private block = 0;
  /** Whether the block is neither a merge block nor a loop's header, so that it could be a continue target. */
  private isPlain = false;
  /** The loop whose header is the current block. Its `OpLoopMerge` comes just before the block's branch. */
  private openHeader: Inst | undefined = undefined;
  /** Where each loop's continue target is named in the body's words. */
  private readonly continueOperands = new Map<Inst, number>();
  private line = '';

  constructor(
    private readonly code: Code,
    private readonly keepsLines: boolean,
  ) {}

  write(fn: Func): void {
    const { code } = this;
    const { sections, types } = code;
    const { functions } = sections;
    const returnType = types.of(fn.returnType);
    const type = types.shape([Spv.TypeFunction, returnType, ...fn.params.map((param) => code.typeOf(param))]);
    functions.write([Spv.Function, NO_CONTROL, type], returnType, code.functionId(fn));
    sections.name(code.functionId(fn), fn.name);
    for (const param of fn.params) code.define(param, [Spv.FunctionParameter], functions);
    this.enter(sections.newId(), false);
    functions.write([Spv.Label, this.block]);
    this.region(fn.body);
    code.finishBody();
    functions.write([Spv.FunctionEnd]);
  }

  private region(region: Region): void {
    const end = this.run(region);
    if (end) this.terminate(end);
  }

  /** Writes a region up to its terminator, and returns the terminator if it is still to be written. */
  private run(region: Region): Inst | undefined {
    for (let inst = region.head; ; inst = inst.successor) {
      this.code.span = inst.span;
      if (this.keepsLines) this.noteLine(inst);
      if (!inst.next) return inst;
      if (inst.regions.length > 0) {
        if (!this.construct(inst)) return undefined;
      } else if (inst.op === Op.discard && inst.imm !== Discard.demote) {
        this.stop([this.code.sections.minor >= 6 ? Spv.TerminateInvocation : Spv.Kill]);
        return undefined;
      } else if (endsInvocation(inst)) {
        this.leaveHeader();
        writeInstruction(this.code, inst);
        return undefined;
      } else writeInstruction(this.code, inst);
    }
  }

  /** Writes an `if`, `switch`, `block` or `loop`, and returns whether the code after it is reachable. */
  private construct(construct: Inst): boolean {
    if (construct.op === Op.loop) this.loop(construct);
    else if (construct.op !== Op.if) this.switch(construct);
    else if (construct.regions.some(leavesAtOnce)) return this.conditionalJump(construct);
    else this.selection(construct);
    const merge = mustGet(this.joins, construct);
    this.land(merge, construct.results);
    if (merge.edges.length === 0) this.code.effect([Spv.Unreachable]);
    return merge.edges.length > 0;
  }

  private terminate(end: Inst): void {
    if (isJump(end)) this.branch([Spv.Branch, this.follow(end)]);
    else if (end.op === Op.unreachable) this.stop([Spv.Unreachable]);
    else this.stop(end.args.length > 0 ? [Spv.ReturnValue, this.code.id(end.args[0])] : [Spv.Return]);
  }

  private selection(construct: Inst): void {
    const { regions } = construct;
    const merge = this.openSelection(construct);
    // Two edges from one block could not bring different values.
    const direct = isBare(regions[1]) ? regions[1] : isBare(regions[0]) ? regions[0] : undefined;
    const labels = this.labelsOf(regions, direct);
    const branch = this.test(construct, labels[0], labels[1]);
    this.code.effect([Spv.SelectionMerge, merge.label, construct.imm]);
    this.code.effect(branch);
    this.arms(regions, labels, direct);
  }

  /** A `block` that is left early is a switch with one case. */
  private switch(construct: Inst): void {
    const { code } = this;
    const { op, regions, args } = construct;
    const merge = this.openSelection(construct);
    const cases = op === Op.switch ? construct.cases : [['default'] as const];
    const fallback = cases.findIndex((labels) => labels.includes('default'));
    const direct = fallsOut(regions[fallback].head) ? regions[fallback] : undefined;
    const targets = this.labelsOf(regions, direct);
    const pairs = cases.flatMap((labels, i) =>
      i === fallback ? [] : labels.flatMap((n) => (n === 'default' ? [] : [n, targets[i]])),
    );
    const selector = op === Op.switch ? code.id(args[0]) : code.types.uint(0);
    code.effect([Spv.SelectionMerge, merge.label, NO_CONTROL]);
    code.effect([Spv.Switch, selector, targets[fallback], ...pairs]);
    this.arms(regions, targets, direct);
  }

  private openSelection(construct: Inst): Join {
    this.leaveHeader();
    return this.openJoin(construct);
  }

  /** Returns the label of each arm. The arm `direct` only jumps, so it gets its destination's label and no block. */
  private labelsOf(regions: readonly Region[], direct: Region | undefined): number[] {
    const labels: number[] = [];
    for (const arm of regions) labels.push(arm === direct ? this.follow(arm.terminator) : this.newLabel());
    return labels;
  }

  private arms(regions: readonly Region[], labels: readonly number[], direct: Region | undefined): void {
    for (let i = 0; i < regions.length; i++) {
      if (regions[i] === direct) continue;
      this.startBlock(labels[i], false);
      this.region(regions[i]);
    }
  }

  /** An `if` of which one arm only breaks or continues. The other arm's code simply follows the branch. */
  private conditionalJump(construct: Inst): boolean {
    const leaving = construct.regions.findIndex(leavesAtOnce);
    const [jump, arm] = [construct.regions[leaving].terminator, construct.regions[1 - leaving]];
    const branchTo = (label: number): void => {
      const away = this.follow(jump);
      this.branch(leaving === 0 ? this.test(construct, away, label) : this.test(construct, label, away));
    };
    const onward = fallsOut(arm.head) ? construct.successor : arm.head;
    const destination = isJump(onward) ? this.destinationOf(onward) : undefined;
    if (destination && destination !== this.destinationOf(jump)) {
      if (onward === construct.next) this.pass(arm.terminator, construct.results);
      branchTo(this.follow(onward));
      return false;
    }
    const next = this.newLabel();
    branchTo(next);
    this.startBlock(next, true);
    const end = this.run(arm);
    if (end && fallsOut(end)) this.pass(end, construct.results);
    else if (end) this.terminate(end);
    return end !== undefined && fallsOut(end);
  }

  private test({ args: [condition] }: Inst, then: number, otherwise: number): Instruction {
    if (condition.op === Op.not) return [Spv.BranchConditional, this.code.id(condition.args[0]), otherwise, then];
    return [Spv.BranchConditional, this.code.id(condition), then, otherwise];
  }

  private loop(loop: Inst): void {
    const { code } = this;
    const [body, continuing] = loop.regions;
    const header = this.openJoin(body);
    const next = this.openJoin(continuing);
    this.openJoin(loop);
    const entry = this.block;
    this.branch([Spv.Branch, header.label]);
    this.startBlock(header.label, false);
    const phis = code.body.length;
    for (const [i, param] of body.params.entries()) code.define(param, [Spv.Phi, code.id(loop.args[i]), entry, 0, 0]);
    this.openHeader = loop;

    const end = this.run(body);
    if (end?.op === Op.continue && end.target === loop && next.edges.length === 0 && this.isPlain) {
      code.body.data[this.continueOperands.get(loop) as number] = this.block;
      this.pass(end, continuing.params);
      this.region(continuing);
    } else {
      if (end) this.terminate(end);
      this.land(next, continuing.params);
      if (next.edges.length > 0) this.region(continuing);
      else {
        header.edges.push([this.block, ...body.params.map(({ type }) => code.id(code.module.undef(type)))]);
        code.effect([Spv.Branch, header.label]);
      }
    }
    const [latch, ...values] = header.edges[0];
    for (const [i, value] of values.entries())
      code.body.data.set([value, latch], phis + i * LOOP_PHI.length + LOOP_PHI.backEdge);
  }

  // Blocks and edges

  private newLabel(): number {
    return this.code.sections.newId();
  }

  private openJoin(key: Inst | Region): Join {
    const join = { label: this.newLabel(), edges: [] };
    this.joins.set(key, join);
    return join;
  }

  /** The join that a jump leads to, or undefined for the end of an `if` that has no merge block. */
  private destinationOf({ op, target }: Inst): Join | undefined {
    return this.joins.get(op === Op.exit ? target : target.regions[op === Op.repeat ? 0 : 1]);
  }

  /** Notes the edge that a jump makes from the current block, and gives the label that it leads to. */
  private follow(jump: Inst): number {
    const join = this.destinationOf(jump) as Join;
    join.edges.push([this.block, ...this.code.idsOf(jump.args)]);
    return join.label;
  }

  /** Binds the receivers straight to a jump's operands. No phi is needed, since the jump is their only source. */
  private pass(jump: Inst, receivers: readonly Inst[]): void {
    for (const [i, receiver] of receivers.entries()) this.code.bind(receiver, this.code.id(jump.args[i]));
  }

  private land({ label, edges }: Join, receivers: readonly Inst[]): void {
    this.startBlock(label, false);
    for (let i = 1; i <= receivers.length && edges.length > 0; i++) {
      const phi: [Spv, ...number[]] = [Spv.Phi];
      for (const edge of edges) phi.push(edge[i], edge[0]);
      if (edges.every((edge) => edge[i] === phi[1])) this.code.bind(receivers[i - 1], phi[1]);
      else this.code.define(receivers[i - 1], phi);
    }
  }

  private startBlock(label: number, isPlain: boolean): void {
    this.code.effect([Spv.Label, label]);
    this.enter(label, isPlain);
  }

  private enter(label: number, isPlain: boolean): void {
    this.block = label;
    this.isPlain = isPlain;
    this.line = '';
    if (this.code.handles.size > 0) this.code.handles.clear();
  }

  private branch(instruction: Instruction): void {
    const { code, openHeader: loop } = this;
    if (loop) {
      const [merge, next] = [loop, loop.regions[1]].map((key) => mustGet(this.joins, key).label);
      this.continueOperands.set(loop, code.body.length + 2);
      code.effect([Spv.LoopMerge, merge, next, loop.imm]);
      this.openHeader = undefined;
    }
    code.effect(instruction);
  }

  private stop(instruction: Instruction): void {
    this.leaveHeader();
    this.code.effect(instruction);
  }

  /** A loop's header can end in nothing but a plain branch. */
  private leaveHeader(): void {
    if (!this.openHeader) return;
    const next = this.newLabel();
    this.branch([Spv.Branch, next]);
    this.startBlock(next, true);
  }

  private noteLine({ span }: Inst): void {
    if (!span) return;
    const { code } = this;
    const { file, line, column } = code.context.diagnostics.sources.locate(span);
    if (line === 0 || this.line === `${line} ${file}`) return;
    this.line = `${line} ${file}`;
    code.effect([Spv.Line, code.sections.string(file), line, column]);
  }
}
