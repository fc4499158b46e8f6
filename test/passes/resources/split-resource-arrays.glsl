// pass: split-resource-arrays { resourceArrays: false }
// An index that is not constant becomes a switch, and a struct keeps what is not an image.
// stage: fragment
#version 450
struct Layer { sampler2D map; float gain; };
uniform Layer layer;
uniform sampler2D maps[2];
layout(binding = 4) uniform Light { vec4 tint; } lights[2];
uniform int pick;
in vec2 uv;
out vec4 color;
void main() { color = texture(maps[pick & 1], uv) * lights[1].tint + texture(layer.map, uv) * layer.gain; }
