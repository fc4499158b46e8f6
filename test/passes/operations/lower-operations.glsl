// pass: lower-operations { ...profiles.cpu, flooredMod: false, carry: false }
// tolerance: 1e-5
// Only the operations that the target lacks are rewritten: bitCount stays.
// stage: compute
#version 450
layout(binding = 0) buffer In { float x; uint a, b; };
layout(binding = 1) buffer Out { float rest; uint sum, carry; int count; };
void main() {
  rest = mod(x, 0.75);
  sum = uaddCarry(a << 24, b << 24, carry);
  count = bitCount(a);
}
