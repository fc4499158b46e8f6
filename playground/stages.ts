/** GLSL does not state its stage, but nearly every shader uses a word that only one stage has. */
import type { Stage } from '../src/ir/interface.js';
import { blankOut, commentRanges } from '../src/source/comments.js';

/** The first row that fits counts, so a stage comes before those whose words it shares. */
const MARKS: [Stage, RegExp][] = [
  ['intersection', /\breportIntersectionEXT\b/],
  ['any_hit', /\b(ignoreIntersection|terminateRay)EXT\b/],
  ['callable', /\bcallableDataInEXT\b/],
  [
    'closest_hit',
    /\b(hitAttribute|gl_HitT|gl_HitKind|gl_InstanceCustomIndex|gl_(ObjectToWorld|WorldToObject)\w*)EXT\b/,
  ],
  ['miss', /\brayPayloadInEXT\b/],
  ['ray_generation', /\b(traceRay|rayPayload|gl_LaunchID)EXT\b/],
  ['task', /\bEmitMeshTasksEXT\b/],
  ['mesh', /\b(SetMeshOutputsEXT|max_primitives)\b/],
  ['compute', /\b(local_size_[xyz](_id)?|gl_(Global|Local)Invocation(ID|Index)|gl_WorkGroupID)\b/],
  ['geometry', /\b(Emit(Stream)?Vertex|max_vertices)\b/],
  ['tess_evaluation', /\bgl_TessCoord\b/],
  ['tess_control', /\bgl_out\b|\blayout\s*\(\s*vertices\b/],
  ['vertex', /\b(gl_(Position|PointSize|Vertex|VertexID|VertexIndex)|attribute)\b/],
  ['fragment', /\b(gl_(Frag\w+|PointCoord|FrontFacing)|mainImage|discard|dFd[xy]|fwidth)\b/],
];

export function stageMarkedIn(source: string): Stage | undefined {
  const code = blankOut(source, commentRanges(source, false));
  return MARKS.find(([, mark]) => mark.test(code))?.[0];
}
