/**
 * Decides when an operand that names a variable is read, if a later operand changes that variable.
 *
 *   float d = 2.0;  d * (d = 3.0)   is 9 in OpenGL and WebGL, and 6 in Vulkan
 *
 * Mesa and Chromium's ANGLE both read such an operand only when the operator, the constructor or the call takes it,
 * after all its other operands. glslang, and so Vulkan, reads it in its turn. Any operand that computes something, such
 * as `d + 1.0`, and the indices of a path are evaluated in their turn, as ANGLE does; Mesa differs there.
 */
import type { Space } from '../../../ir/types.js';
import { type Expr, Kind, pathRoot, rootVariable, type VariableSymbol } from '../tree/tree.js';

const WRITABLE_BY_CALLS: readonly Space[] = ['private', 'output', 'workgroup', 'storage'];

/** The variable that a path leads into. A comma expression stands for its last operand. */
function variableNamedBy(path: Expr): VariableSymbol | undefined {
  let root = pathRoot(path);
  while (root.kind === Kind.sequence) root = pathRoot(root.args[root.args.length - 1]);
  return rootVariable(root);
}

/** Returns the index of the last operand that may write a variable, or -1. Only earlier operands are read late. */
export function lastWriter(operands: readonly Expr[]): number {
  return operands.findLastIndex(({ mutates, mutatesInCall }) => mutates || mutatesInCall);
}

/** Whether `operand` is a path into a variable that something in `whole`, of which it is part, may change. */
export function mayChangeWithin(operand: Expr, whole: Expr): boolean {
  const variable = variableNamedBy(operand);
  if (variable?.emitted?.type.kind !== 'pointer') return false;
  return variable.global ? WRITABLE_BY_CALLS.includes(variable.space) : whole.mutates;
}
