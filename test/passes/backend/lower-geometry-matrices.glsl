// pass: lower-geometry
// tidy: simplify
// tidy: eliminate-dead-code
// tolerance: 1e-4
// Matrices are only built and taken apart. They are not square, so that rows cannot pass for columns.
// stage: fragment
#version 450
layout(location = 0) in mat2x3 m;
layout(location = 2) in vec3 v;
layout(location = 0) out vec3 results[5];
void main() {
  mat2 square = transpose(m) * m + mat2(1.0);
  results[0] = m * v.xy;
  results[1] = vec3(v * m, determinant(square));
  results[2] = vec3(inverse(square) * v.yz, 0.0);
  results[3] = (m * v.z - outerProduct(v, v.zx))[1];
}
