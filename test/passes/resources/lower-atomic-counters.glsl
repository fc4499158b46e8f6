// pass: lower-atomic-counters
// The counters of a binding keep their offsets in a block, and the function that takes one is inlined.
// stage: compute
#version 450
layout(local_size_x = 3) in;
layout(binding = 1, offset = 12) uniform atomic_uint hits;
layout(binding = 1, offset = 4) uniform atomic_uint misses;
void count(atomic_uint counter) { atomicCounterIncrement(counter); }
void main() {
  if (gl_LocalInvocationIndex == 0u) count(hits);
  else count(misses);
}
