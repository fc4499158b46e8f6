// pass: reshape-images { openGlTextures: false, allImageShapes: false }
// tolerance: 1e-5
// A 1D texture, a rectangle and a cube that is stored to all become 2D.
// stage: fragment
#version 450
uniform sampler1D ramp;
uniform sampler2DRect sheet;
layout(rgba32f) uniform writeonly imageCube faces;
in vec2 uv;
void main() { imageStore(faces, ivec3(gl_FragCoord.xy, 4), texture(ramp, uv.x) + texture(sheet, 4.0 * uv)); }
