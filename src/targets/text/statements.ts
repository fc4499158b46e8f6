/** The statements of the syntax tree. */
import { type Inst, NONE } from '../../ir/nodes.js';
import { NO_SPAN, type Span } from '../../source/files.js';
import type { Expression } from './expression.js';

export type Statement = Simple | Declaration | If | Switch | Loop;

/** An expression that is evaluated for its effect, or a jump, whose kind is its keyword. */
export interface Simple {
  readonly kind: 'assign' | 'evaluate' | 'break' | 'continue' | 'return' | 'discard';
  readonly span: Span;
  readonly expression: Expression | undefined;
  /** The pointer that it assigns to. */
  readonly pointer: Inst | undefined;
}

export function simple(kind: Simple['kind'], expression?: Expression, span = NO_SPAN, pointer?: Inst): Simple {
  return { kind, span, expression, pointer };
}

/** A variable or constant in any scope, a parameter, or a member of a struct. */
export class Declaration {
  readonly kind = 'declare';
  /** An array's length, where that follows the name, as in `float weights[4]`. */
  length: number | undefined = undefined;
  /** The declarations that share its qualifiers and type, as `b` does in `float a, b`. */
  joined: readonly Declaration[] = NONE;
  /** The local variable that it declares. */
  pointer: Inst | undefined = undefined;
  /** Whether a local variable starts with a constant, so that its declaration may move past other statements. */
  isConstant = false;

  /** `qualifiers` are the attributes and keywords that it starts with. */
  constructor(
    readonly qualifiers: readonly Expression[],
    readonly name: Expression,
    readonly type: Expression | undefined,
    public value?: Expression,
    public span: Span = NO_SPAN,
  ) {}
}

export interface If {
  readonly kind: 'if';
  readonly span: Span;
  readonly condition: Expression;
  readonly negated: () => Expression;
  readonly consequent: Statement[];
  readonly otherwise: Statement[];
}

export interface Case {
  /** Literals, or the word `default`. */
  readonly labels: readonly Expression[];
  readonly body: Statement[];
}

export interface Switch {
  readonly kind: 'switch';
  readonly span: Span;
  readonly selector: Expression;
  readonly cases: Case[];
}

export interface Loop {
  readonly kind: 'loop';
  readonly span: Span;
  init?: Declaration;
  condition?: Expression;
  step?: Simple;
  readonly body: Statement[];
  /** What is left of the continuing region, and the condition on which it ends the loop. */
  readonly continuing: Statement[];
  breakIf?: Expression;
  /** The test at the end of a `do` loop. */
  repeatIf?: Expression;
}

/** The `if` that is all of the statement's `else` arm, if there is one. */
export function elseIf({ otherwise }: If): If | undefined {
  return otherwise.length === 1 && otherwise[0].kind === 'if' ? otherwise[0] : undefined;
}

/** The lists of statements directly inside one. */
export function nestedIn(statement: Statement): readonly Statement[][] {
  if (statement.kind === 'if') return [statement.consequent, statement.otherwise];
  if (statement.kind === 'loop') return [statement.body, statement.continuing];
  return statement.kind === 'switch' ? statement.cases.map(({ body }) => body) : NONE;
}
