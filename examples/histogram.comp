#version 450
// Vulkan: a specialization constant, push constants, shared memory, and atomics on plain integers.
layout(local_size_x = 64) in;
layout(constant_id = 0) const uint BINS = 16;

layout(push_constant) uniform Range { float low; float high; } range; // 0..1 = 0, 1
layout(binding = 0) readonly buffer Samples { float samples[]; };
layout(binding = 1) buffer Histogram { uint counts[]; };

shared uint tally[BINS];

void main() {
  for (uint bin = gl_LocalInvocationIndex; bin < BINS; bin += 64) tally[bin] = 0;
  barrier();
  if (gl_GlobalInvocationID.x < samples.length()) {
    float position = (samples[gl_GlobalInvocationID.x] - range.low) / (range.high - range.low);
    atomicAdd(tally[min(uint(max(position, 0.0) * BINS), BINS - 1)], 1);
  }
  barrier();
  for (uint bin = gl_LocalInvocationIndex; bin < BINS; bin += 64) atomicAdd(counts[bin], tally[bin]);
}
