/** Qualifiers as they are written. What they may stand on is for each kind of declaration to say. */
import type { Modes } from '../../../ir/interface.js';
import { NONE } from '../../../ir/nodes.js';
import { F32, I32, type Precision, type Type, type Varying } from '../../../ir/types.js';
import type { Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import * as gates from '../language/gates.js';
import { ANY_QUALIFIER_ORDER, type Gate } from '../language/gates.js';
import { isListed } from '../language/lists.js';
import { spell } from '../language/type-names.js';
import { type Expr, Kind } from '../tree.js';
import type { Checker } from './checker.js';
import { innermostElement, isIntegerScalar, isNumeric } from './types.js';

export interface LayoutQualifiers {
  location?: number;
  component?: number;
  index?: number;
  set?: number;
  binding?: number;
  offset?: number;
  align?: number;
  constant_id?: number;
  input_attachment_index?: number;
  local_size_x?: number;
  local_size_y?: number;
  local_size_z?: number;
  local_size_x_id?: number;
  local_size_y_id?: number;
  local_size_z_id?: number;
  max_vertices?: number;
  vertices?: number;
  invocations?: number;
  stream?: number;
  num_views?: number;
  xfb_buffer?: number;
  xfb_offset?: number;
  xfb_stride?: number;
  // Of these the value is the word that was written.
  packing?: 'shared' | 'packed' | 'std140' | 'std430' | 'scalar';
  order?: 'row_major' | 'column_major';
  format?: string;
  primitive?: string;
  spacing?: string;
  winding?: Modes['vertexOrder'];
  depth?: string;
  push_constant?: string;
  point_mode?: string;
  origin_upper_left?: string;
  pixel_center_integer?: string;
  early_fragment_tests?: string;
}

export type LayoutField = keyof LayoutQualifiers;

export class Qualifiers {
  storage: 'in' | 'out' | 'inout' | 'attribute' | 'varying' | 'uniform' | 'buffer' | 'shared' | undefined = undefined;
  const: 'const' | undefined = undefined;
  interpolation: Varying['interpolation'] = undefined;
  auxiliary: 'centroid' | 'sample' | 'patch' | undefined = undefined;
  invariant: 'invariant' | undefined = undefined;
  precise: 'precise' | undefined = undefined;
  precision: 'lowp' | 'mediump' | 'highp' | undefined = undefined;
  memory: string[] | undefined = undefined;
  layout: LayoutQualifiers | undefined = undefined;
  /** A bit for each of `GROUPS` that is present. */
  ranks = 0;

  constructor(readonly span: Span) {}
}

/** In the order that older versions insist on. */
const GROUPS = ['precise', 'invariant', 'interpolation', 'auxiliary', 'const', 'storage', 'precision'] as const;
export type QualifierGroup = (typeof GROUPS)[number] | 'memory';

const GROUP_WORDS = [
  'precise',
  'invariant',
  'smooth flat noperspective',
  'centroid sample patch',
  'const',
  'in out inout attribute varying uniform buffer shared',
  'lowp mediump highp',
];
const RANKS = new Map(GROUP_WORDS.flatMap((words, rank) => words.split(' ').map((word) => [word, rank] as const)));

export function addQualifier(c: Checker, q: Qualifiers, word: string, span: Span): void {
  const rank = RANKS.get(word);
  if (rank === undefined) {
    if (word === 'nonuniformEXT') c.unit.modes.nonUniformResources = true;
    else q.memory = [...(q.memory ?? []), word];
    return;
  }
  const group = GROUPS[rank];
  const earlier = q[group];
  if (q.ranks >> rank > 1) c.require(ANY_QUALIFIER_ORDER, span, `'${word}' at this place among the qualifiers`);
  q.ranks |= 1 << rank;
  if (earlier) c.error(span, earlier === word ? `'${word}' is repeated` : `'${word}' cannot go with '${earlier}'`);
  else (q as Record<typeof group, string | undefined>)[group] = word;
}

const LOCATIONS = `330 es300 ARB_explicit_attrib_location ARB_separate_shader_objects EXT_separate_shader_objects
  ARB_explicit_uniform_location vulkan`;
const FORMATS = `rgba32f rgba16f rg32f rg16f r11f_g11f_b10f r32f r16f rgba16 rgb10_a2 rgba8 rg16 rg8 r16 r8 rgba16_snorm
  rgba8_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm rgb10_a2ui ${'rgba rg r'.replace(/\w+/g, '$&32i $&16i $&8i $&32ui $&16ui $&8ui')}`;

/** Words, their gate, and the field that they are one choice for. A word that ends in `=` takes a number. */
const LAYOUT_WORDS: [string, Gate, LayoutField?][] = [
  ['location=', LOCATIONS],
  ['index=', '330 ARB_explicit_attrib_location EXT_blend_func_extended'],
  ['component= align= xfb_buffer= xfb_offset= xfb_stride=', `${gates.ENHANCED_LAYOUTS} vulkan`],
  ['binding=', `${gates.PACK_420} ${gates.ATOMIC_COUNTERS} ${gates.STORAGE_BLOCKS} ${gates.IMAGES} vulkan`],
  ['offset=', `${gates.ENHANCED_LAYOUTS} ${gates.ATOMIC_COUNTERS} vulkan`],
  ['set= input_attachment_index= push_constant', 'vulkan'],
  ['constant_id= local_size_x_id= local_size_y_id= local_size_z_id=', 'vulkan 330'],
  ['local_size_x= local_size_y= local_size_z=', 'compute'],
  ['max_vertices=', 'geometry'],
  ['invocations=', 'geometry&400 geometry&es310 geometry&ARB_gpu_shader5'],
  ['stream=', 'geometry&400 geometry&ARB_gpu_shader5'],
  ['vertices=', 'tess_control'],
  ['num_views=', 'OVR_multiview'],
  ['shared packed std140', gates.UNIFORM_BLOCKS, 'packing'],
  ['std430', `${gates.STORAGE_BLOCKS} vulkan`, 'packing'],
  ['scalar', 'EXT_scalar_block_layout', 'packing'],
  ['row_major column_major', gates.UNIFORM_BLOCKS, 'order'],
  [FORMATS, gates.IMAGES, 'format'],
  ['points lines lines_adjacency triangles_adjacency line_strip triangle_strip', 'geometry', 'primitive'],
  ['triangles', 'geometry tess_evaluation', 'primitive'],
  ['quads isolines', 'tess_evaluation', 'primitive'],
  ['equal_spacing fractional_even_spacing fractional_odd_spacing', 'tess_evaluation', 'spacing'],
  ['cw ccw', 'tess_evaluation', 'winding'],
  ['point_mode', 'tess_evaluation'],
  ['depth_any depth_greater depth_less depth_unchanged', '420 ARB_conservative_depth', 'depth'],
  ['origin_upper_left pixel_center_integer', '150 ARB_fragment_coord_conventions'],
  ['early_fragment_tests', gates.IMAGES],
];

interface LayoutWord {
  readonly gate: Gate;
  readonly field: LayoutField;
  readonly takesNumber: boolean;
}

const layoutWords = new Map<string, LayoutWord>();

function findLayoutWord(name: string): LayoutWord | undefined {
  for (const [words, gate, field = name as LayoutField] of LAYOUT_WORDS) {
    const takesNumber = isListed(`${name}=`, words);
    if (takesNumber || isListed(name, words)) layoutWords.set(name, { gate, field, takesNumber });
  }
  return layoutWords.get(name);
}

export function addLayoutQualifier(
  c: Checker,
  q: Qualifiers,
  written: string,
  value: Expr | undefined,
  span: Span,
): void {
  const name = c.language.es ? written : written.toLowerCase();
  const { gate, field, takesNumber } =
    layoutWords.get(name) ?? findLayoutWord(name) ?? c.fail(span, `there is no layout qualifier '${written}'`);
  if (!c.has(gate)) c.fail(span, `'${name}' ${c.language.explain(gate)}`);
  if (gate === 'vulkan') c.requireApi(gate, span, `'${name}'`);
  if (takesNumber !== (value !== undefined)) c.fail(span, `'${name}' ${takesNumber ? 'needs a' : 'takes no'} value`);
  if (value && (value.kind !== Kind.constant || !isIntegerScalar(value.type) || Number(value.detail) < 0)) {
    c.fail(value.span, `'${name}' must be a constant integer that is not negative`);
  }
  const limit = field === 'location' ? LIMITS.location : 2 ** 32 - 1;
  if (Number(value?.detail) > limit) c.fail(span, `this ${name} is past the limit of ${limit}`);
  q.layout ??= {};
  const layout = q.layout as Record<LayoutField, string | number | undefined>;
  const setting = value ? Number(value.detail) : name;
  if (layout[field] !== undefined && field !== 'packing' && field !== 'order') {
    c.require(`${ANY_QUALIFIER_ORDER} ${gates.ENHANCED_LAYOUTS} es300`, span, `repeating '${name}'`);
    if (field === 'primitive' && layout[field] !== setting) c.error(span, `'${name}' contradicts an earlier qualifier`);
  }
  layout[field] = setting;
}

/** Reports each qualifier that is not among those that `what` may have. */
export function allowOnly(
  c: Checker,
  q: Qualifiers,
  what: string,
  groups: readonly QualifierGroup[],
  fields: readonly LayoutField[] = NONE,
): void {
  if (!q.layout && !q.memory && q.ranks === 0) return;
  for (let rank = 0; rank < GROUPS.length; rank++) {
    if (q.ranks & (1 << rank) && !groups.includes(GROUPS[rank])) refuse(c, q, what, q[GROUPS[rank]] as string);
  }
  if (q.memory && !groups.includes('memory')) refuse(c, q, what, q.memory[0]);
  let field: LayoutField;
  for (field in q.layout) {
    if (fields.includes(field)) continue;
    const value = q.layout?.[field];
    refuse(c, q, what, typeof value === 'string' ? value : field);
  }
}

function refuse(c: Checker, q: Qualifiers, what: string, word: string): void {
  c.error(q.span, `${what} cannot be qualified with '${word}'`);
}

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

/** Undefined for high precision, which is what the IR assumes. */
export function precisionOf(c: Checker, q: Qualifiers, type: Type, span: Span): Precision | undefined {
  const { es, dialect } = c.language;
  if (!q.precision && !es && c.scopes.defaultPrecision(F32) === undefined) return undefined;
  const key = precisionClass(type);
  if (!key) {
    if (q.precision) c.error(q.span, `'${spell(type)}' cannot have a precision`);
    return undefined;
  }
  const precision = q.precision
    ? PRECISIONS[q.precision]
    : (c.scopes.defaultPrecision(key) ?? initialPrecision(c, key, span));
  // A 64-bit number may be lowered to words, which need all their bits.
  const isLong = key.kind === 'scalar' && key.bits === 64;
  if (precision === 'high' || isLong || (!es && dialect === 'opengl')) return undefined;
  c.program.relaxed = true;
  return precision;
}

function initialPrecision(c: Checker, key: Type, span: Span): Precision {
  const { es, stage } = c.language;
  if (!es || (key !== F32 && key !== I32 && key.kind !== 'image')) return 'high';
  if (key.kind !== 'image' && stage !== 'fragment') return 'high';
  if (key === I32) return 'medium';
  const name = spell(key);
  if (/^sampler(2D|Cube|ExternalOES)$/.test(name)) return 'low';
  if (name === 'sampler2DShadow' && c.has('EXT_shadow_samplers')) return 'low';
  c.error(span, `'${name}' has no default precision in this shader`, `add 'precision highp ${name};'`);
  c.scopes.setDefaultPrecision(key, 'high');
  return 'high';
}
