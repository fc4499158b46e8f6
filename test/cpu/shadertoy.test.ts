import { describe, expect, it } from 'vitest';
import { type Channel, loadShadertoy, type ShadertoyFrame, type ShadertoyProject } from '../../src/cpu/index.js';
import { mipmapsOf } from '../../src/cpu/mipmaps.js';

const main = (body: string) => `void mainImage(out vec4 c, vec2 p) {\n  ${body}\n}`;
const pass = (color: string, ...channels: Channel[]) => ({ code: main(`c = ${color};`), channels });
const fetch = (channel: number) => `texelFetch(iChannel${channel}, ivec2(p), 0)`;
const load = (project: Partial<ShadertoyProject>, options = {}) =>
  loadShadertoy({ image: main(''), ...project }, { width: 1, height: 1, engine: 'interpreter', ...options });

/** Returns Buffer A after each frame. */
async function history(project: Partial<ShadertoyProject>, frames: ShadertoyFrame[] = [{}], options = {}) {
  const toy = load(project, options);
  const seen = [];
  for (const frame of frames) {
    await toy.skip(frame);
    seen.push([...toy.buffer('bufferA').data]);
  }
  return seen;
}

describe('buffers', () => {
  it.each(['simd', 'interpreter'])('run in order, and feed back floats with alpha, on %s', async (engine) => {
    const toy = load(
      {
        image: pass(`${fetch(0)} / 255.`, 'bufferB'),
        bufferB: pass(`${fetch(0)} * 2.`, 'bufferA'),
        bufferA: pass(`${fetch(0)} + vec4(p, dFdy(p.y), -1000)`, 'bufferB'),
      },
      { height: 2, engine },
    );
    const [first, second] = await Promise.all([toy.render(), toy.render()]);
    expect([...first.data]).toEqual([1, 3, 2, 255, 1, 1, 2, 255]);
    expect([...second.data]).toEqual([3, 9, 6, 255, 3, 3, 6, 255]);
    expect([...toy.buffer('bufferB').data]).toEqual([3, 9, 6, -6000, 3, 3, 6, -6000]);
    expect(toy.frame).toBe(2);
  });

  it('keep a discarded pixel from two frames ago, and the image from the last frame', async () => {
    const code = main('if (iFrame > 1) discard; c = vec4(iFrame + 1) / 5.;');
    const toy = load({ bufferA: code, image: code });
    for (let i = 0; i < 2; i++) await toy.skip();
    expect([(await toy.render()).data[0], toy.buffer('bufferA').data[0]]).toEqual([102, Math.fround(0.2)]);
  });

  it('have mipmaps of their last frame', async () => {
    const bufferA = pass('vec4(p.x + float(iFrame), textureLod(iChannel0, p, 1.).x, 0, 0)', {
      source: 'bufferA',
      filter: 'mipmap',
    });
    expect((await history({ bufferA }, [{}, {}, {}], { width: 2 })).map((pixels) => pixels[1])).toEqual([0, 1, 2]);
  });

  it('are left as they were by a frame that fails', async () => {
    const image = `uniform bool hangs;\n${main('c = vec4(0); while (hangs) c++;')}`;
    const toy = load({ bufferA: pass(`${fetch(0)} + 1.`, 'bufferA'), image }, { maxSteps: 1000 });
    await expect(toy.render({ uniforms: { hangs: true } })).rejects.toThrow('Image:3:');
    await toy.render();
    expect([toy.frame, toy.buffer('bufferA').data[0]]).toEqual([1, 1]);
  });

  it('can be traced without running a frame', async () => {
    const project = { bufferA: pass(`${fetch(0)} + p.y`, 'bufferA'), bufferB: pass(fetch(0), 'bufferA') };
    const toy = load(project, { height: 2 });
    const [{ entries }] = (await toy.trace({ pass: 'bufferB', pixel: [0, 0] })).invocations;
    expect(entries.at(-1)).toMatchObject({ file: 'Buffer B', line: 2, depth: 0, value: [1.5, 1.5, 1.5, 1.5] });
    expect([toy.frame, toy.buffer('bufferA').data[0]]).toEqual([0, 0]);
  });

  it('keep nothing of a traced frame in the pixels that they discard', async () => {
    const toy = load({ bufferA: main('if (iMouse.z <= 0.0) discard; c = vec4(7);') });
    await toy.skip();
    await toy.trace({ pixel: [0, 0], mouse: [1, 1] });
    await toy.skip();
    expect([...toy.buffer('bufferA').data]).toEqual([0, 0, 0, 0]);
  });
});

it('draws each face of Cube A along its ray, in 16-bit floats, after the buffers', async () => {
  const cubeA = 'void mainCubemap(out vec4 c, vec2 p, vec3 from, vec3 ray) { c = vec4(from + ray, 2049); }';
  const rays =
    'vec3[](vec3(3, 1, -1), vec3(-3, -1, -1), vec3(1, 3, -1), vec3(-1, -3, -1), vec3(1, -1, 3), vec3(1, -1, -3))';
  const ray = `normalize(${rays}[int(p.x)] * vec3(2) / 3.)`;
  const bufferA = pass(`round(texture(iChannel0, ${ray}) * vec4(vec3(sqrt(6.)), 1))`, {
    source: 'cubeA',
    filter: 'nearest',
  });
  const [first, second] = await history({ cubeA, bufferA }, [{}, {}], { width: 6, cubeSize: 2 });
  expect(first).toEqual(Array(24).fill(0));
  const expected = ['2 1 -1', '-2 -1 -1', '1 2 -1', '-1 -2 -1', '1 -1 2', '1 -1 -2'];
  expect(second.join(' ')).toBe(expected.map((face) => `${face} 2048`).join(' '));
});

