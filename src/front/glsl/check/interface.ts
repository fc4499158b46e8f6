/** The rules for inputs, outputs and resources that apply to both variables and block members. */

import { hasVaryings, isArrayed } from '../../../interface/slots.js';
import { aShader, type Decorations, type Stage } from '../../../ir/interface.js';
import { Flag, NONE } from '../../../ir/nodes.js';
import { Reach } from '../../../ir/op.js';
import { isScalarOrVector, partCount, scalarOf } from '../../../ir/type-queries.js';
import { innermostElement, type Precision, type Space, type Type, type Varying } from '../../../ir/types.js';
import type { Span } from '../../../source/files.js';
import { MAX } from '../builtins/declarations.js';
import { FULL_INTEGERS, SHADER4 } from '../language/gates.js';
import { spell } from '../language/type-names.js';
import type { VariableSymbol } from '../tree/tree.js';
import type { Checker } from './checker.js';
import type { Part } from './feedback.js';
import type { LayoutField } from './layout-qualifiers.js';
import { fitVertexCount, vertexCount } from './modes.js';
import { type QualifierGroup, Qualifiers } from './qualifiers.js';
import { type Declarator, isPrecise } from './structs.js';
import { Holds, holds, isNumeric } from './types.js';

const VARYING_LOCATIONS = '410 es310 ARB_separate_shader_objects EXT_separate_shader_objects vulkan';
export const DESTINATION_FIELDS: LayoutField[] = ['stream', 'xfb_buffer', 'xfb_offset', 'xfb_stride'];
export const VARYING_FIELDS: LayoutField[] = ['location', 'component', ...DESTINATION_FIELDS];
export const VARYING_GROUPS: QualifierGroup[] = [
  'storage',
  'interpolation',
  'auxiliary',
  'invariant',
  'precise',
  'precision',
];

export function flagsOf(c: Checker, q: Qualifiers, type: Type, precision: Precision | undefined): Flag {
  const relaxed = precision === 'medium' ? Flag.mediump : precision === 'low' ? Flag.lowp : Flag.none;
  // In SPIR-V a local lasts as long as its function, so the promise of one in an inner scope is dropped.
  const isRestrict = type.kind === 'address' && hasMemory(q, 'restrict') && c.scopes.depth <= 1;
  return relaxed | (isPrecise(c, q, type) ? Flag.precise : Flag.none) | (isRestrict ? Flag.restrict : Flag.none);
}

/** Returns the qualifiers of a member of an input or output block, including those inherited from the block. */
export function inheritedQualifiers(block: Qualifiers, { qualifiers: q, span }: Declarator): Qualifiers {
  const inherited = Object.assign(new Qualifiers(span), q);
  inherited.interpolation ??= block.interpolation;
  inherited.auxiliary ??= block.auxiliary;
  inherited.invariant ??= block.invariant;
  inherited.precise ??= block.precise;
  inherited.span ||= span;
  return inherited;
}

export function varyingOf({ layout, interpolation, auxiliary, invariant }: Qualifiers): Varying {
  const varying: Varying = {};
  if (layout?.location !== undefined) varying.location = layout.location;
  if (layout?.component !== undefined) varying.component = layout.component;
  if (interpolation) varying.interpolation = interpolation === 'pervertexEXT' ? 'pervertex' : interpolation;
  if (auxiliary === 'centroid' || auxiliary === 'sample') varying.sampling = auxiliary;
  if (invariant) varying.invariant = true;
  if (auxiliary === 'patch') varying.patch = true;
  if (auxiliary === 'perprimitiveEXT') varying.perPrimitive = true;
  return varying;
}

/** Returns an output's stream and transform feedback decorations. `parts` are its members, or the output itself. */
export function destinationOf(c: Checker, q: Qualifiers, parts: readonly Part[]): Decorations {
  const destination: Decorations = {};
  const stream = q.layout?.stream ?? c.stream;
  const feedback = c.feedback.capture(q, parts);
  if (stream) destination.stream = stream;
  if (feedback) destination.feedback = feedback;
  return destination;
}

export function hasMemory(q: Qualifiers, word: string): boolean {
  return q.memory?.includes(word) ?? false;
}

