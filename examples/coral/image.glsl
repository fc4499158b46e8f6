// iChannel0 = Buffer B

void mainImage(out vec4 color, in vec2 pixel) {
  vec4 state = texture(iChannel0, pixel / iResolution.xy);
  vec3 coral = mix(vec3(1.0, 0.9, 0.6), vec3(0.9, 0.3, 0.35), state.a / (state.a + 100.0));
  color = vec4(mix(vec3(0.02, 0.15, 0.25), coral, smoothstep(0.1, 0.3, state.y)), 1.0);
}
