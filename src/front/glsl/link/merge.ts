/** Merges the globals, functions and execution modes of the shaders of one stage. */
import { getOrInsert } from '../../../ir/collections.js';
import type { Modes } from '../../../ir/interface.js';
import { isScalarOrVector, partCount, partType, withScalar } from '../../../ir/type-queries.js';
import { arrayOf, F32, I32, innermostElement, type Override, type Type, VOID, withMembers } from '../../../ir/types.js';
import type { Diagnostics } from '../../../source/diagnostics.js';
import { NO_SPAN, type Span } from '../../../source/files.js';
import { spellCall } from '../check/calls.js';
import { convert } from '../check/conversions.js';
import { mention } from '../check/names.js';
import { OverloadSet } from '../check/overload-set.js';
import type { Language } from '../language/language.js';
import { spell } from '../language/type-names.js';
import {
  type BlockMember,
  type Expr,
  type FunctionDefinition,
  type FunctionSymbol,
  type Global,
  Kind,
  node,
  OUTERMOST,
  type Parameter,
  type Statement,
  type Unit,
  VariableSymbol,
} from '../tree/tree.js';

export interface Merged {
  /** The language of the shader with the highest version. */
  readonly language: Language;
  /** For each global variable, its symbols in all the shaders. The first holds the merged properties. */
  readonly globals: readonly (readonly VariableSymbol[])[];
  /** The functions that have a body, in source order. */
  readonly functions: readonly FunctionSymbol[];
  readonly overrides: ReadonlyMap<Override, Span>;
  readonly modes: Modes;
}

const isAnonymous = (type: Type): boolean => type.kind === 'struct' && type.anonymous;

/** Returns the type that two declarations of a variable agree on, if any. Either may omit an array length. */
function unify(a: Type, b: Type, structural: boolean): Type | undefined {
  if (a === b) return a;
  if (a.kind === 'array' && b.kind === 'array') {
    const element = unify(a.element, b.element, structural);
    if (a.length > 0 && b.length > 0 && a.length !== b.length) return undefined;
    const { length, override } = a.length > 0 ? a : b;
    return element && arrayOf(element, length, override);
  }
  if (!structural || a.kind !== 'struct' || b.kind !== 'struct' || a.members.length !== b.members.length)
    return undefined;
  const members = a.members.map((member, i) => {
    const other = b.members[i];
    const type = sameJson({ ...member, type: 0 }, { ...other, type: 0 }) && unify(member.type, other.type, false);
    return type ? { ...member, type } : undefined;
  });
  return members.every((member) => member !== undefined) ? withMembers(a, members) : undefined;
}

function sameJson(a: unknown, b: unknown): boolean {
  const text = (value: unknown): string =>
    JSON.stringify(value, (_, part) => (typeof part === 'bigint' ? `${part}` : part));
  return text(a) === text(b);
}

/** Returns the array type that a key of `extents` refers to. */
function arrayAt(type: Type, slot: number): Type {
  if (slot === OUTERMOST) return type;
  const element = innermostElement(type);
  return element.kind === 'struct' ? element.members[slot].type : partType(type, 0);
}

/** Decorations that one shader may give and another leave out. All others must be the same in both. */
const OPTIONAL = ['location', 'component', 'index', 'set', 'binding'] as const;
const COMPARED = ['interpolation', 'sampling', 'invariant', 'patch', 'anonymous', 'offset'] as const;

/** Merges `other` into `kept`, or returns how they differ, as the end of an error message. */
function mergeVariable(kept: VariableSymbol, other: VariableSymbol): string | undefined {
  const [a, b] = [kept.asGlobal, other.asGlobal];
  if (kept.space !== other.space) return 'with another storage qualifier';
  const structural = a.block !== undefined || a.split || isAnonymous(innermostElement(kept.type));
  const type = unify(kept.type, other.type, Boolean(structural));
  if (!type) return a.block ? 'with other members or another length' : `as '${spell(kept.type)}'`;
  const placement = ({ block, format }: Global): unknown => [
    format,
    block?.packing,
    block?.members.map((member): BlockMember => ({ ...member, span: 0 })),
  ];
  if (!sameJson(placement(a), placement(b))) return 'with another layout';
  const isBuiltin = kept.name.startsWith('gl_');
  for (const field of [...OPTIONAL, ...COMPARED]) {
    const [x, y] = [a.decorations[field], b.decorations[field]];
    const optional =
      isBuiltin || OPTIONAL.some((name) => name === field) || (field === 'anonymous' && kept.space === 'uniform');
    if (x !== y && !(optional && (x === undefined || y === undefined))) return `with another '${field}' qualifier`;
    if (y !== undefined && field !== 'anonymous') Object.assign(a.decorations, { [field]: y });
  }
  const bothInitialize = [a, b].every((global) => global.initializer || global.initializedAtRunTime);
  const sameConstant = a.initializer && b.initializer && sameJson(a.initializer.detail, b.initializer.detail);
  if (bothInitialize && !sameConstant) return 'with another initializer';
  a.initializer ??= b.initializer;
  a.initializedAtRunTime ||= b.initializedAtRunTime;
  kept.type = type;
  kept.uses += other.uses;
  kept.flags |= other.flags;
  kept.written ||= other.written;
  kept.extents ??= new Map();
  for (const [slot, extent] of other.extents ?? [])
    kept.extents.set(slot, Math.max(extent, kept.extents.get(slot) ?? 0));
  for (const [slot, extent] of kept.extents) {
    const length = partCount(arrayAt(type, slot));
    if (length > 0 && extent > length) return `so that index ${extent - 1} is out of range`;
  }
  return undefined;
}

