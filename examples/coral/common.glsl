// The Gray-Scott model: two chemicals spread, and the second eats the first to make more of itself.
const vec2 DIFFUSION = vec2(0.84, 0.42);
const float FEED = 0.0545;
const float KILL = 0.062;

// Reads the cell at an offset from a pixel. The picture wraps around.
vec2 cell(sampler2D state, vec2 pixel, float x, float y) {
  return texture(state, (pixel + vec2(x, y)) / iResolution.xy).xy;
}

vec2 react(sampler2D state, vec2 pixel) {
  vec2 here = cell(state, pixel, 0.0, 0.0);
  vec2 around = cell(state, pixel, -1.0, 0.0) + cell(state, pixel, 1.0, 0.0)
              + cell(state, pixel, 0.0, -1.0) + cell(state, pixel, 0.0, 1.0);
  float eaten = here.x * here.y * here.y;
  vec2 growth = vec2(FEED * (1.0 - here.x) - eaten, eaten - (FEED + KILL) * here.y);
  return here + DIFFUSION * (0.25 * around - here) + growth;
}
