// Run-time indices into constants, computed matrices, results of calls and loop parameters.
#version 450
layout(binding = 0) readonly buffer In { uint i[]; };
layout(binding = 1) buffer Out { uint o[]; };
const uint TABLE[2][3] = uint[][](uint[](3u, 5u, 7u), uint[](11u, 13u, 17u));

uint[3] rotated(uint a[3]) { return uint[](a[1], a[2], a[0] + 1u); }

void main() {
  o[0] = TABLE[i[0] & 1u][i[1] % 3u];
  mat3 m = mat3(float(i[2] & 7u)) + mat3(1, 2, 3, 4, 5, 6, 7, 8, 9);
  o[1] = uint((m * m - m)[i[3] % 3u][i[4] % 3u]);
  uint row[3] = TABLE[i[5] & 1u];
  for (uint k = 0u; k < 7u; k += 1u + (row[k % 3u] & 1u)) {
    o[2 + k] = rotated(row)[i[k] % 3u];
    row = rotated(row);
  }
  mat2 turn = mat2(1, 2, 3, 4);
  for (uint k = 0u; k < 20u; k += uint(turn[k & 1u].x)) {
    o[10] += uint(turn[(k >> 1) & 1u].y);
    turn = transpose(turn);
  }
}
