/**
 * Adds expressions to a function's graph (WGSL's "Uniformity Rules for Expressions" and "for Function Calls").
 *
 * In the specification every value depends on the control flow that computes it. Here that edge is added only where a
 * value outlives that control flow, which is when it is stored or returned, so most expressions need no node.
 */
import type { Span } from '../../../source/files.js';
import { type Expr, type ExprOf, Kind, type ValueSymbol, type VariableSymbol } from '../tree/expressions.js';
import type { Type } from '../types/types.js';
import { resultVaries, Scope } from './collectives.js';
import { CONTROL_AT_START, contentsNode, type Graph, type Node, parameterNode, UNIFORM } from './graph.js';
import type { Variables } from './graph-variables.js';
import type { Output, Summary } from './solve.js';
import type { Survey } from './survey.js';
import { shortCircuits } from './walk.js';

/** What a reference or a pointer refers to. */
export interface View {
  /** The variable or the pointer parameter. */
  readonly root: VariableSymbol | ValueSymbol;
  /** What decides which part of the root is meant. */
  readonly address: Node;
  readonly isPartial: boolean;
}

export function isLocalPointer(type: Type): boolean {
  return type.kind === 'pointer' && type.space === 'function';
}

function isLocal({ root }: View): boolean {
  return root.kind === 'variable' ? root.space === 'function' : isLocalPointer(root.type);
}

/** Whether the memory is shared by all functions and can be written. The analysis does not follow such writes. */
function isMutableGlobal({ root }: View): boolean {
  const memory = root.kind === 'variable' ? root : root.type;
  return 'space' in memory && memory.space !== 'handle' && memory.access !== 'read';
}

function isBinary(expr: Expr): boolean {
  return shortCircuits(expr) || (expr.kind === Kind.apply && expr.detail.form === 'operator' && expr.args.length === 2);
}

/** Whether an access is a swizzle that names every component of its vector, as `v.zyx` does for a `vec3`. */
function swizzlesAll(access: Expr): boolean {
  const { type } = access.args[0];
  const vector = type.kind === 'reference' ? type.store : type;
  return access.kind === Kind.swizzle && vector.kind === 'vector' && vector.length === access.detail.length;
}

export class ExpressionWalk {
  /** The control flow at the current point. */
  control: Node = CONTROL_AT_START;
  /** By the index of a `let` or a parameter: its value, and for a pointer also what it points to. */
  readonly values: Node[] = [];
  readonly views = new Map<number, View>();

  constructor(
    private readonly graph: Graph,
    private readonly variables: Variables,
    private readonly calls: Survey['calls'],
    private readonly summaries: readonly Summary[],
  ) {}

  /** Gives the node of an expression's value. For a pointer, that is the address. */
  value(expr: Expr): Node {
    if (expr.type.kind === 'pointer') return this.view(expr).address;
    if (isBinary(expr)) return this.chain(expr);
    switch (expr.kind) {
      case Kind.value:
        return this.values[expr.detail.index];
      case Kind.load:
        return this.load(this.view(expr.args[0]), expr.span);
      case Kind.apply:
        return this.builtin(expr);
      case Kind.call:
        return this.call(expr);
      default:
        return this.union(expr.args);
    }
  }

  /** Evaluates a reference or a pointer. */
  view(expr: Expr): View {
    if (expr.kind === Kind.variable) return { root: expr.detail, address: UNIFORM, isPartial: false };
    if (expr.kind === Kind.value) {
      const root = expr.detail;
      return this.views.get(root.index) ?? { root, address: this.values[root.index], isPartial: false };
    }
    const base = this.view(expr.args[0]);
    if (expr.kind === Kind.addressOf || expr.kind === Kind.dereference) return base;
    if (swizzlesAll(expr)) return base;
    return { root: base.root, address: this.graph.union(base.address, this.union(expr.args, 1)), isPartial: true };
  }

  load(view: View, span: Span): Node {
    if (isLocal(view)) return this.graph.union(this.variables.read(view.root.index), view.address);
    if (!isMutableGlobal(view)) return view.address;
    const { kind, name } = view.root;
    const what = kind === 'variable' ? `'${name}' is a module-scope variable` : `'${name}' points to memory`;
    const message = `${what} that can be written, so invocations may read different values from it`;
    return this.graph.addSource(Scope.subgroup, [{ span, message }]);
  }

