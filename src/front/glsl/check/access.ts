/** Checks member selections, swizzles, indexing and `.length()`. */
import { NONE } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { isInteger, partCount, partType, scalarOf } from '../../../ir/type-queries.js';
import { I32, I64, innermostElement, type StructType, U32, vectorOf } from '../../../ir/types.js';
import { componentsOf, partsOf } from '../../../ir/values.js';
import type { Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import type { Recipe } from '../../shared/recipes.js';
import { overload, parameter } from '../builtins/overload.js';
import { PACK_420, SHADER5, V120 } from '../language/gates.js';
import { spell } from '../language/type-names.js';
import { constant, type Expr, isBehindReference, Kind, node, OUTERMOST, rootVariable } from '../tree/tree.js';
import type { Checker } from './checker.js';
import { convert } from './conversions.js';
import { blockMember, checkRedeclared, mention, vertexMember } from './names.js';
import { Holds, holds, isIntegerScalar, summarize } from './types.js';
import { noteNotRead, repeatsComponent } from './uses.js';

const LETTER_SETS = ['xyzw', 'rgba', 'stpq'];
/** Caches parsed swizzles, of which there are only 1,020. */
const swizzles = new Map<string, readonly number[]>();

function componentsNamed(letters: string): readonly number[] | undefined {
  let components = swizzles.get(letters);
  if (!components && letters.length <= 4) {
    const set = LETTER_SETS.find((candidate) => [...letters].every((letter) => candidate.includes(letter)));
    components = set ? [...letters].map((letter) => set.indexOf(letter)) : undefined;
    if (components) swizzles.set(letters, components);
  }
  return components;
}

export function swizzle(base: Expr, components: readonly number[], span: Span): Expr {
  const type = vectorOf(scalarOf(base.type), components.length);
  if (base.kind === Kind.constant) {
    const picked = pick(componentsOf(base.detail), components);
    return constant(type, picked.length === 1 ? picked[0] : picked, span);
  }
  if (base.kind !== Kind.swizzle || repeatsComponent(base.detail))
    return node(Kind.swizzle, type, span, [base], components);
  return node(Kind.swizzle, type, span, base.args, pick(base.detail, components));
}

const pick = <T>(from: readonly T[], components: readonly number[]): T[] =>
  components.map((component) => from[component]);

/** Up to this many members a search is faster than a table. */
const FEW_MEMBERS = 32;
const memberIndices = new WeakMap<StructType, Map<string, number>>();

function memberIndex(type: StructType, name: string): number {
  const { members } = type;
  if (members.length <= FEW_MEMBERS) return members.findLastIndex((member) => member.name === name);
  if (!memberIndices.has(type)) memberIndices.set(type, new Map(members.map((member, i) => [member.name, i])));
  return memberIndices.get(type)?.get(name) ?? -1;
}

export function select(c: Checker, base: Expr, name: string, span: Span): Expr {
  const { type } = base;
  if (type.kind === 'address') return select(c, c.references.dereference(c, base, span), name, span);
  if (type.kind === 'vector' || type.kind === 'scalar') {
    if (type.kind === 'scalar') c.require(PACK_420, span, 'a swizzle of a scalar');
    const components = componentsNamed(name);
    if (!components || components.some((component) => component >= type.length))
      c.fail(span, `'${name}' is no swizzle of '${spell(type)}'`);
    return swizzle(base, components, span);
  }
  const index = type.kind === 'struct' ? memberIndex(type, name) : -1;
  if (index < 0) c.fail(span, `'${spell(type)}' has no member '${name}'`);
  if (base.kind === Kind.constant) return constant(partType(type, index), partsOf(base.detail)[index], span);
  const vertices = base.kind === Kind.index ? rootVariable(base) : undefined;
  if (!vertices?.global?.split) return blockMember(c, base, index, span);
  checkRedeclared(c, vertices.space, name, span);
  const all = mention(vertexMember(c, vertices, name, span), span);
  return node(Kind.index, partType(all.type, 0), span, [all, base.args[1]], null);
}

function isRuntimeArray(array: Expr): boolean {
  if (array.kind !== Kind.member || rootVariable(array)?.space !== 'storage') return false;
  return array.detail === partCount(array.args[0].type) - 1;
}

/** Records an index into an implicitly sized array, which takes its length from the largest index used. */
function indexUnsized(c: Checker, array: Expr, index: number | undefined, span: Span): void {
  const variable = rootVariable(array);
  if (!variable || isRuntimeArray(array)) return;
  const { global, name } = variable;
  const slot = array.kind === Kind.variable ? OUTERMOST : array.kind === Kind.member ? array.detail : 0;
  const countsVertices = slot === OUTERMOST && global?.perVertex;
  let extent = index === undefined ? Infinity : index + 1;
  if (index === undefined) {
    if (countsVertices) return;
    const isResource = slot === OUTERMOST && (global?.block || holds(array.type, Holds.opaque));
    if (name === 'gl_FragData') extent = global?.maxLength as number;
    // The linker reports this index, since only the last member of a buffer may be runtime-sized.
    else if (variable.space === 'storage' && slot !== OUTERMOST) extent = Infinity;
    else if (!isResource || !c.has('EXT_nonuniform_qualifier')) {
      c.fail(span, 'an array with no declared length takes only constant indices', 'declare it with a length');
    }
  } else if (index >= (global?.maxLength ?? Infinity)) {
    c.fail(span, `index ${index} is out of range: '${name}' has at most ${global?.maxLength} elements`);
  } else if (extent * summarize(array.type).scalars > LIMITS.valueSize) {
    c.fail(span, `index ${index} makes '${name}' hold more than the limit of ${LIMITS.valueSize} scalars`);
  }
  variable.extents ??= new Map();
  variable.extents.set(slot, Math.max(extent, variable.extents.get(slot) ?? 0));
}

function checkDynamicIndex(c: Checker, array: Expr, span: Span): void {
  const element = innermostElement(array.type);
  if (element.kind === 'image' && element.usage === 'combined') {
    c.require(`${SHADER5} <130 <es300`, span, 'a variable index into an array of samplers');
  } else if (array.kind === Kind.variable && array.detail.global?.block && array.detail.space === 'uniform') {
    c.require(SHADER5, span, 'a variable index into an array of uniform blocks');
  }
}

export function index(c: Checker, base: Expr, written: Expr, span: Span): Expr {
  const { type } = base;
  const neighbour = type.kind === 'address' && c.references.arithmetic(c, '+', base, written, span);
  if (neighbour) return neighbour;
  if (type.kind === 'cooperativeMatrix') return c.matrices.index(c, base, written, span);
  if (type.kind !== 'array' && type.kind !== 'vector' && type.kind !== 'matrix') {
    c.fail(span, `'${spell(type)}' cannot be indexed`);
  }
  if (!isIntegerScalar(written.type)) c.fail(written.span, `an index must be an integer, not '${spell(written.type)}'`);
  const known = written.kind === Kind.constant ? Number(written.detail) : undefined;
  const fixedLength = type.length > 0 && (type.kind !== 'array' || !type.override || base.kind === Kind.constant);
  if (known !== undefined && (known < 0 || known >= (fixedLength ? type.length : 2 ** 31))) {
    c.fail(written.span, `index ${known} is out of range for '${spell(type)}'`);
  }
  if (type.length === 0) indexUnsized(c, base, known, written.span);
  if (known !== undefined && type.kind === 'vector') return swizzle(base, [known], span);
  if (known !== undefined && base.kind === Kind.constant)
    return constant(partType(type, 0), partsOf(base.detail)[known], span);
  if (!written.isConstant && type.kind === 'array') checkDynamicIndex(c, base, written.span);
  const { bits, class: kind } = scalarOf(written.type);
  const isWide = bits === 64 && type.length === 0 && isBehindReference(base);
  const position = convert(written, isWide ? I64 : kind === 'int' ? I32 : U32);
  return node(Kind.index, partType(type, 0), span, [base, position], null);
}

function callsFunction(whole: Expr): boolean {
  const parts = [whole];
  for (const part of parts) {
    if (part.kind === Kind.call && part.detail.kind === 'function') return true;
    if (!part.isConstant) for (const arg of part.args) parts.push(arg);
  }
  return false;
}

/** Checks a call of the `.length()` method. */
export function lengthOf(c: Checker, base: Expr, span: Span): Expr {
  const { type } = base;
  if (type.kind === 'cooperativeMatrix') return c.matrices.lengthOf(base, span);
  if (type.kind === 'array') c.require(V120, span, "'.length()'");
  else if (type.kind === 'vector' || type.kind === 'matrix')
    c.require(`${PACK_420} es300`, span, `'.length()' of a ${type.kind}`);
  else c.fail(span, `'${spell(type)}' has no length`);
  noteNotRead(c, base);
  if (type.kind === 'array' && type.override && isInteger(type.override.type)) {
    return convert(node(Kind.override, type.override.type, span, [], type.override), I32);
  }
  if (type.length > 0) {
    const length = constant(I32, type.length, span);
    // In GLSL ES the array expression is evaluated for its side effects. Desktop GLSL treats the length as a constant
    // even if the expression calls a function.
    return base.mutates || (c.language.es && callsFunction(base))
      ? node(Kind.sequence, I32, span, [base, length], null)
      : length;
  }
  const knownWhenLinked = !rootVariable(base)?.global?.perVertex && c.has('430 ARB_shader_storage_buffer_object');
  if (isBehindReference(base)) c.fail(span, 'an array behind a buffer reference has no known length');
  if (!isRuntimeArray(base) && !knownWhenLinked)
    c.fail(span, 'the length of this array is not known yet', 'declare it with a length');
  return node(Kind.call, I32, span, [base], overload('length', I32, [parameter(type, 'memory')], NONE, lengthInMemory));
}

/** This recipe runs after linking, so an array that still has no length is runtime-sized. */
const lengthInMemory: Recipe = (b, [array]) =>
  partCount(array.pointee) > 0 ? b.int(partCount(array.pointee)) : b.convert(b.op(Op.arrayLength, array), I32);
