// pass: merge-fences
// The barrier takes on the buffer memory of the fence beside it. The fence with no barrier beside it gets a warning.
// stage: compute
#version 450
layout(local_size_x = 2) in;
layout(binding = 0) coherent buffer Data { uint words[4]; };
void main() {
  words[gl_LocalInvocationIndex] += 1u;
  memoryBarrierBuffer();
  barrier();
  words[2u + gl_LocalInvocationIndex] = words[1u - gl_LocalInvocationIndex];
  memoryBarrierShared();
}