  /** Writes a value under the current control flow. A write to a part keeps what the rest of the variable holds. */
  store(view: View, value: Node, span: Span, message: string): void {
    if (!isLocal(view)) return;
    const { graph, variables } = this;
    const written = graph.noted(graph.union(graph.union(value, view.address), this.control), span, message);
    variables.write(
      view.root.index,
      view.isPartial ? graph.addNode(written, variables.read(view.root.index)) : written,
    );
  }

  private union(operands: readonly Expr[], first = 0): Node {
    let node = UNIFORM;
    for (let i = first; i < operands.length; i++) node = this.graph.union(node, this.value(operands[i]));
    return node;
  }

  /** Walks a chain of binary operators. It nests to the left without limit, so this does not recurse there. */
  private chain(last: Expr): Node {
    const links: Expr[] = [];
    let first = last;
    for (; isBinary(first); first = first.args[0]) links.push(first);
    let node = this.value(first);
    for (const link of links.reverse())
      node = this.graph.union(node, shortCircuits(link) ? this.skippable(link, node) : this.value(link.args[1]));
    return node;
  }

  /**
   * Walks the right side of `&&` or `||`. A call there may be skipped, so a variable that it writes may also keep its
   * old value. The specification overlooks that, and Dawn does not.
   */
  private skippable({ kind, span, args }: Expr, left: Node): Node {
    const { graph, variables, control } = this;
    const message = `this '${kind === Kind.and ? '&&' : '||'}' evaluates its right side depending on its left`;
    const end = variables.openMerge();
    variables.arrive(end);
    this.control = graph.union(control, graph.noted(left, span, message));
    const right = this.value(args[1]);
    this.control = control;
    variables.arrive(end);
    variables.closeMerge(end);
    return right;
  }

  private builtin(expr: ExprOf<Kind.apply>): Node {
    const { graph } = this;
    const { span, args } = expr;
    const { name, form } = expr.detail;
    if (form !== 'function') return this.union(args);
    const operands = args.map((operand) => this.value(operand));

    const call = this.calls.get(expr);
    if (call) {
      const { collective, severity } = call;
      graph.requirements.push({ collective, severity, name, span, of: 'control', node: this.control, chain: [] });
      const index = collective.argument?.index;
      if (index !== undefined) {
        const node = operands[index];
        graph.requirements.push({
          collective,
          severity,
          name,
          span: args[index].span,
          of: 'argument',
          node,
          chain: [],
        });
      }
    }

    const dependences = operands.reduce((all, one) => graph.union(all, one), UNIFORM);
    const scope = resultVaries(name, args);
    if (scope === undefined) return dependences;
    const message = `the result of '${name}' may differ between ${scope === Scope.subgroup ? 'invocations' : 'subgroups'}`;
    return graph.union(graph.addSource(scope, [{ span, message }]), dependences);
  }

  private call({ span, args, detail: callee }: ExprOf<Kind.call>): Node {
    const { graph } = this;
    const { name, parameters } = callee;
    const summary = this.summaries[callee.index];

    // `inputs` holds the caller's node for each input of the callee's graph.
    const inputs: Node[] = [];
    const views = new Map<number, View>();
    inputs[CONTROL_AT_START] = graph.noted(this.control, span, `'${name}' is called here`);
    for (const [i, argument] of args.entries()) {
      const view = argument.type.kind === 'pointer' ? this.view(argument) : undefined;
      const message = `this is passed to '${name}' as '${parameters[i].name}'`;
      inputs[parameterNode(i)] = graph.noted(view ? view.address : this.value(argument), argument.span, message);
      if (view && isLocal(view)) views.set(i, view);
    }
    // A later argument may have written what an earlier one points to, so contents are read last.
    for (const [i, view] of views) {
      const message = `'${name}' reads '${view.root.name}' through '${parameters[i].name}'`;
      inputs[contentsNode(i)] = graph.noted(this.load(view, span), args[i].span, message);
    }

    for (const requirement of summary.requirements)
      graph.requirements.push(Object.assign({}, requirement, { node: inputs[requirement.node] }));
    const nodeOf = ({ source, inputs: needed }: Output): Node => {
      const node = source ? graph.addSource(source.scope, source.chain) : UNIFORM;
      return needed.reduce((all, input) => graph.union(all, inputs[input]), node);
    };
    for (const [i, output] of summary.contents) {
      const view = views.get(i);
      if (view) this.store(view, nodeOf(output), args[i].span, `'${name}' may write '${view.root.name}' through this`);
    }
    return graph.noted(nodeOf(summary.result), span, `this uses the result of '${name}'`);
  }
}
