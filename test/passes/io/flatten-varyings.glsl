// pass: flatten-varyings
// changes: The varying is not interpolated.
// stage: vertex
#version 450
in vec4 position;
#ifdef AFTER
flat
#endif
out float frame;
void main() { gl_Position = position; frame = position.x; }
// stage: fragment
#version 450
#ifdef AFTER
flat
#endif
in float frame;
out vec4 color;
void main() { color = vec4(frame); }
