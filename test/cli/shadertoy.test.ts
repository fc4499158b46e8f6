import { join } from 'node:path';
import { PNG } from 'pngjs';
import { describe, expect, it } from 'vitest';
import { readNpy } from '../../src/cli/npy.js';
import { loadShadertoyFile } from '../../src/node/index.js';
import { JPEG } from '../support/pictures.js';
import { folderWith, tepui } from './call.js';

const main = (color: string) => `void mainImage(out vec4 c, vec2 p) {\n  c = ${color};\n}`;
const HERE = 'texture(iChannel0, p / iResolution.xy)';
const png = (...reds: number[]) =>
  PNG.sync.write(
    Object.assign(new PNG(), {
      width: 1,
      height: reds.length,
      data: Buffer.from(reds.flatMap((red) => [red, 0, 0, 9])),
    }),
  );
const reds = (bytes: Buffer) => [...PNG.sync.read(bytes).data].filter((_, i) => i % 4 === 0);
const render = (line: string, files: Parameters<typeof tepui>[1]) =>
  tepui(`render --size 1x2 --engine interpreter ${line}`, files);

describe('a folder', () => {
  const files = {
    'é/Common.GLSL': '\uFEFFconst float STEP = 1.;\r\n',
    'é/Buffer A.glsl': `\uFEFF// iChannel0 = Buffer A, Nearest\r\n${main(`${HERE} + STEP + iMouse.x`)}`,
    'é/image.frag': `// iChannel0 = buffer-a\n${main(`${HERE} / 255.`)}`,
  };

  it('runs the frames before the first that is written', async () => {
    const { bytes, names } = await render('é --frames 2..3 -o %d.png', files);
    expect([names.slice(0, 2), reds(bytes('2.png')), reds(bytes('3.png'))]).toEqual([
      ['2.png', '3.png'],
      [3, 3],
      [4, 4],
    ]);
  });

  it('saves a buffer as floats after a drag, over an earlier one whose bytes spell code', async () => {
    const old = { 'a.npy': Buffer.from('\x93NUMPY\n@a ', 'latin1') };
    const { bytes } = await render('é --frames 2..2 --mouse 100,0:300,0@0..2 --pass buffer-a -o a.npy', {
      ...files,
      ...old,
    });
    expect(readNpy('a.npy', bytes('a.npy'))).toEqual(Array(8).fill(603));
  });

  it('is traced in its own files', async () => {
    const { stdout } = await render('é --frames 4..4 --pass bufferA --trace 0,0', files);
    expect(stdout).toMatch(/Buffer A.glsl:3: c = .*\n +c = \(5/);
  });

  it('is loaded by tepui/node', async () => {
    const toy = await loadShadertoyFile(join(folderWith(files), 'é'), { width: 1, height: 1 });
    await toy.skip();
    expect([...(await toy.render()).data]).toEqual([2, 2, 2, 255]);
  });

  it('keeps the frames that were done before an error', async () => {
    const image = 'void mainImage(out vec4 c, vec2 p) {\n c = vec4(0); while (iFrame == 2) c++; }';
    const run = await render('. --frames 4 --max-steps 1000 -o %d.png', { 'image.glsl': image });
    expect(run).toMatchObject({ status: 1, names: ['0.png', '1.png', 'image.glsl'] });
    expect(run.stderr).toContain('image.glsl:2:');
  });

  const media = { 'a.JPG': JPEG, 'cut.jpg': JPEG.subarray(0, -4), 'six.png': png(1, 2, 3, 4, 5, 6), 'one.png': png(1) };
  const reading = (channel: string, color = HERE) => ({
    ...media,
    'image.glsl': `// iChannel0 = ${channel}\n${main(color)}`,
  });

  it.each([
    ['a.JPG, nearest', HERE, '', [255, 0]],
    ['a.JPG, no-flip, nearest', HERE, '', [0, 255]],
    ['one.png', `${HERE}.aaaa`, '', [9, 9]],
    ['six.png, cube', 'texture(iChannel0, vec3(0, p.y - 1., 0))', '', [3, 4]],
    ['six.png, volume, nearest', 'texture(iChannel0, vec3(p / 6., p.y / 6.))', '', [2, 1]],
    ['keyboard', 'texelFetch(iChannel0, ivec2(p.y < 1. ? 87 : 37, 0), 0)', '--key w --key left@1', [0, 255]],
    ['gone.png, no-flip, nearest', HERE, '--texture iChannel0=a.JPG', [0, 255]],
  ])('reads %s', async (channel, color, flags, expected) => {
    expect(reds((await render(`. ${flags} -o b.png`, reading(channel, color))).bytes('b.png'))).toEqual(expected);
  });

  it.each([
    ['gone.png', '-o b.png', 1, "image.glsl:1:1: error: iChannel0 needs the file 'gone.png'"],
    ['Buffer A, smooth', '-o b.png', 1, 'nearest, linear, mipmap'],
    ['cut.jpg', '-o b.png', 1, 'cut.jpg: error: cannot read it: Premature end'],
    ['one.png, cube', '-o b.png', 1, 'one_1.png: error: this face'],
    ['none\n// iChannel0 = none', '-o b.png', 1, 'image.glsl:2:1: error: iChannel0 is described twice'],
    ['one.png', '-o one.png', 2, 'would overwrite one.png'],
    ['none', '-o b.png --pass buffer-c', 2, 'has no Buffer C'],
    ['none', '-o b.png --uniform iMice=1', 2, "no uniform 'iMice'"],
    ['none', '-o b.png --mouse 1', 2, 'Write X,Y'],
  ])('fails for %s with %s, and writes nothing', async (channel, flags, status, message) => {
    const given = reading(channel);
    const run = await render(`. ${flags}`, given);
    expect(run).toMatchObject({ status, names: Object.keys(given).sort(), stderr: expect.stringContaining(message) });
  });
});

describe("the site's JSON", () => {
  const sampler = { filter: 'nearest', wrap: 'clamp', vflip: 'true' };
  const shader = (id: string, input: object, color = HERE, ...others: object[]) => ({
    info: { id, name: `the ${id}` },
    renderpass: [{ type: 'image', code: main(color), inputs: [{ channel: 0, sampler, ...input }] }, ...others],
  });
  const photo = shader('one', { type: 'texture', id: 'XdX3Rn', filepath: '/media/a/1f.jpg' });
  const buffer = (id: unknown) => ({ type: 'buffer', name: 'Buf B', code: main('p.yyyy * 0.4'), outputs: [{ id }] });
  const header = new Uint8Array(Uint32Array.of(0, 1, 1, 2, 1).buffer);
  const media = { 'media/a/1f.jpg': JPEG, 'far/2.png': png(5, 6), 'v.bin': Uint8Array.of(...header, 7, 8) };
  const run = (json: unknown, flags = '') =>
    render(`a.json ${flags} -o b.png`, {
      ...media,
      'a.json': typeof json === 'string' ? json : `\uFEFF${JSON.stringify(json)}`,
    });

  it.each([
    [photo, '', [255, 0]],
    [{ shaders: [shader('two', {}), photo] }, "--shader 'the one'", [255, 0]],
    [[shader('a', { type: 'buffer', id: 'XsXGR8' }, HERE, buffer('XsXGR8'), { type: 'sound' })], '', [153, 51]],
    [{ Shader: shader('a', { ctype: 'buffer', id: 258 }, HERE, buffer(258)) }, '', [153, 51]],
    [shader('a', { ctype: 'texture', src: '/presets/2.png' }), '--media far', [5, 6]],
    [shader('a', { type: 'video', filepath: '/media/a/v.webm' }), '--texture image.iChannel0=far/2.png', [5, 6]],
    [shader('a', { type: 'volume', filepath: '/media/a/v.bin' }, 'texture(iChannel0, p.yyy / 2.)'), '', [8, 7]],
    [shader('a', { type: 'music' }), '', [128, 0]],
    [shader('a', { type: 'keyboard' }, 'texture(iChannel3, p).aaaa'), '', [255, 255]],
  ])('is played in form %#', async (json, flags, expected) => {
    expect(reds((await run(json, flags)).bytes('b.png'))).toEqual(expected);
  });

  it.each([
    ['{', 1, 'a.json:1:1: error: it is not JSON'],
    [shader('a', { type: 'keyboard', channel: null }), 1, "an input's channel is null"],
    ['null', 1, "it has no 'renderpass'"],
    [[photo, shader('two', {})], 2, 'one (the one), two (the two)'],
    [shader('a', { type: 'keyboard' }, 'oops'), 1, 'a.json (Image):2:7: error'],
    [shader('a', { type: 'texture', filepath: '/media/a/3.jpg' }), 1, 'downloads nothing: save it as 3.jpg'],
    [shader('a', { type: 'webcam' }), 1, 'iChannel0 is a video or a camera'],
  ])('is refused in form %#', async (json, status, message) => {
    expect(await run(json)).toMatchObject({ status, stderr: expect.stringContaining(message) });
  });

  it('runs the buffers in the order that it lists them', async () => {
    const inputs = [{ channel: 0, type: 'buffer', id: 'XsXGR8' }];
    const reader = { type: 'buffer', code: main(HERE), inputs, outputs: [{ id: '4dXGR8' }] };
    const first = async (...buffers: object[]) =>
      reds((await run(shader('a', { type: 'buffer', id: '4dXGR8' }, HERE, ...buffers))).bytes('b.png'))[0];
    expect([await first(reader, buffer('XsXGR8')), await first(buffer('XsXGR8'), reader)]).toEqual([0, 153]);
  });

  it('names no file outside its folder', async () => {
    const json = JSON.stringify(shader('a', { type: 'texture', filepath: '../far/2.png' }));
    const { stderr } = await render('in/a.json -o b.png', { ...media, 'in/a.json': json });
    expect(stderr).toContain('is not found');
  });
});
