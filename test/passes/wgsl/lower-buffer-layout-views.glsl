// pass: lower-buffer-layout
// Two blocks at one binding become one array of words.
// stage: compute
#version 450
layout(local_size_x = 1) in;
layout(binding = 0, std430) buffer Floats { float floats[4]; };
layout(binding = 0, std430) buffer Pairs { ivec2 pairs[2]; };
void main() { floats[3] = float(pairs[0].y >> 20); }
