import { describe, expect, it } from 'vitest';
import { tepui } from './call.js';

/** Runs a shader that leaves the buffer as it is. */
function run(members: string, name: string, content: string | Uint8Array, flags = ''): ReturnType<typeof tepui> {
  const source = `#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : enable
layout(std430) buffer B { ${members} };
void main() { if (gl_WorkGroupID.x > 0) v[0] = v[1]; }`;
  return tepui(`run a.comp --buffer B=${name} ${flags}`, { 'a.comp': source, [name]: content });
}

const FLOATS = 'float v[];';

function npy(descr: string, shape: string, data: ArrayBufferView, { fortran = false, version = 1 } = {}): Buffer {
  const fields = `{'descr': ${descr}, 'fortran_order': ${fortran ? 'True' : 'False'}, 'shape': ${shape}, }`;
  const size = Buffer.alloc(version === 1 ? 2 : 4);
  const header = `${fields.padEnd(119 - size.length)}\n`;
  size.writeUint16LE(header.length);
  const start = Buffer.from([0x93, ...Buffer.from('NUMPY'), version, 0]);
  return Buffer.concat([start, size, Buffer.from(header), Buffer.from(data.buffer, data.byteOffset, data.byteLength)]);
}

const ONE_TO_FOUR = Float32Array.of(1, 2, 3, 4);

describe('a buffer file', () => {
  it.each([
    ['a.tsv', '1\t2\r\n3\t4\r\n\t\r\n'],
    ['a.TSV', '1\n2\n3\n4\n\n'],
    ['tabs.txt', '1\t2\t\n3\t4\t\n'],
    ['semicolons.tsv', '1;2\n3;4\n'],
    ['aligned.csv', '\t1,\t2\t\n\t3,\t4\t\n'],
    ['minus.csv', '10e\u22121,2,3,4'],
    ['blocks.txt', '\n1 2\n\n3 4\n'],
    ['vectors.txt', '[\n  (1, 2),\n  (3, 4)\n]\n'],
    ['python-on-windows.csv', '1\r\r\n2\r\r\n3\r\r\n4\r\r\n'],
    ['bytes.dat', new Uint8Array(ONE_TO_FOUR.buffer)],
    ['a.npy', npy("'<f4'", '(4,)', ONE_TO_FOUR)],
    ['numpy.dat', npy("'<f4'", '(4,)', ONE_TO_FOUR)],
    ['doubles.npy', npy("'<f8'", '(2, 2)', Float64Array.of(1, 2, 3, 4), { version: 2 })],
    ['halves.npy', npy("'<f2'", '(4,)', Uint16Array.of(0x3c00, 0x4000, 0x4200, 0x4400), { version: 3 })],
    ['big-endian.npy', npy("'>i2'", '(4L,)', Uint8Array.of(0, 1, 0, 2, 0, 3, 0, 4))],
    ['longs.npy', npy("'<i8'", '(4,)', BigInt64Array.of(1n, 2n, 3n, 4n))],
    ['complex.npy', npy("'<c8'", '(2,)', ONE_TO_FOUR)],
  ])('%s is read', async (name, content) => {
    expect(await run(FLOATS, name, content)).toMatchObject({ stderr: '', stdout: 'B.v = [1.0, 2.0, 3.0, 4.0]\n' });
  });

  it('in Fortran order is read by rows, and padding is skipped', async () => {
    const columns = npy("'|u1'", '(2, 3)', Uint8Array.of(1, 4, 2, 5, 3, 6), { fortran: true });
    expect((await run('uvec3 v[];', 'a.npy', columns)).stdout).toBe('B.v[0] = [1, 2, 3]\nB.v[1] = [4, 5, 6]\n');
  });

  it('named .bin is bytes, even if they are text', async () => {
    expect((await run('uint v[];', 'a.bin', '1234')).stdout).toBe(`B.v = [${0x34333231}]\n`);
  });

  it.each([
    ['a.dat', '1 2 3 4\n', ': error: it holds text'],
    ['wide.dat', Buffer.from('\ufeff1 2', 'utf16le'), ': error: it holds text'],
    ['wide.txt', Buffer.from('\ufeff1 2', 'utf16le'), ':1:1: error: this is UTF-16'],
    ['a.npz', 'PK\x03\x04', ': error: the format .npz is not supported'],
    ['header.csv', 'x\n1\n', ":1:1: error: 'x' is not a number, true or false: if this line is a title or a header"],
    ['debit.csv', '1\n(0.125)\n', ":2:1: error: '(0.125)' is in parentheses"],
    ['column.csv', '1.5\n\n3.5\n', ':2:1: error: a cell is empty'],
    ['first.csv', '\n3.5\n', ':1:1: error: a cell is empty'],
    ['row.csv', '1,2\n,\n3,4\n', ':2:1: error: a cell is empty'],
    ['gap.csv', '1,,3', ':1:1: error: a cell is empty'],
    ['short.csv', '1,\n2,3', ':1:1: error: a cell is empty'],
    ['gap.tsv', '1\t2\t3\n4\t\t6', ':2:1: error: a cell is empty'],
    ['gap.txt', '1\t\t3', ':1:1: error: a cell is empty'],
    ['thousands.csv', '7,"1,200"', ":1:1: error: '1,200' has a comma"],
    ['comma.csv', '0,5;1,5', ":1:1: error: '0,5' has a comma"],
    ['comma.tsv', '0,5\n1,5', ":1:1: error: '0,5' has a comma"],
    ['commas.tsv', '0.5,-1.5', ":1:1: error: '0.5,-1.5' is one cell"],
    ['minus.csv', '1\n2-', ":2:1: error: '2-' has its minus sign at the end"],
    ['wide.csv', '\uff11', ":1:1: error: '\uff11' has digits other than"],
    ['spaced.csv', '7;1 200', ":1:1: error: '1 200' may be one number or several"],
    ['text.npy', '1 2 3 4', ': error: it does not start as'],
    ['short.npy', npy("'<f4'", '(99999999999,)', ONE_TO_FOUR), ': error: it has 16 bytes of elements'],
    ['header.npy', npy("'<f4'", '(4,)', ONE_TO_FOUR).subarray(0, 40), ': error: it is cut short'],
    ['none.npy', npy("'<f4'", '(0,)', new Uint8Array()), ': error: it is empty'],
    ['strings.npy', npy("'<U1'", '(4,)', ONE_TO_FOUR), ": error: its elements are of the type '<U1'"],
    ['fields.npy', npy("[('x', '<f4')]", '(4,)', ONE_TO_FOUR), ': error: it has named fields'],
    ['huge.npy', npy("'<f8'", '()', Float64Array.of(1e300)), ": error: value 1 of 'B' is '1e+300', which is no float"],
  ])('%s is refused with its cause', async (name, content, message) => {
    expect(await run(FLOATS, name, content)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(name + message),
    });
  });
});

