/** A small WESL project: one shader with two entry points, which imports a file under a condition. */
export const MAIN_WESL = `import package::lib::tone::tone;

@vertex fn corner() -> @builtin(position) vec4f { return vec4f(1); }
@fragment fn paint(@location(0) uv: vec2f) -> @location(0) vec4f {
  return vec4f(tone(uv.x));
}
`;

export const TONE_WESL = `// The first line is a comment.
@if(DARK) const GAIN = 0.125;
@else const GAIN = 0.375;

fn tone(x: f32) -> f32 {
  return sqrt(x) * GAIN;
}
`;

export const WESL_PROJECT = {
  'shaders/main.wesl': MAIN_WESL,
  'shaders/lib/tone.wesl': TONE_WESL,
  'package.json': '{}',
};