describe('inputs', () => {
  it('follow the mouse', async () => {
    expect(await history({ bufferA: pass('iMouse') }, [{}, { mouse: [1, 2] }, { mouse: [3, 4] }, {}])).toEqual([
      [0, 0, 0, 0],
      [1, 2, 1, 2],
      [3, 4, 1, -2],
      [3, 4, -1, -2],
    ]);
  });

  it('say whether a key is down, was just pressed, and is toggled', async () => {
    const rows = [0, 1, 2].map((row) => `texelFetch(iChannel0, ivec2(65, ${row}), 0).x`);
    const frames = [{ keys: [65] }, { keys: [65] }, { keys: [66] }, { keys: [65, 65] }];
    const seen = await history({ bufferA: pass(`vec4(${rows}, 0)`, 'keyboard') }, frames);
    expect(seen.map((pixel) => pixel.join(''))).toEqual(['1110', '1010', '0010', '1100']);
  });

  it('give the time, the sizes and the values of the caller', async () => {
    const bufferA = pass('vec4(iTime, iTimeDelta, iChannelResolution[1].x, iDate.x)', null, 'keyboard');
    expect(await history({ bufferA }, [{}, { uniforms: { iDate: [2000, 0, 1, 0] } }], { time: 3, fps: 2 })).toEqual([
      [3, 0.5, 256, 1970],
      [3.5, 0.5, 256, 2000],
    ]);
  });

  const source = { width: 1, height: 2, data: Float32Array.of(8, 4) };
  const faces = [0, 1, 2, 3, 4, 5].map((face) => ({ width: 1, height: 1, data: Float32Array.of(face) }));
  it.each<[Channel, string, number]>([
    [source, 'vec2(0, 1.25)', 4],
    [{ source, flip: false }, 'vec2(0, 1.25)', 8],
    [{ source, wrap: 'clamp' }, 'vec2(0, 1.25)', 8],
    [{ source, filter: 'linear' }, 'vec2(0, 0.375)', 5],
    [{ source, filter: 'nearest' }, 'vec2(0, 0.375)', 4],
    [{ faces }, 'vec3(0, 1, 0)', 2],
    [{ source: { faces }, flip: true }, 'vec3(0, 1, 0)', 3],
    [{ ...source, height: 1, depth: 2 }, 'vec3(0, 0, 0.75)', 4],
    [null, 'p', 0],
  ])('sample channel %# at %s', async (channel, at, red) => {
    expect(await history({ bufferA: pass(`textureLod(iChannel0, ${at}, 0.)`, channel) })).toEqual([[red, 0, 0, 1]]);
    expect([...source.data]).toEqual([8, 4]);
  });

  it("are on unit 0 for a sampler of the author's own", async () => {
    const project = { common: 'uniform sampler2D own;', bufferA: pass('texture(own, vec2(0.25))', source) };
    expect(await history(project)).toEqual([[4, 0, 0, 1]]);
  });

  it('have mipmaps that halve the slices of a volume alone', () => {
    const texture = { width: 2, height: 1, depth: 2, data: Uint8Array.of(0, 3, 10, 20) };
    expect([mipmapsOf(texture), mipmapsOf(texture, true)]).toEqual([[Uint8Array.of(2, 15)], [Uint8Array.of(8)]]);
  });
});

describe('code', () => {
  it("has the site's iCh0 and st_assert, and may wrap mainImage with a macro", async () => {
    const common = `void inner(out vec4 c, vec2 p);\n${main('inner(c, p); c.z = 1.; st_assert(p.x < 1., 3);')}\n#define mainImage inner`;
    const picture = { width: 1, height: 2, data: Uint8Array.of(7, 7) };
    const image = pass('vec4(texture(iCh1.sampler, p).x, iCh1.size.y / 255., 0, 0)', null, picture);
    expect([...(await load({ common, image }, { width: 2 }).render()).data]).toEqual([
      7, 2, 255, 255, 255, 255, 0, 255,
    ]);
  });

  it.each<[Partial<ShadertoyProject>, string]>([
    [{ common: '\nfloat x = y;' }, 'Common:2:11: error'],
    [{ common: '\n\n', bufferC: { ...pass('y'), fileName: 'c.glsl' } }, 'c.glsl:2:7: error'],
    [{ bufferA: 'float x;' }, 'Buffer A: error'],
    [{ image: pass(fetch(1), null) }, 'iChannel1 is used, but not given'],
    [{ image: pass('p.xyxy', 'bufferE' as Channel) }, 'iChannel0 of Image must be one of'],
    [{ image: pass('p.xyxy', { faces: [] }) }, 'six square faces'],
    [{ buferA: '' } as object, "did you mean 'bufferA'"],
  ])('is refused in project %#', (project, message) => {
    expect(() => load(project)).toThrow(message);
  });
});
