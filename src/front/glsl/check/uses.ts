/** Checks that an expression may be read, assigned to, or copied whole. */
import { V120 } from '../language/gates.js';
import { spell } from '../language/type-names.js';
import { type Expr, Kind, pathRoot, type VariableSymbol } from '../tree/tree.js';
import type { Checker } from './checker.js';
import { qualifiersOf } from './names.js';
import { Holds, holds, isNumeric } from './types.js';

export function repeatsComponent(components: readonly number[]): boolean {
  return components.length > 1 && components.some((component, i) => components.indexOf(component) !== i);
}

export function noteNotRead(c: Checker, path: Expr): void {
  if (c.writeonlyReads.size === 0) return;
  for (let step: Expr | undefined = path; step; step = step.args[0]) c.writeonlyReads.delete(step);
}

/** Reports the reads of `writeonly` memory. The parser calls this at the end of each statement. */
export function reportWriteonlyReads(c: Checker): void {
  if (c.writeonlyReads.size === 0) return;
  for (const { span } of c.writeonlyReads) c.error(span, "this memory is 'writeonly' and cannot be read");
  c.writeonlyReads.clear();
}

/** Checks that `target` is an l-value, and marks its variable as written. */
export function markWritten(c: Checker, target: Expr): VariableSymbol {
  const root = pathRoot(target);
  if (root.kind !== Kind.variable) {
    c.fail(
      target.span,
      root.name ? `cannot assign to '${root.name}', which is a constant` : 'only a variable can be assigned to',
    );
  }
  const variable = root.detail;
  if (variable.readOnlyAs) c.fail(root.span, `cannot assign to '${variable.name}', which is ${variable.readOnlyAs}`);
  for (let step = target; step !== root; step = step.args[0]) {
    if (step.kind === Kind.swizzle && repeatsComponent(step.detail))
      c.fail(step.span, 'cannot assign to a swizzle that repeats a component');
    if (variable.global && qualifiersOf(step)?.readonly)
      c.fail(step.span, "this memory is 'readonly' and cannot be written");
  }
  variable.written = true;
  return variable;
}

/** Fails unless values of the expression's type can be copied whole. */
export function checkCopyable(c: Checker, value: Expr, verb: string): void {
  const { type, span } = value;
  if (isNumeric(type)) return;
  if (type.kind === 'void' || holds(type, Holds.opaque | Holds.unsizedArray) || isWholeBlock(value)) {
    c.fail(span, `'${spell(type)}' cannot be ${verb}`);
  }
  c.checkValueSize(type, span);
  if (type.kind === 'array' && !c.has(V120)) c.fail(span, `arrays cannot be ${verb} in ${c.language.name}`);
}

function isWholeBlock(value: Expr): boolean {
  if (value.kind === Kind.index) return isWholeBlock(value.args[0]);
  if (value.kind !== Kind.variable) return false;
  const { global, space } = value.detail;
  return Boolean(global?.split || (global?.block && space !== 'input' && space !== 'output'));
}