function mergeGlobals(units: readonly Unit[], diagnostics: Diagnostics): VariableSymbol[][] {
  const groups = new Map<string, VariableSymbol[]>();
  for (const variable of units.flatMap((unit) => unit.globals)) {
    const { name, space, span } = variable;
    const block = variable.global?.decorations.block;
    const key = block ? `block ${space} ${block}` : name.startsWith('gl_') ? `${space} ${name}` : name;
    const group = groups.get(key);
    const difference = group && mergeVariable(group[0], variable);
    if (difference) diagnostics.error(span, `another shader of this stage declares '${block ?? name}' ${difference}`);
    if (group) group.push(variable);
    else groups.set(key, [variable]);
  }
  return [...groups.values()];
}

function checkConstants(units: readonly Unit[], diagnostics: Diagnostics): void {
  const first = new Map<string, Expr>();
  for (const [name, value] of units.flatMap((unit) => [...unit.constants])) {
    const other = first.get(name) ?? value;
    first.set(name, other);
    if (other !== value && !sameJson(other.detail, value.detail))
      diagnostics.error(value.span, `another shader of this stage gives '${name}' another value`);
  }
}

function mergeModes(units: readonly Unit[], diagnostics: Diagnostics): Modes {
  const modes: Record<string, unknown> = {};
  for (const [mode, value] of units.flatMap((unit) => Object.entries(unit.modes))) {
    if (mode in modes && !sameJson(modes[mode], value))
      diagnostics.error(NO_SPAN, `the shaders of this stage disagree on '${mode}'`);
    modes[mode] = value;
  }
  if (modes.originLowerLeft !== undefined) {
    const silent = units
      .flatMap((unit) => unit.globals)
      .find(({ name, global }) => name === 'gl_FragCoord' && !global?.redeclared);
    if (silent)
      diagnostics.error(silent.span, "another shader of this stage redeclares 'gl_FragCoord', so this one must too");
  }
  return modes;
}

/** Builds the body for a prototype with `int` parameters that links to the one definition with `float` ones. */
function adapter(
  { parameters, returnType, span }: FunctionSymbol,
  bodies: readonly FunctionSymbol[],
): FunctionDefinition | undefined {
  const takes = ({ type, direction }: Parameter, i: number): boolean => {
    const given = parameters[i].type;
    const asFloat = isScalarOrVector(given) && given.scalar === I32 ? withScalar(given, F32) : given;
    return direction === 'in' && parameters[i].direction === 'in' && (type === given || type === asFloat);
  };
  const [callee, rival] = bodies.filter(
    (fn) => fn.returnType === returnType && fn.parameters.length === parameters.length && fn.parameters.every(takes),
  );
  if (!callee || rival) return undefined;
  const variables = parameters.map(({ type }) => new VariableSymbol('', type, 'function', span));
  const args = variables.map((variable, i) => convert(mention(variable, span), callee.parameters[i].type));
  const value = node(Kind.call, returnType, span, args, callee);
  const body: Statement[] = [{ kind: returnType === VOID ? 'evaluate' : 'return', span, value }];
  return { span, parameters: variables, body, calls: [value], callsAhead: true };
}

/** Links each prototype to its definition in another shader, and returns the functions that have their own body. */
function resolveFunctions(units: readonly Unit[], diagnostics: Diagnostics): FunctionSymbol[] {
  const all = units.flatMap((unit) => unit.functions);
  const defined = all.filter((fn) => fn.definition);
  const byName = new Map<string, OverloadSet>();
  for (const fn of defined) {
    const bodies = getOrInsert(byName, fn.name, () => new OverloadSet(fn));
    if (!bodies.find(fn.parameters)) bodies.add(fn);
  }
  for (const fn of all) {
    const bodies = byName.get(fn.name);
    const match = bodies?.find(fn.parameters);
    if (bodies && !match && units[0].language.has('120'))
      fn.definition = adapter(fn, bodies.candidatesFor(fn.parameters));
    if (!match || match === fn) continue;
    const written = spellCall(fn.name, fn.parameters);
    if (fn.definition) diagnostics.error(fn.span, `another shader of this stage defines '${written}' too`);
    else if (
      match.returnType !== fn.returnType ||
      match.parameters.some(({ direction }, i) => direction !== fn.parameters[i].direction)
    ) {
      diagnostics.error(
        fn.span,
        `another shader of this stage defines '${written}' with another return type or other qualifiers`,
      );
    } else fn.definition = match.definition;
  }
  return defined;
}

export function merge(units: readonly Unit[], diagnostics: Diagnostics): Merged {
  if (units.length === 1) {
    const [{ language, globals, functions, overrides, modes }] = units;
    const defined = functions.filter((fn) => fn.definition);
    return { language, globals: globals.map((variable) => [variable]), functions: defined, overrides, modes };
  }
  const { language } = units.reduce((a, b) => (b.language.version > a.language.version ? b : a));
  if (units.some(({ language: { es, version } }) => (es || language.es) && version !== language.version))
    diagnostics.fatal(NO_SPAN, 'a GLSL ES shader links only with shaders of its own version');
  checkConstants(units, diagnostics);
  return {
    language,
    globals: mergeGlobals(units, diagnostics),
    functions: resolveFunctions(units, diagnostics),
    overrides: new Map(units.flatMap((unit) => [...unit.overrides])),
    modes: mergeModes(units, diagnostics),
  };
}
