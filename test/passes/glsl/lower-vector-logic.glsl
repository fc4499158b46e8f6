// pass: lower-vector-logic
// A select on integers is done for each component. One on floats stays, since it is a mix.
// stage: compute
#version 450
layout(binding = 0) buffer In { ivec2 a, b; vec2 x, y; };
layout(binding = 1) buffer Out { ivec2 least; vec2 picked; };
void main() {
  least = mix(a, b, lessThan(b, a));
  picked = mix(x, y, lessThan(b, a));
}
