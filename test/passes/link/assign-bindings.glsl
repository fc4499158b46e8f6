// pass: assign-bindings { linking: {} }
// Camera gets in both stages the binding that one of them gives it. The others take the lowest free ones.
// stage: vertex
#version 450
uniform Camera { vec4 eye; };
uniform Model { vec4 offset; };
void main() { gl_Position = vec4(eye.xyz + offset.xyz, 1.0); }
// stage: fragment
#version 450
layout(binding = 1) uniform Camera { vec4 eye; };
uniform Material { vec4 tint; };
out vec4 color;
void main() { color = eye * tint; }
