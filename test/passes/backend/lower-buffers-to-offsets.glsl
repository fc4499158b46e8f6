// pass: lower-buffers-to-offsets
// tidy: eliminate-dead-code
// The layout is compiled into the offsets: padding, a row-major matrix, bools, and an array of blocks.
// stage: compute
#version 450
struct Particle { vec3 place; bool isAlive; };
layout(binding = 0, std140) uniform Frame { float weights[3]; layout(row_major) mat2 turn; uint pick; };
layout(binding = 1, std430) buffer Pool { int count; Particle particles[]; };
layout(binding = 2, std430) buffer Tally { uint sums[2]; } tallies[2];
void main() {
  Particle p = particles[pick & 1u];
  p.place.xy = turn * p.place.xy * weights[pick % 3u];
  p.isAlive = !p.isAlive;
  particles[0] = p;
  tallies[pick & 1u].sums[1] = uint(atomicMax(count, particles.length()));
  atomicCompSwap(tallies[0].sums[0], atomicAdd(tallies[0].sums[0], 0u), 7u);
}
