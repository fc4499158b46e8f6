/** Precision qualifiers and default precisions (GLSL ES 3.00, section 4.5). */
import { F32, I32, innermostElement, type Precision, type Type } from '../../../ir/types.js';
import type { Span } from '../../../source/files.js';
import { spell } from '../language/type-names.js';
import type { Checker } from './checker.js';
import type { Qualifiers } from './qualifiers.js';
import { isNumeric } from './types.js';

const PRECISIONS = { lowp: 'low', mediump: 'medium', highp: 'high' } as const;

/** The type whose default precision holds for `type`; undefined if it has no precision. */
function precisionClass(type: Type): Type | undefined {
  const element = innermostElement(type);
  if (!isNumeric(element)) return element.kind === 'struct' || element.kind === 'void' ? undefined : element;
  const { scalar } = element;
  return scalar.class === 'bool' ? undefined : scalar.bits !== 32 ? scalar : scalar === F32 ? F32 : I32;
}

export function setDefaultPrecision(c: Checker, q: Qualifiers, type: Type): void {
  if (precisionClass(type) !== type) c.fail(q.span, `'${spell(type)}' cannot have a default precision`);
  if (q.precision) c.scopes.setDefaultPrecision(type, PRECISIONS[q.precision]);
}

/** Returns the precision of a declaration, or undefined for high precision, which is the IR's default. */
export function precisionOf(c: Checker, q: Qualifiers, type: Type, span: Span): Precision | undefined {
  const { es, api } = c.language;
  if (!q.precision && !es && c.scopes.defaultPrecision(F32) === undefined) return undefined;
  const key = precisionClass(type);
  if (!key) {
    if (q.precision) c.error(q.span, `'${spell(type)}' cannot have a precision`);
    return undefined;
  }
  const precision = q.precision
    ? PRECISIONS[q.precision]
    : (c.scopes.defaultPrecision(key) ?? initialPrecision(c, key, span));
  // A 64-bit number may be lowered to 32-bit words, which need full precision.
  const is64Bit = key.kind === 'scalar' && key.bits === 64;
  if (precision === 'high' || is64Bit || (!es && api === 'opengl')) return undefined;
  c.program.relaxed = true;
  return precision;
}

function initialPrecision(c: Checker, key: Type, span: Span): Precision {
  const { es, stage } = c.language;
  if (!es || (key !== F32 && key !== I32 && key.kind !== 'image')) return 'high';
  if (key.kind !== 'image' && stage !== 'fragment') return 'high';
  if (key === I32) return 'medium';
  const name = spell(key);
  // glslang gives Vulkan's textures the precision of the samplers that they are part of.
  if (/^(sampler|texture)(2D|Cube|ExternalOES)$/.test(name)) return 'low';
  if (name === 'sampler2DShadow' && c.has('EXT_shadow_samplers')) return 'low';
  c.error(span, `'${name}' has no default precision in this shader`, `add 'precision highp ${name};'`);
  c.scopes.setDefaultPrecision(key, 'high');
  return 'high';
}
