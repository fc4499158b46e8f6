// pass: lower-image-operands
// given: { fetched: { wrap: ['clamp-to-edge', 'clamp-to-edge', 'clamp-to-edge'] } }
// An integer texture is gathered from at level 0, which wraps, and fetched from at any other, which only clamps.
// stage: fragment
#version 450
uniform usampler2D gathered, fetched;
uniform float lod;
in vec2 uv;
out uvec4 first, second;
void main() {
  first = textureLod(gathered, uv, 0.0);
  second = textureLod(fetched, uv, lod);
}
