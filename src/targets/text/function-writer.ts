/** Turns the body of a function into statements. A language says how its operations and declarations are spelled. */

import { shortCircuitArm } from '../../analysis/short-circuit.js';
import { Flag, type Func, fallsOut, type Inst, type Region } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { hasTrait, isImageOperation } from '../../ir/opcodes/table.js';
import { Trait } from '../../ir/opcodes/traits.js';
import { swizzleAt, swizzleLetters } from '../../ir/swizzle.js';
import { componentCount, isInteger, scalarOf } from '../../ir/type-queries.js';
import { VOID } from '../../ir/types.js';
import { componentsOf } from '../../ir/values.js';
import { completes, ifStatement, loopStatement } from './control-flow.js';
import { call, type Expression, infix, leaf, located, member, postfix, prefix, word } from './expression.js';
import { hintFor } from './hints.js';
import type { LimitCheck } from './limits.js';
import { literal } from './literals.js';
import { isRepeated, type ModuleScope } from './module-scope.js';
import type { Name } from './names.js';
import { operatorFor } from './operators.js';
import type { Placement } from './placement.js';
import { type Declaration, type Loop, type Simple, type Statement, simple } from './statements.js';

/** The statements of one region so far, and the names that end with it. */
interface Scope {
  readonly statements: Statement[];
  readonly names: Name[];
}

/** The negation of each comparison. For floats it holds only for `==` and `!=`, because of NaNs. */
const OPPOSITE: Partial<Record<Op, string>> = {
  [Op.eq]: '!=',
  [Op.ne]: '==',
  [Op.lt]: '>=',
  [Op.le]: '>',
  [Op.gt]: '<=',
  [Op.ge]: '<',
};

/** The letters of each swizzle that has been written, by its length and its immediate. */
const swizzleNames = new Map<number, Expression>();

function swizzleName(swizzle: Inst): Expression {
  const key = (componentCount(swizzle.type) << 8) | swizzle.imm;
  let name = swizzleNames.get(key);
  if (!name) {
    name = word(swizzleLetters(swizzle));
    swizzleNames.set(key, name);
  }
  return name;
}

export abstract class FunctionWriter<Declarations extends ModuleScope> {
  /** The scope of each variable that is not yet declared. A variable is declared as late as possible in its scope. */
  private readonly undeclared = new Map<Inst, Scope>();
  private scope: Scope = { statements: [], names: [] };
  /** The instruction whose operands are being written. */
  private user: Inst | undefined = undefined;
  /** The loops that have been written, in the order in which they start. */
  protected readonly loops: Loop[] = [];

  constructor(
    protected readonly fn: Func,
    protected readonly declarations: Declarations,
    protected readonly placement: Placement,
    private readonly limits: LimitCheck,
  ) {}

  /** Spells a global, an override, or an operation that the languages do not share. */
  protected abstract spell(inst: Inst): Expression;
  /** Declares a variable, or a name for a value. Only one that `isMutable` is assigned to later. */
  protected abstract local(name: Expression, declared: Inst, isMutable: boolean, initial?: Expression): Declaration;
  /** Whether `variable` starts with `value` if it has no initializer. */
  protected abstract isClear(value: Inst, variable: Inst): boolean;

  /** Spells an instruction whose value, if it has one, is not used. */
  protected effect(inst: Inst): Simple[] {
    return [simple('evaluate', this.written(inst), inst.span)];
  }

  /** Writes the body, and frees the names of the function. */
  protected body(): Statement[] {
    this.region(this.fn.body);
    this.limits.function(this.fn, this.scope.statements);
    this.user = undefined;
    const statements = this.close(this.scope);
    const constants = this.declarations.speller?.endFunction();
    return constants?.length ? [...constants, ...statements] : statements;
  }

  /**
   * Names a value for the rest of the current scope. A name that `isPublic` belongs to the shader's interface, and is
   * never minified.
   */
  protected claim(value: Inst, hint: string, isPublic = false, scope: Scope = this.scope): Expression {
    const name = this.declarations.names.claim(hint);
    scope.names.push(name);
    return this.bind(value, leaf(isPublic ? 'word' : 'symbol', name.text));
  }