/** The qualifiers that share memory with less or more than the queue family, which is what `coherent` reaches. */
const REACHES: Readonly<Record<string, Reach | undefined>> = {
  nonprivate: Reach.invocation,
  subgroupcoherent: Reach.subgroup,
  workgroupcoherent: Reach.workgroup,
  devicecoherent: Reach.device,
};

/** `nonprivate` counts as coherent, because other invocations may see such an access after a barrier. */
export function reachOf(memory: readonly string[] = NONE): Reach {
  const reach = (word: string): Reach => REACHES[word] ?? (/coherent|volatile/.test(word) ? Reach.queueFamily : 0);
  return Math.max(Reach.unstated, ...memory.map(reach));
}

export function decorationsOf(q: Qualifiers): Decorations {
  const { layout, memory } = q;
  const decorations: Decorations = varyingOf(q);
  if (layout?.set !== undefined) decorations.set = layout.set;
  if (layout?.binding !== undefined) decorations.binding = layout.binding;
  if (layout?.index !== undefined) decorations.index = layout.index;
  if (layout?.input_attachment_index !== undefined) decorations.attachment = layout.input_attachment_index;
  return memory ? Object.assign(decorations, accessOf([q])) : decorations;
}

/** The memory qualifiers of a variable, or those that a block has from its members and as a `whole`. */
export function accessOf(parts: readonly Qualifiers[], whole?: Qualifiers): Decorations {
  const access: Decorations = {};
  if (!whole?.memory && parts.length > 0 && parts.every((q) => !q.memory)) return access;
  for (const word of ['readonly', 'writeonly', 'restrict', 'nontemporal'] as const)
    if (parts.every((q) => hasMemory(q, word))) access[word] = true;
  const reach = reachOf([...new Set([whole, ...parts].flatMap((q) => q?.memory ?? []))]);
  if (reach) Object.assign(access, { coherent: true, reach: reach === Reach.queueFamily ? undefined : reach });
  if (parts.some((q) => hasMemory(q, 'volatile'))) access.volatile = true;
  return access;
}

/** Whether values in the space pass between two shaders, and not to or from the API. */
export function isVarying({ language: { stage } }: Checker, space: Space): boolean {
  return space === 'input' ? stage !== 'vertex' : space === 'output' && stage !== 'fragment';
}

export function checkInvariant(c: Checker, space: Space, span: Span): void {
  const allowed =
    space === 'output' ? isVarying(c, space) || c.has('130 es100') : isVarying(c, space) && !c.has('es300');
  if (!allowed) c.error(span, "only what passes from this shader to the next can be 'invariant'");
}

function checkVertexInput(c: Checker, type: Type, span: Span): void {
  if (holds(type, Holds.struct)) c.error(span, 'a vertex input cannot be a struct');
  if (holds(type, Holds.array)) c.require('150', span, 'an array as a vertex input');
  if (holds(type, Holds.double)) c.require('410 ARB_vertex_attrib_64bit', span, 'a double as a vertex input');
}

function checkFragmentOutput(c: Checker, type: Type, span: Span): void {
  const element = innermostElement(type);
  const nested = c.language.es && type.kind === 'array' && type.element !== element;
  if (!isNumeric(element) || element.kind === 'matrix' || scalarOf(element).bits === 64 || nested) {
    c.error(span, `a fragment output cannot be of type '${spell(type)}'`);
  }
}

/** Checks a `component` qualifier. A location has four components, and a 64-bit number takes two. */
function checkComponent(c: Checker, first: number, type: Type, span: Span): void {
  const element = innermostElement(type);
  if (!isScalarOrVector(element)) {
    c.error(span, `'${spell(type)}' cannot have a 'component'`);
    return;
  }
  const width = element.scalar.bits === 64 ? 2 : 1;
  if (first % width !== 0 || first + element.length * width > 4)
    c.error(span, `'${spell(element)}' does not fit in a location from component ${first}`);
}

/** The qualifiers that only the outputs of one stage and the inputs of another may have. */
const ONLY_BETWEEN: Readonly<Record<string, readonly Stage[] | undefined>> = {
  patch: ['tess_control', 'tess_evaluation'],
  perprimitiveEXT: ['mesh', 'fragment'],
};

