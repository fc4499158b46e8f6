import { expect, it } from 'vitest';
import { type Control, uniformsOf } from '../../playground/uniforms.js';
import { compile } from '../../src/index.js';

const controlsOf = (source: string): Control[] =>
  uniformsOf(compile(source, { stage: 'fragment' }).reflection, source).controls;

const inGlsl = (declarations: string): Control[] => controlsOf(`#version 450\n${declarations}\nvoid main() {}`);

const spelled = ({ min, max, initial, label, problem = '' }: Control): string =>
  `${min}..${max} = ${initial} ${label}${problem}`;

it.each([
  ['uniform float a;', '0..1 = 0.5 a'],
  ['uniform float a; // 0..2 = 1.5 Height', '0..2 = 1.5 Height'],
  ['uniform float a; // 2..10', '2..10 = 2 a'],
  ['uniform int a; // 3..9', '3..9 = 3 a'],
  ['uniform float a; // 0.0 .. 5.0', '0..5 = 0.5 a'],
  ['uniform float a; // -1. .. +5. = 2. Size', '-1..5 = 2 Size'],
  ['uniform float a; // = 2.', '0..4 = 2 a'],
  ['uniform float a; // 1e-3..1E3 = 1e2', '0.001..1000 = 100 a'],
  ['uniform float a; /* .5f..2.f */\r', '0.5..2 = 0.5 a'],
  ['uniform float a; // 0..1 = 5', '0..5 = 5 a'],
  ['uniform float a = 0.45; // 2D scale, and so on...', '0..1 = 0.45 2D scale, and so on...'],
  ['uniform uint a; // -4..4u', '0..4 = 1 a'],
  ['uniform bool a; // = false', '0..1 = 0 a'],
  ['uniform vec2 a; // = vec2(0.25, 1)', '0..1 = 0.25,1 a'],
  ['uniform float d, e; // 1..5 = 3 Gap', '1..5 = 3 Gap (d)', '1..5 = 3 Gap (e)'],
  ['uniform float d, e; // 0..9 = 1, 2', '0..9 = 1 d', '0..9 = 2 e'],
  ['uniform float d, // 1..2\n  e; // 3..4', '1..2 = 1 d', '3..4 = 3 e'],
  ['void f() {\n  float a = 1.0; // 7..8 Local\n}\nuniform float a; // 2..3', '2..3 = 2 a'],
  ['uniform A {\n  float x; // 1..2\n} a;\nuniform B {\n  float x; // 3..4\n} b;', '1..2 = 1 a.x', '3..4 = 3 b.x'],
])('reads %j', (declarations, ...controls) => {
  expect(inGlsl(declarations).map(spelled)).toEqual(controls);
});

it.each([
  '0...5',
  '0..',
  '5..1',
  '= two',
  '= 1, 2',
  '= 1, 2.5.1',
  '0,5..1,5',
  'Speed 0..5',
  '= 1 0..5',
  '0..1e99',
  '= 0x10',
])('says that it cannot follow %j', (comment) => {
  expect(inGlsl(`uniform float a; // ${comment}`)[0].problem).toBeDefined();
});

it('reads the comments of WGSL', () => {
  const source = `fn f() -> f32 {
      let gain: f32 = 1; // 7..8
      return gain;
    }
    struct S {
      size: f32, // 2..4 Size
    }
    @group(0) @binding(0) var<uniform> gain: f32; // 0..3 = 1
    @group(0) @binding(1) var<uniform> s: S;
    @fragment fn main() -> @location(0) vec4f { return vec4f(gain * s.size); }`;
  expect(controlsOf(source).map(spelled)).toEqual(['0..3 = 1 gain', '2..4 = 2 Size']);
});
