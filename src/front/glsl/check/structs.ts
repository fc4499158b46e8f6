/** Builds and checks the array and struct types of declarations. */
import { arrayOf, innermostElement, type Member, type StructType, structOf, type Type } from '../../../ir/types.js';
import type { Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import { ARRAYS_OF_ARRAYS } from '../language/gates.js';
import { spell } from '../language/type-names.js';
import { type Expr, Kind } from '../tree/tree.js';
import type { Checker, Name } from './checker.js';
import { precisionOf } from './precision.js';
import { allowOnly, type Qualifiers } from './qualifiers.js';
import { formulaOf } from './specialization.js';
import { type Dimension, Holds, holds, isIntegerScalar, summarize } from './types.js';

/** A variable, member or parameter as it is written. */
export interface Declarator extends Name {
  readonly qualifiers: Qualifiers;
  readonly type: Type;
}

/** In the IR only variables can be precise, so a `precise` member makes the whole variable precise. */
export function isPrecise({ preciseStructs }: Checker, q: Qualifiers, type: Type): boolean {
  return Boolean(q.precise) || (preciseStructs.size > 0 && preciseStructs.has(innermostElement(type)));
}

export function dimension(c: Checker, length: Expr): Dimension {
  if (!length.isConstant || !isIntegerScalar(length.type))
    c.fail(length.span, "an array's length must be a constant integer");
  const override = length.kind === Kind.constant ? undefined : formulaOf(c, length);
  const value = Number(override ? override.value : length.detail);
  // Real shaders leave a length at 0 for the application to specialize.
  if (override ? value < 0 : value <= 0) c.fail(length.span, `an array's length must be positive, not ${value}`);
  return { length: Math.max(value, 1), override };
}

export function checkSize<T extends Type>(c: Checker, type: T, span: Span): T {
  const { scalars, depth } = summarize(type);
  if (scalars > LIMITS.typeSize) c.fail(span, `this type holds more than the limit of ${LIMITS.typeSize} scalars`);
  if (depth > LIMITS.nesting) c.fail(span, `this type is nested deeper than the limit of ${LIMITS.nesting}`);
  return type;
}

/** Wraps `element` in array dimensions, of which the first is the outermost. */
export function arrayType(c: Checker, element: Type, dimensions: readonly Dimension[], span: Span): Type {
  if (element.kind === 'void') c.fail(span, "there are no arrays of 'void'");
  if (dimensions.length > 1 || element.kind === 'array') c.require(ARRAYS_OF_ARRAYS, span, 'an array of arrays');
  return dimensions.reduceRight(
    (type, { length, override }) => checkSize(c, arrayOf(type, length, override), span),
    element,
  );
}

export function checkMembers(c: Checker, members: readonly Declarator[], span: Span): void {
  if (members.length === 0) c.fail(span, 'there must be at least one member');
  const seen = new Set<string>();
  for (const { word, type, span } of members) {
    if (type.kind === 'void') c.fail(span, "a member cannot be 'void'");
    if (seen.has(word.text)) c.error(span, `there is already a member named '${word.text}'`);
    seen.add(word.text);
  }
}

export function memberOf(c: Checker, { word, type, qualifiers, span }: Declarator): Member {
  c.checkName({ word, span });
  const precision = precisionOf(c, qualifiers, type, span);
  return precision ? { name: word.text, type, precision } : { name: word.text, type };
}

function sameMember(a: Member, b: Member): boolean {
  const keys = Object.keys(a) as (keyof Member)[];
  return keys.length === Object.keys(b).length && keys.every((key) => a[key] === b[key]);
}

export function declareStruct(
  c: Checker,
  name: Name | undefined,
  declared: readonly Declarator[],
  span: Span,
): StructType {
  checkMembers(c, declared, span);
  const members = declared.map((member) => {
    allowOnly(c, member.qualifiers, 'a member of a struct', ['precision', 'precise']);
    if (holds(member.type, Holds.unsizedArray | Holds.counter | Holds.query)) {
      c.fail(member.span, `a member of a struct cannot be of type '${spell(member.type)}'`);
    }
    return memberOf(c, member);
  });
  let type = checkSize(c, structOf(name?.word.text ?? 'Anonymous', members, !name), span);
  c.countMembers(type, span);
  if (name && c.scopes.depth === 0) type = sharedStruct(c, type);
  if (declared.some((member) => isPrecise(c, member.qualifiers, member.type))) c.preciseStructs.add(type);
  if (name) c.declare(name, { kind: 'struct', type });
  return type;
}

/** Returns an identical struct declared earlier, perhaps by another shader of the stage, or else `type`. */
export function sharedStruct({ program: { structs } }: Checker, type: StructType): StructType {
  const known = structs.get(type.name) ?? [];
  const match = known.find(
    ({ members }) =>
      members.length === type.members.length && members.every((member, i) => sameMember(member, type.members[i])),
  );
  if (!match) structs.set(type.name, [...known, type]);
  return match ?? type;
}
