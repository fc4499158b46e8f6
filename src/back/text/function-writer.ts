/** Turns the body of a function into statements. A language says how its operations and declarations are spelled. */
import { shortCircuitArm } from '../../analysis/short-circuit.js';
import { type Func, fallsOut, type Inst, type Region } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { swizzleLetters } from '../../ir/swizzle.js';
import { BOOL, isInteger, scalarOf, U32, VOID } from '../../ir/types.js';
import { lanesOf } from '../../ir/values.js';
import { Binding, type Expression, infix, literal, postfix, prefix, primary } from './expression.js';
import type { Names } from './names.js';
import type { Placement } from './placement.js';
import { completes, ifStatement, type Loop, loopStatement, type Simple, type Statement } from './statements.js';

/** The statements of one region so far, and the names that end with it. */
interface Scope {
  readonly statements: Statement[];
  readonly names: string[];
}

const COMPOUND: Partial<Record<Op, string>> = {
  [Op.add]: '+=',
  [Op.sub]: '-=',
  [Op.mul]: '*=',
  [Op.div]: '/=',
  [Op.rem]: '%=',
  [Op.and]: '&=',
  [Op.or]: '|=',
  [Op.xor]: '^=',
  [Op.shl]: '<<=',
  [Op.shr]: '>>=',
};

/** The comparison that holds when another does not. With floats that is only so of the first two. */
const OPPOSITE: Partial<Record<Op, string>> = {
  [Op.eq]: '!=',
  [Op.ne]: '==',
  [Op.lt]: '>=',
  [Op.le]: '>',
  [Op.gt]: '<=',
  [Op.ge]: '<',
};

export abstract class FunctionWriter {
  private readonly named = new Map<Inst, Expression>();
  /** A variable is declared at the last moment, in the scope that its `var` is in. */
  private readonly undeclared = new Map<Inst, Scope>();
  private scope: Scope = { statements: [], names: [] };

  constructor(
    protected readonly fn: Func,
    private readonly names: Names,
    private readonly placement: Placement,
  ) {}

  /** Spells an operation, or a value that stands in no region. */
  protected abstract spell(inst: Inst): Expression;
  /** Declares a variable, or a name for a value: `declared` is that. `value` is the IR of `initial`, if there is any. */
  protected abstract declaration(
    mutable: boolean,
    name: string,
    declared: Inst,
    initial?: Expression,
    value?: Inst,
  ): string;
  /** Spells an instruction whose value, if it has one, is not used. */
  protected abstract effect(inst: Inst): Simple[];

  /** Takes out of a name what only this language forbids. */
  protected legal(hint: string): string {
    return hint;
  }

  /** Writes the body, and frees the names of the function. */
  protected body(): Statement[] {
    this.region(this.fn.body);
    return this.close(this.scope);
  }

  /** Names something for the rest of the current scope. */
  protected claim(hint: string, scope: Scope = this.scope): string {
    const name = this.names.claim(this.legal(hint));
    scope.names.push(name);
    return name;
  }

  protected bind(value: Inst, expression: Expression): void {
    this.named.set(value, expression);
  }

  /** The text of a value; for a pointer, that of the memory that it points to. */
  expression(value: Inst): Expression {
    const known = this.named.get(value);
    if (known) return known;
    if (value.op === Op.result) return this.logic(value.target);
    if (value.op !== Op.var) return this.spell(value);
    this.declareVariable(value);
    return this.expression(value);
  }

  /** The text of an operand that may be a scalar where a vector is meant. */
  narrowed(value: Inst): Expression | undefined {
    if (value.op === Op.constant && value.type.kind === 'vector') {
      const lanes = lanesOf(value.value);
      return lanes.every((lane) => Object.is(lane, lanes[0])) ? literal(value.type.scalar, lanes[0]) : undefined;
    }
    if (!this.placement.isInPlace(value)) return undefined;
    if (value.op === Op.splat) return this.expression(value.args[0]);
    const repeated = value.op === Op.swizzle ? /^(.)\1+$/.exec(swizzleLetters(value)) : null;
    return repeated ? postfix(this.expression(value.args[0]), `.${repeated[1]}`) : undefined;
  }

