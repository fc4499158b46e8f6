/**
 * WebGL 2's extensions. With only the features that reflection lists, the output must draw what its source draws,
 * also beside the other stage's source. A desktop shader must draw what the same shader in GLSL ES does.
 */
import assert from 'node:assert/strict';
import type { Browser } from 'playwright-core';
import type { CompileOptions } from '../../src/index.js';
import { launchChromium } from '../../src/shader-test/webgl/node-chromium.js';
import { compile, compileProgram } from '../packed.js';
import type { Score } from '../setup.js';
import { drawScene, type Scene } from './extension-page.js';

interface Case {
  readonly feature: string;
  /** The name in `#extension`, where that is not the feature's. */
  readonly directive?: string;
  readonly setup?: Scene['setup'];
  /** The declarations of each stage, and the statements of its `main`. */
  readonly vertex?: readonly [string, string];
  readonly fragment: readonly [string, string];
  /** The same text is also a shader of GLSL 4.50, but for the rewriting that is given. */
  readonly desktop?: (text: string) => string;
}

const SAMPLES = 'OES_sample_variables';
const INTERPOLATION = 'OES_shader_multisample_interpolation';
const STRIPES = 'color = vec4(fract(40.0 * v), 0, 1);';
const same = (text: string): string => text;

const CASES: Record<string, Case> = {
  'the index of a draw': {
    feature: 'WEBGL_multi_draw',
    directive: 'ANGLE_multi_draw',
    setup: 'multi-draw',
    vertex: ['flat out int id;', 'id = gl_DrawID; gl_Position.x += 0.4 * float(gl_DrawID);'],
    fragment: ['flat in int id;', 'color = vec4(id == 0, id == 1, id == 2, 1);'],
  },
  'two views': {
    feature: 'OVR_multiview2',
    setup: 'multiview',
    vertex: ['layout(num_views = 2) in;', 'gl_Position.x += 0.5 * float(gl_ViewID_OVR);'],
    fragment: ['', 'color = vec4(gl_ViewID_OVR, 1, 0, 1);'],
    desktop: (text) =>
      `#extension GL_OVR_multiview2 : require\n#extension GL_EXT_multiview : require\n${text.replace('gl_ViewID_OVR', 'gl_ViewIndex')}`,
  },
  'the number and place of a sample': {
    feature: SAMPLES,
    setup: 'multisample',
    fragment: [
      '',
      'color = vec4(gl_SampleID == 2, gl_SamplePosition.x * gl_SamplePosition.y, float(gl_NumSamples) / 8.0, float(gl_MaxSamples) / 32.0);',
    ],
    desktop: same,
  },
  'a mask of samples': {
    feature: SAMPLES,
    setup: 'multisample',
    fragment: ['', 'gl_SampleMask[0] = gl_SampleMaskIn[0] & int(gl_FragCoord.x); color = vec4(1);'],
    desktop: same,
  },
  'a sample number that is only mentioned': {
    feature: SAMPLES,
    setup: 'multisample',
    fragment: ['', 'int unused = gl_SampleID; color = vec4(pow(fract(gl_FragCoord.xy), vec2(2)), 0, 1);'],
    desktop: same,
  },
  'an input for each sample': {
    feature: INTERPOLATION,
    setup: 'multisample',
    vertex: ['sample out vec2 v;', 'v = corner;'],
    fragment: ['sample in vec2 v;', STRIPES],
    desktop: same,
  },
  'the interpolation functions': {
    feature: INTERPOLATION,
    setup: 'multisample',
    vertex: ['out vec2 a[2];', 'a[0] = corner; a[1] = corner.yx;'],
    fragment: [
      'in vec2 a[2]; vec2 at(int i) { return interpolateAtSample(a[i], i + 1); }',
      `vec2 v = 0.1 * (at(0) + at(int(gl_FragCoord.x) & 1) + interpolateAtCentroid(a[0]) + interpolateAtOffset(a[1], vec2(0.25))); ${STRIPES}`,
    ],
    desktop: (text) => text.replace(/(in|out) vec2 a/, 'layout(location = 0) $&'),
  },
  'no perspective': {
    feature: 'NV_shader_noperspective_interpolation',
    vertex: ['noperspective out vec2 v;', 'v = corner;'],
    fragment: ['noperspective in vec2 v;', 'color = vec4(v, 0, 1);'],
    desktop: same,
  },
  'a depth that only grows': {
    feature: 'EXT_conservative_depth',
    setup: 'depth',
    fragment: [
      'layout(depth_greater) out float gl_FragDepth;',
      'gl_FragDepth = 0.5 + 0.15 * gl_FragCoord.x; color = vec4(1);',
    ],
    desktop: same,
  },
  'a clip distance': {
    feature: 'WEBGL_clip_cull_distance',
    directive: 'ANGLE_clip_cull_distance',
    vertex: ['', 'gl_ClipDistance[0] = corner.x - float(gl_MaxCullDistances + 8) / 64.0;'],
    fragment: ['', 'color = vec4(1);'],
    desktop: same,
  },
  'two sources of blending': {
    feature: 'WEBGL_blend_func_extended',
    directive: 'EXT_blend_func_extended',
    setup: 'dual-source',
    fragment: ['layout(location = 0, index = 1) out vec4 factor;', 'color = vec4(1); factor = gl_FragCoord / 8.0;'],
    desktop: same,
  },
};

