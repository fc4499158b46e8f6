// prepare: promote-variables
// prepare: simplify
// prepare: eliminate-dead-code
// pass: defer-returns
// The last invocation runs on to the barrier with its store switched off, and returns after it.
// stage: compute
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint words[4]; };
shared uint doubled[4];
void main() {
  uint id = gl_LocalInvocationIndex;
  if (id == 3u) return;
  doubled[id] = 2u * words[id];
  barrier();
  words[id] = doubled[2u - id];
}
