/** A uniform view of the syntax tree, for analyses that need only the scope and order of each expression. */
import type { Expression } from '../expression.js';
import { type Declaration, elseIf, type Loop, type Simple, type Statement } from '../statements.js';
import type { Item } from '../tree.js';

/** A simple statement, or a head with the scope that it opens. Each arm of an `if` and each case is a clause. */
export interface Clause {
  /** The expressions outside the body, including the names that are declared. */
  readonly head: readonly (Expression | undefined)[];
  readonly body?: readonly Clause[];
  /** Set if the clause is a declaration. */
  readonly declaration?: Declaration;
  /** Set for the parts of a loop: a body after its test, a body before its test, and a `continuing` block. */
  readonly loopPart?: 'while' | 'do' | 'continuing';
}

export function outline(nodes: readonly (Statement | Item)[]): Clause[] {
  return nodes.flatMap(clausesOf);
}

function clausesOf(node: Statement | Item): Clause[] {
  switch (node.kind) {
    case 'if': {
      const first = { head: [node.condition], body: outline(node.consequent) };
      const rest = outline(node.otherwise);
      return elseIf(node) || rest.length === 0 ? [first, ...rest] : [first, { head: [], body: rest }];
    }
    case 'switch':
      return [{ head: [node.selector], body: node.cases.map(({ body }) => ({ head: [], body: outline(body) })) }];
    case 'loop':
      return clausesOfLoop(node);
    case 'struct':
      return [{ head: [node.name], body: outline(node.members) }];
    case 'function': {
      const { attributes = [], name, parameters, result, body } = node;
      return [{ head: [...attributes, name, ...parameters.flatMap(expressionsOf), result?.type], body: outline(body) }];
    }
    case 'directive':
    case 'preprocessor':
      return [];
    default:
      return [{ head: expressionsOf(node), declaration: node.kind === 'declare' ? node : undefined }];
  }
}

function clausesOfLoop({ init, condition, step, body, continuing, breakIf, repeatIf }: Loop): Clause[] {
  const clauses = outline(body);
  if (condition || step)
    return [{ head: [...expressionsOf(init), condition, ...expressionsOf(step)], body: clauses, loopPart: 'while' }];
  if (repeatIf) return [{ head: [], body: clauses, loopPart: 'do' }, { head: [repeatIf] }];
  const last: Clause = { head: [], body: [...outline(continuing), { head: [breakIf] }], loopPart: 'continuing' };
  return [{ head: [], body: [...clauses, last] }];
}

function expressionsOf(node: Simple | Declaration | undefined): (Expression | undefined)[] {
  return node?.kind === 'declare' ? [node.name, node.type, node.value] : [node?.expression];
}

/** Visits the expressions of a clause's head, each before its operands. */
export function walkHead({ head }: Clause, visit: (expression: Expression) => void): void {
  const walk = (expression: Expression): void => {
    visit(expression);
    for (const operand of expression.operands) walk(operand);
  };
  for (const expression of head) if (expression) walk(expression);
}

/** Visits the expressions of a clause and of all the clauses in it. */
export function walkClause(clause: Clause, visit: (expression: Expression) => void): void {
  walkHead(clause, visit);
  for (const inner of clause.body ?? []) walkClause(inner, visit);
}
