/** Refuses, at the source's line, a function that is right but larger in some way than the target's compilers take. */
import type { Func, Inst } from '../../ir/nodes.js';
import { containsType, isAggregate } from '../../ir/types.js';
import type { Context } from '../../target/context.js';
import { nestedIn, type Statement } from './statements.js';

export interface Limits {
  /** How deep a statement may be. A statement and its braces each count one, from the function's own braces on. */
  readonly depth: number;
  /** What each `else if` of a chain adds to that. */
  readonly elseIf: number;
  readonly parameters: number;
  /** The elements of an array that is not in a storage buffer. */
  readonly arrayLength: number;
}

export class LimitCheck {
  constructor(
    private readonly limits: Limits,
    private readonly context: Context | undefined,
  ) {}

  function(fn: Func, body: readonly Statement[]): void {
    const { parameters } = this.limits;
    if (fn.params.length > parameters)
      this.refuse(fn, `functions of at most ${parameters} parameters`, 'pass some of them in a struct');
    this.statements(body, 2);
  }

  variable(pointer: Inst): void {
    const { arrayLength } = this.limits;
    if (!isAggregate(pointer.pointee)) return;
    const isTooLong = containsType(pointer.pointee, (part) => part.kind === 'array' && part.length > arrayLength);
    if (isTooLong && pointer.space !== 'storage')
      this.refuse(pointer, `arrays of at most ${arrayLength} elements`, 'only one in a storage buffer may be longer');
  }

  private statements(statements: readonly Statement[], depth: number): void {
    for (const statement of statements) {
      if (statement.kind === 'declare' && statement.place) this.variable(statement.place);
      const lists = nestedIn(statement);
      for (let i = 0; i < lists.length; i++) {
        const inner = depth + this.levelsTo(statement, lists[i], i > 0);
        if (lists[i].length > 0 || i === 0) this.checkDepth(statement, inner);
        this.statements(lists[i], inner);
      }
    }
  }

  /** A case, and what a loop does between its rounds, stand in braces within braces. */
  private levelsTo({ kind }: Statement, nested: readonly Statement[], isSecond: boolean): number {
    if (kind !== 'if') return kind === 'switch' || isSecond ? 3 : 2;
    return isSecond && nested.length === 1 && nested[0].kind === 'if' ? this.limits.elseIf : 2;
  }

  private checkDepth(statement: Statement, depth: number): void {
    if (depth <= this.limits.depth) return;
    const levels = Math.floor(this.limits.depth / 2) - 1;
    const hint =
      this.context?.inline === 'all' ? "inline: 'all' adds to the depth" : 'move the inner part to a function';
    this.refuse(statement, `branches and loops nested at most ${levels} deep`, hint);
  }

  private refuse({ span }: Func | Inst | Statement, what: string, hint: string): void {
    this.context?.diagnostics.fatal(span, `${this.context.targetName} takes ${what}`, hint);
  }
}
