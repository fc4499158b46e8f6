/** Checks redeclarations, which give an array its length or a built-in variable its qualifiers. */

import type { Decorations, Modes } from '../../../ir/interface.js';
import { Flag } from '../../../ir/nodes.js';
import { partCount, partType } from '../../../ir/type-queries.js';
import { arrayOf, type Space, type Type } from '../../../ir/types.js';
import type { Span } from '../../../source/files.js';
import { perVertexMembers } from '../builtins/variables.js';
import { ALWAYS, SHADER4 } from '../language/gates.js';
import { spell } from '../language/type-names.js';
import { OUTERMOST, type VariableSymbol } from '../tree/tree.js';
import type { Checker, Name } from './checker.js';
import {
  checkInvariant,
  DESTINATION_FIELDS,
  destinationOf,
  inheritedQualifiers,
  isPerVertex,
  sizePerVertex,
  VARYING_GROUPS,
  varyingOf,
} from './interface.js';
import type { LayoutField } from './layout-qualifiers.js';
import { setMode } from './modes.js';
import { findBuiltin, undeclared, vertexMember } from './names.js';
import { allowOnly, type Qualifiers } from './qualifiers.js';
import type { Declarator } from './structs.js';
import { adoptLengths, isUnsized } from './types.js';

/** Gives an unsized array the type `type`, if that differs only in its length. Returns whether it did. */
export function resize(c: Checker, variable: VariableSymbol, type: Type, span: Span): boolean {
  if (!isUnsized(variable.type) || type.kind !== 'array' || type.element !== partType(variable.type, 0)) return false;
  if (type.length > 0) checkLength(c, variable, type.length, OUTERMOST, span);
  variable.type = type;
  return true;
}

function checkLength(c: Checker, variable: VariableSymbol, length: number, slot: number, span: Span): void {
  const { name, extents, global } = variable;
  const needed = extents?.get(slot) ?? 0;
  if (length < needed) c.error(span, `'${name}' cannot have ${length} elements: it was indexed with ${needed - 1}`);
  if (length > (global?.maxLength ?? length)) c.error(span, `'${name}' has at most ${global?.maxLength} elements`);
}

/** Applies the qualifiers of a redeclaration to a built-in variable, and returns its decorations. */
function qualify(c: Checker, variable: VariableSymbol, q: Qualifiers, fields: readonly LayoutField[]): Decorations {
  const global = variable.asGlobal;
  allowOnly(c, q, `'${variable.name}'`, VARYING_GROUPS, fields);
  if (q.invariant) checkInvariant(c, variable.space, q.span);
  if (q.precise) variable.flags |= Flag.precise;
  global.redeclared = true;
  return Object.assign(global.decorations, varyingOf(q));
}

/** The built-ins that may be redeclared, each with its gate and the layout qualifiers that it may take. */
const REDECLARABLE: [RegExp, string, LayoutField[]][] = [
  [/^gl_(TexCoord|ClipDistance|CullDistance|SampleMask|SampleMaskIn|FragData)$/, '110 es300', []],
  [/^gl_(Front|Back)?(Secondary)?Color$/, `130 ${SHADER4}`, []],
  [/IndicesEXT$/, 'mesh', []],
  [/^gl_FragCoord$/, '150 ARB_fragment_coord_conventions', ['origin_upper_left', 'pixel_center_integer']],
  [/^gl_FragDepth$/, '420 ARB_conservative_depth', ['depth']],
  [
    /^gl_(Position|PointSize|ClipVertex|FogFragCoord)$/,
    '410 ARB_separate_shader_objects EXT_separate_shader_objects',
    DESTINATION_FIELDS,
  ],
];

const OF_EXTENSIONS: (typeof REDECLARABLE)[number] = [/^gl_/, ALWAYS, []];

export function redeclareBuiltin(c: Checker, { word, type, qualifiers: q, span }: Declarator, space: Space): void {
  const name = word.text;
  const rule =
    REDECLARABLE.find(([names]) => names.test(name)) ??
    (c.extensions?.meanings(name).some(({ gate }) => c.has(gate)) ? OF_EXTENSIONS : undefined);
  const variable = rule && c.scopes.depth === 0 && c.has(rule[1]) ? findBuiltin(c, name, span) : undefined;
  if (!rule || variable?.kind !== 'variable')
    c.fail(span, `'${name}' is reserved, as all names that start with 'gl_' are`);
  const { redeclared } = variable.asGlobal;
  if (space !== variable.space) c.fail(span, `'${name}' is an ${variable.space}, and must be redeclared as one`);
  if (variable.type !== adoptLengths(type, variable.type) && !resize(c, variable, type, span))
    c.fail(span, `'${name}' is of type '${spell(variable.type)}'`);
  if (space === 'output' && c.redeclaredPerVertex.output && perVertexMembers().has(name)) {
    c.fail(span, `'${name}' belongs in the redeclaration of 'gl_PerVertex'`);
  }
  if (name === 'gl_FragCoord' || name === 'gl_FragDepth') {
    if (variable.uses > 0 && !redeclared) c.error(span, `'${name}' must be redeclared before it is used`);
    if (name === 'gl_FragDepth') setMode(c, 'depth', q.layout?.depth?.slice('depth_'.length) as Modes['depth'], span);
    else {
      setMode(c, 'originLowerLeft', !q.layout?.origin_upper_left, span);
      setMode(c, 'pixelCenterInteger', Boolean(q.layout?.pixel_center_integer), span);
    }
  }
  const decorations = qualify(c, variable, q, rule[2]);
  if (space === 'output') Object.assign(decorations, destinationOf(c, q, [{ qualifiers: q, type }]));
}

