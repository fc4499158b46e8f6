// pass: inline-barriers
// The function that waits is inlined, and the other stays.
// stage: compute
#version 450
layout(local_size_x = 2) in;
layout(binding = 0) buffer Data { uint words[2]; };
shared uint first;
uint twice(uint x) { return 2u * x; }
void wait() { barrier(); }
void main() {
  if (gl_LocalInvocationIndex == 0u) first = twice(words[0]);
  wait();
  words[gl_LocalInvocationIndex] = first;
}
