/**
 * Builds a function's graph from its statements (WGSL's "Uniformity Rules for Statements").
 *
 * Invocations that part at a condition are together again after the statement, unless some of them can leave it by a
 * jump. Code that cannot be reached adds nothing to the graph.
 */
import type { Expr, ValueSymbol, VariableSymbol } from '../tree/expressions.js';
import type { FunctionSymbol, ShaderStage } from '../tree/program.js';
import type { Assignment, Block, For, If, Loop, Statement, Switch } from '../tree/statements.js';
import { Behaviour, iterates, loopBehaviour, sequenceBehaviour, switchBehaviour } from './behaviours.js';
import { inputVaries, SCOPES, Scope } from './collectives.js';
import { contentsNode, Graph, type Node, parameterNode, UNIFORM } from './graph.js';
import { ExpressionWalk, isLocalPointer } from './graph-expressions.js';
import { type Merge, Variables } from './graph-variables.js';
import type { Summary } from './solve.js';
import type { Survey } from './survey.js';

/** Builds the graph of a function, which is an entry point if it has a `stage`. Its callees must have summaries. */
export function graphOf(
  fn: FunctionSymbol,
  stage: ShaderStage | undefined,
  calls: Survey['calls'],
  summaries: readonly Summary[],
): Graph {
  const graph = new Graph(fn.parameters.length);
  const variables = new Variables(graph, fn.locals.length);
  const expressions = new ExpressionWalk(graph, variables, calls, summaries);
  for (const parameter of fn.parameters) {
    const { index, type } = parameter;
    expressions.values[index] = stage ? inputNode(parameter, stage, graph) : parameterNode(index);
    if (!isLocalPointer(type)) continue;
    variables.write(index, contentsNode(index));
    graph.finalContents.set(index, graph.addNode());
  }
  const walk = new StatementWalk(graph, variables, expressions);
  if (walk.statement(fn.body) & Behaviour.next) walk.leaveFunction();
  return graph;
}

/** A struct is as non-uniform as its most non-uniform member, since the analysis does not tell members apart. */
function inputNode({ name, span, type, io }: ValueSymbol, stage: ShaderStage, graph: Graph): Node {
  const parts = type.kind === 'struct' ? type.members : [{ name, io }];
  for (const scope of SCOPES.toReversed()) {
    const part = parts.find((one) => inputVaries(one.io?.builtin, stage) === scope);
    if (!part) continue;
    const what = type.kind === 'struct' ? `'${name}' counts as a whole, and its member '${part.name}'` : `'${name}'`;
    const message = `${what} is an input that may differ between ${scope === Scope.subgroup ? 'invocations' : 'subgroups'}`;
    return graph.addSource(scope, [{ span, message }]);
  }
  return UNIFORM;
}

/** How an arm of an `if` or a `switch` ends. */
interface ArmEnd {
  readonly behaviour: Behaviour;
  readonly control: Node;
}

class StatementWalk {
  private breakTarget: Merge | undefined;
  private continueTarget: Merge | undefined;

  constructor(
    private readonly graph: Graph,
    private readonly variables: Variables,
    private readonly expressions: ExpressionWalk,
  ) {}

  statement(statement: Statement): Behaviour {
    switch (statement.kind) {
      case 'block':
        return this.block(statement);
      case 'if':
        return this.if(statement);
      case 'switch':
        return this.switch(statement);
      case 'loop':
      case 'for':
      case 'while':
        return this.loop(statement);
      case 'break':
      case 'continue': {
        const target = statement.kind === 'break' ? this.breakTarget : this.continueTarget;
        if (target) this.variables.arrive(target);
        this.noteJump(statement);
        return Behaviour[statement.kind];
      }
      case 'return':
        if (statement.value) this.return(statement.value);
        this.leaveFunction();
        this.noteJump(statement);
        return Behaviour.return;
      case 'assign':
        this.assign(statement);
        break;
      case 'declare':
        this.declare(statement.symbol);
        break;
      case 'evaluate':
        this.expressions.value(statement.value);
    }
    return Behaviour.next;
  }

  leaveFunction(): void {
    for (const [index, node] of this.graph.finalContents) this.graph.addEdge(this.variables.read(index), node);
  }

  private return(value: Expr): void {
    const { graph, expressions } = this;
    const node = graph.union(expressions.value(value), expressions.control);
    graph.addEdge(graph.noted(node, value.span, 'this is returned'), graph.result);
  }

  private noteJump({ kind, span }: Statement): void {
    const message = `some invocations may take this '${kind}' while others do not`;
    this.expressions.control = this.graph.noted(this.expressions.control, span, message);
  }

  private block({ statements }: Block): Behaviour {
    let behaviour = Behaviour.next;
    for (const statement of statements)
      if (behaviour & Behaviour.next) behaviour = sequenceBehaviour(behaviour, this.statement(statement));
    return behaviour;
  }

