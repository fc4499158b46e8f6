// prepare: assign-locations { apart: true }
// pass: guard-varyings { apart: true }
// Both names want location 0, so both are displaced, and a guard is declared beside them.
// stage: fragment
#version 450
in vec2 uv;
in vec2 texCoord;
out vec4 color;
void main() { color = vec4(uv, texCoord); }
