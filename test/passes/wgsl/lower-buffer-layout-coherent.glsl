// pass: lower-buffer-layout
// Coherent memory that is both written and read becomes atomic. The buffer that is only written stays as it is.
// stage: compute
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) coherent buffer State { bool isReady; vec2 sum; int counts[2]; };
layout(binding = 1) coherent buffer Result { float result; };
void main() {
  isReady = !isReady;
  sum = sum.yx;
  counts[1] = -counts[0];
  result = sum.x;
}
