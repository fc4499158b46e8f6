/** Checks members, swizzles and indices, and the operators `&` and `*`. */
import { NONE } from '../../../ir/nodes.js';
import { partsOf, type Value } from '../../../ir/values.js';
import type { Span } from '../../../source/files.js';
import type { Name } from '../parse/syntax.js';
import { type Expr, Kind, node, Phase } from '../tree/expressions.js';
import { isIntegerScalar, partType } from '../types/queries.js';
import { pointerTo, referenceTo, type Type, type VectorType, vectorOf } from '../types/types.js';
import type { Checker } from './checker.js';
import { concrete, load, quoted } from './conversions.js';
import { didYouMean } from './hints.js';
import { checkIndex } from './ranges.js';
import { SPELLER } from './spellings.js';

/** The type of an expression, or for a reference the type that it refers to. */
export function storeType({ type }: Expr): Type {
  return type.kind === 'reference' ? type.store : type;
}

/** Says why an expression is not a reference, if it starts with a name. */
export function hintAtValue(expr: Expr): string | undefined {
  let root = expr;
  while (root.kind === Kind.member || root.kind === Kind.index || root.kind === Kind.swizzle) root = root.args[0];
  if (root.kind === Kind.override) return `'${root.detail.name}' is an override`;
  if (root.kind !== Kind.value) return root.name ? `'${root.name}' is a 'const': declare it with 'var'` : undefined;
  const { kind, name } = root.detail;
  if (root.type.kind === 'pointer') return `write '*${name}' for what it points to`;
  return kind === 'let'
    ? `'${name}' is a 'let': declare it with 'var'`
    : `'${name}' is a parameter: copy it to a 'var'`;
}

export function addressOf(c: Checker, operand: Expr, span: Span): Expr {
  const { type, kind } = operand;
  if (type.kind !== 'reference') return c.fail(span, "'&' needs a variable, or a part of one", hintAtValue(operand));
  if (type.space === 'handle') c.fail(span, `a pointer cannot point to ${quoted(type.store)}`, 'pass it as it is');
  const isPart = kind === Kind.member || kind === Kind.index || kind === Kind.swizzle;
  if (isPart && storeType(operand.args[0]).kind === 'vector')
    c.fail(span, 'a pointer cannot point to the components of a vector');
  return node(Kind.addressOf, pointerTo(type.space, type.store, type.access), span, [operand], null, Phase.runtime);
}

export function dereference(c: Checker, operand: Expr, span: Span): Expr {
  const { type } = operand;
  if (type.kind !== 'pointer') return c.fail(span, `'*' needs a pointer, and not ${quoted(storeType(operand))}`);
  return node(Kind.dereference, referenceTo(type.space, type.store, type.access), span, [operand], null, Phase.runtime);
}

/** The type of a part of `base`, which is a reference if `base` is one. */
function viewOfPart({ type }: Expr, part: Type): Type {
  return type.kind === 'reference' ? referenceTo(type.space, part, type.access) : part;
}

function constant(type: Type, value: Value, span: Span): Expr {
  return node(Kind.constant, type, span, NONE, value, Phase.const);
}

/** Records that a constant is some components of `base`, if that is a vector. */
function picked(result: Expr, base: Expr, indices: readonly number[]): Expr {
  if (!base.spelling || base.type.kind !== 'vector') return result;
  return SPELLER.folded(result, 'swizzle', indices.map((index) => 'xyzw'[index]).join(''), [base]);
}

function part(base: Expr, index: number, span: Span): Expr {
  if (base.kind === Kind.swizzle) return part(base.args[0], base.detail[index], span);
  const type = partType(storeType(base), index);
  if (base.kind === Kind.constant) return picked(constant(type, partsOf(base.detail)[index], span), base, [index]);
  return node(Kind.member, viewOfPart(base, type), span, [base], index, base.phase);
}

function components(c: Checker, vector: VectorType, { word: { text }, span }: Name): number[] {
  const letters = 'rgba'.includes(text[0]) ? 'rgba' : 'xyzw';
  const indices: number[] = [];
  for (let i = 0; i < text.length; i++) {
    const index = letters.indexOf(text[i]);
    if (index >= vector.length) c.fail(span, `${quoted(vector)} has no component '${text[i]}'`);
    if (index < 0 && /^[rgbaxyzw]+$/.test(text)) c.fail(span, "a swizzle cannot mix 'xyzw' and 'rgba'");
    if (index < 0) c.fail(span, `${quoted(vector)} has no member '${text}'`, "its components are 'xyzw' or 'rgba'");
    indices.push(index);
  }
  if (indices.length > 4) c.fail(span, 'a swizzle has at most 4 components');
  return indices;
}

function swizzle(base: Expr, vector: VectorType, indices: readonly number[], span: Span): Expr {
  if (indices.length === 1) return part(base, indices[0], span);
  const type = vectorOf(vector.scalar, indices.length);
  if (base.kind === Kind.constant)
    return picked(
      constant(
        type,
        indices.map((index) => partsOf(base.detail)[index]),
        span,
      ),
      base,
      indices,
    );
  if (base.kind !== Kind.swizzle) return node(Kind.swizzle, viewOfPart(base, type), span, [base], indices, base.phase);
  return swizzle(
    base.args[0],
    vector,
    indices.map((index) => base.detail[index]),
    span,
  );
}

/** A pointer stands for what it points to in an access. */
function accessed(c: Checker, base: Expr): Expr {
  return base.type.kind === 'pointer' ? dereference(c, base, base.span) : base;
}

export function member(c: Checker, operand: Expr, name: Name): Expr {
  const base = accessed(c, operand);
  const type = storeType(base);
  const { text } = name.word;
  if (type.kind === 'vector') return swizzle(base, type, components(c, type, name), name.span);
  if (type.kind !== 'struct') {
    const hint = type.kind === 'scalar' && /^[xr]{2,4}$/.test(text) ? `write 'vec${text.length}(…)'` : undefined;
    return c.fail(name.span, `${quoted(type)} has no members`, hint);
  }
  const index = c.memberIndex(type, text);
  if (index !== undefined) return part(base, index, name.span);
  const names = type.members.map((one) => one.name);
  return c.fail(name.span, `${quoted(type)} has no member '${text}'`, didYouMean(text, names));
}

export function index(c: Checker, operand: Expr, subscript: Expr, span: Span): Expr {
  const position = concrete(c, load(c, subscript));
  // An abstract value exists only while compiling, so it takes its default type if the index is not known by then.
  const base = position.phase === Phase.const ? accessed(c, operand) : concrete(c, accessed(c, operand));
  const type = storeType(base);
  if (type.kind !== 'array' && type.kind !== 'vector' && type.kind !== 'matrix')
    return c.fail(span, `${quoted(type)} cannot be indexed`);
  if (!isIntegerScalar(position.type)) {
    const hint = position.type.kind === 'scalar' ? "convert it with 'u32(…)'" : undefined;
    c.fail(position.span, `an index must be 'i32' or 'u32', but it is ${quoted(position.type)}`, hint);
  }
  if (position.kind === Kind.constant) {
    const isInRange = checkIndex(Number(position.detail), type.length, position.span, c);
    if (base.kind === Kind.constant || type.kind === 'vector')
      return part(base, isInRange ? Number(position.detail) : 0, span);
  }
  const phase = Math.max(base.phase, position.phase);
  return node(Kind.index, viewOfPart(base, partType(type, 0)), span, [base, position], null, phase);
}
