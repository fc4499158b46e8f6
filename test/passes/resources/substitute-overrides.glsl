// pass: substitute-overrides { specialization: true, canDeclare: ({ specId }) => specId < 100 }
// A constant that sizes a local array gets its value, as does one that the target cannot declare. The third stays open.
// stage: compute
#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const int LENGTH = 3;
layout(constant_id = 100) const int FAR = 5;
layout(constant_id = 1) const int OPEN = 7;
layout(binding = 0) buffer Results { int result; };
void main() {
  int list[LENGTH];
  list[1] = FAR;
  result = list[1] * OPEN + LENGTH;
}
