// prepare: promote-variables
// prepare: simplify
// prepare: eliminate-dead-code
// pass: mask-invocations (module) => ({ spine: findSpine(module) })
// The barrier moves out of the branch, and the code on each side of it runs only in the invocations that took the branch.
// stage: compute
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint words[4]; };
shared uint doubled[2];
void main() {
  uint id = gl_LocalInvocationIndex;
  if (id < 2u) {
    uint own = words[id];
    doubled[id] = 2u * own;
    barrier();
    words[id] = own + doubled[1u - id];
  }
}
