// pass: lower-shadow-lookups
// tolerance: 1e-4
// A level and an offset in an array each become gradients. Without perspective, coarse and fine derivatives agree.
// stage: fragment
#version 450
#extension GL_EXT_texture_shadow_lod : require
uniform sampler2DArrayShadow layers;
uniform float lod;
noperspective in vec4 place;
out vec3 lit;
void main() {
  lit = vec3(textureLod(layers, place, 0.0), textureLod(layers, place, lod), textureOffset(layers, place, ivec2(1, 0)));
}
