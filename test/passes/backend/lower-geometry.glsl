// pass: lower-geometry
// tidy: eliminate-dead-code
// tolerance: 1e-5
// Each function of vectors becomes dot products and componentwise arithmetic.
// stage: fragment
#version 450
layout(location = 0) in vec3 a;
layout(location = 1) in vec3 b;
layout(location = 0) out vec3 results[6];
void main() {
  results[0] = cross(a, b);
  results[1] = vec3(length(a), length(a.x), distance(a, b));
  results[2] = faceforward(a, b, a.zxy);
  results[3] = reflect(a, b);
  results[4] = refract(normalize(a), normalize(b), 1.2);
  results[5] = vec3(reflect(a.x, b.x), normalize(a.y), refract(a.z, b.z, 0.5));
}
