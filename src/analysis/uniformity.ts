/**
 * Uniformity analysis: which values and which control flow may differ between the invocations of a draw or workgroup.
 *
 * The results are at least as conservative as those of WGSL's uniformity analysis, since a target's compiler must be
 * able to prove them too. So all mutable global memory varies, and a varying `continue` taints its whole loop.
 *
 * Values and stretches of control flow are nodes of one graph, with an edge from each to what it can make vary.
 */

import { mustGet } from '../ir/collections.js';
import { type Builtin, isReadOnlySpace } from '../ir/interface.js';
import type { Module } from '../ir/module.js';
import { constantIndex, Flag, type Func, type Inst, isJump, type Region, receiversOf, rootOf } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { Effect } from '../ir/opcodes/info.js';
import type { Port } from '../ir/signature.js';
import { isSharedSpace } from '../ir/types.js';
import { walk } from '../ir/walk.js';
import { DependenceGraph } from './dependence-graph.js';
import { effectsOf, isImmutable } from './effects.js';

const UNIFORM_BUILTINS: readonly (Builtin | undefined)[] = [
  'workgroupId',
  'workgroupIndex',
  'numWorkgroups',
  'subgroupSize',
];

/** Any stage may call an export. */
function isComputeOnly({ entryPoints, exports }: Module): boolean {
  return exports.length === 0 && entryPoints.every(({ stage }) => stage === 'compute');
}

/** Whether a load from this variable counts as non-uniform, even if the address is uniform. */
function isVaryingMemory(module: Module, root: Inst): boolean {
  if (root.op === Op.param) return !isImmutable(root) && !(root.flags & Flag.readonly);
  if (root.op !== Op.global) return root.op !== Op.var;
  const { space, decorations } = root.variable;
  if (space === 'input') return !UNIFORM_BUILTINS.includes(decorations.builtin) || !isComputeOnly(module);
  return space === 'storage' ? !decorations.readonly : !isReadOnlySpace(space);
}

/** Adding or ORing zero is how shaders spell an atomic load. */
export function readsSharedMemory({ op, args }: Inst): boolean {
  const changesNothing = (op === Op.atomicAdd || op === Op.atomicOr) && constantIndex(args[1]) === 0;
  if (op !== Op.load && op !== Op.atomicLoad && !changesNothing) return false;
  return isSharedSpace(args[0].space);
}

interface FunctionNodes {
  readonly entered: number;
  readonly returned: number;
}

export class Uniformity {
  private readonly varying: Uint8Array;

  static of(module: Module): Uniformity {
    return new Uniformity(new Graph(module), false);
  }

  private constructor(
    private readonly graph: Graph,
    trustSharedMemory: boolean,
  ) {
    this.varying = graph.reachedFrom(graph.sources.concat(trustSharedMemory ? [] : graph.sharedReads));
  }

  /**
   * Returns a less conservative analysis, in which invocations that read one address of shared memory get the same
   * value.
   */
  atRunTime(): Uniformity {
    return new Uniformity(this.graph, true);
  }

  varies(value: Inst): boolean {
    return this.varying[value.id] === 1;
  }

  /** Whether some invocations may run `inst` while others do not. */
  isDivergent(inst: Inst): boolean {
    return this.varying[this.graph.control[inst.id]] === 1;
  }
}

/**
 * Returns the instructions that pass `test`, except those that all invocations obviously reach. It is far cheaper than
 * `Uniformity`.
 */
export function possiblyDivergent(module: Module, test: (inst: Inst) => boolean): Inst[] {
  const found: Inst[] = [];
  for (const fn of module.functions) {
    let mayHaveDiverged = !module.isEntry(fn);
    walk(fn.body, (inst) => {
      if (inst.op === Op.return) mayHaveDiverged = true;
      else if ((mayHaveDiverged || inst.parent !== fn.body) && test(inst)) found.push(inst);
    });
  }
  return found;
}

/** A jump or return that leaves a construct, and the node of the control flow in which it is taken. */
interface Escape {
  readonly target: Inst | null;
  readonly control: number;
}

/** The dependence graph of a module. Each stretch of control flow has a node, which for a loop is the loop's id. */
class Graph extends DependenceGraph {
  /** By the id of an instruction, the node of the control flow that it is in. */
  readonly control: Int32Array;
  /** The sources of non-uniformity. */
  readonly sources: number[] = [];
  readonly sharedReads: number[] = [];
  private readonly functions = new Map<Func, FunctionNodes>();
  private current!: FunctionNodes;

