/** Puts the parts of a WGSL module in order, under the directives that it needs. */
import { mustGet } from '../../../ir/collections.js';
import type { Func } from '../../../ir/nodes.js';
import { call } from '../../text/expression.js';
import type { ModuleScope } from '../../text/module-scope.js';
import { simple } from '../../text/statements.js';
import { directive, type FunctionDefinition, type Item, type SyntaxTree, sections } from '../../text/tree.js';
import { enables, findViolations, turnOff, type Violation } from './directives.js';

/** `definitions` are those of `module.functions`, in that order. */
export function assemble(
  scope: ModuleScope,
  features: readonly string[],
  declared: Item[][],
  definitions: FunctionDefinition[],
): SyntaxTree {
  const violations = findViolations(scope.module, features);
  // three.js's `wgslFn` wants a text to start with its function, and WGSL's declarations may come in any order.
  if (scope.module.privatePrefix)
    return [enables(features), ...sections(libraryFunctions(scope, definitions, violations)), ...declared];
  const diagnostics = turnOff(violations, 'diagnostic').map((rule) => directive([rule]));
  return [[...enables(features), ...diagnostics], ...declared, ...sections(definitions)];
}

/**
 * Returns a library's functions, the exports first. A directive would have to precede all that the library is joined to,
 * and would apply to that too, so rules are turned off by attributes.
 */
function libraryFunctions(
  scope: ModuleScope,
  definitions: FunctionDefinition[],
  violations: Violation[],
): FunctionDefinition[] {
  const { exports, functions } = scope.module;
  const byFunction = new Map(functions.map((fn, i) => [fn, definitions[i]]));
  const isViolator = (fn: Func) => (violation: Violation) => violation.fn === fn;
  return [...new Set([...exports, ...functions])].flatMap((fn) => {
    const definition = mustGet(byFunction, fn);
    const attributes = turnOff(violations.filter(isViolator(fn)), '@diagnostic');
    if (attributes.length === 0) return [definition];
    if (exports.length > 1 || fn !== exports[0]) return [{ ...definition, attributes }];
    // `wgslFn` cannot read an attribute, so a lone export hands its work to a function that has it.
    const name = scope.nameOf(definition, 'body');
    const result = call(
      name,
      definition.parameters.map((parameter) => parameter.name),
    );
    const body = [simple(definition.result ? 'return' : 'evaluate', result)];
    return [
      { ...definition, body },
      { ...definition, name, attributes },
    ];
  });
}