  /** Like `claim`, for a legal name of the interface, which is kept if it is free, even if it is reserved. */
  protected claimAsIs(value: Inst, text: string): Expression {
    const name = this.declarations.names.claim(text, false, true);
    this.scope.names.push(name);
    return this.bind(value, word(name.text));
  }

  protected bind(value: Inst, expression: Expression): Expression {
    this.declarations.expressions[value.id] = expression;
    return expression;
  }

  /** The expression for a value; for a pointer, that for the memory that it points to. */
  expression(value: Inst): Expression {
    const { speller, expressions } = this.declarations;
    const named = speller && this.mayName(value) && speller.spell(value, (this.user as Inst).span);
    if (named) return named;
    const known = expressions[value.id];
    if (known) return known;
    const { user } = this;
    this.user = value;
    const expression = this.written(value);
    this.user = user;
    return expression;
  }

  /**
   * A name has a precision, which a literal has not, so it would raise that of a `mediump` operation. The offsets of a
   * lookup may be written outside the function.
   */
  private mayName({ op, type }: Inst): boolean {
    const { user } = this;
    if (op !== Op.constant || !user || user.flags & (Flag.mediump | Flag.lowp)) return false;
    return !(isImageOperation(user.op) && isInteger(scalarOf(type)));
  }

  /** An operand of a call. */
  protected argument(value: Inst): Expression {
    return this.expression(value);
  }

  protected written(inst: Inst): Expression {
    const { declarations } = this;
    const { op, args } = inst;
    switch (op) {
      case Op.constant:
      case Op.undef:
        return this.bind(inst, declarations.constant(inst));
      case Op.global:
        declarations.used.add(inst.variable);
        return this.bind(inst, this.spell(inst));
      case Op.var:
        this.declareVariable(inst);
        return this.expression(inst);
      case Op.result:
        return this.logic(inst.target);
      case Op.swizzle:
        return member(this.expression(args[0]), swizzleName(inst));
    }
    const expression =
      op === Op.call ? this.call(inst) : (declarations.style.minify && this.flatMatrix(inst)) || this.spell(inst);
    if (!declarations.style.sourceMap) return expression;
    // A name maps to the operation that uses it.
    const isName = op === Op.access || op === Op.load || op === Op.extract || op === Op.opaque;
    return isName ? expression : located(expression, inst.span);
  }

  private call({ callee, args }: Inst): Expression {
    const operands = args.map((arg) => this.argument(arg));
    return call(this.declarations.nameOf(callee), operands);
  }

  /** Spells a matrix as `mat2(a, b, c, d)`, if each column would otherwise be constructed in place from scalars. */
  private flatMatrix({ op, type, args }: Inst): Expression | undefined {
    if (op !== Op.construct || type.kind !== 'matrix') return undefined;
    const isListed = (column: Inst): boolean =>
      column.op === Op.construct && column.args.length === type.column.length && this.placement.isInPlace(column);
    if (!args.every(isListed)) return undefined;
    return this.declarations.construct(
      type,
      args.flatMap((column) => column.args.map((component) => this.expression(component))),
    );
  }

  /** If all the components of a vector are plainly equal, returns the scalar, which some operations take instead. */
  narrowed(value: Inst): Expression | undefined {
    if (value.op === Op.constant && value.type.kind === 'vector') {
      const { speller } = this.declarations;
      if (speller && this.mayName(value)) {
        const { span } = this.user as Inst;
        if (speller.spellWhole(value, span)) return undefined;
        const named = speller.spellComponent(value, span);
        if (named) return named;
      }
      const components = componentsOf(value.value);
      return isRepeated(components) ? literal(value.type.scalar, components[0]) : undefined;
    }
    if (!this.placement.isInPlace(value)) return undefined;
    if (value.op === Op.splat) return this.expression(value.args[0]);
    if (value.op !== Op.swizzle || value.type.kind !== 'vector') return undefined;
    const component = swizzleAt(value.imm, 0);
    for (let i = 1; i < value.type.length; i++) if (swizzleAt(value.imm, i) !== component) return undefined;
    return member(this.expression(value.args[0]), 'xyzw'[component]);
  }

