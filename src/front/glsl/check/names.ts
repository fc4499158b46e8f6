/** Resolves names in expressions. A built-in variable is declared when the shader first names it. */

import { mustGet } from '../../../ir/collections.js';
import { aShader, isReadOnlySpace } from '../../../ir/interface.js';
import { NONE } from '../../../ir/nodes.js';
import { partCount, partType } from '../../../ir/type-queries.js';
import { arrayOf, I32, type Space, structOf, type Type } from '../../../ir/types.js';
import type { Value } from '../../../ir/values.js';
import type { Span } from '../../../source/files.js';
import { ABANDONED } from '../../shared/abandoned.js';
import { type BuiltinName, type BuiltinVariable, MAX } from '../builtins/declarations.js';
import { LIMITS_BY_NAME } from '../builtins/device-limits.js';
import { isBuiltinFunction } from '../builtins/functions.js';
import { builtinMeanings, perVertexMembers } from '../builtins/variables.js';
import type { Word } from '../language/words.js';
import { type BuiltinDeclaration, constant, type Expr, Global, Kind, node, VariableSymbol } from '../tree/tree.js';
import type { Checker } from './checker.js';
import { vertexCount } from './modes.js';
import type { ScopeSymbol } from './scopes.js';
import { workgroupSize } from './specialization.js';

const READ_ONLY_SPACES: Partial<Record<Space, string>> = {
  input: 'an input',
  uniform: 'a uniform',
  push: 'a push constant',
  counter: 'an atomic counter',
};

/** Says why a variable in the space cannot be written, or returns an empty string if it can. */
export function readOnlyAs({ language: { stage } }: Checker, space: Space): string {
  return READ_ONLY_SPACES[space] ?? (isReadOnlySpace(space, stage) ? `read-only in ${aShader(stage)}` : '');
}

export function createBuiltin(c: Checker, name: string, from: BuiltinDeclaration, span: Span): VariableSymbol {
  const global = new Global(Object.assign({}, from.decorations));
  global.maxLength = from.maxLength;
  if (c.language.es && /^gl_((Secondary)?Frag(Color|Data)(EXT)?|PointCoord)$/.test(name))
    global.decorations.precision = 'medium';
  const variable = new VariableSymbol(name, from.type, from.space, span, global);
  variable.readOnlyAs = readOnlyAs(c, from.space);
  return c.addGlobal(variable);
}

/** Finds the variable already declared for the same built-in, such as `gl_VertexID` for `gl_VertexIndex`. */
function synonymOf(c: Checker, { space, type, decorations: { builtin } }: BuiltinVariable): ScopeSymbol | undefined {
  for (const symbol of builtin ? c.builtins.values() : NONE) {
    if (symbol.kind !== 'variable' || symbol.space !== space || symbol.type !== type) continue;
    if (symbol.global?.decorations.builtin === builtin) return symbol;
  }
  return undefined;
}

/** Declares `gl_in` or `gl_out`, if the stage has it. */
function createVertexArray(c: Checker, name: string, span: Span): VariableSymbol | undefined {
  if (!c.has(name === 'gl_in' ? 'geometry tess_control tess_evaluation' : 'tess_control')) return undefined;
  const space = name === 'gl_in' ? 'input' : 'output';
  const members = [...perVertexMembers()].flatMap(([name, { gate, type }]) => (c.has(gate) ? [{ name, type }] : []));
  const type = arrayOf(structOf('gl_PerVertex', members), vertexCount(c.unit, space) ?? 0);
  const variable = createBuiltin(c, name, { type, space, decorations: {}, maxLength: MAX.patchVertices }, span);
  Object.assign(variable.asGlobal, { split: perVertexMembers(), perVertex: true });
  return variable;
}

/** The variable that holds one member of an array such as `gl_in`, for all vertices. */
export function vertexMember(c: Checker, vertices: VariableSymbol, name: string, span: Span): VariableSymbol {
  const key = `${vertices.name}.${name}`;
  let variable = c.builtins.get(key) as VariableSymbol | undefined;
  if (!variable) {
    const member = mustGet(vertices.asGlobal.split ?? perVertexMembers(), name);
    const type = arrayOf(member.type, partCount(vertices.type));
    variable = createBuiltin(c, name, { ...member, type, space: vertices.space }, span);
    variable.asGlobal.perVertex = true;
    c.builtins.set(key, variable);
  }
  return variable;
}

export function checkRedeclared(c: Checker, space: Space, name: string, span: Span): void {
  const kept = space === 'input' || space === 'output' ? c.redeclaredPerVertex[space] : undefined;
  if (kept && !kept.has(name) && perVertexMembers().has(name)) {
    c.fail(span, `'${name}' is not among the members that 'gl_PerVertex' was redeclared with`);
  }
}

/** Returns a built-in constant. A limit that is left to the device acts as a specialization constant. */
function builtinConstant(c: Checker, name: string, type: Type, value: Value, span: Span): Expr {
  const { options, namedLimits, diagnostics } = c.program;
  if (options.openLimits?.includes(name)) {
    namedLimits.add(name);
    return node(Kind.override, type, span, NONE, { name, type: I32, value: value as number });
  }
  if (options.openLimits && LIMITS_BY_NAME.has(name)) {
    const message = `'${name}' is ${value} on every device, since the shader needs its value to be compiled`;
    diagnostics.warn(span, message, 'pass the limit in a macro');
  }
  return constant(type, value, span);
}

