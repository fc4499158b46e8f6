// iChannel0 = Buffer B, nearest, repeat

// Takes one step from where the last frame ended. The first frame plants seeds, and so does the mouse.
void mainImage(out vec4 state, in vec2 pixel) {
  state = vec4(react(iChannel0, pixel), 0.0, 0.0);
  if (iFrame == 0) {
    uvec2 block = uvec2(pixel) / 6u;
    uint hash = (block.x * 7919u + block.y * 104729u + 1u) * 2654435761u;
    hash = (hash ^ (hash >> 15)) * 2246822519u;
    state.xy = hash >> 27 == 0u ? vec2(0.5, 0.5) : vec2(1.0, 0.0);
  }
  if (iMouse.z > 0.0 && distance(pixel, iMouse.xy) < 4.1) state.xy = vec2(0.5, 0.5);
}