  /** Declares a local variable. If its first `store` can be the initializer, `initial` is the stored value. */
  private declareVariable(variable: Inst, store?: Inst, initial?: Expression): void {
    const scope = this.undeclared.get(variable) as Scope;
    const value = store?.args[1];
    const name = this.claim(variable, variable.name || 'temp', false, scope);
    const statement = this.local(name, variable, true, value && this.isClear(value, variable) ? undefined : initial);
    statement.span = (store ?? variable).span;
    statement.pointer = variable;
    statement.isConstant = !value || value.op === Op.constant;
    scope.statements.push(statement);
    this.undeclared.delete(variable);
  }

  private push(statement: Statement): void {
    this.scope.statements.push(statement);
  }

  /** Writes a region in a scope of its own, which is left open. */
  private nested(region: Region, finish?: () => void): Scope {
    const outer = this.scope;
    const scope: Scope = { statements: [], names: [] };
    this.scope = scope;
    this.region(region);
    finish?.();
    this.scope = outer;
    return scope;
  }

  private close(scope: Scope): Statement[] {
    for (let i = 0; i < scope.names.length; i++) this.declarations.names.release(scope.names[i]);
    return scope.statements;
  }

  private region(region: Region): void {
    for (let inst = region.first; inst; inst = inst.next) {
      if (this.placement.isInPlace(inst)) continue;
      this.user = inst;
      this.statement(inst);
      // Code that cannot be reached would only earn a warning.
      if (inst.regions.length > 0 && !completes(this.scope.statements)) return;
    }
  }

  private statement(inst: Inst): void {
    switch (inst.op) {
      case Op.var:
        this.undeclared.set(inst, this.scope);
        break;
      case Op.store:
        this.store(inst);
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
        if (!fallsOut(inst)) this.push(simple('break', undefined, inst.span));
        break;
      case Op.continue:
        this.push(simple('continue', undefined, inst.span));
        break;
      case Op.return:
        this.push(this.return(inst));
        break;
      case Op.discard:
        this.push(simple('discard', undefined, inst.span));
        break;
      case Op.repeat:
      case Op.unreachable:
        break;
      default:
        if (inst.type === VOID || inst.uses === 0) for (const statement of this.effect(inst)) this.push(statement);
        else this.define(inst, this.written(inst));
    }
  }

  protected return({ args, span }: Inst): Simple {
    return simple('return', args[0] && this.expression(args[0]), span);
  }

  private define(value: Inst, expression: Expression): void {
    const name = this.claim(value, value.name || hintFor(value));
    this.push(this.local(name, value, false, expression));
  }

  private store(store: Inst): void {
    const pointer = store.args[0];
    const value = store.args[1];
    const isFirst = pointer.op === Op.var && this.undeclared.get(pointer) === this.scope;
    const initial = isFirst ? this.expression(value) : undefined;
    // The value may have read the variable, and so declared it.
    if (isFirst && this.undeclared.has(pointer)) {
      this.declareVariable(pointer, store, initial);
      return;
    }
    const place = this.expression(pointer);
    const update = isFirst ? undefined : this.update(pointer, place, value);
    this.push(simple('assign', update ?? infix(place, '=', initial ?? this.expression(value)), store.span, pointer));
  }

  /** Spells a store as `x += …` or `x++`, if it stores an operation on the old value. */
  private update(pointer: Inst, place: Expression, value: Inst): Expression | undefined {
    const { op, type } = value;
    const isBitwise = op === Op.and || op === Op.or || op === Op.xor || op === Op.shl || op === Op.shr;
    const isArithmetic = hasTrait(op, Trait.infix);
    if (!(isArithmetic || isBitwise) || !this.placement.isInPlace(value) || scalarOf(type).class === 'bool')
      return undefined;
    const old = value.args[0];
    const operand = value.args[1];
    if (old.op !== Op.load || !this.placement.isInPlace(old) || !this.readAlike(old.args[0], pointer)) return undefined;
    const isOne = operand.op === Op.constant && operand.value === 1 && isInteger(scalarOf(type));
    if (isOne && (op === Op.add || op === Op.sub)) return postfix(place, op === Op.add ? '++' : '--');
    this.user = value;
    return infix(
      place,
      `${operatorFor(op, type)}=`,
      (isArithmetic && this.narrowed(operand)) || this.expression(operand),
    );
  }