/** Checks an input or output. For a per-vertex array, `type` is the element type. */
export function checkInputOrOutput(
  c: Checker,
  q: Qualifiers,
  space: Space,
  type: Type,
  span: Span,
  inBlock = false,
): void {
  const what = `an ${space}`;
  const { stage, es } = c.language;
  if (!hasVaryings(stage, space)) c.fail(span, `${aShader(stage)} has no ${space}s of its own`);
  if (holds(type, Holds.bool | Holds.opaque | Holds.reference))
    c.error(span, `${what} cannot be of type '${spell(type)}'`);
  if (holds(type, Holds.integer)) c.require(FULL_INTEGERS, span, `an integer as ${what}`);
  if (q.invariant) checkInvariant(c, space, q.span);
  const stages = ONLY_BETWEEN[q.auxiliary ?? ''];
  if (stages && stage !== stages[space === 'output' ? 0 : 1])
    c.error(q.span, `${what} of ${aShader(stage)} cannot be '${q.auxiliary}'`);
  if (q.layout?.component !== undefined) checkComponent(c, q.layout.component, type, q.span);
  if ((q.layout?.index ?? 0) > 1) c.error(q.span, "'index' must be 0 or 1");
  if (q.layout?.index && q.layout.location === undefined) c.error(q.span, "'index' needs a 'location'");
  const { stream, xfb_buffer, xfb_offset, xfb_stride } = q.layout ?? {};
  if (space === 'input' && (xfb_buffer ?? xfb_offset ?? xfb_stride) !== undefined)
    c.error(q.span, 'transform feedback captures only outputs');
  if (stream !== undefined && (space === 'input' || stream >= MAX.vertexStreams)) {
    c.error(q.span, `only outputs have streams, numbered from 0 to ${MAX.vertexStreams - 1}`);
  }
  if (!isVarying(c, space)) {
    const word = q.interpolation ?? q.auxiliary;
    if (word) c.error(q.span, `a ${stage} ${space} cannot be qualified with '${word}'`);
    (space === 'input' ? checkVertexInput : checkFragmentOutput)(c, type, span);
    return;
  }
  if (q.layout?.location !== undefined) {
    c.require(VARYING_LOCATIONS, q.span, 'a location on a varying');
  }
  if (q.interpolation && q.storage === 'varying' && !c.has(SHADER4))
    c.error(q.span, `'${q.interpolation}' goes with 'in' or 'out', not with 'varying'`);
  if (holds(type, Holds.struct)) c.require('150 es300', span, `a struct as ${what}`);
  if (es && !inBlock && isNested(type)) c.error(span, `in GLSL ES, ${what} cannot nest arrays or structs`);
  const isInterpolated = q.interpolation !== 'flat' && q.interpolation !== 'pervertexEXT';
  if (stage === 'fragment' && isInterpolated && holds(type, Holds.integer | Holds.double)) {
    c.error(span, `'${spell(type)}' cannot be interpolated`, "declare the input 'flat'");
  }
}

function isNested(type: Type): boolean {
  const parts =
    type.kind === 'array' ? [type.element] : type.kind === 'struct' ? type.members.map((member) => member.type) : [];
  return parts.some((part) => holds(part, Holds.array | Holds.struct));
}

export function isPerVertex({ language: { stage } }: Checker, q: Qualifiers, space: Space): boolean {
  if (q.auxiliary === 'patch') return false;
  if (q.interpolation === 'pervertexEXT') return space === 'input';
  return (space === 'input' || space === 'output') && isArrayed(stage, space);
}

/** Marks a variable as a per-vertex array, and sets or checks its length if the vertex count is known. */
export function sizePerVertex(c: Checker, variable: VariableSymbol): void {
  const { name, type, space, span } = variable;
  if (type.kind !== 'array') c.fail(span, `'${name}' must be an array, with an element for each vertex`);
  variable.asGlobal.perVertex = true;
  const arrays = c.unit.globals.filter(
    (other) => other.global?.perVertex && other.space === space && !other.global.split,
  );
  const declared = arrays.map((other) => partCount(other.type)).find(Boolean);
  const isPatchInput = space === 'input' && !c.has('geometry');
  if (isPatchInput && type.length > 0 && c.language.api === 'vulkan') return;
  const count = vertexCount(c.unit, space, variable) ?? (type.length > 0 && !c.has('mesh') ? declared : undefined);
  const error = count && fitVertexCount(variable, count);
  if (error) c.error(span, error);
}
