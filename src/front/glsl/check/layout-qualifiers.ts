/** The layout qualifiers (GLSL 4.60, section 4.4), and the versions and extensions that have each. */
import { ONLY_IN } from '../../../ir/conventions.js';
import type { Modes } from '../../../ir/interface.js';
import type { Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import * as gates from '../language/gates.js';
import { ANY_QUALIFIER_ORDER, type Gate } from '../language/gates.js';
import { isListed } from '../language/lists.js';
import { type Expr, Kind } from '../tree/tree.js';
import type { Checker } from './checker.js';
import { isIntegerScalar } from './types.js';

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
  max_primitives?: number;
  vertices?: number;
  invocations?: number;
  stream?: number;
  num_views?: number;
  xfb_buffer?: number;
  xfb_offset?: number;
  xfb_stride?: number;
  buffer_reference_align?: number;
  // The following qualifiers take no number. Each field holds the word that was written.
  packing?: 'shared' | 'packed' | 'std140' | 'std430' | 'scalar';
  order?: 'row_major' | 'column_major';
  format?: string;
  primitive?: string;
  spacing?: string;
  winding?: Modes['vertexOrder'];
  depth?: string;
  push_constant?: string;
  buffer_reference?: string;
  shaderrecordext?: string;
  point_mode?: string;
  origin_upper_left?: string;
  pixel_center_integer?: string;
  early_fragment_tests?: string;
}

export type LayoutField = keyof LayoutQualifiers;

const LOCATIONS = `330 es300 ARB_explicit_attrib_location ARB_separate_shader_objects EXT_separate_shader_objects
  ARB_explicit_uniform_location vulkan`;
const FORMATS = `rgba32f rgba16f rg32f rg16f r11f_g11f_b10f r32f r16f rgba16 rgb10_a2 rgba8 rg16 rg8 r16 r8 rgba16_snorm
  rgba8_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm rgb10_a2ui ${'rgba rg r'.replace(/\w+/g, '$&32i $&16i $&8i $&32ui $&16ui $&8ui')}`;

/** Each row has qualifiers, their gate, and the field that they share, if any. A trailing `=` takes a number. */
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
  ['num_views=', 'vertex&OVR_multiview'],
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

/** Vulkan GLSL lacks these qualifiers, so they are evidence of OpenGL. The `vulkan` dialect still accepts them. */
const OPENGL_ONLY = ['shared', 'packed', 'pixel_center_integer'];

export function addLayoutQualifier(
  c: Checker,
  q: { layout: LayoutQualifiers | undefined },
  written: string,
  value: Expr | undefined,
  span: Span,
): void {
  const name = c.language.es && c.language.dialect !== 'vulkan' ? written : written.toLowerCase();
  const { gate, field, takesNumber } =
    layoutWords.get(name) ??
    findLayoutWord(name) ??
    c.extensions?.layout(name) ??
    c.fail(span, `there is no layout qualifier '${written}'`);
  // An extension may allow a word of the core in more places.
  const wider = c.has(gate) ? gate : `${gate} ${c.extensions?.layout(name)?.gate ?? ''}`.trim();
  if (!c.has(wider)) c.fail(span, `'${name}' ${c.language.explain(wider)}`);
  if (OPENGL_ONLY.includes(name)) c.noteApi(ONLY_IN.opengl);
  else if (gate === 'vulkan') c.noteApi(ONLY_IN.vulkan);
  if (takesNumber !== (value !== undefined)) c.fail(span, `'${name}' ${takesNumber ? 'needs a' : 'takes no'} value`);
  if (value && (value.kind !== Kind.constant || !isIntegerScalar(value.type) || Number(value.detail) < 0)) {
    c.fail(value.span, `'${name}' must be a constant integer that is not negative`);
  }
  const limit = field === 'location' ? LIMITS.location : 2 ** 32 - 1;
  if (Number(value?.detail) > limit) c.fail(span, `this ${name} is past the limit of ${limit}`);
  q.layout ??= {};
  const layout = q.layout as Record<string, string | number | undefined>;
  const setting = value ? Number(value.detail) : name;
  if (layout[field] !== undefined && field !== 'packing' && field !== 'order') {
    c.require(`${ANY_QUALIFIER_ORDER} ${gates.ENHANCED_LAYOUTS} es300`, span, `repeating '${name}'`);
    if (field === 'primitive' && layout[field] !== setting) c.error(span, `'${name}' contradicts an earlier qualifier`);
  }
  layout[field] = setting;
}
