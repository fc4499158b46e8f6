/** Rejects static recursion, which GLSL forbids. */
import type { Diagnostics } from '../../../source/diagnostics.js';
import type { FunctionDefinition, FunctionSymbol } from '../tree/tree.js';

/** Reports each call that closes a cycle. The walk keeps its own stack, since a chain of calls may be very long. */
export function checkRecursion(functions: readonly FunctionSymbol[], diagnostics: Diagnostics): void {
  const isOpen = new Map<FunctionDefinition, boolean>();
  const stack: { definition: FunctionDefinition; next: number }[] = [];
  const enter = ({ definition }: FunctionSymbol): void => {
    if (!definition || isOpen.has(definition)) return;
    isOpen.set(definition, true);
    stack.push({ definition, next: 0 });
  };
  if (!functions.some(({ definition }) => definition?.callsAhead)) return;
  for (const root of functions) {
    for (enter(root); stack.length > 0; ) {
      const top = stack[stack.length - 1];
      const call = top.definition.calls[top.next++];
      if (!call) {
        stack.pop();
        isOpen.set(top.definition, false);
        continue;
      }
      const callee = call.detail as FunctionSymbol;
      if (callee.definition && isOpen.get(callee.definition)) {
        diagnostics.error(call.span, `this call of '${callee.name}' is recursive, which GLSL does not allow`);
      } else enter(callee);
    }
  }
}
