/** Turns the expressions that name types into types. */
import type { Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import { type Expression, Form } from '../parse/syntax.js';
import { Kind, Phase } from '../tree/expressions.js';
import { channelTypeOf, textureOf } from '../types/textures.js';
import {
  arrayOf,
  atomicOf,
  bufferOf,
  F16,
  F32,
  I32,
  matrixOf,
  type OverrideCount,
  pointerTo,
  type ScalarOrVector,
  type ScalarType,
  Trait,
  type Type,
  U32,
  vectorOf,
} from '../types/types.js';
import { accessMode, checkStoreType } from './address-spaces.js';
import type { Checker, Meaning } from './checker.js';
import { concrete, earlyInteger, quoted } from './conversions.js';
import { enumerant, misused, resolve } from './names.js';
import { ACCESS_MODES, ADDRESS_SPACES } from './predeclared.js';
import { checkLength } from './ranges.js';

export function checkType(c: Checker, syntax: Expression): Type {
  if (syntax.form !== Form.name) c.fail(syntax.span, 'expected a type, found a value');
  return namedType(c, syntax, resolve(c, syntax));
}

/** The type that a name or a callee stands for, with its template list. */
export function namedType(c: Checker, syntax: Expression, meaning: Meaning): Type {
  if (meaning.kind === 'generator') return generate(c, syntax);
  if (meaning.kind !== 'type') return misused(c, syntax, meaning, 'a type');
  if (meaning.type.scalar === F16) c.require('f16', syntax.span, `'${syntax.word.text}'`);
  return meaning.type;
}

/** Reports a template list that is too short or too long. `example` is one that fits. */
function templateOf(
  c: Checker,
  syntax: Expression,
  least: number,
  most: number,
  example: string,
): readonly Expression[] {
  const { template, word, span } = syntax;
  if (template.length >= least && template.length <= most) return template;
  const count = least === most ? `${least}` : `${least} or ${most}`;
  const message = `'${word.text}' takes ${count} template argument${most === 1 ? '' : 's'}`;
  return c.fail(span, message, `write it like '${word.text}<${example}>'`);
}

/** Reads the only template argument, which must be one of `choices`. */
function elementOf<T extends Type>(c: Checker, syntax: Expression, choices: readonly T[]): T {
  const [argument] = templateOf(c, syntax, 1, 1, choices[0].scalar?.name ?? '');
  const type = checkType(c, argument);
  if (choices.includes(type as T)) return type as T;
  return c.fail(
    argument.span,
    `'${syntax.word.text}' cannot hold ${quoted(type)}`,
    `use ${choices.map(quoted).join(' or ')}`,
  );
}

function generate(c: Checker, syntax: Expression): Type {
  const name = syntax.word.text;
  if (name.startsWith('vec')) return vector(c, syntax, Number(name[3]));
  if (name.startsWith('mat')) return matrixOf(elementOf(c, syntax, [F32, F16]), Number(name[3]), Number(name[5]));
  if (name === 'array') return array(c, syntax);
  if (name === 'ptr') return pointer(c, syntax);
  if (name === 'atomic') return atomic(c, syntax);
  if (name === 'buffer') return bufferOf(...lengthOf(c, 'buffer', templateOf(c, syntax, 0, 1, '256').at(0)));
  if (name.startsWith('texture_storage')) return storageTexture(c, syntax);
  return textureOf(name, elementOf(c, syntax, [F32, I32, U32]));
}

function vector(c: Checker, syntax: Expression, length: number): Type {
  const argument = templateOf(c, syntax, 1, 1, 'f32')[0];
  const element = checkType(c, argument);
  if (element.kind !== 'scalar') c.fail(argument.span, `a vector holds scalars, and not ${quoted(element)}`);
  return vectorOf(element, length);
}

function atomic(c: Checker, syntax: Expression): Type {
  const element = elementOf<ScalarOrVector>(c, syntax, [U32, I32, vectorOf(U32, 2)]);
  if (element.kind === 'vector') c.require('atomic_vec2u_min_max', syntax.span, "'atomic<vec2<u32>>'");
  return atomicOf(element);
}

/** Reads the length of an array or a buffer: a number, an override-expression, or neither. */
function lengthOf(c: Checker, kind: 'array' | 'buffer', syntax: Expression | undefined): [number, OverrideCount?] {
  if (!syntax) return [0];
  const length = concrete(c, earlyInteger(c, syntax, Phase.override, 'the length'));
  if (length.kind === Kind.constant) {
    checkLength(kind, Number(length.detail), length.span, c.program, c);
    return [Number(length.detail)];
  }
  const count = length.kind === Kind.override ? length.detail : { name: 'override-expression' };
  if (!c.program.counts.has(count)) c.program.counts.set(count, length);
  return [0, count];
}

/** Reports a type that cannot be an element or a member, since it has no place in memory or no size that is fixed. */
export function checkPart(c: Checker, type: Type, span: Span, what: string): void {
  const { traits } = type;
  if (traits & (Trait.handle | Trait.unstorable | Trait.buffer)) c.fail(span, `${what} cannot be ${quoted(type)}`);
  if (traits & Trait.overrideSized)
    c.fail(span, `${what} cannot be ${quoted(type)}`, "only a 'var<workgroup>' can have an override as its length");
  if (traits & Trait.runtimeSized)
    c.fail(span, `${what} cannot be ${quoted(type)}`, 'a runtime-sized array can only be a whole buffer, or end one');
}

/** Holds a new array or struct to the limits on input. */
export function checkTypeSize(c: Checker, type: Type, span: Span): void {
  if (type.depth > LIMITS.nesting) c.fail(span, `this type is nested deeper than the limit of ${LIMITS.nesting}`);
  if (type.size >= 2 ** 32) c.fail(span, `this type takes more than the limit of ${2 ** 32 - 1} bytes`);
}

function array(c: Checker, syntax: Expression): Type {
  const template = templateOf(c, syntax, 1, 2, 'f32, 4');
  const element = checkType(c, template[0]);
  checkPart(c, element, template[0].span, 'the element of an array');
  const type = arrayOf(element, ...lengthOf(c, 'array', template.at(1)));
  checkTypeSize(c, type, syntax.span);
  return type;
}

function pointer(c: Checker, syntax: Expression): Type {
  const template = templateOf(c, syntax, 2, 3, 'function, f32');
  const space = enumerant(c, template[0], 'address space', ADDRESS_SPACES);
  const store = checkType(c, template[1]);
  const access = accessMode(c, space, template.at(2));
  checkStoreType(c, store, space, access, template[1].span, true);
  return pointerTo(space, store, access);
}

function storageTexture(c: Checker, syntax: Expression): Type {
  const template = templateOf(c, syntax, 2, 2, 'rgba8unorm, write');
  const format = enumerant(c, template[0], 'texel format');
  const access = enumerant(c, template[1], 'access mode', ACCESS_MODES);
  return textureOf(syntax.word.text, channelTypeOf(format) as ScalarType, format, access);
}
