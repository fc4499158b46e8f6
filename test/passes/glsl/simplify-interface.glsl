// pass: simplify-interface { noPerspective: false }
// tolerance: 1e-5
// A block is split, and a varying without perspective is scaled by w at both ends.
// stage: vertex
#version 330
in vec4 position;
out Surface { vec2 uv; } surface;
noperspective out float along;
void main() {
  gl_Position = vec4(position.xyz, abs(position.w) + 0.5);
  surface.uv = position.xy;
  along = position.z;
}
// stage: fragment
#version 330
in Surface { vec2 uv; } surface;
noperspective in float along;
out vec4 color;
void main() { color = vec4(surface.uv, along, 1); }
