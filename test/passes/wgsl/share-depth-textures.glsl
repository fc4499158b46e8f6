// prepare: infer-depth-textures
// pass: share-depth-textures
// The vertex shader only measures the texture that the fragment shader compares with.
// stage: vertex
#version 450
#extension GL_EXT_samplerless_texture_functions : require
layout(binding = 0) uniform texture2D depths;
void main() { gl_Position = vec4(textureSize(depths, 0), 0, 1); }
// stage: fragment
#version 450
layout(binding = 0) uniform texture2D depths;
layout(binding = 1) uniform samplerShadow comparing;
layout(location = 0) out float color;
void main() { color = texture(sampler2DShadow(depths, comparing), vec3(0.5)); }
