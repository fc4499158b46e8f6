// pass: restrict-access
// What the vertex shader reads is read-only in both stages, and an image of this format is only written.
// stage: vertex
#version 450
layout(binding = 0) buffer Shared { vec4 shift; };
void main() { gl_Position = shift; }
// stage: fragment
#version 450
layout(binding = 0) buffer Shared { vec4 shift; };
layout(binding = 1) buffer Own { vec4 tint; };
layout(binding = 2, rgba16f) uniform image2D canvas;
void main() { imageStore(canvas, ivec2(gl_FragCoord.xy), shift + tint); }