  /** Whether two values are written alike. */
  private readAlike(a: Inst, b: Inst): boolean {
    if (a === b) return true;
    if (a.op !== b.op || a.type !== b.type || a.imm !== b.imm || a.payload !== b.payload) return false;
    const { placement } = this;
    if (!placement.isInPlace(a) || !placement.isInPlace(b) || a.args.length !== b.args.length) return false;
    for (let i = 0; i < a.args.length; i++) if (!this.readAlike(a.args[i], b.args[i])) return false;
    return true;
  }

  private negated(condition: Inst, test: Expression): Expression {
    if (!this.placement.isInPlace(condition)) return prefix('!', test);
    const { op, args } = condition;
    this.user = condition;
    if (op === Op.not) return this.expression(args[0]);
    const opposite = OPPOSITE[op];
    if (!opposite) return prefix('!', test);
    if (op !== Op.ne && scalarOf(args[0].type).class === 'float')
      return op === Op.eq ? this.floatsDiffer(this.expression(args[0]), this.expression(args[1])) : prefix('!', test);
    return infix(this.expression(args[0]), opposite, this.expression(args[1]));
  }

  /** The test that two scalar floats are unequal, or that either is a NaN. */
  protected floatsDiffer(a: Expression, b: Expression): Expression {
    return infix(a, '!=', b);
  }

  private if(construct: Inst): void {
    const condition = this.expression(construct.args[0]);
    const negated = (): Expression => this.negated(construct.args[0], condition);
    const first = this.close(this.nested(construct.regions[0]));
    const second = this.close(this.nested(construct.regions[1]));
    this.push(ifStatement(construct.span, condition, negated, first, second));
  }

  /** `a && b`, where `b` is one expression. */
  private logic(construct: Inst): Expression {
    const arm = shortCircuitArm(construct) as number;
    const [left, right] = [construct.args[0], construct.regions[arm].terminator.args[0]].map((value) =>
      this.expression(value),
    );
    return infix(left, arm === 0 ? '&&' : '||', right);
  }

  /** Declares a name for `a && b`. If `b` needs statements, they go under an `if`. */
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
    const { span } = construct;
    const name = this.claim(result, result.name || 'holds');
    this.push(Object.assign(this.local(name, result, true, left), { span }));
    const assign = (): void =>
      this.push(simple('assign', infix(name, '=', this.expression(region.terminator.args[0])), span));
    const right = this.close(this.nested(region, assign));
    this.push(ifStatement(span, name, () => prefix('!', name), arm === 0 ? right : [], arm === 0 ? [] : right));
  }

  private switch(construct: Inst): void {
    const selector = this.expression(construct.args[0]);
    const type = scalarOf(construct.args[0].type);
    const cases = construct.regions.map((region, i) => ({
      labels: construct.cases[i].map((label) => (label === 'default' ? word(label) : literal(type, label))),
      body: this.caseBody(this.close(this.nested(region))),
    }));
    this.push({ kind: 'switch', span: construct.span, selector, cases });
  }

  /** Ends a case, for a language in which it would otherwise fall through. */
  protected caseBody(statements: Statement[]): Statement[] {
    return statements;
  }

  /** The continuing statements may end up in the body, so the body's names stay taken while they are written. */
  private loop(construct: Inst): void {
    const index = this.loops.length;
    const [body, continuing] = construct.regions.map((region) => this.nested(region));
    const loop = loopStatement(construct.span, this.close(body), this.close(continuing));
    this.adoptCounter(loop, construct);
    this.loops.splice(index, 0, loop);
    this.push(loop);
  }

  /** Moves the declaration of the variable that a loop steps into its head, if nothing else needs it. */
  private adoptCounter(loop: Loop, construct: Inst): void {
    const counter = loop.step?.pointer;
    if (counter?.op !== Op.var || this.placement.isUsedAfter(counter, construct)) return;
    const { statements, names } = this.scope;
    for (let i = statements.length - 1; i >= 0; i--) {
      const statement = statements[i];
      if (statement.kind !== 'declare') return;
      if (statement.pointer === counter) {
        loop.init = statement;
        statements.splice(i, 1);
        // Each declaration has claimed one name, in the same order.
        this.declarations.names.release(names.splice(i - statements.length - 1, 1)[0]);
        return;
      }
      if (!statement.isConstant) return;
    }
  }
}
