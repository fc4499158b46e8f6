import type { Diagnostics } from '../../source/diagnostics.js';
import type { Span } from '../../source/files.js';
import type { FunctionDefinition, FunctionSymbol } from './tree.js';

/** Reports each call that closes a cycle. The walk keeps its own stack, since a chain of calls may be very long. */
export function checkRecursion(functions: readonly FunctionSymbol[], diagnostics: Diagnostics): void {
  const isOpen = new Map<FunctionDefinition, boolean>();
  const stack: { definition: FunctionDefinition; calls: Iterator<[FunctionSymbol, Span]> }[] = [];
  const enter = ({ definition }: FunctionSymbol): void => {
    if (!definition || definition.calls.size === 0 || isOpen.has(definition)) return;
    isOpen.set(definition, true);
    stack.push({ definition, calls: definition.calls.entries() });
  };
  for (const root of functions) {
    for (enter(root); stack.length > 0; ) {
      const { definition, calls } = stack[stack.length - 1];
      const next = calls.next();
      if (next.done) {
        stack.pop();
        isOpen.set(definition, false);
        continue;
      }
      const [callee, span] = next.value;
      if (callee.definition && isOpen.get(callee.definition)) {
        diagnostics.error(span, `this call of '${callee.name}' is recursive, which GLSL does not allow`);
      } else enter(callee);
    }
  }
}
