/**
 * Makes a variable of each block in an array of blocks, and of each image or sampler in an array or struct. An index
 * that is not constant becomes a `switch` around the operation that finally uses the resource.
 *
 *   uniform sampler2D maps[2];        uniform sampler2D maps[0], maps[1];
 *   texture(maps[i], uv)         =>   switch (i) { case 0: texture(maps[0], uv)  default: texture(maps[1], uv) }
 *
 * What else a struct holds stays in it, so `struct { sampler2D map; float gain; }` goes on as `struct { float gain; }`.
 */

import type { Capabilities } from '../../features/capabilities.js';
import { holdsHandles, interfaceName, pathText } from '../../interface/resources.js';
import { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import { constantIndex, type Inst, type Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { containsType, isAggregate, isHandle, partCount, partType } from '../../ir/type-queries.js';
import { arrayOf, pointerTo, type Type, VOID, withMembers } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { Pass, Reporter } from '../../pass/pass.js';
import { type ImageShapes, reshaped } from '../images/reshape-images.js';
import { functionsTaking, inlineRequired } from '../inline-required.js';

/** Emits one handle, or a pointer into one block, at the builder's cursor. */
type Leaf = () => Inst;

interface Choice {
  readonly index: Inst;
  readonly options: readonly Tree[];
}

/** The resources in a value: a single one, a list with a tree for each part, or a choice by a dynamic index. */
type Tree = Leaf | readonly Tree[] | Choice;

const MAX_RESOURCES = 1000;
/** The most `switch` cases around one operation, which may index several arrays. */
const MAX_CASES = 10_000;

const isChoice = (tree: Tree): tree is Choice => 'options' in tree;
const contentsOf = (type: Type): Type => (type.kind === 'pointer' ? type.pointee : type);
const isHandleAggregate = (type: Type): boolean => isAggregate(contentsOf(type)) && holdsHandles(type);
const isBlockArray = ({ type, space, decorations }: Variable): boolean =>
  type.kind === 'array' && decorations.block !== undefined && (space === 'uniform' || space === 'storage');

function isHandleAggregateVariable({ type, space, decorations }: Variable): boolean {
  return space === 'uniform' && !decorations.layout && isHandleAggregate(type);
}

function caseCount(tree: Tree): number {
  return isChoice(tree) ? tree.options.length * caseCount(tree.options[0]) : 1;
}

function select(tree: Tree, index: Inst): Tree {
  if (isChoice(tree)) return { index: tree.index, options: tree.options.map((option) => select(option, index)) };
  const parts = tree as readonly Tree[];
  const known = constantIndex(index);
  return known === undefined ? { index, options: parts } : (parts[known] ?? parts[parts.length - 1]);
}

/** Applies `make` to the leaves of the trees, in each combination of their choices. */
function apply(trees: readonly Tree[], make: (args: Inst[]) => Inst): Tree {
  const at = trees.findIndex(isChoice);
  if (at < 0) return () => make(trees.map((leaf) => (leaf as Leaf)()));
  const { index, options } = trees[at] as Choice;
  return { index, options: options.map((option) => apply(trees.with(at, option), make)) };
}

interface Options extends Pick<Capabilities, 'resourceArrays'>, ImageShapes {
  /** Resources may stay in structs, and in arrays of arrays. */
  readonly keepsNested?: boolean;
}

/** Whether the target can keep this variable unsplit. An array of images that must be reshaped is always split. */
function staysWhole({ type, decorations }: Variable, capabilities: Options): boolean {
  if (!capabilities.resourceArrays || containsType(type, (part) => reshaped(part, capabilities) !== part)) return false;
  if (capabilities.keepsNested) return true;
  return type.kind === 'array' && (decorations.block ? type.element.kind === 'struct' : isHandle(type.element));
}

function variablesToSplit({ variables }: Module, options: Options): Variable[] {
  return variables.filter(
    (variable) => (isBlockArray(variable) || isHandleAggregateVariable(variable)) && !staysWhole(variable, options),
  );
}

export function splitResourceArrays(module: Module, options: Options, report: Reporter): boolean {
  const aggregates = variablesToSplit(module, options);
  if (aggregates.length === 0) return false;
  const splitter = new Splitter(module, report);
  const parts = new Map(aggregates.map((variable) => [variable, splitter.splitVariable(variable)]));
  module.variables = module.variables.flatMap((variable) => parts.get(variable) ?? variable);
  walkModule(module, (inst) => splitter.visit(inst));
  return true;
}

class Splitter {
  private readonly b: Builder;
  private readonly trees = new Map<Inst, Tree>();
  /** The original type of each aggregate that held handles, by the value or the pointer to it. */
  private readonly wholes = new Map<Inst, Type>();
  private readonly remainders = new Map<Type, Type | undefined>();

  constructor(
    private readonly module: Module,
    private readonly report: Reporter,
  ) {
    this.b = new Builder(module);
  }

  /** Splits a variable, and returns the variables that replace it. */
  splitVariable(variable: Variable): Variable[] {
    const { module, b } = this;
    const { space, span, decorations, pointer } = variable;
    const original = { name: variable.name, type: variable.type, block: decorations.block };
    const blocks = isBlockArray(variable);
    const start = module.variables.length;
    const declare = (type: Type, path: readonly (number | string)[]): Tree => {
      const count = module.variables.length - start;
      if (count > MAX_RESOURCES || (type.kind === 'array' && type.length === 0)) {
        const message = `'${interfaceName(variable)}' needs a length below ${MAX_RESOURCES}`;
        this.report.diagnostics.fatal(
          span,
          `${message}: in ${this.report.targetName} each element has its own binding`,
        );
      }
      if (!blocks && !holdsHandles(type)) return [];
      if (type.kind === 'array' || (type.kind === 'struct' && !blocks)) {
        const step = (i: number): number | string => (type.kind === 'array' ? i : type.members[i].name);
        return Array.from({ length: partCount(type) }, (_, i) => declare(partType(type, i), [...path, step(i)]));
      }
      const leaf = module.addVariable(variable.name + pathText(path), space, type, { ...decorations, path }, span);
      if (decorations.binding !== undefined) leaf.decorations.binding = decorations.binding + count;
      if (blocks) leaf.decorations.block += pathText(path);
      return blocks ? () => leaf.pointer : () => b.load(leaf.pointer);
    };
    this.trees.set(pointer, declare(variable.type, []));
    const leaves = module.variables.splice(start);
    if (!blocks && this.takeOutHandles(pointer)) leaves.unshift(variable);
    // `splitFrom` lets a target declare the original again, but no such target has arrays of arrays of blocks.
    if (!blocks || partType(original.type, 0).kind !== 'array')
      for (const leaf of leaves) module.splitFrom.set(leaf, original);
    return leaves;
  }

  visit(inst: Inst): void {
    const { op, args } = inst;
    const { trees, wholes } = this;
    if ((op === Op.var || op === Op.construct) && holdsHandles(inst.type)) {
      if (op === Op.construct) {
        trees.set(inst, this.operandTrees(inst));
        inst.args = args.filter((arg) => this.remainder(wholes.get(arg) ?? arg.type));
      }
      if (!this.takeOutHandles(inst)) inst.remove();
      return;
    }
    if (!args.some((arg) => trees.has(arg) || wholes.has(arg))) return;
    const whole = wholes.get(args[0]);
    const tree = trees.get(args[0]);
    if (whole && op === Op.store && args[0].op === Op.var) {
      trees.set(args[0], this.operandTrees(inst)[1]);
      if (!this.remainder(whole)) inst.remove();
    } else if (whole) {
      this.visitPartOf(inst, whole, tree);
    } else if (op === Op.access && tree && this.isArrayOfBlocks(tree)) {
      trees.set(inst, select(tree, args[1]));
      inst.remove();
    } else {
      this.visitUser(inst);
    }
  }

  private operandTrees({ args }: Inst): Tree[] {
    return args.map((arg) => this.trees.get(arg) ?? (() => arg));
  }

  private isArrayOfBlocks(tree: Tree): boolean {
    return isChoice(tree) ? this.isArrayOfBlocks(tree.options[0]) : typeof tree !== 'function';
  }

  /** Rewrites a `load`, `access` or `extract` of an aggregate that holds handles. */
  private visitPartOf(inst: Inst, whole: Type, tree: Tree | undefined): void {
    const { op, args } = inst;
    if (holdsHandles(inst.type) || op === Op.store) {
      if (!tree || op === Op.store) {
        this.report.diagnostics.fatal(inst.span, 'a sampler or image cannot be assigned: it must come from a uniform');
      }
      this.trees.set(inst, op === Op.load ? tree : select(tree, args[1]));
      if (!this.takeOutHandles(inst)) {
        inst.remove();
        return;
      }
    }
    if (whole.kind !== 'struct' || op === Op.load) return;
    const before = whole.members.slice(0, constantIndex(args[1]));
    args[1] = this.b.int(before.filter((member) => this.remainder(member.type)).length);
  }

  /**
   * Rewrites a use of a resource. A `switch` cannot yield a pointer or handle, so those are deferred to their users.
   */
  private visitUser(inst: Inst): void {
    const { b } = this;
    const operands = this.operandTrees(inst);
    if (operands.reduce((count, operand) => count * caseCount(operand), 1) > MAX_CASES) {
      const { diagnostics, targetName } = this.report;
      diagnostics.fatal(inst.span, `${targetName} cannot pick among more than ${MAX_CASES} combinations of resources`);
    }
    const tree = apply(operands, (args) => b.emit(inst.op, inst.type, args, inst.imm, inst.payload));
    if (inst.type.kind === 'pointer' || isHandle(inst.type)) {
      this.trees.set(inst, tree);
      inst.remove();
    } else {
      b.at(inst);
      inst.replaceWith(this.branch(tree, inst.type));
    }
  }

  private branch(tree: Tree, type: Type): Inst {
    if (!isChoice(tree)) return (tree as Leaf)();
    const { index, options } = tree;
    const cases = options.map((_, i) => [i < options.length - 1 ? i : ('default' as const)]);
    const construct = this.b.switch(index, cases, (_, i) => {
      const value = this.branch(options[i], type);
      return type === VOID ? [] : [value];
    });
    return construct.results[0] ?? construct;
  }

  /** Removes the handles from the type of a value or pointer, and returns whether anything is left. */
  private takeOutHandles(value: Inst): boolean {
    const whole = contentsOf(value.type);
    const rest = this.remainder(whole);
    if (isAggregate(whole) || value.type.kind === 'pointer') this.wholes.set(value, whole);
    if (rest) value.type = value.type.kind === 'pointer' ? pointerTo(value.space, rest) : rest;
    return rest !== undefined;
  }

  private remainder(type: Type): Type | undefined {
    if (!holdsHandles(type)) return type;
    if (type.kind === 'array') {
      const element = this.remainder(type.element);
      return element && arrayOf(element, type.length);
    }
    if (type.kind === 'struct' && !this.remainders.has(type)) {
      const members = type.members.flatMap((member) => {
        const rest = this.remainder(member.type);
        return rest ? [{ ...member, type: rest }] : [];
      });
      this.remainders.set(type, members.length > 0 ? withMembers(type, members) : undefined);
    }
    return this.remainders.get(type);
  }
}

export const SPLIT_RESOURCE_ARRAYS: Pass<Options> = {
  name: 'split-resource-arrays',
  requires: inlineRequired((module, options) =>
    variablesToSplit(module, options).length > 0 ? functionsTaking(module, isHandleAggregate) : [],
  ),
  run: splitResourceArrays,
};
