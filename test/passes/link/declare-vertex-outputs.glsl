// pass: declare-vertex-outputs { vertexStage: () => ({ outputs: ['fog', 'depth'].map((name) => ({ name, type: F32, decorations: {} })) }) }
// The fragment shader gains the vertex shader's `depth`, and loses `unused`, which that does not have.
// stage: fragment
#version 450
in float fog;
in float unused;
out vec4 color;
void main() { color = vec4(fog); }
