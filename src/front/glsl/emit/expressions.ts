/** Emits IR for expressions. Operands are evaluated left to right, except as `late-reads.ts` describes. */
import { mustPop } from '../../../ir/collections.js';
import type { DeviceLimit } from '../../../ir/interface.js';
import type { Inst, Region } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { isAggregate, isScalarOrVector } from '../../../ir/type-queries.js';
import { I32, isSharedSpace, type Override, vectorOf } from '../../../ir/types.js';
import { mayNest } from '../../shared/if-chains.js';
import { conversion, direct, type Recipe } from '../../shared/recipes.js';
import { LIMITS_BY_NAME } from '../builtins/device-limits.js';
import { equality } from '../tree/recipes.js';
import {
  type Expr,
  type ExprOf,
  isBehindReference,
  isOutput,
  Kind,
  pathRoot,
  rootVariable,
  type VariableSymbol,
} from '../tree/tree.js';
import type { Emitter } from './emitter.js';
import { lastWriter, mayChangeWithin } from './late-reads.js';

/** An assignable location: a pointer, and perhaps some components of the vector there. Its indices are evaluated. */
interface LValue {
  readonly pointer: Inst;
  readonly components?: readonly number[];
}

function isInMemory(path: Expr): boolean {
  return rootVariable(path)?.emitted?.type.kind === 'pointer' || isBehindReference(path);
}

/** Evaluates all but the last operand of a comma expression for their side effects, and returns the last. */
function emitAllButLast(e: Emitter, { args }: Expr): Expr {
  for (const part of args.slice(0, -1)) emitEffects(e, part);
  return args[args.length - 1];
}

function emitLValue(e: Emitter, path: Expr): LValue {
  const { b } = e;
  if (path.kind === Kind.variable) return { pointer: path.detail.emitted ?? emitValue(e, path.args[0]) };
  if (path.kind === Kind.sequence) return emitLValue(e, emitAllButLast(e, path));
  const { pointer, components } = emitLValue(e, path.args[0]);
  if (path.kind === Kind.swizzle)
    return { pointer, components: components ? path.detail.map((component) => components[component]) : path.detail };
  let index = path.kind === Kind.member ? path.detail : emitValue(e, path.args[1]);
  b.span = path.span;
  if (components) index = b.extract(e.module.constant(vectorOf(I32, components.length), components), index);
  return { pointer: b.access(pointer, index) };
}

function pointerOf(e: Emitter, { pointer, components }: LValue): Inst {
  return components && pointer.pointee.kind === 'vector' ? e.b.access(pointer, components[0]) : pointer;
}

/** Whether other invocations may be writing other components of a vector in this memory. */
function isShared({ space }: Inst | VariableSymbol): boolean {
  return isSharedSpace(space);
}

function load(e: Emitter, lvalue: LValue): Inst {
  const { pointer, components } = lvalue;
  if (!components || (components.length === 1 && isShared(pointer))) return e.b.load(pointerOf(e, lvalue));
  return e.b.swizzle(e.b.load(pointer), components);
}

function store(e: Emitter, { pointer, components }: LValue, value: Inst): void {
  if (components) e.b.storeComponents(pointer, components, value);
  else e.b.store(pointer, value);
}

/** How many of the first operands of `whole` are read late, if they name variables. */
function lateOperands(e: Emitter, whole: Expr): number {
  return e.readsLate && (whole.mutates || whole.mutatesInCall) ? lastWriter(whole.args) : 0;
}

function readsFirstLate(e: Emitter, whole: Expr): boolean {
  return lateOperands(e, whole) > 0 && mayChangeWithin(whole.args[0], whole);
}

/** An operand's value, or the l-value from which it will be read late. */
type Pending = Inst | LValue;

function emitOperand(e: Emitter, whole: Expr, position: number, late: number): Pending {
  const operand = whole.args[position];
  return position < late && mayChangeWithin(operand, whole) ? emitLValue(e, operand) : emitValue(e, operand);
}

function readPending(e: Emitter, whole: Expr, operands: readonly Pending[]): Inst[] {
  return operands.map((operand, i) => {
    if (!('pointer' in operand)) return operand;
    e.b.span = whole.args[i].span;
    return load(e, operand);
  });
}

/** Emits an operator or constructor. `first` is the value of the first operand, if that is already built. */
function emitApply(e: Emitter, expr: ExprOf<Kind.apply>, first?: Inst): Inst {
  const late = lateOperands(e, expr);
  const count = expr.args.length;
  const head = first ?? emitOperand(e, expr, 0, late);
  // The array lives as long as its instruction, and one that has grown takes room for 17 elements.
  const operands: Pending[] = count === 1 ? [head] : [head, emitOperand(e, expr, 1, late)];
  for (let i = 2; i < count; i++) operands.push(emitOperand(e, expr, i, late));
  const args = late > 0 ? readPending(e, expr, operands) : (operands as Inst[]);
  e.b.span = expr.span;
  return expr.detail(e.b, args, expr.type);
}

