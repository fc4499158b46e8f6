// pass: lower-numbers { ...profiles.cpu, float64: false }
// A double is held as its bits in a 64-bit integer.
// stage: compute
#version 450
layout(binding = 0) buffer In { float x; };
layout(binding = 1) buffer Out { double negated; };
void main() { negated = -double(x); }
