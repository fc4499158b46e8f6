// pass: lower-noperspective
// tolerance: 1e-5
// stage: vertex
#version 450
in vec4 position;
noperspective out vec2 screen;
void main() { gl_Position = vec4(position.xyz, position.w + 3.0); screen = position.xy; }
// stage: fragment
#version 450
noperspective in vec2 screen;
out vec4 color;
void main() { color = screen.xyxy; }
