// Constants 0 to 3 are given when the pipeline is made, and size the workgroup and two arrays.
#version 450
layout(constant_id = 0) const int COUNT = 2;
layout(constant_id = 1) const uint STEP = 1u;
layout(constant_id = 2) const bool REVERSED = false;
layout(local_size_x_id = 3) in;
layout(binding = 0) readonly buffer In { uint i[]; };
layout(binding = 1) buffer Out { uint o[]; };
const int TWICE = COUNT * 2 + int(STEP);
const uvec2 PAIR = uvec2(STEP, COUNT);
shared uint tile[gl_WorkGroupSize.x * 2u];

void main() {
  uint own[REVERSED ? TWICE : 1];
  for (int k = 0; k < own.length(); k++) own[k] = i[k] * PAIR.y;
  uint id = gl_LocalInvocationIndex;
  tile[2u * id + 1u] = own[own.length() - 1] + id * (PAIR * 3u).x;
  barrier();
  o[id] = tile[REVERSED ? tile.length() - 1 - 2 * int(id) : 1];
}
