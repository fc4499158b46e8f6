/** Builds the module for a checked program: its interface, and the functions that the entry points and exports reach. */
import { chooseEntryPoint } from '../../../interface/choose-entry-point.js';
import { bindingKey } from '../../../interface/resources.js';
import { CONVENTIONS } from '../../../ir/conventions.js';
import { endOf } from '../../../ir/cursor.js';
import type { Modes, Stage } from '../../../ir/interface.js';
import type { Module } from '../../../ir/module.js';
import type { Func, Variable } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { EXPLICIT_RULES, type SourceRules } from '../../../ir/source-rules.js';
import { VOID } from '../../../ir/types.js';
import type { Diagnostics } from '../../../source/diagnostics.js';
import { NO_SPAN, type Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import { checkSubgroupSize } from '../check/ranges.js';
import type { VariableSymbol } from '../tree/expressions.js';
import type { EntryPoint, FunctionSymbol, Program } from '../tree/program.js';
import { Emitter, type TargetTraits } from './emitter.js';
import { emitValue } from './expressions.js';
import { declareGlobal, isResource } from './globals.js';
import { type OverrideOptions, Overrides } from './overrides.js';
import { checkLocations, depthModeOf, signatureOf } from './signature.js';
import { emitBlock } from './statements.js';

export interface EmitOptions extends OverrideOptions, TargetTraits {
  /** If either is given, `stage` and `entryPoint` must together select one entry point. Otherwise all are emitted. */
  readonly stage?: Stage;
  readonly entryPoint?: string;
  /** Exports the functions, and has no entry point. With `runsAtOnce`, the entry points are exported as functions too. */
  readonly allFunctions?: boolean;
}

const RULES: SourceRules = Object.assign({}, EXPLICIT_RULES, { guarantees: true, followsWebGpu: true });

const bySpan = (a: { span: Span }, b: { span: Span }): number => a.span - b.span;

export function emitModule(program: Program, options: EmitOptions, diagnostics: Diagnostics): Module {
  const e = new Emitter(program, options, diagnostics);
  const { module } = e;
  module.conventions = CONVENTIONS.webgpu;
  module.rules = RULES;
  const chosen = options.allFunctions ? undefined : selectEntryPoint(program, options, diagnostics);
  const selected = chosen && options.runsAtOnce ? withOtherResources(chosen, program) : chosen;
  const overrides = new Overrides(e);
  overrides.declare(options, (symbol) => selected?.uses.overrides.has(symbol) ?? true);

  const variables = selected ? [...selected.uses.variables] : program.variables;
  overrides.measureArrays(selected && variables);
  const deferred = declareGlobals(e, variables, overrides);
  const entryPoints = selected ? [selected] : options.allFunctions ? [] : program.entryPoints;
  // Output that WebGPU takes as a module leaves to it what only a pipeline must satisfy.
  const checksLimits = !options.bareBuffers || options.runsAtOnce === true;
  for (const entryPoint of entryPoints) declareEntryPoint(e, entryPoint, overrides, checksLimits);
  if (entryPoints.length === 0) {
    const hidden = new Set(options.runsAtOnce ? [] : program.entryPoints.map((entry) => entry.function));
    const exported = program.functions.filter((symbol) => !hidden.has(symbol));
    module.exports = exported.sort(bySpan).map((symbol) => e.function(symbol));
    if (options.runsAtOnce) addEmptyEntryPoint(e, options.stage ?? 'fragment');
    const unset = deferred.find((variable) => exported.some(({ uses }) => uses.variables.has(variable)));
    if (unset) {
      const message = `without an entry point, the initializer of '${unset.name}' must be constant`;
      e.fail(unset.span, message, 'give its overrides values with the option specialization');
    }
  }
  for (const [symbol, fn] of e.functions) {
    const uses = entryPoints.find((entryPoint) => entryPoint.function === symbol)?.uses.variables;
    emitBody(e, symbol, fn, uses ? deferred.filter((variable) => uses.has(variable)) : []);
  }
  module.functions.sort(bySpan);
  diagnostics.throwIfFailed();
  return module;
}

function selectEntryPoint(
  { entryPoints }: Program,
  options: EmitOptions,
  diagnostics: Diagnostics,
): EntryPoint | undefined {
  if (options.stage === undefined && options.entryPoint === undefined) return undefined;
  const candidates = entryPoints.map((entry) => ({ name: entry.function.name, stage: entry.stage, entry }));
  const start = entryPoints[0]?.function.span ?? NO_SPAN;
  return chooseEntryPoint(candidates, options, (message, hint) => diagnostics.fatal(start, message, hint)).entry;
}

/**
 * Adds to an entry point's static use the other resources whose bindings are free. The caller of code that runs at once
 * may then give all of the module's resources, whichever entry point runs.
 */
function withOtherResources(entry: EntryPoint, program: Program): EntryPoint {
  const keyOf = ({ group, binding }: VariableSymbol): string => bindingKey({ set: group, binding });
  const variables = new Set(entry.uses.variables);
  const taken = new Set([...variables].map(keyOf));
  for (const symbol of program.variables) {
    if (symbol.binding === undefined || taken.has(keyOf(symbol))) continue;
    taken.add(keyOf(symbol));
    variables.add(symbol);
  }
  return { ...entry, uses: { ...entry.uses, variables } };
}

/** Returns the variables whose initializers depend on open overrides, and so must run at the start of an entry point. */
function declareGlobals(e: Emitter, symbols: readonly VariableSymbol[], overrides: Overrides): VariableSymbol[] {
  const deferred: VariableSymbol[] = [];
  for (const symbol of symbols.toSorted(bySpan)) {
    const variable = declareGlobal(e, symbol);
    if (symbol.space !== 'private') continue;
    const start = symbol.initializer ? overrides.evaluate(symbol.initializer) : e.constant(symbol.type);
    if (start.op === Op.constant) variable.initializer = start;
    else deferred.push(symbol);
  }
  return deferred;
}

function declareEntryPoint(e: Emitter, entry: EntryPoint, overrides: Overrides, checksLimits: boolean): void {
  const { function: symbol, stage, workgroupSize, subgroupSize, uses } = entry;
  const modes: Modes = {};
  if (stage === 'compute') {
    const sides = workgroupSize.map((side) => overrides.size(side, 'the workgroup size'));
    modes.workgroupSize = [sides[0], sides[1] ?? 1, sides[2] ?? 1];
    const invocations = sides.reduce((all: number, side) => all * (typeof side === 'number' ? side : 1), 1);
    if (checksLimits && invocations > LIMITS.workgroupSize)
      e.fail(workgroupSize[0].span, `a workgroup may have ${LIMITS.workgroupSize} invocations, not ${invocations}`);
  }
  if (subgroupSize) {
    const size = overrides.size(subgroupSize, 'the subgroup size');
    if (checksLimits && typeof size === 'number')
      checkSubgroupSize(size, modes.workgroupSize?.[0], subgroupSize.span, e);
    modes.subgroupSize = size;
  }
  const depth = depthModeOf(symbol);
  if (depth) modes.depth = depth;

  const entryPoint = e.module.addEntryPoint(stage, modes);
  entryPoint.fn = e.function(symbol);
  entryPoint.signature = signatureOf(symbol);
  if (checksLimits) checkLocations(entryPoint.signature, symbol.span, e);
  const values = [...uses.overrides].sort(bySpan).map(({ index }) => e.overrides[index]);
  const variableOf = ({ index }: { index: number }): Variable => e.globals[index].variable;
  entryPoint.staticUse = {
    variables: [...uses.variables].filter(isResource).sort(bySpan).map(variableOf),
    overrides: values.filter(({ op }) => op === Op.override).map((value) => value.override),
    samplings: Array.from(symbol.samplings.values(), ([texture, sampler]) => [
      variableOf(texture),
      variableOf(sampler),
    ]),
  };
}

/** The passes of a target need a stage, even if only the exports will run. */
function addEmptyEntryPoint({ module, b }: Emitter, stage: Stage): void {
  const entryPoint = module.addEntryPoint(stage);
  entryPoint.fn = module.addFunction('', VOID);
  b.moveTo(endOf(entryPoint.fn.body)).return();
}

function emitBody(e: Emitter, symbol: FunctionSymbol, fn: Func, initialized: readonly VariableSymbol[]): void {
  const { b } = e;
  e.locals = [...fn.params];
  b.moveTo(endOf(fn.body));
  for (const { index, initializer } of initialized)
    if (initializer) b.store(e.globals[index], emitValue(e, initializer));
  emitBlock(e, symbol.body);
  b.span = symbol.end;
  if (b.terminated) return;
  // Behaviour analysis has shown that a function with a result does not get this far.
  if (fn.returnType === VOID) b.return();
  else b.unreachable();
}
