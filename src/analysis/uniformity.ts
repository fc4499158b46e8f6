/**
 * Which values, and which points of control flow, may differ between the invocations of a draw or a workgroup.
 *
 * It answers as WGSL's own analysis does, or more cautiously, since what matters is not whether something is uniform
 * but whether the target will believe it. So all mutable global memory varies, and a varying `continue` taints its
 * whole loop.
 *
 * Values and stretches of control flow are nodes of one graph, with an edge from each to what it can make vary.
 */
import type { Builtin } from '../ir/interface.js';
import type { Module } from '../ir/module.js';
import { constantIndex, type Func, type Inst, isJump, type Region, receiversOf, rootOf } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { Effect } from '../ir/opcodes/info.js';
import type { ImageType } from '../ir/types.js';
import { effectsOf } from './effects.js';

const UNIFORM_BUILTINS: readonly (Builtin | undefined)[] = ['workgroupId', 'numWorkgroups', 'subgroupSize'];

/** Whether the target doubts that two invocations that read the same address are told the same. */
function isVaryingMemory(module: Module, root: Inst): boolean {
  if (root.op !== Op.global) return root.op !== Op.var;
  const { space, decorations } = root.variable;
  if (space === 'input') return module.stage !== 'compute' || !UNIFORM_BUILTINS.includes(decorations.builtin);
  return space === 'storage' ? !decorations.readonly : space !== 'uniform' && space !== 'push';
}

/** Adding or ORing zero is how shaders spell an atomic load. */
export function readsSharedMemory({ op, args }: Inst): boolean {
  const changesNothing = (op === Op.atomicAdd || op === Op.atomicOr) && constantIndex(args[1]) === 0;
  if (op !== Op.load && op !== Op.atomicLoad && !changesNothing) return false;
  return args[0].space === 'workgroup' || args[0].space === 'storage';
}

interface FunctionNodes {
  readonly entered: number;
  readonly returned: number;
}

/** A jump or return inside a construct that goes on past it, and the control flow that it is taken in. */
interface Escape {
  readonly target: Inst | null;
  readonly control: number;
}

export class Uniformity {
  /** A value's node is its id. Nodes of control flow are numbered after those. */
  private readonly edges: (number[] | undefined)[];
  private readonly control: Int32Array;
  private readonly varying: Uint8Array;
  private readonly sources: number[] = [];
  private readonly functions = new Map<Func, FunctionNodes>();
  private readonly loops = new Map<Inst, number>();
  private current!: FunctionNodes;

  /** `trustSharedMemory` asks what is so rather than what can be proved: one address, read together, gives one value. */
  constructor(
    private readonly module: Module,
    private readonly trustSharedMemory = false,
  ) {
    this.edges = new Array(module.idBound);
    this.control = new Int32Array(module.idBound);
    for (const fn of module.functions) this.functions.set(fn, { entered: this.node(), returned: this.node() });
    for (const [fn, nodes] of this.functions) {
      this.current = nodes;
      this.region(fn.body, nodes.entered);
    }
    this.varying = new Uint8Array(this.edges.length);
    for (let node = this.sources.pop(); node !== undefined; node = this.sources.pop()) {
      if (this.varying[node]) continue;
      this.varying[node] = 1;
      for (const next of this.edges[node] ?? []) this.sources.push(next);
    }
  }

  varies(value: Inst): boolean {
    return this.varying[value.id] === 1;
  }

  /** Whether some invocations may run `inst` while others do not. */
  isDivergent(inst: Inst): boolean {
    return this.varying[this.control[inst.id]] === 1;
  }

  private node(...causes: number[]): number {
    const node = this.edges.push(undefined) - 1;
    for (const cause of causes) this.edge(cause, node);
    return node;
  }

  private edge(from: number, to: number): void {
    const known = this.edges[from];
    if (known) known.push(to);
    else this.edges[from] = [to];
  }

  private region(region: Region, entered: number): Escape[] {
    let control = entered;
    const escapes: Escape[] = [];
    for (let inst = region.first; inst; inst = inst.next) {
      this.control[inst.id] = control;
      if (inst.regions.length > 0) {
        const passing = this.construct(inst, control);
        if (passing.length > 0) control = this.node(control);
        for (const past of passing) {
          this.edge(past.control, control);
          escapes.push(past);
        }
      } else if (isJump(inst)) {
        this.pass(inst.args, receiversOf(inst), control);
        if (inst.target.op === Op.loop) this.edge(control, this.loops.get(inst.target) as number);
        escapes.push({ target: inst.target, control });
      } else if (inst.op === Op.return) {
        for (const cause of [control, ...inst.args.map((arg) => arg.id)]) this.edge(cause, this.current.returned);
        escapes.push({ target: null, control });
      } else this.operation(inst, control);
    }
    return escapes;
  }

  private construct(construct: Inst, control: number): Escape[] {
    const isLoop = construct.op === Op.loop;
    const inside = isLoop || construct.op === Op.block ? this.node(control) : this.node(control, construct.args[0].id);
    if (isLoop) {
      this.loops.set(construct, inside);
      this.pass(construct.args, construct.regions[0].params, control);
    }
    const escapes = construct.regions.flatMap((region) => this.region(region, inside));
    const targets = new Set(escapes.map(({ target }) => target));
    targets.delete(construct);
    if (targets.size === 0) return [];
    // Where invocations may leave by different ways they do not meet again at the end, whichever way they took.
    const left = this.node();
    for (const { control: taken } of escapes) this.edge(taken, left);
    if (isLoop) this.edge(left, inside);
    return [...targets].map((target) => ({ target, control: left }));
  }

  private pass(values: readonly Inst[], receivers: readonly Inst[], control: number): void {
    for (const [i, receiver] of receivers.entries()) {
      this.edge(values[i].id, receiver.id);
      this.edge(control, receiver.id);
    }
  }

  private operation(inst: Inst, control: number): void {
    const { op, args, id } = inst;
    if (op === Op.uniformLoad) return;
    for (const arg of args) this.edge(arg.id, id);
    if (op === Op.store) {
      const root = rootOf(args[0]);
      if (root.op === Op.var) for (const cause of [id, control]) this.edge(cause, root.id);
    } else if (op === Op.call) {
      const callee = this.functions.get(inst.callee) as FunctionNodes;
      this.edge(control, callee.entered);
      this.edge(callee.returned, id);
      for (const [i, arg] of args.entries()) {
        this.edge(arg.id, inst.callee.params[i].id);
        if (arg.type.kind === 'pointer') this.sources.push(rootOf(arg).id);
      }
    } else if (this.isSource(inst)) this.sources.push(id);
  }

  private isSource(inst: Inst): boolean {
    if (this.trustSharedMemory && readsSharedMemory(inst)) return false;
    if (inst.op === Op.load) return isVaryingMemory(this.module, rootOf(inst.args[0]));
    if (inst.op === Op.fetch) return (inst.args[0].type as ImageType).usage === 'storage';
    return (effectsOf(inst) & (Effect.reads | Effect.convergent)) !== 0;
  }
}