  constructor(private readonly module: Module) {
    super(module.idBound);
    this.control = new Int32Array(module.idBound);
    for (const fn of module.functions) this.functions.set(fn, { entered: this.addNode(), returned: this.addNode() });
    for (const { fn, stage, signature } of module.entryPoints) {
      const isUniform = ({ builtin }: Port): boolean => stage === 'compute' && UNIFORM_BUILTINS.includes(builtin);
      for (const [i, ports] of signature?.parameters.entries() ?? [])
        if (![ports].flat().every(isUniform)) this.sources.push(fn.params[i].id);
    }
    for (const [fn, nodes] of this.functions) {
      this.current = nodes;
      // Nothing is known of the callers of an export, but that the compiler of a text library will check their calls.
      if (module.exports.includes(fn))
        this.sources.push(...(module.privatePrefix ? [] : [nodes.entered]), ...fn.params.map(({ id }) => id));
      this.region(fn.body, nodes.entered, []);
    }
  }

  private region(region: Region, entered: number, escapes: Escape[]): void {
    let control = entered;
    for (let inst = region.first; inst; inst = inst.next) {
      this.control[inst.id] = control;
      if (inst.regions.length > 0) control = this.construct(inst, control, escapes);
      else if (isJump(inst)) {
        this.passUnder(inst.args, receiversOf(inst), control);
        if (inst.target.op === Op.loop) this.addEdge(control, inst.target.id);
        escapes.push({ target: inst.target, control });
      } else if (inst.op === Op.return) {
        this.addEdge(control, this.current.returned);
        for (const { id } of inst.args) this.addEdge(id, this.current.returned);
        escapes.push({ target: null, control });
      } else this.operation(inst, control);
    }
  }

  /** Returns the node of the control flow after a construct, and adds to `passing` the jumps that go further out. */
  private construct(construct: Inst, control: number, passing: Escape[]): number {
    const { op, args, regions } = construct;
    const inside = op === Op.loop ? construct.id : this.addNode();
    this.addEdge(control, inside);
    if (op === Op.loop) this.passUnder(args, regions[0].params, control);
    else if (op !== Op.block) this.addEdge(args[0].id, inside);
    const escapes: Escape[] = [];
    for (let i = 0; i < regions.length; i++) this.region(regions[i], inside, escapes);
    if (escapes.every(({ target }) => target === construct)) return control;
    // If some jump goes further out, invocations do not reconverge at the end of the construct, whichever exit they
    // took.
    const left = this.addNode();
    for (const { control: taken } of escapes) this.addEdge(taken, left);
    if (op === Op.loop) this.addEdge(left, inside);
    for (const target of new Set(escapes.map(({ target }) => target)))
      if (target !== construct) passing.push({ target, control: left });
    return left;
  }

  private passUnder(values: readonly Inst[], receivers: readonly Inst[], control: number): void {
    this.pass(values, receivers);
    for (let i = 0; i < receivers.length; i++) this.addEdge(control, receivers[i].id);
  }

  private operation(inst: Inst, control: number): void {
    const { op, args, id } = inst;
    if (op === Op.uniformLoad) return;
    for (let i = 0; i < args.length; i++) if (args[i].op !== Op.constant) this.addEdge(args[i].id, id);
    if (op === Op.store) {
      const root = rootOf(args[0]);
      if (root.op !== Op.var) return;
      this.addEdge(id, root.id);
      this.addEdge(control, root.id);
    } else if (op === Op.call) {
      const callee = mustGet(this.functions, inst.callee);
      this.addEdge(control, callee.entered);
      this.addEdge(callee.returned, id);
      this.pass(args, inst.callee.params);
      for (const arg of args) if (arg.type.kind === 'pointer') this.sources.push(rootOf(arg).id);
    } else if (op === Op.intrinsic) {
      const { varies, effects } = inst.intrinsicRow;
      if (varies) this.sources.push(id);
      for (const arg of args)
        if (effects & Effect.writes && arg.type.kind === 'pointer' && inst.intrinsic !== 'mention')
          this.sources.push(rootOf(arg).id);
    } else if (this.isSource(inst)) (readsSharedMemory(inst) ? this.sharedReads : this.sources).push(id);
  }

  private isSource(inst: Inst): boolean {
    if (inst.op === Op.load) return isVaryingMemory(this.module, rootOf(inst.args[0]));
    if (inst.op === Op.fetch) return inst.args[0].imageType.usage === 'storage';
    return (effectsOf(inst) & (Effect.reads | Effect.convergent)) !== 0;
  }
}
