/** Checks the declaration of a struct. */
import { ABANDONED } from '../../shared/abandoned.js';
import type { Field, Struct } from '../parse/syntax.js';
import { type MemberDeclaration, type StructType, structOf, Trait } from '../types/types.js';
import { numberOf, readAttributes } from './attributes.js';
import type { Checker } from './checker.js';
import { quoted } from './conversions.js';
import { ioAttributes } from './io-attributes.js';
import { isPowerOfTwo } from './ranges.js';
import { checkPart, checkType, checkTypeSize } from './types.js';

function member(c: Checker, field: Field, isLast: boolean): MemberDeclaration {
  const type = checkType(c, field.type);
  const endsBuffer = isLast && type.kind === 'array' && type.length === 0 && !type.count;
  if (!endsBuffer) checkPart(c, type, field.type.span, isLast ? 'a member' : 'a member before the last');
  const attributes = readAttributes(c, field.attributes, 'a member');
  const size = attributes.get('size');
  const align = attributes.get('align');
  if (size && type.traits & Trait.runtimeSized) c.fail(size.span, "a runtime-sized array cannot have '@size'");
  const explicitSize = numberOf(c, size, type.size);
  const explicitAlign = numberOf(c, align, 1);
  if (align && explicitAlign !== undefined) {
    if (!isPowerOfTwo(explicitAlign))
      c.fail(align.span, `an alignment must be a power of 2, but it is ${explicitAlign}`);
    if (explicitAlign < type.align) c.fail(align.span, `${quoted(type)} needs an alignment of at least ${type.align}`);
  }
  const io = ioAttributes(c, attributes, type);
  return { name: field.word.text, type, span: field.span, explicitSize, explicitAlign, io };
}

/** Two members may share a location only as the two sources of dual-source blending, and then there is no other. */
function checkLocations(c: Checker, members: readonly MemberDeclaration[]): void {
  const located = members.filter(({ io }) => io?.location !== undefined);
  const blended = located.find(({ io }) => io?.blendSource !== undefined);
  if (blended) {
    const sources = located.map(({ io }) => io?.blendSource);
    if (located.length !== 2 || !sources.includes(0) || !sources.includes(1))
      c.fail(blended.span, "a struct with '@blend_src' needs one member for each of 0 and 1, and no other location");
    if (located[0].type !== located[1].type) c.fail(located[1].span, 'the two blend sources must have the same type');
    return;
  }
  const seen = new Set<number | undefined>();
  for (const { io, span } of located) {
    if (seen.has(io?.location)) c.fail(span, `another member already has '@location(${io?.location})'`);
    seen.add(io?.location);
  }
}

export function checkStruct(c: Checker, { word, span, members: fields }: Struct): StructType {
  if (fields.length === 0) c.fail(span, 'a struct needs at least one member');
  const members: MemberDeclaration[] = [];
  const names = new Set<string>();
  for (const field of fields) {
    if (names.has(field.word.text)) c.error(field.span, `'${word.text}' already has a member '${field.word.text}'`);
    names.add(field.word.text);
    const checked = c.attempt(() => member(c, field, field === fields[fields.length - 1]), undefined);
    if (checked) members.push(checked);
  }
  if (members.length < fields.length) throw ABANDONED;
  checkLocations(c, members);
  const type = structOf(word.text, members);
  checkTypeSize(c, type, span);
  c.budget.spend('members', type.nestedMembers, span);
  c.program.structs.push(type);
  return type;
}