  private declareVariable(variable: Inst, value?: Inst, initial?: Expression): void {
    const scope = this.undeclared.get(variable) as Scope;
    const name = this.claim(variable.name || 'temp', scope);
    const text = this.declaration(true, name, variable, initial, value);
    scope.statements.push({ kind: 'declare', text, variable, isConstant: !value || value.op === Op.constant });
    this.undeclared.delete(variable);
    this.bind(variable, primary(name));
  }

  private push(statement: Statement): void {
    this.scope.statements.push(statement);
  }

  /** Writes a region in a scope of its own, which is left open. */
  private nested(region: Region, finish?: () => void): Scope {
    const outer = this.scope;
    const inner: Scope = { statements: [], names: [] };
    this.scope = inner;
    this.region(region);
    finish?.();
    this.scope = outer;
    return inner;
  }

  private close(scope: Scope): Statement[] {
    for (const name of scope.names) this.names.release(name);
    return scope.statements;
  }

  private region(region: Region): void {
    for (let inst = region.first; inst; inst = inst.next) {
      if (this.placement.isInPlace(inst)) continue;
      this.statement(inst);
      // Code that cannot be reached would only earn a warning.
      if (inst.regions.length > 0 && !completes(this.scope.statements.slice(-1))) return;
    }
  }

  private statement(inst: Inst): void {
    switch (inst.op) {
      case Op.var:
        this.undeclared.set(inst, this.scope);
        break;
      case Op.store:
        this.store(inst.args[0], inst.args[1]);
        break;
      case Op.if:
        if (inst.results.length > 0) this.logicStatement(inst);
        else this.if(inst);
        break;
      case Op.switch:
        this.switch(inst);
        break;
      case Op.loop:
        this.loop(inst);
        break;
      case Op.exit:
        if (!fallsOut(inst)) this.push({ kind: 'break', text: 'break' });
        break;
      case Op.continue:
        this.push({ kind: 'continue', text: 'continue' });
        break;
      case Op.repeat:
      case Op.unreachable:
        break;
      default:
        if (inst.type === VOID || inst.uses === 0) for (const statement of this.effect(inst)) this.push(statement);
        else this.define(inst, this.spell(inst));
    }
  }

  private define(value: Inst, expression: Expression): void {
    const name = this.claim(value.name || this.hintFor(value));
    this.push({ kind: 'declare', text: this.declaration(false, name, value, expression) });
    this.bind(value, primary(name));
  }

  /** What a value that the author did not name is called. */
  private hintFor(value: Inst): string {
    const [source] = value.args;
    if ((value.op === Op.load || value.op === Op.opaque) && source.name) return `${source.name}_value`;
    if (value.type === BOOL) return 'holds';
    return value.op === Op.sample || value.op === Op.fetch ? 'texel' : 't';
  }

  private store(pointer: Inst, value: Inst): void {
    const variable = pointer.op === Op.var ? pointer : undefined;
    if (variable && this.undeclared.get(variable) === this.scope) {
      const initial = this.expression(value);
      if (this.undeclared.has(variable)) this.declareVariable(variable, value, initial);
      else this.push({ kind: 'assign', text: `${this.expression(pointer).text} = ${initial.text}`, variable });
      return;
    }
    const place = this.expression(pointer).text;
    this.push({
      kind: 'assign',
      text: this.update(place, value) ?? `${place} = ${this.expression(value).text}`,
      variable,
    });
  }

