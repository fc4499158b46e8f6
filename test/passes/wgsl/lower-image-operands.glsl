// pass: lower-image-operands
// A projection, the offset of a fetch and an offset that is not constant all go into the coordinates.
// stage: fragment
#version 450
uniform sampler2D map;
uniform ivec2 offset;
in vec3 place;
out vec4 projected, fetched, gathered;
void main() {
  projected = textureProj(map, place);
  fetched = texelFetchOffset(map, ivec2(gl_FragCoord.xy), 0, ivec2(2, 0));
  gathered = textureGatherOffset(map, place.xy, offset % 4);
}
