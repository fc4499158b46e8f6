/**
 * Scalar replacement of aggregates: splits a local struct or array that is written part by part into a variable for
 * each part, which `promote-variables` can then promote. Copies of the whole become copies of the parts.
 *
 *   %s = var $Ray;  %p = access %s, 1;  store %p, %v;  %w = load %s
 *   =>   %s_origin = var;  %s_dir = var;  store %s_dir, %v;  %w = construct (load %s_origin), (load %s_dir)
 *
 * An aggregate that is only written whole is better promoted whole. One that is indexed dynamically or passed by
 * pointer cannot be split.
 */

import { Builder } from '../ir/builder.js';
import type { Module } from '../ir/module.js';
import { constantIndex, type Func, type Inst, type Region } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { hasTrait } from '../ir/opcodes/table.js';
import { Trait } from '../ir/opcodes/traits.js';
import { isAggregate, partCount, partType } from '../ir/type-queries.js';
import type { Type } from '../ir/types.js';
import { walk } from '../ir/walk.js';
import type { Pass } from '../pass/pass.js';

/** The most parts that an aggregate is split into. With more, copying the whole costs more than splitting gains. */
const MAX_PARTS = 64;

/** A variable, or a part of one that some constant path reaches. */
class AggregateNode {
  readonly parts: AggregateNode[] = [];
  writtenInParts = false;
  indivisible = false;
  /** The new variable for this part, if the part is not split further. */
  pointer: Inst | undefined = undefined;

  constructor(
    readonly type: Type,
    readonly whole: AggregateNode | undefined,
  ) {}

  get split(): boolean {
    return this.writtenInParts && !this.indivisible && isAggregate(this.type) && partCount(this.type) <= MAX_PARTS;
  }

  part(index: number): AggregateNode {
    this.parts[index] ??= new AggregateNode(partType(this.type, index), this);
    return this.parts[index];
  }
}

export function splitAggregates(module: Module): boolean {
  if (!module.mayHave(Op.var)) return false;
  const start = module.idBound;
  const builder = new Builder(module);
  const survey = new Survey(module);
  for (const fn of module.functions) if (survey.run(fn)) rewrite(builder, fn, survey.nodes);
  return module.idBound > start;
}

/** Finds the local aggregates, and how each of their parts is used. */
class Survey {
  /** By id, the node that a pointer leads to. */
  readonly nodes: (AggregateNode | undefined)[];
  /** The nodes of the current function's whole variables. */
  private variables: AggregateNode[] = [];

  constructor(module: Module) {
    this.nodes = new Array(module.idBound);
  }

  /** Surveys a function, and returns whether any of its variables is to be split. */
  run({ body }: Func): boolean {
    this.variables = [];
    this.region(body);
    return this.variables.some(({ split }) => split);
  }

  private region(region: Region): void {
    const { variables } = this;
    for (let inst = region.first; inst; inst = inst.next) {
      const { op, args, regions } = inst;
      if (op === Op.var && isAggregate(inst.pointee)) this.declare(inst);
      for (let i = 0; i < regions.length; i++) this.region(regions[i]);
      if (variables.length === 0 || op === Op.load) continue;
      for (let i = 0; i < args.length; i++) {
        const node = this.nodes[args[i].id];
        if (node) this.noteUse(node, inst);
      }
    }
  }

  private declare(variable: Inst): void {
    const node = new AggregateNode(variable.pointee, undefined);
    this.nodes[variable.id] = node;
    this.variables.push(node);
  }

  private noteUse(node: AggregateNode, { id, op, args }: Inst): void {
    const index = op === Op.access ? (constantIndex(args[1]) ?? -1) : -1;
    if (index >= 0 && index < partCount(node.type)) {
      this.nodes[id] = node.part(index);
      return;
    }
    node.indivisible ||= op !== Op.store;
    for (let whole = node.whole; whole; whole = whole.whole) whole.writtenInParts = true;
  }
}

function rewrite(builder: Builder, fn: Func, nodes: Survey['nodes']): void {
  /**
   * The pointers to aggregates that are being split. They are removed from the code, so their users look them up here.
   */
  const divided = new Map<Inst, AggregateNode>();

  const declare = (node: AggregateNode, name: string): void => {
    const { type } = node;
    if (!node.split) node.pointer = builder.variable(type, name);
    for (let i = 0; node.split && i < partCount(type); i++) {
      declare(node.part(i), name && `${name}_${type.kind === 'struct' ? type.members[i].name : i}`);
    }
  };
  const load = (node: AggregateNode): Inst =>
    node.pointer ? builder.load(node.pointer) : builder.construct(node.type, node.parts.map(load));
  const store = (node: AggregateNode, value: Inst): void => {
    if (node.pointer) builder.store(node.pointer, value);
    else for (const [i, part] of node.parts.entries()) store(part, builder.extract(value, i));
  };

  walk(fn.body, (inst) => {
    if (!hasTrait(inst.op, Trait.variable)) return;
    const node = inst.op === Op.var ? nodes[inst.id] : divided.get(inst.args[0]);
    if (!node?.split) return;
    builder.at(inst);
    if (inst.op === Op.var) {
      declare(node, inst.name);
      divided.set(inst, node);
    } else if (inst.op === Op.access) {
      const part = nodes[inst.id] as AggregateNode;
      if (part.pointer) inst.forwardTo(part.pointer);
      else divided.set(inst, part);
    } else if (inst.op === Op.load) inst.forwardTo(load(node));
    else store(node, inst.args[1]);
    inst.remove();
  });
}

export const SPLIT_AGGREGATES: Pass = { name: 'split-aggregates', run: splitAggregates };