function emitPath(e: Emitter, path: ExprOf<Kind.member | Kind.index | Kind.swizzle>): Inst {
  const { b } = e;
  const base = path.args[0];
  if (isInMemory(base)) {
    const picksComponent = path.kind === Kind.index && base.type.kind === 'vector';
    const onSwizzle = base.kind === Kind.swizzle;
    const isDirect = !onSwizzle && (!picksComponent || isShared(rootVariable(base) as VariableSymbol));
    if (isDirect || readsFirstLate(e, path)) {
      const lvalue = emitLValue(e, path);
      b.span = path.span;
      return load(e, lvalue);
    }
  }
  const whole = emitValue(e, base);
  const index = path.kind === Kind.index ? emitValue(e, path.args[1]) : path.detail;
  b.span = path.span;
  return path.kind === Kind.swizzle ? b.swizzle(whole, path.detail) : b.extract(whole, index as Inst | number);
}

function emitAssignment(
  e: Emitter,
  { kind, args, detail: recipe, type, span }: ExprOf<Kind.assign | Kind.postfix>,
): Inst {
  const lvalue = emitLValue(e, args[0]);
  const operand = emitValue(e, args[1]);
  e.b.span = span;
  const old = recipe ? load(e, lvalue) : operand;
  const value = recipe ? recipe(e.b, [old, operand], type) : operand;
  store(e, lvalue, value);
  return kind === Kind.postfix ? old : value;
}

/** Whether an `out` argument can be passed by reference, because copying in and out would behave the same. */
function passesDirectly({ args, detail: { parameters } }: ExprOf<Kind.call>, position: number): boolean {
  const arg = args[position];
  if (arg.kind !== Kind.variable || arg.detail.global || arg.type !== parameters[position].type) return false;
  const aliases = (other: Expr, i: number): boolean =>
    parameters[i] && isOutput(parameters[i]) && rootVariable(other) === arg.detail;
  return !args.some((other, i) => (i > position && other.mutates) || (i !== position && aliases(other, i)));
}

function emitCall(e: Emitter, call: ExprOf<Kind.call>): Inst {
  const { b } = e;
  const { args, detail: callee, type, span } = call;
  const copies: { lvalue: LValue; temporary: Inst; arg: Expr }[] = [];
  const late = lateOperands(e, call);
  const lateCopies: typeof copies = [];
  const operands = args.map((arg, i): Pending => {
    const parameter = callee.parameters[i];
    if (!parameter || parameter.direction === 'in') return emitOperand(e, call, i, late);
    const lvalue = emitLValue(e, arg);
    if (parameter.direction === 'memory' || passesDirectly(call, i)) return pointerOf(e, lvalue);
    b.span = arg.span;
    const name = callee.kind === 'function' && !e.keepsLocals ? callee.definition?.parameters[i].name : '';
    const temporary = b.variable(parameter.type, name);
    if (parameter.direction === 'inout' && i < late) lateCopies.push({ lvalue, temporary, arg });
    else if (parameter.direction === 'inout') b.store(temporary, load(e, lvalue));
    copies.push({ lvalue, temporary, arg });
    return temporary;
  });
  const values = late > 0 ? readPending(e, call, operands) : (operands as Inst[]);
  for (const { lvalue, temporary } of lateCopies) b.store(temporary, load(e, lvalue));
  b.span = span;
  const result =
    callee.kind === 'builtin' ? callee.recipe(b, values, type) : b.call(e.instance(callee, values), values);
  for (const { lvalue, temporary, arg } of copies) store(e, lvalue, conversion(b, [b.load(temporary)], arg.type));
  return result;
}

let cheapRecipes: Set<Recipe> | undefined;

/** Whether an operand is cheap and safe to evaluate speculatively: a name, constant, swizzle or simple test. */
function isCheap(expr: Expr, budget = 3): boolean {
  if (expr.isConstant) return true;
  if (expr.kind === Kind.variable) return !isShared(expr.detail);
  if (expr.kind === Kind.swizzle || expr.kind === Kind.member) return isCheap(expr.args[0], budget);
  cheapRecipes ??= new Set([
    ...[Op.lt, Op.le, Op.gt, Op.ge, Op.not, Op.neg].map(direct),
    equality(Op.eq),
    equality(Op.ne),
  ]);
  if (expr.kind !== Kind.apply || budget === 0 || !cheapRecipes.has(expr.detail)) return false;
  return expr.args.every((arg) => isScalarOrVector(arg.type) && isCheap(arg, budget - 1));
}

function emitLogical(e: Emitter, { kind, args: [, right], span }: Expr, left: Inst): Inst {
  const { b } = e;
  if (isCheap(right)) {
    const value = emitValue(e, right);
    b.span = span;
    return b.op(kind === Kind.and ? Op.and : Op.or, left, value);
  }
  const evaluate = (): Inst[] => [emitValue(e, right)];
  const skip = (): Inst[] => [b.bool(kind === Kind.or)];
  b.span = span;
  return (kind === Kind.and ? b.if(left, evaluate, skip) : b.if(left, skip, evaluate)).results[0];
}