  /** `place += …` and `place++`, if the value is that. */
  private update(place: string, value: Inst): string | undefined {
    const operator = COMPOUND[value.op];
    if (!operator || !this.placement.isInPlace(value) || scalarOf(value.type).class === 'bool') return undefined;
    const [old, operand] = value.args;
    if (old.op !== Op.load || !this.placement.isInPlace(old) || this.expression(old).text !== place) return undefined;
    const counts =
      value.op <= Op.sub && operand.op === Op.constant && operand.value === 1 && isInteger(scalarOf(value.type));
    if (counts) return `${place.startsWith('*') ? `(${place})` : place}${value.op === Op.add ? '++' : '--'}`;
    return `${place} ${operator} ${((value.op <= Op.rem && this.narrowed(operand)) || this.expression(operand)).text}`;
  }

  private negated(condition: Inst, text: Expression): Expression {
    if (!this.placement.isInPlace(condition)) return prefix('!', text);
    const { op, args } = condition;
    if (op === Op.not) return this.expression(args[0]);
    const opposite = OPPOSITE[op];
    if (!opposite || (op > Op.ne && scalarOf(args[0].type).class === 'float')) return prefix('!', text);
    return infix(this.expression(args[0]), opposite, this.expression(args[1]), Binding.comparison);
  }

  private if(construct: Inst): void {
    const condition = this.expression(construct.args[0]);
    const negated = this.negated(construct.args[0], condition);
    const [first, second] = construct.regions.map((region) => this.close(this.nested(region)));
    this.push(ifStatement(condition, negated, first, second));
  }

  /** `a && b`, where `b` is one expression. */
  private logic(construct: Inst): Expression {
    const arm = shortCircuitArm(construct) as number;
    const [left, right] = [construct.args[0], construct.regions[arm].terminator.args[0]].map((value) =>
      this.expression(value),
    );
    return arm === 0 ? infix(left, '&&', right, Binding.and) : infix(left, '||', right, Binding.or);
  }

  /** `a && b` under a name. Where `b` needs statements, they go under an `if`. */
  private logicStatement(construct: Inst): void {
    const [result] = construct.results;
    const arm = shortCircuitArm(construct) as number;
    const region = construct.regions[arm];
    let isExpression = true;
    for (let inst = region.first; inst?.next; inst = inst.next) isExpression &&= this.placement.isInPlace(inst);
    if (isExpression) {
      this.define(result, this.logic(construct));
      return;
    }
    const left = this.expression(construct.args[0]);
    const name = primary(this.claim(result.name || 'holds'));
    this.push({ kind: 'declare', text: this.declaration(true, name.text, result, left) });
    const assign = (): void =>
      this.push({ kind: 'assign', text: `${name.text} = ${this.expression(region.terminator.args[0]).text}` });
    const right = this.close(this.nested(region, assign));
    this.push(ifStatement(name, prefix('!', name), arm === 0 ? right : [], arm === 0 ? [] : right));
    this.bind(result, name);
  }

  private switch(construct: Inst): void {
    const selector = this.expression(construct.args[0]);
    const cases = construct.regions.map((region, i) => ({
      labels: construct.cases[i],
      body: this.close(this.nested(region)),
    }));
    this.push({ kind: 'switch', selector, unsigned: construct.args[0].type === U32, cases });
  }

  /** The continuing statements may end up in the body, so the body's names stay taken while they are written. */
  private loop(construct: Inst): void {
    const [body, continuing] = construct.regions.map((region) => this.nested(region));
    const loop = loopStatement(this.close(body), this.close(continuing));
    this.adoptCounter(loop, construct);
    this.push(loop);
  }

  /** Moves the declaration of the variable that a loop steps into its head, if nothing else needs it. */
  private adoptCounter(loop: Loop, construct: Inst): void {
    const counter = loop.step?.variable;
    if (!counter || this.placement.isUsedAfter(counter, construct)) return;
    const { statements, names } = this.scope;
    for (let i = statements.length - 1; i >= 0; i--) {
      const statement = statements[i];
      if (statement.kind !== 'declare') return;
      if (statement.variable === counter) {
        loop.init = statements.splice(i, 1)[0] as Simple;
        this.names.release(names.splice(names.lastIndexOf(this.expression(counter).text), 1)[0]);
        return;
      }
      if (!statement.isConstant) return;
    }
  }
}
