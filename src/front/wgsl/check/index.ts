/** Parses a WGSL module and checks its declarations, each after those that it names. */
import type { Diagnostics } from '../../../source/diagnostics.js';
import type { SourceFile } from '../../../source/files.js';
import { parseModule } from '../parse/module.js';
import type { Func } from '../parse/syntax.js';
import type { Program, Uses } from '../tree/program.js';
import { Checker, FAILED, type Meaning } from './checker.js';
import { checkDirectives } from './directives.js';
import { checkUses } from './entry-points.js';
import { expression } from './expressions.js';
import { checkFunction } from './functions.js';
import { type OrderedGlobal, orderGlobals } from './order.js';
import { checkStruct } from './structs.js';
import { checkType } from './types.js';
import { checkAssertion, checkConst, checkOverride, checkVar } from './variables.js';

/** What a declaration uses: what it names, and if `isTransitive` what those name in turn. */
function usesOf(c: Checker, root: OrderedGlobal, isTransitive: boolean): Uses {
  const uses: Uses = { variables: new Set(), overrides: new Set(), functions: new Set() };
  // A set's iterator also visits what is added on the way.
  const reached = new Set(root.dependencies);
  for (const { global, dependencies } of reached) {
    const { declaration } = global;
    const meaning = declaration.kind === 'const_assert' ? undefined : c.globals[declaration.word.id];
    if (meaning?.kind === 'variable') uses.variables.add(meaning);
    else if (meaning?.kind === 'override') uses.overrides.add(meaning);
    else if (meaning?.kind === 'function') uses.functions.add(meaning);
    if (!isTransitive) continue;
    c.budget.spend('staticUses', 1 + dependencies.length, root.global.declaration.span);
    for (const dependency of dependencies) reached.add(dependency);
  }
  return uses;
}

function declareFunction(c: Checker, global: OrderedGlobal, syntax: Func): Meaning {
  const { symbol, entry } = checkFunction(c, syntax, usesOf(c, global, false));
  if (entry) {
    const { stage, workgroupSize, subgroupSize } = entry;
    const entryPoint = { function: symbol, stage, workgroupSize, subgroupSize, uses: usesOf(c, global, true) };
    checkUses(c, entryPoint);
    c.program.entryPoints.push(entryPoint);
  }
  return symbol;
}

function added<T>(list: T[], symbol: T): T {
  list.push(symbol);
  return symbol;
}

/** Checks a declaration, and returns what its name stands for. */
function declare(c: Checker, global: OrderedGlobal): Meaning | undefined {
  const { declaration } = global.global;
  const { constants, overrides, variables } = c.program;
  switch (declaration.kind) {
    case 'fn':
      return declareFunction(c, global, declaration);
    case 'struct':
      return { kind: 'type', type: checkStruct(c, declaration) };
    case 'alias':
      return { kind: 'type', type: checkType(c, declaration.type) };
    case 'const':
      return added(constants, checkConst(c, declaration));
    case 'override':
      return added(overrides, checkOverride(c, declaration));
    case 'const_assert':
      checkAssertion(c, declaration);
      return undefined;
    default:
      return added(variables, checkVar(c, declaration, variables.length));
  }
}

/** Throws `CompileError` if the module has errors. The analyses of `analysis/` are not run here. */
export function checkSource(file: SourceFile, diagnostics: Diagnostics): Program {
  const module = parseModule(file, diagnostics);
  const c = new Checker(module, diagnostics, expression);
  const mark = diagnostics.mark();
  checkDirectives(c, module.directives);
  // A name that is used before its declaration has been checked is part of a cycle, which has been reported.
  for (const { declaration } of module.globals)
    if (declaration.kind !== 'const_assert') c.globals[declaration.word.id] = FAILED;
  for (const global of orderGlobals(c, module)) {
    const meaning = c.attempt(declare, global);
    const { declaration } = global.global;
    if (meaning && !global.isDuplicate && declaration.kind !== 'const_assert') c.globals[declaration.word.id] = meaning;
  }
  diagnostics.sortSince(mark);
  diagnostics.throwIfFailed();
  c.program.entryPoints.sort((a, b) => a.function.span - b.function.span);
  return c.program;
}