const WAYS: CompileOptions[] = [{}, { optimize: false }, { minify: true }];

type Stages = Pick<Scene, 'vertex' | 'fragment'>;

/** A triangle in perspective, which leaves a part of the picture empty. */
function sourcesOf({ vertex = ['', ''], fragment }: Case, complete: (text: string) => string): Stages {
  const place = `vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(1.9 * corner - 0.9, 0, 1) * (1.0 + 2.0 * corner.x);`;
  return {
    vertex: complete(`${vertex[0]}\nvoid main() { ${place} ${vertex[1]} }`),
    fragment: complete(`layout(location = 0) out vec4 color; ${fragment[0]}\nvoid main() { ${fragment[1]} }`),
  };
}

/** The scenes that must look as the source does. */
function translationsOf(one: Case, es: Stages, way: CompileOptions): Scene[] {
  const { feature, setup, desktop } = one;
  const options = { ...way, target: 'glsl-es' } as const;
  const [vertex, fragment] = (['vertex', 'fragment'] as const).map((stage) =>
    compile(es[stage], { ...options, stage }),
  );
  const programs = [{ vertex, fragment }];
  if (desktop) {
    const sources = sourcesOf(one, (text) => `#version 450\n${desktop(text)}`);
    programs.push(compileProgram(sources, { ...options, dialect: 'opengl' }));
  }
  return [
    { ...es, vertex: vertex.code, features: [feature], setup },
    { ...es, fragment: fragment.code, features: [feature], setup },
    ...programs.map(({ vertex, fragment }) => {
      const features = [...vertex.reflection.features, ...fragment.reflection.features];
      return { vertex: vertex.code, fragment: fragment.code, features, setup };
    }),
  ];
}

/** SwiftShader blends no second source. Mesa does, and has fewer of the other extensions. */
const ON_MESA = ['--use-gl=angle', '--use-angle=gl-egl', '--ignore-gpu-blocklist', '--disable-quic'];

export async function checkExtensions(score: Score): Promise<void> {
  const rest = await checkIn(await launchChromium(), Object.entries(CASES), score);
  if (rest.length === 0) return;
  process.env.EGL_PLATFORM = 'surfaceless';
  for (const [name, { feature }] of await checkIn(await launchChromium(ON_MESA), rest, score))
    console.log(`${name}: not judged, since Chromium has no ${feature} on SwiftShader or on Mesa`);
}

/** Gives the cases whose extension the browser lacks, and closes it. */
async function checkIn(browser: Browser, cases: [string, Case][], score: Score): Promise<[string, Case][]> {
  const rest: [string, Case][] = [];
  const page = await browser.newPage();
  const draw = (scene: Scene): Promise<ReturnType<typeof drawScene>> => page.evaluate(drawScene, scene);
  for (const [name, one] of cases) {
    const { feature, directive = feature, setup } = one;
    const es = sourcesOf(
      one,
      (text) => `#version 300 es\n#extension GL_${directive} : require\nprecision highp float;\n${text}`,
    );
    const expected = await draw({ ...es, features: [feature], setup });
    if (expected === null) {
      rest.push([name, one]);
      continue;
    }
    await score.check(`an extension: ${name}`, async () => {
      assert(typeof expected !== 'string', `${expected}`);
      assert(new Set(expected).size > 1, 'the picture shows nothing');
      for (const scene of WAYS.flatMap((way) => translationsOf(one, es, way))) {
        const pixels = await draw(scene);
        assert(Array.isArray(pixels), `${pixels}`);
        assert(
          pixels.every((byte, i) => Math.abs(byte - expected[i]) <= 2),
          `the pictures differ:\n${scene.fragment}`,
        );
      }
    });
  }
  await browser.close();
  return rest;
}
