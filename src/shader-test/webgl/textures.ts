/** Converts the runner's textures and samplers to WebGL calls. */
import type { Comparison, Level, Sampler, Wrap } from '../../cpu/texture.js';
import { depthsOf } from '../texels.js';
import { Unsupported } from '../verdict.js';
import type { ActiveUniform } from './page.js';
import { GL, type RemoteGl, typed } from './remote-gl.js';

type Constant = keyof WebGL2RenderingContext;

const TEXTURE0 = 0x84c0;
const FIRST_FACE = 0x8515;

/** For each sampler type: the internal format, and the format and type of the uploaded texels. */
const FORMATS: readonly (readonly [RegExp, Constant, Constant, Constant])[] = [
  [/SHADOW/, 'DEPTH_COMPONENT16', 'DEPTH_COMPONENT', 'UNSIGNED_SHORT'],
  [/^UNSIGNED/, 'RGBA8UI', 'RGBA_INTEGER', 'UNSIGNED_BYTE'],
  [/^INT/, 'RGBA8I', 'RGBA_INTEGER', 'BYTE'],
  [/^/, 'RGBA8', 'RGBA', 'UNSIGNED_BYTE'],
];

const TARGETS: readonly (readonly [RegExp, Constant])[] = [
  [/CUBE/, 'TEXTURE_CUBE_MAP'],
  [/ARRAY/, 'TEXTURE_2D_ARRAY'],
  [/3D/, 'TEXTURE_3D'],
  [/^/, 'TEXTURE_2D'],
];

const COMPARISONS: Record<Comparison, Constant> = {
  never: 'NEVER',
  less: 'LESS',
  equal: 'EQUAL',
  'less-equal': 'LEQUAL',
  greater: 'GREATER',
  'not-equal': 'NOTEQUAL',
  'greater-equal': 'GEQUAL',
  always: 'ALWAYS',
};

/** WebGL has no border colour, so other modes clamp to the edge, and a test that samples the border fails. */
const WRAPS: Partial<Record<Wrap, Constant>> = { repeat: 'REPEAT', 'mirror-repeat': 'MIRRORED_REPEAT' };

/** Binds a new texture for a sampler of this type. `levels` holds RGBA in bytes. */
export function bindTexture(
  gl: RemoteGl,
  unit: number,
  { type }: ActiveUniform,
  levels: readonly Level[],
  { magFilter, minFilter, mipmapFilter, wrap, compare, lodBias }: Sampler,
): void {
  if (lodBias !== 0) throw new Unsupported("a sampler's level-of-detail bias, which WebGL lacks");
  const [, stored, format, texelType] = FORMATS.find(([pattern]) => pattern.test(type)) as (typeof FORMATS)[number];
  const [, shape] = TARGETS.find(([pattern]) => pattern.test(type)) as (typeof TARGETS)[number];
  const target = GL(shape);
  gl.call('activeTexture', TEXTURE0 + unit);
  gl.call('bindTexture', target, gl.make('createTexture'));
  gl.call('pixelStorei', GL('UNPACK_ALIGNMENT'), 1);
  for (const [level, { width, height, depth, data }] of levels.entries()) {
    const Bytes = texelType === 'BYTE' ? Int8Array : Uint8Array;
    const texels = type.includes('SHADOW') ? depthsOf(data) : new Bytes(data);
    const size = [level, GL(stored), width, height];
    const kind = [0, GL(format), GL(texelType)];
    if (shape === 'TEXTURE_2D') gl.call('texImage2D', target, ...size, ...kind, typed(texels));
    else if (shape !== 'TEXTURE_CUBE_MAP') gl.call('texImage3D', target, ...size, depth, ...kind, typed(texels));
    else {
      for (let face = 0; face < depth; face++) {
        const faceTexels = typed(texels.subarray((face * texels.length) / depth));
        gl.call('texImage2D', FIRST_FACE + face, ...size, ...kind, faceTexels);
      }
    }
  }
  const set = (name: Constant, value: string): void =>
    gl.call('texParameteri', target, GL(name), GL(value as Constant));
  const filter = (name: string): string => (format === 'RGBA_INTEGER' ? 'NEAREST' : name.toUpperCase());
  set('TEXTURE_MAG_FILTER', filter(magFilter));
  set('TEXTURE_MIN_FILTER', filter(minFilter) + (mipmapFilter === 'none' ? '' : `_MIPMAP_${filter(mipmapFilter)}`));
  for (const [i, mode] of wrap.entries()) set(`TEXTURE_WRAP_${'STR'[i]}` as Constant, WRAPS[mode] ?? 'CLAMP_TO_EDGE');
  gl.call('texParameteri', target, GL('TEXTURE_MAX_LEVEL'), levels.length - 1);
  if (!type.includes('SHADOW')) return;
  set('TEXTURE_COMPARE_MODE', 'COMPARE_REF_TO_TEXTURE');
  set('TEXTURE_COMPARE_FUNC', COMPARISONS[compare]);
}
