import { expect, it } from 'vitest';
import { stageMarkedIn } from '../../playground/stages.js';

it.each([
  ['vertex', 'void main() { gl_Position = vec4(0); }'],
  ['fragment', '// Needs gl_Position.\nvoid main() { gl_FragColor = vec4(0); }'],
  ['compute', 'layout(local_size_x = 8) in;'],
  ['geometry', 'void main() { gl_Position = vec4(0); EmitVertex(); }'],
  ['tess_control', 'layout(vertices = 3) out; void main() { gl_out[0].gl_Position = vec4(0); }'],
  ['tess_evaluation', 'void main() { gl_Position = gl_TessCoord.xyzz; }'],
  ['mesh', 'layout(local_size_x = 8) in; layout(triangles, max_vertices = 3, max_primitives = 1) out;'],
  ['miss', 'layout(location = 0) rayPayloadInEXT vec3 color;'],
  ['closest_hit', 'layout(location = 0) rayPayloadInEXT vec3 color; hitAttributeEXT vec2 uv;'],
  [undefined, 'out vec4 color; void main() { color = vec4(1); }'],
])('finds the stage %s', (stage, source) => {
  expect(stageMarkedIn(source)).toBe(stage);
});
