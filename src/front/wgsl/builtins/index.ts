/**
 * WGSL's operators, value constructors and built-in functions.
 *
 * Each name has families of overloads (`family.ts`), mostly written in the specification's notation (`notation.ts`).
 * No list of all overloads is ever built: a family offers the few that have the shape of a call's arguments, and
 * `resolve.ts` ranks and caches them. An overload's recipe builds its IR, and run on constants it computes a
 * const-expression (`evaluate.ts`). Recipes add no guards, since the module's rules say what holds at the edges.
 */
import { getOrInsert } from '../../../ir/collections.js';
import type { Overload, Reporter } from '../tree/overload.js';
import { isConstructible, typeName } from '../types/queries.js';
import type { Type } from '../types/types.js';
import { bitFunctions } from './bits.js';
import { bufferViewFunctions } from './buffer-views.js';
import { constructorsOf, inferringConstructors } from './constructors.js';
import type { Call, Family, Row } from './family.js';
import { hintFor } from './hints.js';
import { derivativeFunctions, subgroupFunctions } from './invocations.js';
import { mathFunctions } from './math.js';
import { memoryFunctions } from './memory.js';
import { binaryOperators, unaryOperators } from './operators.js';
import { bestCandidate, overloadOf, Resolutions } from './resolve.js';
import { textureFunctions } from './textures.js';

export { convertValue } from './conversions.js';
export type { Call } from './family.js';

interface Callable {
  readonly name: string;
  readonly form: Overload['form'];
  readonly families: Family[];
  readonly resolutions: Resolutions;
}

function callable(name: string, form: Overload['form'], families: Family[]): Callable {
  return { name, form, families, resolutions: new Resolutions() };
}

/** Rows that are built together, when a shader first needs one of them. */
class Table {
  private built: Map<string, Callable> | undefined = undefined;

  constructor(
    private readonly form: Overload['form'],
    private readonly rows: () => Row[],
  ) {}

  get byName(): Map<string, Callable> {
    if (this.built) return this.built;
    const built = new Map<string, Callable>();
    for (const [name, family] of this.rows())
      getOrInsert(built, name, () => callable(name, this.form, [])).families.push(family);
    this.built = built;
    return built;
  }
}

const UNARY = new Table('operator', unaryOperators);
const BINARY = new Table('operator', binaryOperators);

/** A name is looked up in each table in turn, so the common functions come first. */
const FUNCTIONS = [
  mathFunctions,
  textureFunctions,
  memoryFunctions,
  bitFunctions,
  derivativeFunctions,
  subgroupFunctions,
  bufferViewFunctions,
].map((rows) => new Table('function', rows));

/** The constructors of scalars, vectors and matrices, and those that have no template list. */
const constructors = new Map<Type | string, Callable>();

function functionNamed(name: string): Callable | undefined {
  for (const table of FUNCTIONS) {
    const found = table.byName.get(name);
    if (found) return found;
  }
  return undefined;
}

export function isBuiltinFunction(name: string): boolean {
  return functionNamed(name) !== undefined;
}

export function builtinFunctionNames(): string[] {
  return FUNCTIONS.flatMap((table) => [...table.byName.keys()]);
}

/** A message lists this many arguments at most. */
const MOST_LISTED = 16;

function mismatch({ name, form }: Callable, types: readonly Type[], template: Type | undefined): string {
  const names = types.slice(0, MOST_LISTED).map(typeName);
  if (form === 'operator') return `cannot apply '${name}' to '${names.join("' and '")}'`;
  const list = `(${names.join(', ')}${types.length > MOST_LISTED ? `, … ${types.length} in all` : ''})`;
  if (form === 'constructor') return `cannot construct '${name}' from ${list}`;
  return `no overload of '${name}${template ? `<${typeName(template)}>` : ''}' takes ${list}`;
}

function resolve(callee: Callable, call: Call, reporter: Reporter, template?: Type): Overload {
  const known = template ? undefined : callee.resolutions.get(call);
  if (known) return known;
  const { name, form, families } = callee;
  const candidate = bestCandidate(families, call, template);
  if (!candidate) {
    const hint = hintFor(name, families, call, form === 'operator' ? 'operand' : 'argument');
    reporter.fail(call.span, mismatch(callee, call.types, template), hint);
  }
  const overload = overloadOf(name, form, candidate);
  if (!template) callee.resolutions.remember(call, overload);
  return overload;
}

/** Resolves a unary operator if the call has one argument, and otherwise a binary one. */
export function resolveOperator(symbol: string, call: Call, reporter: Reporter): Overload {
  const operator = (call.types.length === 1 ? UNARY : BINARY).byName.get(symbol);
  if (!operator) throw new TypeError(`'${symbol}' is not an operator`);
  return resolve(operator, call, reporter);
}

/** `target` is a type, or without a template list a name such as `vec3`, `mat2x2` or `array`. */
export function resolveConstructor(target: Type | string, call: Call, reporter: Reporter): Overload {
  let callee = constructors.get(target);
  if (callee) return resolve(callee, call, reporter);
  if (typeof target === 'string') callee = callable(target, 'constructor', [inferringConstructors(target)]);
  else if (isConstructible(target)) callee = callable(typeName(target), 'constructor', [constructorsOf(target)]);
  else reporter.fail(call.span, `a value of type '${typeName(target)}' cannot be constructed`);
  if (typeof target === 'string' || target.scalar) constructors.set(target, callee);
  return resolve(callee, call, reporter);
}

/** `template` is the type that follows the name, as in `bitcast<u32>`. */
export function resolveFunction(name: string, template: Type | undefined, call: Call, reporter: Reporter): Overload {
  const callee = functionNamed(name);
  if (!callee) throw new TypeError(`'${name}' is not a built-in function`);
  const { takesTemplate } = callee.families[0];
  if (takesTemplate && !template)
    reporter.fail(call.span, `'${name}' needs the type of its result`, `write ${name}<T>(…)`);
  if (template && !takesTemplate) reporter.fail(call.span, `'${name}' takes no template list`);
  return resolve(callee, call, reporter, template);
}
