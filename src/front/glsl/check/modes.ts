/** Checks declarations that consist only of qualifiers, such as `layout(local_size_x = 8) in;`. */
import { isPerPrimitive } from '../../../interface/slots.js';
import type { Modes } from '../../../ir/interface.js';
import { type ArrayType, arrayOf, type Space } from '../../../ir/types.js';
import type { Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import { MAX } from '../builtins/declarations.js';
import { OUTERMOST, type Unit, type VariableSymbol } from '../tree/tree.js';
import type { BlockDefaults, Checker } from './checker.js';
import type { LayoutField, LayoutQualifiers } from './layout-qualifiers.js';
import { allowOnly, type Qualifiers } from './qualifiers.js';

const INPUT_VERTICES: Record<string, number> = {
  points: 1,
  lines: 2,
  lines_adjacency: 4,
  triangles: 3,
  triangles_adjacency: 6,
};
const OUTPUT_PRIMITIVES = ['points', 'line_strip', 'triangle_strip'];

/** The length of the arrays that have an element for each vertex or primitive, if it is known yet. */
export function vertexCount(
  { language, modes }: Pick<Unit, 'language' | 'modes'>,
  space: Space,
  array?: VariableSymbol,
): number | undefined {
  if (array && isPerPrimitive(array.type, array.asGlobal.decorations)) return modes.outputPrimitives;
  if (space === 'output') return modes.outputVertices;
  if (language.stage === 'fragment') return INPUT_VERTICES.triangles;
  return language.stage === 'geometry' ? INPUT_VERTICES[modes.inputPrimitive ?? ''] : MAX.patchVertices;
}

/** Sets the length of a per-vertex array, or returns an error message if it cannot have that length. */
export function fitVertexCount(variable: VariableSymbol, count: number): string | undefined {
  const { element, length } = variable.type as ArrayType;
  const needed = length || (variable.extents?.get(OUTERMOST) ?? 0);
  if (length > 0 ? length !== count : needed > count) {
    return `'${variable.name}' ${length ? 'has' : 'needs'} ${needed} elements, but there are ${count} ${isPerPrimitive(element, variable.asGlobal.decorations) ? 'primitives' : 'vertices'}`;
  }
  variable.type = arrayOf(element, count);
  return undefined;
}

export function setMode<K extends keyof Modes>(c: Checker, mode: K, value: Modes[K], span: Span): void {
  const earlier = c.unit.modes[mode];
  if (value === undefined) return;
  if (earlier !== undefined && earlier !== value)
    c.fail(span, `this contradicts the earlier declaration of '${earlier}'`);
  c.unit.modes[mode] = value;
}

function sizeVertexArrays(c: Checker, space: Space, span: Span): void {
  for (const variable of c.unit.globals) {
    const count = variable.global?.perVertex && variable.space === space && vertexCount(c.unit, space, variable);
    const error = count && fitVertexCount(variable, count);
    if (error) c.error(span, error);
  }
}

export function applyBlockLayout(defaults: BlockDefaults, { packing, order }: LayoutQualifiers = {}): BlockDefaults {
  return {
    packing: packing === 'shared' || packing === 'packed' ? 'std140' : (packing ?? defaults.packing),
    rowMajor: order ? order === 'row_major' : defaults.rowMajor,
  };
}

function declareLocalSize(c: Checker, layout: LayoutQualifiers, span: Span): void {
  const { localSize } = c;
  const written = [layout.local_size_x, layout.local_size_y, layout.local_size_z];
  const ids = [layout.local_size_x_id, layout.local_size_y_id, layout.local_size_z_id].map(
    (id, axis) => id ?? localSize.ids[axis],
  );
  if (written.includes(0)) c.fail(span, 'a workgroup size cannot be 0');
  // For Vulkan, glslang merges declarations that each give some of the axes.
  const merges = c.has('vulkan');
  const size = written.map((length, axis) => length ?? (merges ? localSize.size?.[axis] : undefined) ?? 1);
  if (localSize.size?.some((length, axis) => length !== size[axis] && !(merges && length === 1))) {
    c.fail(span, 'this contradicts the workgroup size declared earlier');
  }
  if (size[0] * size[1] * size[2] > LIMITS.workgroupSize)
    c.fail(span, `this workgroup has more than the limit of ${LIMITS.workgroupSize} invocations`);
  if (localSize.used && `${[size, ids]}` !== `${[localSize.size, localSize.ids]}`)
    c.fail(span, "this changes the workgroup size after 'gl_WorkGroupSize' is used");
  localSize.size = size;
  localSize.ids = ids;
}

const INPUT_FIELDS: LayoutField[] = ['primitive', 'invocations', 'spacing', 'winding', 'point_mode', 'num_views'];
const OUTPUT_FIELDS: LayoutField[] = [
  'primitive',
  'max_vertices',
  'max_primitives',
  'vertices',
  'stream',
  'xfb_buffer',
  'xfb_stride',
];
const LOCAL_SIZE_FIELDS = ['x', 'y', 'z', 'x_id', 'y_id', 'z_id'].map((axis) => `local_size_${axis}` as LayoutField);

function declareInputs(c: Checker, q: Qualifiers, layout: LayoutQualifiers): void {
  const { span } = q;
  const { primitive, invocations } = layout;
  const own: LayoutField[] = c.has('fragment') ? ['early_fragment_tests'] : c.has('compute') ? LOCAL_SIZE_FIELDS : [];
  allowOnly(c, q, "the stage's input", ['storage'], [...INPUT_FIELDS, ...own]);
  if (primitive && (primitive.endsWith('_strip') || c.has('mesh')))
    c.fail(span, `'${primitive}' is no input primitive`);
  if (invocations === 0) c.fail(span, "'invocations' cannot be 0");
  if (layout.num_views === 0) c.fail(span, "'num_views' cannot be 0");
  if (LOCAL_SIZE_FIELDS.some((field) => field in layout)) declareLocalSize(c, layout, span);
  setMode(c, 'inputPrimitive', primitive, span);
  setMode(c, 'invocations', invocations, span);
  setMode(c, 'views', layout.num_views, span);
  setMode(c, 'spacing', layout.spacing, span);
  setMode(c, 'vertexOrder', layout.winding, span);
  if (layout.point_mode) c.unit.modes.pointMode = true;
  if (layout.early_fragment_tests) c.unit.modes.earlyFragmentTests = true;
  if (primitive && c.has('geometry')) sizeVertexArrays(c, 'input', span);
}

function declareOutputs(c: Checker, q: Qualifiers, layout: LayoutQualifiers): void {
  const { span } = q;
  const { primitive, vertices } = layout;
  allowOnly(c, q, "the stage's output", ['storage'], OUTPUT_FIELDS);
  if (primitive && !c.has('mesh') && !(c.has('geometry') && OUTPUT_PRIMITIVES.includes(primitive)))
    c.fail(span, `'${primitive}' is no output primitive`);
  if (vertices === 0 || (vertices ?? 0) > MAX.patchVertices)
    c.fail(span, `a patch has 1 to ${MAX.patchVertices} vertices`);
  if (c.has('mesh') && (layout.max_vertices === 0 || layout.max_primitives === 0))
    c.fail(span, 'a mesh needs room for at least one vertex and one primitive');
  setMode(c, 'outputPrimitive', primitive, span);
  setMode(c, 'outputVertices', vertices ?? layout.max_vertices, span);
  setMode(c, 'outputPrimitives', layout.max_primitives, span);
  c.stream = layout.stream ?? c.stream;
  c.feedback.declareDefaults(q);
  if (vertices || c.has('mesh')) sizeVertexArrays(c, 'output', span);
}

export function declareDefaults(c: Checker, q: Qualifiers): void {
  const { storage, layout = {}, span } = q;
  if (c.scopes.depth > 0) c.fail(span, 'this declaration belongs outside functions');
  c.extensions?.declareModes(c, q);
  if (storage === 'in') declareInputs(c, q, layout);
  else if (storage === 'out') declareOutputs(c, q, layout);
  else if (storage === 'uniform' || storage === 'buffer') {
    allowOnly(c, q, `the default for '${storage}' blocks`, ['storage'], ['packing', 'order']);
    c.blockDefaults[storage] = applyBlockLayout(c.blockDefaults[storage], layout);
  } else if (storage || !q.layout || Object.keys(layout).length > 0) c.fail(span, 'these qualifiers declare nothing');
}
