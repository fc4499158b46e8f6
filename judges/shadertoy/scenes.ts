/** The projects that the judge plays, with the input of each both as tepui's flags and as the values that it gives. */
import { readFileSync } from 'node:fs';
import type { Playback, SiteInput, SitePass } from './webgl-player.js';

export interface Scene extends Playback {
  name: string;
  /** The folder that tepui reads. Without one, it reads the passes as the site's JSON. */
  folder?: string;
  flags: string[];
  /** The largest difference allowed in a float of a buffer, as a part of its size if that is over 1. */
  floatTolerance: number;
  /** The largest difference allowed in a byte of an image. */
  byteTolerance: number;
}

export const BUFFER_IDS = { 'buffer-a': '4dXGR8', 'buffer-b': 'XsXGR8', 'buffer-c': '4sXGR8', 'buffer-d': 'XdfGR8' };
const [A, B, C, D] = Object.values(BUFFER_IDS);
const CUBE = '4dX3Rr';

/** Each input is `TYPE ID-OR-FILE FILTER WRAP [flip]`. */
function pass(type: SitePass['type'], id: string, inputs: string[], code: string): SitePass {
  const inputOf = (text: string, channel: number): SiteInput => {
    const [kind, name, filter, wrap, flip] = text.split(' ');
    const sampler = { filter, wrap, vflip: `${flip === 'flip'}` };
    return { channel, type: kind as SiteInput['type'], id: name, filepath: `/media/a/${name}`, sampler };
  };
  return { type, code, inputs: inputs.map(inputOf), outputs: [{ id }] };
}

const main = (body: string): string =>
  `void mainImage(out vec4 c, vec2 p) { vec2 uv = p / iResolution.xy; vec3 ray = rayAt(uv); ${body} }`;

const COMMON = pass(
  'common',
  '',
  [],
  `vec3 rayAt(vec2 uv) {
    vec2 q = 4.1 * (uv - 0.503);
    return vec3(2.0 * q, 1.0 - dot(q, q));
  }`,
);

const STILL = { width: 64, height: 32, cubeSize: 16, frames: 1, shots: [0], mouse: {}, keyboard: {}, flags: [] };

/** Shows one expression in Buffer A and in the image. */
function still(name: string, input: string, expression: string, steps: number): Scene {
  const passes = [
    COMMON,
    pass('buffer', A, [input], main(`c = ${expression};`)),
    pass('image', '', [`buffer ${A} nearest clamp`], main('c = texture(iChannel0, uv);')),
  ];
  return { ...STILL, name, passes, floatTolerance: steps / 255 + 1e-5, byteTolerance: Math.ceil(steps) };
}

export function coral(width: number, height: number, frames: number): Scene {
  const folder = 'examples/coral';
  const code = (name: string): string => readFileSync(`${folder}/${name}.glsl`, 'utf8');
  return {
    ...{ ...STILL, name: 'reaction-diffusion', folder, width, height, frames },
    passes: [
      pass('common', '', [], code('common')),
      pass('buffer', A, [`buffer ${B} nearest repeat`], code('buffer-a')),
      pass('buffer', B, [`buffer ${A} nearest repeat`, `buffer ${B} nearest clamp`], code('buffer-b')),
      pass('image', '', [`buffer ${B} linear clamp`], code('image')),
    ],
    shots: [0, 1, 10, frames >> 1, frames - 1],
    flags: ['--mouse', '20,30@5..7'],
    mouse: { 5: [20, 30, 20, 30], 6: [20, 30, 20, -30], 8: [20, 30, -20, -30] },
    ...{ floatTolerance: 1e-4, byteTolerance: 1 },
  };
}

const ALL_BUFFERS = [A, B, C, D].map((id) => `buffer ${id} nearest repeat`);

/** Each buffer reads all four, so a result shows which frame of each it saw. The sums are exact in floats. */
const mixing = (shift: number): string =>
  main(`vec2 at = uv + vec2(${shift}, 1) / iResolution.xy;
    if ((int(p.x) + iFrame * ${shift}) % 7 == 0) discard;
    c = texture(iChannel0, at) + 2.0 * texture(iChannel1, uv).yzwx - texture(iChannel2, at) + texture(iChannel3, uv);
    c = mod(c + vec4(p, iFrame, 64.0 * dFdy(uv.y)), 64.0) - 8.0;`);

