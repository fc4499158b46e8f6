/**
 * Divergence analysis for SIMD code: which values may differ between the lanes of a quad, and where lanes may diverge.
 *
 * Lanes reconverge where jumps land: after a construct, at a loop's continuing region, and at the end of a function.
 * Such a point is masked if it ends a branch on a varying value, or if a jump to it passes a masked point. The values
 * merged there then vary. All of this is reachability in one graph, so it takes linear time.
 *
 * `uniformity.ts` finds what a language's rules can prove, while this finds what SIMD code must handle at run time.
 */

import { mustGet } from '../ir/collections.js';
import type { Module } from '../ir/module.js';
import {
  constantIndex,
  type Func,
  type Inst,
  isTerminator,
  type Region,
  receiversOf,
  rootOf,
  type Variable,
} from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { Effect } from '../ir/opcodes/info.js';
import { isAtomic, OPCODES } from '../ir/opcodes/table.js';
import { unpackSwizzle } from '../ir/swizzle.js';
import { DependenceGraph } from './dependence-graph.js';

export interface ReconvergencePoint {
  readonly node: number;
  readonly outer: ReconvergencePoint | undefined;
  readonly isLoop: boolean;
  /** The nodes of the values that receive the operands of the jumps to this point. */
  readonly receivers: readonly number[];
  /** The number of jumps to this point. A jump in a loop counts twice, since lanes may take it at different times. */
  arrivals: number;
  isMasked: boolean;
  /** Some lanes may jump past this point while others arrive, so that fewer lanes continue than entered. */
  leaks: boolean;
}

/** Anything that ends in a reconvergence point: a construct, the body of a loop, or a function. */
export type JumpTarget = Inst | Region | Func;

/** Whether one scalar of an input differs between lanes; with no `component`, whether any does. */
export type InputTest = (input: Variable, component?: number) => boolean;

const OWN_SPACES = ['function', 'private', 'output'];

export class Divergence {
  private readonly points = new Map<JumpTarget, ReconvergencePoint>();
  private readonly graph: DependenceGraph;
  private readonly varying: Uint8Array;
  private readonly sources: number[] = [];
  private readonly jumps: [from: ReconvergencePoint, to: ReconvergencePoint][] = [];

  constructor(
    module: Module,
    /** The functions to analyse, callees first. */
    functions: readonly Func[],
    private readonly inputVaries: InputTest,
  ) {
    this.graph = new DependenceGraph(module.idBound);
    for (const fn of functions) this.visit(fn.body, fn, this.open(fn, undefined, [this.graph.addNode()]));
    for (const { node, arrivals, receivers } of this.points.values()) {
      if (arrivals > 1) for (const receiver of receivers) this.graph.addEdge(node, receiver);
    }
    this.varying = this.graph.reachedFrom(this.sources);
    for (const point of this.points.values()) point.isMasked = this.varies(point.node);
    for (const [from, to] of this.jumps) {
      let hasDiverged = false;
      for (let passed = from; passed !== to; passed = passed.outer as ReconvergencePoint) {
        hasDiverged ||= passed.isMasked;
        passed.leaks ||= hasDiverged;
      }
    }
  }

  varies(node: number): boolean {
    return this.varying[node] === 1;
  }

  reconvergenceOf(target: JumpTarget): ReconvergencePoint {
    return mustGet(this.points, target);
  }

  private open(
    target: JumpTarget,
    outer: ReconvergencePoint | undefined,
    receivers: number[],
    isLoop = false,
  ): ReconvergencePoint {
    const node = this.graph.addNode();
    const point = { node, outer, isLoop, receivers, arrivals: 0, isMasked: false, leaks: false };
    this.points.set(target, point);
    return point;
  }

  private visit(region: Region, fn: Func, around: ReconvergencePoint): void {
    for (let inst = region.first; inst; inst = inst.next) {
      const { op, args } = inst;
      if (op === Op.repeat) this.graph.pass(args, receiversOf(inst));
      else if (isTerminator(inst)) this.jump(inst, around, this.reconvergenceOf(jumpTargetOf(inst, fn)));
      else if (op === Op.call) {
        this.graph.pass(args, inst.callee.params);
        this.graph.addEdge(this.reconvergenceOf(inst.callee).receivers[0], inst.id);
      } else if (inst.regions.length === 0) this.operation(inst);
      else {
        const [body, continuing] = inst.regions;
        const end = this.open(inst, around, idsOf(inst.results), op === Op.loop);
        if (op === Op.loop) {
          this.graph.pass(args, body.params);
          this.visit(body, fn, this.open(body, end, idsOf(continuing.params)));
          this.visit(continuing, fn, end);
        } else {
          if (op !== Op.block) this.graph.addEdge(args[0].id, end.node);
          for (const arm of inst.regions) this.visit(arm, fn, end);
        }
      }
    }
  }

  private jump({ args }: Inst, from: ReconvergencePoint, to: ReconvergencePoint): void {
    let isInLoop = to.isLoop;
    for (let passed = from; passed !== to; passed = passed.outer as ReconvergencePoint) {
      this.graph.addEdge(passed.node, to.node);
      isInLoop ||= passed.isLoop;
    }
    to.arrivals += isInLoop ? 2 : 1;
    this.jumps.push([from, to]);
    for (let i = 0; i < args.length; i++) this.graph.addEdge(args[i].id, to.receivers[i]);
  }

  private operation(inst: Inst): void {
    const { op, args, id } = inst;
    const [first] = args;
    // An invocation's id is a vector of which often only x differs.
    if (op === Op.swizzle && first.op === Op.load && isWholeInput(first.args[0])) {
      if (unpackSwizzle(inst).some((component) => this.inputVaries(first.args[0].variable, component)))
        this.sources.push(id);
      return;
    }
    const isSource = op === Op.load ? this.differsIn(first) : isAtomic(op) || OPCODES[op].effects & Effect.convergent;
    if (isSource) this.sources.push(id);
    for (const arg of args) if (arg.parent) this.graph.addEdge(arg.id, id);
  }

  private differsIn(pointer: Inst): boolean {
    if (pointer.space !== 'input') return OWN_SPACES.includes(pointer.space);
    const isComponent = pointer.op === Op.access && isWholeInput(pointer.args[0]);
    return this.inputVaries(rootOf(pointer).variable, isComponent ? constantIndex(pointer.args[1]) : undefined);
  }
}

const idsOf = (values: readonly Inst[]): number[] => values.map(({ id }) => id);
const isWholeInput = (pointer: Inst): boolean => pointer.op === Op.global && pointer.space === 'input';

/** Returns the target of a terminator other than `repeat`. `unreachable` is treated as a return. */
export function jumpTargetOf(jump: Inst, fn: Func): JumpTarget {
  if (jump.op === Op.exit) return jump.target;
  return jump.op === Op.continue ? jump.target.regions[0] : fn;
}
