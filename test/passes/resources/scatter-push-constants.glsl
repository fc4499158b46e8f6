// pass: scatter-push-constants
// Each member becomes a uniform that is named after the instance.
// stage: vertex
#version 450
layout(push_constant) uniform Draw { vec4 shift; float weights[2]; } draw;
void main() { gl_Position = draw.shift * draw.weights[1]; }
