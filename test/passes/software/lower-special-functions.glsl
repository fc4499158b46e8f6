// pass: lower-special-functions { transcendentals: false, pack2x16: false }
// tolerance: 1e-5
// An exponential becomes a polynomial, and unpacking becomes shifts.
// stage: compute
#version 450
layout(binding = 0) buffer In { float x; uint word; };
layout(binding = 1) buffer Out { vec2 pair; float power; };
void main() {
  power = exp2(x);
  pair = unpackUnorm2x16(word * 0x1010101u);
}