const ORDER: Scene = {
  ...{ ...STILL, name: 'order of passes, discard', frames: 6, shots: [3, 5], floatTolerance: 0, byteTolerance: 0 },
  passes: [
    COMMON,
    ...[A, C, B, D].map((id, i) => pass('buffer', id, ALL_BUFFERS, mixing(i + 1))),
    pass(
      'image',
      '',
      ALL_BUFFERS,
      main('if (p.y < float(4 * iFrame)) discard; c = floor(texture(iChannel3, uv)) / 51.0;'),
    ),
  ],
};

const CONTROLS: Scene = {
  ...{ ...STILL, name: 'mouse and keyboard', frames: 8, shots: [7], floatTolerance: 1e-6, byteTolerance: 0 },
  flags: ['--key', 'space@1..2', '--key', 'space@5', '--mouse', '10,20:30,24@2..4'],
  mouse: { 2: [10, 20, 10, 20], 3: [20, 22, 10, -20], 4: [30, 24, 10, -20], 5: [30, 24, -10, -20] },
  keyboard: { 1: [32, 288, 544], 2: [32, 544], 3: [544], 5: [32, 288], 6: [] },
  passes: [
    COMMON,
    pass(
      'buffer',
      A,
      [`buffer ${A} nearest clamp`, 'keyboard keys nearest clamp'],
      main(`int y = int(p.y);
        if (int(p.x) != iFrame) c = texture(iChannel0, uv);
        else if (y < 3) c = texelFetch(iChannel1, ivec2(32, y), 0);
        else c = y == 3 ? iMouse : vec4(iTime, iTimeDelta, iChannelResolution[1].xy);`),
    ),
    pass('image', '', [`buffer ${A} nearest clamp`], main('c = floor(texture(iChannel0, uv));')),
  ],
};

const CUBE_PASS: Scene = {
  ...{ ...STILL, name: 'Cube A', frames: 4, shots: [0, 3], floatTolerance: 0.004, byteTolerance: 1 },
  passes: [
    COMMON,
    pass('buffer', A, [`cubemap ${CUBE} mipmap clamp`], main('c = textureLod(iChannel0, ray, 1.0);')),
    pass(
      'cubemap',
      CUBE,
      [`cubemap ${CUBE} nearest clamp`],
      `void mainCubemap(out vec4 c, vec2 p, vec3 origin, vec3 ray) {
        c = vec4(0.3 + 0.2 * ray + origin, p.y / iResolution.y) + 0.4 * texture(iChannel0, -ray.yzx).wxyz;
      }`,
    ),
    pass('image', '', [`cubemap ${CUBE} linear clamp`], main('c = texture(iChannel0, ray);')),
  ],
};

/** A GPU filters bytes with a few bits of weight and rounds its mipmaps in its own way, which costs a step or two. */
export function scenes(isSlice: boolean): Scene[] {
  const sample = 'texture(iChannel0, 2.0 * uv - 0.503)';
  const media = [
    still('JPEG, flipped', 'texture photo.jpg nearest repeat flip', sample, 0),
    still('PNG with alpha', 'texture alpha.png nearest clamp', sample, 0),
    still('JPEG, linear', 'texture photo.jpg linear clamp flip', sample, 1),
    still('JPEG, mipmaps', 'texture photo.jpg mipmap repeat', 'texture(iChannel0, 5.0 * uv)', 2),
    still('cube of files', 'cubemap sky.jpg linear clamp', 'texture(iChannel0, ray)', 1),
    still('cube, flipped', 'cubemap sky.jpg linear clamp flip', 'texture(iChannel0, ray)', 1),
    still('volume', 'volume noise.bin linear repeat', 'texture(iChannel0, ray)', 1),
    still('volume, mipmaps', 'volume noise.bin mipmap repeat', 'textureLod(iChannel0, ray, 1.5)', 2),
  ];
  return isSlice ? [coral(64, 48, 40), media[0]] : [coral(256, 144, 600), ORDER, CONTROLS, CUBE_PASS, ...media];
}