function emitConditional(e: Emitter, whole: Expr): Inst {
  const { b } = e;
  const results = (expr: Expr): Inst[] => {
    const value = emitValue(e, expr);
    return whole.type.kind === 'void' ? [] : [value];
  };
  const arms: Expr[] = [];
  let last = whole;
  for (; last.kind === Kind.conditional; last = last.args[2]) arms.push(last);
  let construct: Inst;
  if (!mayNest(e.b, arms.length)) {
    construct = b.block((block) => {
      for (const { args } of arms) b.if(emitValue(e, args[0]), () => b.exit(block, results(args[1])));
      return results(last);
    });
  } else {
    const [test, yes, no] = whole.args;
    const condition = emitValue(e, test);
    const selects = isScalarOrVector(whole.type) && isCheap(yes) && isCheap(no);
    const values = selects ? [emitValue(e, yes), emitValue(e, no)] : undefined;
    b.span = whole.span;
    if (values) return b.op(Op.select, condition, ...values);
    construct = b.if(
      condition,
      () => results(yes),
      () => results(no),
    );
  }
  return construct.results[0] ?? construct;
}

function emitLimit({ b, module }: Emitter, builtin: DeviceLimit, factor: number): Inst {
  const variable =
    module.variables.find(({ decorations }) => decorations.builtin === builtin) ??
    module.addVariable(builtin, 'input', I32, { builtin, precision: 'medium', referenced: true }, b.span);
  const value = b.load(variable.pointer);
  return factor === 1 ? value : b.op(Op.mul, value, b.int(factor));
}

function emitOverride(e: Emitter, override: Override): Inst {
  const { type, value, specId, formula } = override;
  if (specId !== undefined) return e.module.override(override);
  const limit = LIMITS_BY_NAME.get(override.name);
  if (limit) return emitLimit(e, ...limit);
  if (!formula) return e.module.constant(type, value);
  const operands = formula.operands.map((operand) => emitOverride(e, operand));
  return e.b.emit(formula.op, type, operands);
}

/** Returns the value built earlier for a named constant, if it is in scope at the cursor. */
function recall(e: Emitter, expr: Expr): Inst | undefined {
  const value = e.named.get(expr);
  let region: Region | null | undefined = value && e.b.cursor.region;
  while (region && region !== value?.parent) region = region.owner?.parent;
  return region ? value : undefined;
}

function remember(e: Emitter, expr: Expr, value: Inst): Inst {
  if (expr.name && value.parent) {
    value.name ||= expr.name;
    e.named.set(expr, value);
  }
  return value;
}

function emitLeaf(e: Emitter, expr: Expr): Inst {
  switch (expr.kind) {
    case Kind.constant: {
      const value = e.constant(expr.type, expr.detail);
      if (expr.name && isAggregate(expr.type)) value.name ||= expr.name;
      e.module.wording.mentions.push({ constant: value, span: expr.span, spelling: expr.spelling });
      return value;
    }
    case Kind.override:
      return emitOverride(e, expr.detail);
    case Kind.variable: {
      const held = expr.detail.emitted as Inst;
      e.b.span = expr.span;
      return held.type.kind === 'pointer' ? e.b.load(held) : held;
    }
    case Kind.member:
    case Kind.index:
    case Kind.swizzle:
      return emitPath(e, expr);
    case Kind.apply:
      return emitApply(e, expr);
    case Kind.call:
      return emitCall(e, expr);
    case Kind.assign:
    case Kind.postfix:
      return emitAssignment(e, expr);
    case Kind.conditional:
      return emitConditional(e, expr);
    default:
      return emitValue(e, emitAllButLast(e, expr));
  }
}

function continuesLeft(e: Emitter, expr: Expr): boolean {
  return (expr.kind === Kind.apply && !readsFirstLate(e, expr)) || expr.kind === Kind.and || expr.kind === Kind.or;
}

/** Emits an expression. A long sum is a deep left-leaning tree, so a loop follows first operands, not recursion. */
export function emitValue(e: Emitter, whole: Expr): Inst {
  if (!continuesLeft(e, whole) && !whole.name) return emitLeaf(e, whole);
  const { spine } = e;
  const base = spine.length;
  let value: Inst | undefined;
  for (let expr = whole; !value; expr = expr.args[0]) {
    if (expr.name) value = recall(e, expr);
    if (!value && !continuesLeft(e, expr)) value = remember(e, expr, emitLeaf(e, expr));
    if (!value) spine.push(expr);
  }
  while (spine.length > base) {
    const expr = mustPop(spine);
    value = expr.kind === Kind.apply ? emitApply(e, expr, value) : emitLogical(e, expr, value);
    remember(e, expr, value);
  }
  return value;
}

/** Emits only the side effects of an expression. A bare name is not loaded, since not every variable can be. */
export function emitEffects(e: Emitter, expr: Expr): void {
  if (pathRoot(expr).kind !== Kind.variable) emitValue(e, expr);
  else for (const arg of expr.args) emitEffects(e, arg);
}
