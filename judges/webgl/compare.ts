/** Draws an ES shader in Chromium from its own source and from tepui's output, with each stage compiled apart. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import type { CompileOptions } from '../../src/index.js';
import type { RemoteGl } from '../../src/shader-test/webgl/remote-gl.js';
import { compile } from '../packed.js';
import { difference, isFlat, STRAY_PIXELS } from '../pictures/compare.js';
import { attachmentsOf, sceneFor, vertexShaderFor } from '../pictures/scene.js';
import type { CorpusFile } from '../setup.js';
import { describeUniform, paint } from './painter.js';
import { asVersion300, fragmentShaderFor } from './sources.js';

/** So many scenes that are not flat are compared, of the first so many seeds. */
const SCENES = 2;
const SEEDS = 10;

/** The shaders that differ for a cause of their own, with an edit that takes it out. The edited shader must match. */
export const EDITS = new Map<string, readonly [RegExp, string]>([
  // Its hash magnifies the last bit of a sine's argument.
  ['real/shaderbox/planet.frag', [/753\.5453123/, '0.7535']],
  // So does this one's, and the bit depends on whether the driver adds the constants of `(frame + 13.0) + 8.9` first.
  ['real/gl-transitions/StripDatamoshGlitch.frag', [/(?<=seed \+ \d)\.\d+/g, '.25']],
]);

type Stage = 'vertex' | 'fragment';

type Verdict = 'matching' | 'matching only without mipmaps' | 'matching once edited' | 'flat' | 'differ';

/** `translated` is what tepui is given: the same source, except where the check itself is tested. */
export async function compare(
  gl: RemoteGl,
  options: CompileOptions<'glsl-es'>,
  seed: string,
  stage: Stage,
  source: string,
  translated = source,
): Promise<Verdict> {
  const { inputs, outputs } = compile(source, { ...options, stage }).reflection;
  const [vertex, fragment] =
    stage === 'vertex' ? [source, fragmentShaderFor(source, outputs)] : [vertexShaderFor(source, inputs), source];
  const attachments = attachmentsOf(fragment);
  const upgrades = !/#version 3/.test(source) && /#\s*extension/.test(source);
  const original = (text: string, of: Stage): string => (upgrades ? asVersion300(text, of, attachments) : text);
  const ours = (text: string, of: Stage): string =>
    compile(of === stage ? translated : text, { ...options, stage: of }).code;
  gl.reset();
  const reference = await gl.link({ vertex: original(vertex, 'vertex'), fragment: original(fragment, 'fragment') });
  const program = await gl.link({ vertex: ours(vertex, 'vertex'), fragment: ours(fragment, 'fragment') });
  let detailed = 0;
  let match: Verdict = 'matching';
  for (let i = 0; i < SEEDS && detailed < SCENES; i++) {
    const scene = sceneFor(reference.uniforms.map(describeUniform), `${seed} ${i}`);
    const expected = await paint(gl, reference, scene, attachments);
    if (!isFlat(expected)) detailed++;
    else if (i > 0) continue;
    if (difference(expected, await paint(gl, program, scene, attachments)) <= STRAY_PIXELS) continue;
    // A lookup in divergent control flow has no defined level, and SwiftShader's changes from run to run.
    const plain = { ...scene, textures: new Map([...scene.textures].map(([name, [first]]) => [name, [first]])) };
    const again = await paint(gl, reference, plain, attachments);
    if (difference(again, await paint(gl, program, plain, attachments)) > STRAY_PIXELS) return 'differ';
    match = 'matching only without mipmaps';
  }
  return detailed > 0 ? match : 'flat';
}

/** Throws if the pictures differ. */
export async function checkPicture(
  gl: RemoteGl,
  options: CompileOptions<'glsl-es'>,
  { path, file, stage }: CorpusFile,
): Promise<Verdict> {
  const source = readFileSync(file, 'utf8');
  const verdict = await compare(gl, options, path, stage as Stage, source);
  if (verdict !== 'differ') return verdict;
  const edit = EDITS.get(path);
  assert(edit, 'its picture differs');
  assert.match(await compare(gl, options, path, stage as Stage, source.replace(...edit)), /^matching/);
  return 'matching once edited';
}

/** A check that cannot fail proves nothing. */
export async function testTheCheck(gl: RemoteGl, options: CompileOptions<'glsl-es'>): Promise<void> {
  const shader = (color: string): string =>
    `#version 100\nprecision highp float; varying vec2 uv; uniform sampler2D map; void main() { gl_FragColor = ${color}; }`;
  const texel = 'texture2D(map, uv)';
  assert.equal(await compare(gl, options, '', 'fragment', shader(texel)), 'matching');
  assert.equal(await compare(gl, options, '', 'fragment', shader(texel), shader(`${texel} * 1.02`)), 'differ');
}

/** How often each outcome has been met. */
export class Tally {
  private readonly counts = new Map<string, number>();

  add(outcome: string): void {
    this.counts.set(outcome, 1 + (this.counts.get(outcome) ?? 0));
  }

  count(what: string): number {
    return this.counts.get(what) ?? 0;
  }

  toString(): string {
    return [...this.counts].map(([outcome, count]) => `${count} ${outcome}`).join(', ');
  }
}
