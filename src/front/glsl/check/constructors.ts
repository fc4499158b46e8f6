/** Checks constructors (GLSL 4.60, section 5.4) and initializer lists. */

import { Op } from '../../../ir/op.js';
import { countScalars, isAggregate, isComposite, partCount, partType } from '../../../ir/type-queries.js';
import {
  type ArrayType,
  arrayOf,
  type ImageType,
  imageWith,
  type MatrixType,
  type Type,
  type VectorType,
} from '../../../ir/types.js';
import { filledWith, type Scalar, type Value } from '../../../ir/values.js';
import type { Span } from '../../../source/files.js';
import { direct } from '../../shared/recipes.js';
import { PACK_420, V120 } from '../language/gates.js';
import { spell } from '../language/type-names.js';
import { apply } from '../tree/folding.js';
import { constructFromComponents, constructMatrix } from '../tree/recipes.js';
import { constant, type Expr, Kind, node } from '../tree/tree.js';
import { availableOverloads } from './calls.js';
import type { Checker } from './checker.js';
import { coerce, convert } from './conversions.js';
import { exactMatch } from './overload-set.js';
import { adoptLengths, Holds, holds, isNumeric, type NumericType } from './types.js';

function isLiteral({ kind, type }: Expr): boolean {
  return kind === Kind.constant && type.kind === 'scalar';
}

/** Returns the components of a vector, from the literals starting at `first`. A single literal fills them all. */
function literalComponents({ length, scalar }: VectorType, literals: readonly Expr[], first: number): Scalar[] {
  const components: Scalar[] = [];
  for (let i = 0; i < length; i++) {
    const literal = literals[literals.length === 1 ? 0 : first + i];
    components.push(convert(literal, scalar).detail as Scalar);
  }
  return components;
}

/** Folds a constructor whose arguments are all literals. This is the common case, and needs no recipe. */
function literalValue(type: VectorType | MatrixType, literals: readonly Expr[]): Value {
  if (type.kind === 'vector') return literalComponents(type, literals, 0);
  const columns: Value[] = [];
  for (let i = 0; i < type.length; i++) columns.push(literalComponents(type.column, literals, i * type.column.length));
  return columns;
}

function constructNumeric(c: Checker, type: NumericType, args: readonly Expr[], span: Span): Expr {
  const needed = countScalars(type);
  let given = 0;
  for (let i = 0; i < args.length; i++) {
    const arg = args[i];
    if (!isNumeric(arg.type)) c.fail(arg.span, `'${spell(type)}' cannot be constructed from '${spell(arg.type)}'`);
    if (given >= needed) c.fail(arg.span, `too many arguments for '${spell(type)}'`);
    given += countScalars(arg.type);
  }
  if (type.kind === 'matrix' && args.some((arg) => arg.type.kind === 'matrix')) {
    c.require('120 es100', span, 'constructing a matrix from a matrix');
    if (args.length > 1) c.fail(span, 'a matrix that is constructed from a matrix takes no other argument');
  } else if (given < needed && given !== 1) {
    c.fail(span, `'${spell(type)}' needs ${needed} components, but gets ${given}`);
  }
  if (args.every(isLiteral) && (type.kind !== 'matrix' || given > 1))
    return type.kind === 'scalar' ? convert(args[0], type) : constant(type, literalValue(type, args), span);
  return apply(type.kind === 'matrix' ? constructMatrix : constructFromComponents, type, span, args);
}

function sizedFor(array: ArrayType, parts: readonly Expr[]): Type {
  const element = parts.length > 0 ? adoptLengths(array.element, parts[0].type) : array.element;
  return arrayOf(element, array.length || parts.length, array.override);
}

function constructFromParts(c: Checker, declared: Type, parts: readonly Expr[], span: Span): Expr {
  const type = declared.kind === 'array' ? sizedFor(declared, parts) : declared;
  if (holds(type, Holds.opaque)) c.fail(span, `'${spell(type)}' cannot be constructed`);
  if (parts.length !== partCount(type) || parts.length === 0) {
    c.fail(span, `'${spell(type)}' needs ${partCount(type) || 'some'} values, but gets ${parts.length}`);
  }
  if (holds(type, Holds.unsizedArray)) c.fail(span, `'${spell(type)}' cannot be constructed`);
  c.checkValueSize(type, span);
  const converted = parts.map((part, i) => coerce(c, part, partType(type, i)));
  if (isAggregate(type) && parts.every(({ kind }) => kind === Kind.constant)) c.countConstant(type, span);
  return apply(direct(Op.construct), type, span, converted);
}

/** Checks a Vulkan constructor of a combined image sampler, such as `sampler2D(texture, sampler)`. */
function combine(c: Checker, type: ImageType, args: readonly Expr[], span: Span): Expr {
  const texture = imageWith(type, { usage: 'texture', depth: false });
  if (args.length !== 2 || args[0].type !== texture || args[1].type.kind !== 'sampler') {
    c.fail(span, `'${spell(type)}' is constructed from a '${spell(texture)}' and a 'sampler'`);
  }
  return node(Kind.apply, type, span, args, direct(Op.combine));
}

export function construct(c: Checker, type: Type, args: readonly Expr[], span: Span): Expr {
  if (type.kind === 'address' || (args[0]?.type.kind === 'address' && isNumeric(type)))
    return c.references.cast(c, type, args, span);
  if (isNumeric(type)) return constructNumeric(c, type, args, span);
  if (type.kind === 'cooperativeMatrix') return c.matrices.construct(c, type, args, span);
  if (type.kind === 'array') c.require(V120, span, 'an array constructor');
  if (type.kind === 'array' || type.kind === 'struct') return constructFromParts(c, type, args, span);
  if (type.kind === 'image' && type.usage === 'combined' && type.dim !== 'external' && c.has('vulkan')) {
    return combine(c, type, args, span);
  }
  const added = exactMatch(availableOverloads(c, spell(type), args), args);
  if (added) return node(Kind.call, type, span, args, added);
  return c.fail(span, `'${spell(type)}' cannot be constructed`);
}

export type Initializer = Expr | { readonly kind: 'list'; readonly span: Span; readonly items: readonly Initializer[] };

/** Checks an initializer and returns its value, whose type fills in the array lengths that `declared` omits. */
export function initialValue(c: Checker, declared: Type, initializer: Initializer): Expr {
  if (initializer.kind !== 'list') return coerce(c, initializer, adoptLengths(declared, initializer.type));
  const { span, items } = initializer;
  if (items.length === 0 && c.has('EXT_null_initializer') && !holds(declared, Holds.opaque | Holds.unsizedArray)) {
    c.checkValueSize(declared, span);
    c.countConstant(declared, span);
    return constant(declared, filledWith(declared, 0), span);
  }
  c.require(PACK_420, span, 'an initializer in braces');
  if (!isComposite(declared)) c.fail(span, `'${spell(declared)}' cannot be initialized by a list`);
  if (declared.kind === 'struct' && items.length > partCount(declared))
    c.fail(span, `too many values for '${spell(declared)}'`);
  const parts = items.map((item, i) => initialValue(c, partType(declared, i), item));
  return constructFromParts(c, declared, parts, span);
}
