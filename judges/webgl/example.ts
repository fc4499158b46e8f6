/** The manual's 64-bit hash must draw the bytes that `BigInt` computes. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import type { RemoteGl } from '../../src/shader-test/webgl/remote-gl.js';
import { compile } from '../packed.js';
import { drawWords } from './draw-words.js';

const SEED = 0xfedcba98fffffff0n;
const WIDTH = 256;

function splitMix64(seed: bigint): bigint {
  let x = BigInt.asUintN(64, seed + 0x9e3779b97f4a7c15n);
  x = BigInt.asUintN(64, (x ^ (x >> 30n)) * 0xbf58476d1ce4e5b9n);
  x = BigInt.asUintN(64, (x ^ (x >> 27n)) * 0x94d049bb133111ebn);
  return x ^ (x >> 31n);
}

export async function checkExample(gl: RemoteGl): Promise<void> {
  const { code } = compile(readFileSync('examples/hash64.frag', 'utf8'), { stage: 'fragment', target: 'glsl-es' });
  const expected = Array.from({ length: WIDTH }, (_, x) => Number(splitMix64(SEED + BigInt(x)) >> 32n));
  assert.deepEqual(await drawWords(gl, code, new Uint32Array(BigUint64Array.of(SEED).buffer), WIDTH), expected);
}
