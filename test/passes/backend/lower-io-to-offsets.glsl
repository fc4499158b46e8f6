// pass: lower-io-to-offsets
// tidy: eliminate-dead-code
// Constant indices go in the immediate, and dynamic ones in the offset. Built-ins stay.
// stage: fragment
#version 450
struct Light { vec2 place; vec3 tint; };
layout(location = 1) in Light lights[2];
layout(location = 5, component = 2) flat in ivec2 picks;
layout(location = 6) flat in dvec3 wide;
layout(location = 8) in mat2 frame;
layout(location = 0) out vec4 colors[2];
void main() {
  colors[0] = vec4(lights[picks.y & 1].tint, lights[1].place.y);
  colors[1] = vec4(frame * gl_FragCoord.xy, float(wide.z), interpolateAtOffset(lights[0].place, vec2(0.25)).x);
  colors[picks.x & 1][picks.y & 3] += lights[0].tint[picks.x & 1];
}
