import { describe, expect, it } from 'vitest';
import { type CompileOptions, compile, compileProgram } from '../../src/index.js';
import { wgslErrors } from '../support/dawn.js';
import { checkEachPass } from '../support/run-ir.js';

const es = (extension: string): string =>
  `#version 300 es\n#extension GL_${extension} : require\nprecision highp float;\n`;
const COLOR = 'layout(location = 0) out vec4 color;';
const DESKTOP = `#version 450\n${COLOR}`;
const INTERPOLATION = 'OES_shader_multisample_interpolation';

/** The output must be GLSL ES 3.00 by the front end's strict rules. */
function toGlsl(source: string, options: CompileOptions = {}): { code: string; features: string[] } {
  const stage = source.includes('gl_Position') ? 'vertex' : 'fragment';
  const { code, reflection } = compile(source, { afterPass: checkEachPass, ...options, stage, target: 'glsl-es' });
  compile(code, { stage, dialect: 'es', target: 'ir' });
  return { code, features: reflection.features };
}

/** A feature, a source that needs it, what the output must say, and the capability that a device without it lacks. */
const NEEDED: [string, string, RegExp, string?][] = [
  ['WEBGL_multi_draw', `${es('ANGLE_multi_draw')}void main() { gl_Position = vec4(gl_DrawID); }`, /\(gl_DrawID\)/],
  [
    'OVR_multiview2',
    `${es('OVR_multiview2')}layout(num_views = 3) in; void main() { gl_Position = vec4(gl_ViewID_OVR); }`,
    /layout\(num_views ?= ?3\) ?in;.*\(gl_ViewID_OVR\)/s,
    'multiview',
  ],
  [
    'OVR_multiview2',
    `${es('OVR_multiview2')}layout(num_views = 2) in; void main() { gl_Position = vec4(1); }`,
    /num_views ?= ?2/,
    'multiview',
  ],
  [
    'OVR_multiview2',
    `#version 450\n#extension GL_EXT_multiview : require\n${COLOR} void main() { color = vec4(gl_ViewIndex - 1); }`,
    /int\(gl_ViewID_OVR\)/,
    'multiview',
  ],
  [
    'OES_sample_variables',
    `${es('OES_sample_variables')}void main() { gl_SampleMask[0] = gl_SampleMaskIn[0] & 5; }`,
    /gl_SampleMask\[0\] ?= ?gl_SampleMaskIn\[0\] ?& ?5/,
    'sampleShading',
  ],
  [
    'OES_sample_variables',
    `${es('OES_sample_variables')}${COLOR} void main() { color = vec4(gl_NumSamples); }`,
    /\bgl_NumSamples/,
    'sampleShading',
  ],
  ['OES_sample_variables', `${DESKTOP} void main() { int unused = gl_SampleID; }`, /gl_SampleID/, 'sampleShading'],
  [
    'OES_sample_variables',
    `${DESKTOP} void main() { color = gl_SamplePosition.xyxy; }`,
    /gl_SamplePosition/,
    'sampleShading',
  ],
  [INTERPOLATION, `${DESKTOP} sample in vec4 v; void main() { color = v; }`, /sample in vec4 v/, 'sampleShading'],
  [
    INTERPOLATION,
    `${es(INTERPOLATION)}${COLOR} in vec4 v; void main() { color = interpolateAtOffset(v, vec2(0.25)); }`,
    /interpolateAtOffset\(v,/,
  ],
  [
    INTERPOLATION,
    `${DESKTOP} in Surface { vec4 tints[2]; } s; uniform int i;
    vec4 tint() { return interpolateAtSample(s.tints[i], 1); } void main() { color = tint(); }`,
    /interpolateAtSample\(Surface_tints_1, ?1\)/,
  ],
  [
    'NV_shader_noperspective_interpolation',
    `${es('NV_shader_noperspective_interpolation')}${COLOR} noperspective in vec4 v[2]; void main() { color = v[1]; }`,
    /noperspective in vec4 v\[2\]/,
  ],
  [
    'WEBGL_blend_func_extended',
    `${DESKTOP} layout(location = 0, index = 1) out vec4 factor; void main() { color = vec4(1); factor = vec4(0.5); }`,
    /layout\(location ?= ?0\) ?out vec4 color;\s*layout\(location ?= ?0, ?index ?= ?1\) ?out vec4 factor/,
    'dualSourceBlending',
  ],
  [
    'WEBGL_blend_func_extended',
    '#extension GL_EXT_blend_func_extended : require\nvoid main() { gl_FragColor = vec4(1); gl_SecondaryFragColorEXT = vec4(0.5); }',
    /layout\(location ?= ?0\) ?out.*index ?= ?1/s,
    'dualSourceBlending',
  ],
  [
    'WEBGL_blend_func_extended',
    '#extension GL_EXT_blend_func_extended : require\nvoid main() { gl_FragData[0] = vec4(1); gl_SecondaryFragDataEXT[0] = vec4(0.5); }',
    /layout\(location ?= ?0\) ?out.*location ?= ?0, ?index ?= ?1/s,
    'dualSourceBlending',
  ],
  [
    'WEBGL_clip_cull_distance',
    `${es('ANGLE_clip_cull_distance')}void main() { gl_Position = vec4(gl_MaxCullDistances); }`,
    /gl_MaxCullDistances/,
    'clipDistances',
  ],
  [
    'EXT_conservative_depth',
    `${es('EXT_conservative_depth')}layout(depth_less) out float gl_FragDepth; void main() { gl_FragDepth = 0.0; }`,
    /layout\(depth_less\) ?out highp float gl_FragDepth;/,
  ],
];

describe("WebGL 2's extensions", () => {
  it.each(NEEDED)('%s is required and reflected (%#)', (feature, source, text) => {
    for (const options of [{}, { optimize: false }, { minify: true }]) {
      const { code, features } = toGlsl(source, options);
      expect(features).toEqual([feature]);
      expect(code).toMatch(text);
    }
  });

  it.each(NEEDED.filter(([, , , capability]) => capability))(
    '%s can be taken away (%#)',
    (_, source, __, capability) => {
      expect(() => toGlsl(source, { capabilities: { [capability as string]: false } })).toThrow(`'${capability}'`);
    },
  );

  it.each(NEEDED)('%s translates to SPIR-V, and to WGSL if that can say it (%#)', async (_, source) => {
    const stage = source.includes('gl_Position') ? 'vertex' : 'fragment';
    compile(compile(source, { stage, target: 'spirv' }).code, { target: 'ir' });
    if (/gl_View|AtSample|SamplePosition/.test(source)) expect(() => compile(source, { stage })).toThrow(/WGSL has no/);
    else expect(await wgslErrors(compile(source, { stage }).code)).toEqual([]);
  });

  it.each([
    ['#version 460\nvoid main() { gl_Position = vec4(gl_DrawID); }', {}],
    [`${DESKTOP} noperspective in vec4 v; void main() { color = v; }`, {}],
    [`${DESKTOP} in vec4 v; void main() { color = interpolateAtOffset(v, vec2(0.25)); }`, {}],
    [`${DESKTOP} layout(depth_less) out float gl_FragDepth; void main() { gl_FragDepth = 0.0; }`, {}],
    [`${DESKTOP} sample in vec4 unused; void main() { color = vec4(1); }`, {}],
    [`${es('ANGLE_multi_draw')}void main() { gl_Position = vec4(1); }`, {}],
    [`${es('ANGLE_base_vertex_base_instance')}void main() { gl_Position = vec4(gl_BaseVertex); }`, {}],
    ...NEEDED.filter(([, source, , capability]) => !capability && !source.includes('AtSample')).map(([, source]) => [
      source,
      { multiDraw: false, interpolationFunctions: false, noPerspective: false, conservativeDepth: false },
    ]),
  ] as [string, CompileOptions['capabilities']][])(
    'none is needed where a lowering will do (%#)',
    (source, capabilities) => {
      const { code, features } = toGlsl(source, { capabilities });
      expect(features).toEqual([]);
      expect(code).not.toContain('#extension');
    },
  );

  it.each(NEEDED.filter(([, source]) => source.startsWith('#version 450') && !source.includes('unused')))(
    '%s is found in SPIR-V (%#)',
    (feature, source) => {
      const words = compile(source, { stage: 'fragment', target: 'spirv' }).code;
      const { code, reflection } = compile(words, { target: 'glsl-es', afterPass: checkEachPass });
      compile(code, { stage: 'fragment', dialect: 'es', target: 'ir' });
      expect(reflection.features).toEqual([feature]);
    },
  );

  it("computes a desktop shader's numbers in full, though gl_SampleID is lowp", () => {
    const { code } = toGlsl(`${DESKTOP} void main() { color = vec4(gl_SampleID * 1001); }`);
    expect(code).toMatch(/int \w+ = gl_SampleID;/);
  });

  it("gives both ends of a program the fragment shader's 'sample'", () => {
    const { vertex } = compileProgram(
      {
        vertex: '#version 450\nout vec4 v; void main() { gl_Position = v = vec4(gl_VertexID); }',
        fragment: `${DESKTOP} sample in vec4 v; void main() { color = v; }`,
      },
      { target: 'glsl-es' },
    );
    expect(vertex.code).toContain('sample out vec4 v;');
    expect(vertex.reflection.features).toEqual([INTERPOLATION]);
  });

  it.each([
    [
      '#version 450\n#extension GL_EXT_multiview : require\nvoid main() { gl_Position = vec4(gl_ViewIndex); }',
      /:3:.*needs the number of views/,
    ],
    [
      `${DESKTOP} noperspective in vec4 v;\nvoid main() { color = interpolateAtCentroid(v); }`,
      /:3:.*cannot interpolate 'v'/,
    ],
    [
      `${DESKTOP} struct S { vec4 a; }; in S s;\nvoid main() { color = interpolateAtCentroid(s.a); }`,
      /:3:.*a member of the struct 's'/,
    ],
    [`${es('OVR_multiview2')}layout(num_views = 0) in; void main() { gl_Position = vec4(1); }`, /cannot be 0/],
    [`${DESKTOP} layout(index = 1) out vec4 factor; void main() {}`, /'index' needs a 'location'/],
  ])('refuses what the extensions cannot say (%#)', (source, message) => {
    expect(() => toGlsl(source)).toThrow(message);
  });
});