/** Adds a qualifier to an existing variable, as in `invariant x;` or `precise x;`. */
export function requalify(c: Checker, q: Qualifiers, { word, span }: Name): void {
  allowOnly(c, q, 'a variable that is declared already', ['invariant', 'precise']);
  if (!q.invariant && !q.precise) undeclared(c, word, span, 'the type ');
  const symbol = c.scopes.find(word) ?? findBuiltin(c, word.text, span) ?? undeclared(c, word, span);
  const variable = symbol.kind === 'member' ? symbol.block : symbol;
  if (variable.kind !== 'variable') c.fail(span, `'${word.text}' is not a variable`);
  if (c.scopes.depth > 0 && (q.invariant || variable.global))
    c.fail(span, 'this declaration belongs outside functions');
  if (symbol === variable && variable.uses > 0) c.pedantic(span, `'${word.text}' must be qualified before it is used`);
  if (q.precise) variable.flags |= Flag.precise;
  if (!q.invariant) return;
  checkInvariant(c, variable.space, span);
  if (variable.global) variable.global.decorations.invariant = true;
}

export function redeclarePerVertex(
  c: Checker,
  q: Qualifiers,
  space: 'input' | 'output',
  members: readonly Declarator[],
  instance: Declarator | undefined,
): void {
  const { span } = q;
  const arrayed = isPerVertex(c, q, space);
  const expected = !arrayed ? undefined : space === 'input' ? 'gl_in' : 'gl_out';
  if (!c.has('vertex tess_control tess_evaluation geometry') || (space === 'input' && !arrayed))
    c.fail(span, `this stage has no 'gl_PerVertex' ${space}`);
  if (instance?.word.text !== expected)
    c.fail(span, `this 'gl_PerVertex' ${expected ? `is named '${expected}[]'` : 'has no instance name'}`);
  if (c.redeclaredPerVertex[space]) c.fail(span, "'gl_PerVertex' can be redeclared only once");
  const isPart = ({ name }: VariableSymbol): boolean =>
    name === expected || (!expected && perVertexMembers().has(name));
  if (c.unit.globals.some((variable) => variable.space === space && isPart(variable))) {
    c.fail(span, "'gl_PerVertex' must be redeclared before any of its members is used or redeclared");
  }
  let vertices: VariableSymbol | undefined;
  if (instance) {
    const { type } = instance;
    if (type.kind !== 'array' || type.element.kind === 'array')
      c.fail(span, `'${expected}' is an array of one dimension`);
    vertices = findBuiltin(c, instance.word.text, span) as VariableSymbol;
    vertices.type = arrayOf(partType(vertices.type, 0), type.length);
    sizePerVertex(c, vertices);
  }
  redeclareMembers(c, q, 'gl_PerVertex', members, vertices);
  c.redeclaredPerVertex[space] = new Set(members.map(({ word }) => word.text));
}

/** Applies the lengths and qualifiers in a built-in block. `vertices` is the array of such blocks, if there is one. */
export function redeclareMembers(
  c: Checker,
  q: Qualifiers,
  block: string,
  members: readonly Declarator[],
  vertices: VariableSymbol | undefined,
): void {
  const { feedback, ...destination } = q.storage === 'out' ? destinationOf(c, q, members) : {};
  for (const [i, { word, type, span }] of members.entries()) {
    const member = (vertices?.asGlobal.split ?? perVertexMembers()).get(word.text);
    if (!member || !c.has(perVertexMembers().get(word.text)?.gate ?? ALWAYS))
      c.fail(span, `'${block}' has no member '${word.text}'`);
    const variable = vertices
      ? vertexMember(c, vertices, word.text, span)
      : (findBuiltin(c, word.text, span) as VariableSymbol);
    if (type !== adoptLengths(member.type, type)) c.fail(span, `'${word.text}' is of type '${spell(member.type)}'`);
    if (type.kind === 'array') checkLength(c, variable, type.length, 0, span);
    variable.type = vertices ? arrayOf(type, partCount(vertices.type)) : type;
    const decorations = qualify(c, variable, inheritedQualifiers(q, members[i]), DESTINATION_FIELDS);
    Object.assign(decorations, destination, feedback && c.feedback.captureAlone(feedback, i));
  }
}