describe('--save', () => {
  it.each([
    ['vec3 v[];', npy("'<f4'", '(2, 3)', Float32Array.of(1, 0, 1, 1, 0, 0))],
    ['int64_t v[];', npy("'<i8'", '(6,)', BigInt64Array.of(1n, 0n, 1n, 1n, 0n, 0n))],
    ['bool v[2][3];', npy("'|b1'", '(2, 3)', Uint8Array.of(1, 0, 1, 1, 0, 0))],
    ['uint n; float v[];', npy("'<f8'", '(6,)', Float64Array.of(1, 0, 1, 1, 0, 0))],
  ])('writes %s as NumPy does', async (members, expected) => {
    expect((await run(members, 'a.txt', '1 0 1 1 0 0', '--save B=b.npy')).bytes('b.npy')).toEqual(expected);
  });

  it('writes a .tsv as text', async () => {
    expect((await run(FLOATS, 'a.txt', '1 2', '--save B=b.tsv')).read('b.tsv')).toBe('1.0\n2.0\n');
  });
});

describe('a saved buffer', () => {
  it.each(['', '--json', '--save B=b.csv', '--save B=b.npy'])('of too many scalars is refused by %j', async (flags) => {
    const source = '#version 450\nbuffer B { vec4 v[]; }; void main() { v[0]++; }';
    const { status, stderr } = await tepui(`run a.comp --buffer B=zeros:${2 ** 22 + 1} ${flags}`, { 'a.comp': source });
    expect([status, stderr]).toEqual([2, expect.stringContaining('--save B=FILE.bin')]);
  });

  it('gets its folder', async () => {
    const { read } = await run(FLOATS, 'a.txt', '1 2', '--save B=new/b.txt');
    expect(read('new/b.txt')).toBe('1.0\n2.0\n');
  });
});