  private declare(symbol: VariableSymbol | ValueSymbol): void {
    const { expressions } = this;
    const { name, span, index, initializer } = symbol;
    if (initializer?.type.kind === 'pointer') {
      expressions.views.set(index, expressions.view(initializer));
      return;
    }
    const value = initializer ? expressions.value(initializer) : UNIFORM;
    const message = `'${name}' gets its value here`;
    if (symbol.kind !== 'variable') expressions.values[index] = this.graph.noted(value, span, message);
    else expressions.store({ root: symbol, address: UNIFORM, isPartial: false }, value, span, message);
  }

  private assign({ target, operator, value, span }: Assignment): void {
    const { expressions } = this;
    const view = expressions.view(target);
    const old = operator ? expressions.load(view, target.span) : UNIFORM;
    const { name } = view.root;
    const message = view.isPartial
      ? `a part of '${name}' is assigned here, and counts for all of it`
      : `'${name}' is assigned here`;
    expressions.store(view, this.graph.union(old, expressions.value(value)), span, message);
  }

  /** Makes the current control flow depend on a condition. */
  private branchOn(condition: Expr): void {
    const { graph, expressions } = this;
    const node = graph.noted(expressions.value(condition), condition.span, 'control flow depends on this condition');
    expressions.control = graph.union(expressions.control, node);
  }

  /** Walks one of several arms that start from the current point and meet at `end`. */
  private arm(body: Block | undefined, end: Merge): ArmEnd {
    const { expressions, variables } = this;
    const start = expressions.control;
    return variables.aside(() => {
      const behaviour = body ? this.block(body) : Behaviour.next;
      const { control } = expressions;
      if (behaviour & Behaviour.next) variables.arrive(end);
      expressions.control = start;
      return { behaviour, control };
    });
  }

  private if({ branches, otherwise }: If): Behaviour {
    const { expressions } = this;
    const end = this.variables.openMerge();
    const arms = branches.map(({ condition, body }) => {
      const before = expressions.control;
      this.branchOn(condition);
      return { before, taken: this.arm(body, end) };
    });
    // Each `else if` counts as an `if` of its own, whose invocations may be together again although earlier ones are not.
    let rest = this.arm(otherwise, end);
    for (const { before, taken } of arms.reverse()) {
      const behaviour = taken.behaviour | rest.behaviour;
      rest = { behaviour, control: this.controlAfter([taken, rest], behaviour, before) };
    }
    expressions.control = rest.control;
    this.variables.closeMerge(end);
    return rest.behaviour;
  }

  /** Only the arms that can jump count. They depend on the condition too, and lead an explanation past their jumps. */
  private controlAfter(arms: readonly ArmEnd[], behaviour: Behaviour, before: Node): Node {
    if (behaviour === Behaviour.next) return before;
    const jumping = arms.filter((arm) => arm.behaviour !== Behaviour.next);
    return jumping.reduce((all, arm) => this.graph.union(all, arm.control), UNIFORM);
  }

  private switch({ selector, clauses }: Switch): Behaviour {
    const { expressions, breakTarget } = this;
    const before = expressions.control;
    this.branchOn(selector);
    const end = this.variables.openMerge();
    this.breakTarget = end;
    const arms = clauses.map(({ body }) => this.arm(body, end));
    this.breakTarget = breakTarget;
    this.variables.closeMerge(end);
    const behaviour = switchBehaviour(arms.reduce((all, arm) => all | arm.behaviour, Behaviour.none));
    expressions.control = this.controlAfter(arms, behaviour, before);
    return behaviour;
  }

  private loop(loop: Loop | For): Behaviour {
    const { graph, variables, expressions, breakTarget, continueTarget } = this;
    const [test, continuing, lastTest] =
      loop.kind === 'loop' ? [undefined, loop.continuing, loop.breakIf] : [loop.condition, loop.update, undefined];
    if (loop.kind !== 'loop' && loop.initializer) this.statement(loop.initializer);
    const before = expressions.control;
    variables.enterLoop();
    const head = graph.addNode(before);
    const exit = variables.openMerge();
    const exitIf = (condition: Expr): void => {
      this.branchOn(condition);
      variables.arrive(exit);
    };
    expressions.control = head;
    if (test) exitIf(test);

    const next = variables.openMerge();
    this.breakTarget = exit;
    this.continueTarget = next;
    const body = this.block(loop.body);
    if (body & Behaviour.next) variables.arrive(next);
    variables.closeMerge(next);
    if (iterates(body)) {
      if (continuing) this.statement(continuing);
      if (lastTest) exitIf(lastTest);
      variables.repeatLoop();
      graph.addEdge(graph.noted(expressions.control, loop.span, 'each iteration depends on the one before it'), head);
    }
    variables.closeMerge(exit);
    variables.leaveLoop();
    this.breakTarget = breakTarget;
    this.continueTarget = continueTarget;

    const behaviour = loopBehaviour(loop, body);
    if (behaviour === Behaviour.next) expressions.control = before;
    return behaviour;
  }
}
