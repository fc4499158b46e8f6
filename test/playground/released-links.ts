import type { Sketch } from '../../playground/link.js';

/** What Copy link gave in the playground of commit 06f43a1, after the `#`. These must open in every later release. */
export const RELEASED_LINKS: { link: string; sketch: Sketch }[] = [
  {
    link: 'eJwVzj8OgjAcxfGrvHQC0_AvumCcjaszS1Nb0oT2R6BFkXAmwxk8i_ewTC_5DN-8hY0UBqlYzYIzmgYL3ZHwaDt6npHnKLKswgVldsI1WuOiOfH9TAq_bWvcROYBK4y7WdGqhILHpOQRku9boU-xQMbCrsmexQE9cpi7GqkL3pDLXjNHwVGmZ6yMs9HHVLykB9Fa5Xwk6r2x5h3VD0FxZk28O7Nai25U6x_Pv0IU',
    sketch: {
      source:
        'uniform float glow; // 0..2 = 1.5 Glow\n// naïve 山\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(glow * p / iResolution.xy, 0, 1); }',
      stage: 'fragment',
      optimize: true,
      minify: false,
    },
  },
  {
    link: 'eJw1zDEKwzAMQNGrCE0tZMyUkjv0AIXgukoQxFKRZdPU5O5Nh6yPz2-YtVgkHDC4Gz-LE1SKPUQ1Ibs9pCq_IAWWyxUaLOt018zOKjCeEezYYfaw_D-VzOlzgL6dE38Pm8OaqcPEwvOGg1uh_Qda1CsE',
    sketch: {
      source: 'attribute vec4 corner;\nvoid main() { gl_Position = corner; }',
      stage: 'vertex',
      optimize: false,
      minify: true,
    },
  },
  {
    link: 'eJwljUEKgzAQRa8yTDcRXLTUldJFew5B0hjLgJmRJCO14t2b0uV__8HbMYlG57HF0-pjImForueeZ7uJZjOLs_OQ6OOHN9ygqYC46_mp0-QjPGAHJc7AHRwFr0IjBEtsqvLYLIHcfRwN13DRqjhYY8r29cs5CYtmX4gsmUIpYJuj-hoDMU3bfx1fSzw2sg',
    sketch: {
      source: '#version 430\nlayout(local_size_x = 4) in;\nbuffer B { uint n; };\nvoid main() { atomicAdd(n, 1u); }',
      stage: 'compute',
      optimize: true,
      minify: true,
    },
  },
];
