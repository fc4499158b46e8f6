// Whole loads and stores of what has another type in a buffer: structs, arrays, row-major matrices and bools.
#version 450
struct Inner { bvec2 flags; uint words[2]; };
struct Outer { bool on; Inner inner[2]; mat2 turn; };
layout(std140, binding = 0) readonly buffer In { uint pick; layout(row_major) Outer given; };
layout(std430, binding = 1) buffer Out { Outer copy; Outer changed; Inner same; uint parts[4]; };

Outer toggled(Outer value) {
  value.on = !value.on;
  value.inner[pick & 1u].flags = not(value.inner[0].flags);
  value.turn[1] = value.turn[pick & 1u].yx;
  return value;
}

void main() {
  copy = given;
  changed = toggled(copy);
  same = changed.inner[1];
  Outer again = given;
  parts = uint[](again.inner[1].words[pick & 1u], uint(again.inner[1].flags.y), uint(again.on), uint(copy.inner[0].flags[pick & 1u]));
}
