/** Reports, at its line in the source, a valid function or type that is too large for the target's compilers. */
import type { Module } from '../../ir/module.js';
import type { Func, Inst } from '../../ir/nodes.js';
import { containsType, isAggregate } from '../../ir/type-queries.js';
import type { Type } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import { NO_SPAN, type Span } from '../../source/files.js';
import type { Context } from '../target.js';
import { elseIf, nestedIn, type Statement } from './statements.js';

export interface Limits {
  /** How deep a statement may be. A statement and its braces each count one, from the function's own braces on. */
  readonly depth: number;
  /** The depth that each `else if` of a chain adds. */
  readonly elseIf: number;
  readonly parameters: number;
  /** The most elements in an array that is not in a storage buffer. */
  readonly arrayLength?: number;
  /** The most members in a struct, and the most labels in a switch, counting its default. */
  readonly members?: number;
  /** The most values in the constructor of an array. */
  readonly values?: number;
  /** How deeply arrays and structs may nest. */
  readonly typeDepth?: number;
}

export class LimitCheck {
  private readonly depths = new Map<Type, number>();

  constructor(
    private readonly module: Module,
    private readonly limits: Limits,
    private readonly context: Context,
  ) {}

  function(fn: Func, body: readonly Statement[]): void {
    const { parameters } = this.limits;
    if (fn.params.length > parameters)
      this.refuse(fn, `functions of at most ${parameters} parameters`, 'pass some of them in a struct');
    for (const { type } of fn.params) this.arrays(type, fn);
    this.arrays(fn.returnType, fn);
    this.statements(body, 2);
  }

  /** Checks the number of inputs, for a language in which they are the entry point's parameters. */
  inputs(): void {
    const { parameters } = this.limits;
    const extra = this.module.variables.filter(({ space }) => space === 'input')[parameters];
    if (extra) this.refuse(extra.pointer, `at most ${parameters} inputs`);
  }

  /** Checks a type that is being spelled, or constructed from `count` values. */
  aggregate(type: Type, count = 0): void {
    const { members = Infinity, values = Infinity, typeDepth = Infinity } = this.limits;
    if (type.kind === 'struct' && type.members.length > members)
      this.refuseType(type, `structs of at most ${members} members`);
    if (count > values) this.refuseType(type, `at most ${values} values in a constructor`);
    if (this.depthOf(type) > typeDepth) this.refuseType(type, `arrays and structs nested at most ${typeDepth} deep`);
  }

  private depthOf(type: Type): number {
    if (type.kind !== 'struct') return type.kind === 'array' ? 1 + this.depthOf(type.element) : 0;
    const depth =
      this.depths.get(type) ?? 1 + type.members.reduce((most, member) => Math.max(most, this.depthOf(member.type)), 0);
    this.depths.set(type, depth);
    return depth;
  }

  /** Types have no place in the source, so the error is at the first use. */
  private refuseType(type: Type, what: string): void {
    walkModule(this.module, (inst) => {
      if ([inst, ...inst.args].some((value) => containsType(value.type, (part) => part === type)))
        this.refuse(inst, what);
    });
    this.refuse({ span: this.module.roots[0]?.span ?? NO_SPAN }, what);
  }

  variable(pointer: Inst): void {
    this.arrays(pointer.type, pointer);
  }

  /** Checks the length of the arrays in a value, or in what a pointer points to. */
  private arrays(type: Type, place: { span: Span }): void {
    const { arrayLength = Infinity } = this.limits;
    if (type.kind === 'pointer') {
      if (type.space !== 'storage') this.arrays(type.pointee, place);
    } else if (isAggregate(type) && containsType(type, (part) => part.kind === 'array' && part.length > arrayLength))
      this.refuse(place, `arrays of at most ${arrayLength} elements`, 'only one in a storage buffer may be longer');
  }

  private statements(statements: readonly Statement[], depth: number): void {
    const { members = Infinity } = this.limits;
    for (let at = 0; at < statements.length; at++) {
      const statement = statements[at];
      if (statement.kind === 'declare' && statement.pointer) this.variable(statement.pointer);
      if (statement.kind === 'switch' && statement.cases.flatMap(({ labels }) => labels).length > members)
        this.refuse(statement, `at most ${members - 1} cases in a switch`);
      const lists = nestedIn(statement);
      for (let i = 0; i < lists.length; i++) {
        const inner = depth + this.levelsTo(statement, i > 0);
        if (lists[i].length > 0 || i === 0) this.checkDepth(statement, inner);
        this.statements(lists[i], inner);
      }
    }
  }

  /** The depth that a nested list adds. A case and a `continuing` block stand in two pairs of braces. */
  private levelsTo(statement: Statement, isSecond: boolean): number {
    if (statement.kind !== 'if') return statement.kind === 'switch' || isSecond ? 3 : 2;
    return isSecond && elseIf(statement) ? this.limits.elseIf : 2;
  }

  private checkDepth(statement: Statement, depth: number): void {
    if (depth <= this.limits.depth) return;
    const levels = Math.floor(this.limits.depth / 2) - 1;
    const hint =
      this.context.inline === 'all' ? "inline: 'all' adds to the depth" : 'move the inner part to a function';
    this.refuse(statement, `branches and loops nested at most ${levels} deep`, hint);
  }

  private refuse({ span }: { span: Span }, what: string, hint?: string): void {
    this.context.diagnostics.fatal(span, `${this.context.targetName} takes ${what}`, hint);
  }
}
