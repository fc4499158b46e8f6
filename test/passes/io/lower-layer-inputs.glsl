// pass: lower-layer-inputs
// given: { gl_Layer: 0, gl_ViewportIndex: 0 }
// The only layer and the only viewport have the number 0.
// stage: fragment
#version 450
out ivec3 numbers;
void main() { numbers = ivec3(gl_Layer, gl_ViewportIndex, 1); }
