// iChannel0 = Buffer A, nearest, repeat
// iChannel1 = Buffer B, nearest

// Takes a second step. Alpha counts the frames for which the cell has been alive.
void mainImage(out vec4 state, in vec2 pixel) {
  vec2 chemicals = react(iChannel0, pixel);
  float age = texelFetch(iChannel1, ivec2(pixel), 0).a;
  state = vec4(chemicals, 0.0, age + smoothstep(0.1, 0.2, chemicals.y));
}