/** Looks up a `gl_` name. `force` ignores its gate, for the variables that a built-in function reads implicitly. */
export function findBuiltin(c: Checker, name: string, span: Span, force = false): ScopeSymbol | undefined {
  let symbol = c.builtins.get(name) ?? c.extensions?.symbol(c, name, span);
  if (symbol) return symbol;
  const isOpen = ({ gate }: BuiltinName): boolean => force || c.has(gate);
  const meaning = builtinMeanings(name).find(isOpen) ?? c.extensions?.meanings(name).find(isOpen);
  if (name === 'gl_in' || name === 'gl_out') symbol = createVertexArray(c, name, span);
  else if (name === 'gl_WorkGroupSize' && c.has('compute')) {
    if (!c.localSize.size) c.fail(span, "'gl_WorkGroupSize' is used before the workgroup size is declared");
    c.localSize.used = true;
    return { kind: 'constant', value: workgroupSize(c, span), depth: 0 };
  } else if (meaning?.kind === 'variable') {
    checkRedeclared(c, meaning.space, name, span);
    c.noteGate(meaning.gate);
    symbol = synonymOf(c, meaning) ?? createBuiltin(c, name, meaning, span);
  } else if (meaning?.kind === 'constant') {
    symbol = { kind: 'constant', value: builtinConstant(c, name, meaning.type, meaning.value, span), depth: 0 };
  } else if (meaning?.kind === 'mask') {
    const args = ['gl_SubgroupInvocationID', 'gl_SubgroupSize'].map((source) => implicitArgument(c, source, span));
    symbol = { kind: 'constant', value: node(Kind.apply, meaning.type, span, args, meaning.recipe), depth: 0 };
  } else if (meaning) symbol = { kind: 'struct', type: meaning.type };
  if (symbol) c.builtins.set(name, symbol);
  return symbol;
}

export function implicitArgument(c: Checker, name: string, span: Span): Expr {
  return mention(findBuiltin(c, name, span, true) as VariableSymbol, span);
}

export function mention(variable: VariableSymbol, span: Span): Expr {
  variable.uses++;
  return node(Kind.variable, variable.type, span, NONE, variable);
}

/** The type that an identifier names, if it does. */
export function findType(c: Checker, name: Word, span: Span): Type | undefined {
  const symbol = c.scopes.find(name);
  if (symbol) return symbol.kind === 'struct' ? symbol.type : undefined;
  if (name.isBuiltin) {
    const isStruct = builtinMeanings(name.text)[0]?.kind === 'struct';
    return isStruct ? (findBuiltin(c, name.text, span) as { type: Type } | undefined)?.type : undefined;
  }
  const named = c.functions[name.id] ? undefined : c.keywords[name.id];
  return named?.type && c.language.hasAll(named.gates) ? named.type : undefined;
}

/** Resolves a name that is used as a value. `nesting` is the parser's depth at the name. */
export function reference(c: Checker, name: Word, span: Span, nesting: number): Expr {
  const symbol = c.scopes.find(name) ?? findBuiltin(c, name.text, span) ?? undeclared(c, name, span);
  switch (symbol.kind) {
    case 'variable':
      return mention(symbol, span);
    case 'member':
      return blockMember(c, mention(symbol.block, span), symbol.index, span);
    case 'struct':
      return c.fail(span, `'${name.text}' is a type, not a value`);
    case 'constant': {
      const { value, depth } = symbol;
      c.constantDepth = Math.max(c.constantDepth, depth + nesting);
      // An expression over specialization constants is shared, not copied, so that the emitter can reuse its value.
      if (value.kind !== Kind.constant) return value;
      const copy = constant(value.type, value.detail, span);
      copy.name = value.name;
      copy.spelling = value.spelling;
      return copy;
    }
  }
}

export function blockMember(c: Checker, base: Expr, index: number, span: Span): Expr {
  const member = node(Kind.member, partType(base.type, index), span, [base], index);
  if (qualifiersOf(member)?.writeonly) c.writeonlyReads.add(member);
  return member;
}

/** Returns the qualifiers of the block member that `path` selects, or undefined if it selects something else. */
export function qualifiersOf(path: Expr): { readonly: boolean; writeonly: boolean } | undefined {
  if (path.kind !== Kind.member) return undefined;
  let base = path.args[0];
  while (base.kind === Kind.index) base = base.args[0];
  return base.kind === Kind.variable ? base.detail.global?.block?.members[path.detail] : undefined;
}

/** Reports an undeclared name, once. If another version or an extension has the name, the message says which. */
export function undeclared(c: Checker, name: Word, span: Span, what = ''): never {
  if (c.poisoned.has(name)) throw ABANDONED;
  c.poisoned.add(name);
  const { text } = name;
  const keyword = c.keywords[name.id] ?? c.extensions?.keyword(text);
  const meanings = [...builtinMeanings(text), ...(c.extensions?.meanings(text) ?? [])].map(({ gate }) => gate);
  const gate = meanings.join(' ') || keyword?.gates.find((needed) => !c.has(needed));
  if (gate && keyword?.reserved !== gate) c.fail(span, `'${text}' ${c.language.explain(gate)}`);
  if (!what && (c.functions[name.id] || isBuiltinFunction(text))) c.fail(span, `'${text}' is a function, not a value`);
  return c.fail(span, `${what}'${text}' is not declared`);
}
