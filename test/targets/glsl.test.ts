import { describe, expect, it } from 'vitest';
import { type CompileOptions, compile, compileProgram } from '../../src/index.js';
import { interpreterBackend } from '../../src/shader-test/interpreter-backend.js';
import { runTest } from '../../src/shader-test/run.js';
import { draw } from '../link/lowered.js';
import { checkEachPass } from '../support/run-ir.js';

const ES = '#version 300 es\nprecision mediump float;\n';
const VULKAN = '#version 450\nlayout(location = 0) out vec4 color;\n';

/** The output must be GLSL ES 3.00 by the front end's strict rules. */
function toGlsl(source: string, options: CompileOptions = {}): ReturnType<typeof compile<'glsl-es'>> {
  const { stage = 'fragment' } = options;
  const result = compile(source, { afterPass: checkEachPass, ...options, stage, target: 'glsl-es' });
  compile(result.code, { stage, dialect: 'es', target: 'ir' });
  return result;
}

/** Draws the translation of a desktop fragment shader, whose `main` decides `ok`, on the interpreter. */
async function drawsGreen(
  declarations: string,
  body: string,
  commands: string,
  options: CompileOptions,
): Promise<unknown> {
  const source = `${VULKAN}${declarations}\nvoid main() { bool ok; ${body} color = vec4(!ok, ok, 0, 1); }`;
  const text = `[require]\nGL ES >= 3.0\nGLSL ES >= 3.00\nSIZE 2 2\n[vertex shader]\n#version 300 es
in vec4 piglit_vertex; void main() { gl_Position = piglit_vertex; }
[fragment shader]\n${toGlsl(source, options).code}\n[test]\n${commands}\ndraw rect -1 -1 2 2\nprobe all rgba 0 1 0 1`;
  return runTest({ name: 'test', text, stage: undefined }, interpreterBackend(), {});
}

describe.each([{}, { optimize: false }, { minify: true }, { optimize: false, minify: true }])(
  'values, with %j',
  (options) => {
    it.each([
      [
        'a loop whose step is several statements, with a continue',
        'uniform int n;',
        'int sum = 0; for (int i = 0, j = 9; i < n; i++, j -= i > 1 ? sum : 1) { if (i == 1) continue; sum += j; } ok = sum == 8;',
        'uniform int n 3',
      ],
      [
        'do-while with a continue, and fallthrough',
        'uniform int n;',
        'int i = 0, sum = 0; do { switch (i++) { case 0: sum += 1; case 1: sum += 10; break; case 2: continue; default: sum += 100; } sum *= 2; } while (i < n); ok = sum == 328;',
        'uniform int n 4',
      ],
      [
        'a call with an effect beside a select',
        'uniform int n; int calls = 0; int next() { if (n > 9) discard; return ++calls; }',
        'ok = mix(next(), 5, n > 0) == 5 && mix(7, next(), n < 0) == 7 && calls == 2;',
        'uniform int n 1',
      ],
      [
        'arrays of arrays',
        'uniform int n;',
        'int grid[2][3] = int[][](int[](1, 2, 3), int[](4, 5, 6)); grid[n][n] = 9; int row[3] = grid[n]; ok = row == int[](4, 9, 6);',
        'uniform int n 1',
      ],
      [
        'mix of integers by lanes, and a negative remainder',
        'uniform ivec2 v;',
        'ok = mix(v, ivec2(8), lessThan(v, ivec2(0))) == ivec2(8, 3) && v.x % v.y == -1;',
        'uniform ivec2 v -7 3',
      ],
      [
        'a uniform that hides a built-in function',
        'uniform float x; float early(float y) { return floor(y) + floor(2.0 * y); } uniform float floor;',
        'ok = early(x) == floor;',
        'uniform float x 1.5\nuniform float floor 4',
      ],
      [
        'a uniform that hides a lookup with a constant offset',
        `uniform sampler2D t; vec4 left() { return textureOffset(t, vec2(0.75), ivec2(-1, 0)); }
        vec4 below() { return textureOffset(t, vec2(0.75), ivec2(0, -1)); } uniform float textureOffset;`,
        'ok = left().z + below().y + textureOffset == 3.0;',
        'texture rgbw 0 (2, 2)\nuniform float textureOffset 1',
      ],
      [
        'gathers, which wrap as the sampler says and blend nothing',
        'uniform sampler2D t; uniform int n;',
        'ok = textureGather(t, vec2(0.4), 2) == vec4(1, 1, 0, 0) && textureGatherOffset(t, vec2(0.6), ivec2(n, 0)) == vec4(1, 0, 1, 0);',
        'texture rgbw 0 (2, 2)\ntexparameter 2D mag linear\ntexparameter 2D wrap_s repeat\nuniform int n 1',
      ],
      ['a struct that WebGL supplies', '', 'ok = gl_DepthRange.far - gl_DepthRange.near == 1.0;', ''],
    ])('%s', async (_, declarations, body, commands) => {
      expect(await drawsGreen(declarations, body, commands, options)).toEqual({ status: 'pass', message: '' });
    });
  },
);

it.each([{}, { optimize: false }])('reads a block that std140 cannot lay out, with %j', (options) => {
  const { code, reflection } = toGlsl(
    `#version 450\n#extension GL_EXT_scalar_block_layout : require
    layout(binding = 0, scalar) uniform B { int i; vec3 p[2]; float w[2]; }; layout(location = 0) out vec4 color;
    void main() { color = vec4(p[i], w[i]); }`,
    options,
  );
  const bytes = Float32Array.of(0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0);
  new Int32Array(bytes.buffer)[0] = 1;
  expect(draw({ fragment: code }, { buffers: { B: bytes } })[0]).toEqual([4, 5, 6, 8]);
  expect(reflection.bindings).toMatchObject([{ members: [{ offset: 0 }, { offset: 4 }, { offset: 28 }] }]);
});

it('compares with a texture whose type in SPIR-V does not say that it holds depths', () => {
  const { code: words } = compile(
    `${VULKAN}layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform samplerShadow s;
    void main() { color = vec4(texture(sampler2DShadow(t, s), vec3(0.25)), texture(sampler2DShadow(t, s), vec3(0.75)), 0, 0); }`,
    { stage: 'fragment', target: 'spirv' },
  );
  const [TYPE_IMAGE, UNKNOWN] = [25, 2];
  for (let at = 5; at < words.length; at += words[at] >>> 16)
    if ((words[at] & 0xffff) === TYPE_IMAGE && words[at + 4] === 1) words[at + 4] = UNKNOWN;
  const { code } = compile(words, { target: 'glsl-es' });
  const textures = { resource_0_0_resource_0_1: { width: 1, data: Float32Array.of(0.5) } };
  expect(draw({ fragment: code }, { textures })[0]).toEqual([1, 0, 0, 0]);
});

describe('precision', () => {
  const main = (declarations: string, body: string): string =>
    toGlsl(`${ES}in vec2 uv; out highp vec4 color; ${declarations} void main() { ${body} }`).code;

  it('keeps the qualifiers of the interface', () => {
    const code = main(
      'uniform lowp vec4 tint; uniform highp sampler2D map;',
      'color = tint * texture(map, uv * uv * uv);',
    );
    expect(code).toContain('precision mediump float;');
    for (const line of [
      'uniform lowp vec4 tint;',
      'uniform highp sampler2D map;',
      'in vec2 uv;',
      'out highp vec4 color;',
    ])
      expect(code).toContain(line);
  });

  it.each([
    ['a variable', '', 'highp float wide = uv.x; color = vec4(wide * 40000.0);'],
    ['a variable that holds a constant', '', 'highp float k = 40000.0; color = vec4(uv.x * k);'],
    ['a named constant', 'const highp float K = 20000.0;', 'color = vec4(uv.x * (2.0 * K));'],
    ['a parameter', 'highp float f(highp float x) { return x * 40000.0; }', 'color = vec4(f(uv.x));'],
    ['a result', 'highp float f() { return uv.x; }', 'color = vec4(f() * 40000.0);'],
    ['a member', 'struct S { highp float x; };', 'S s = S(uv.x); color = vec4(s.x * 40000.0);'],
  ])('stays high when %s disappears', (_, declarations, body) => {
    const code = main(declarations, body);
    const operand = /(\w+) \* (40000\.0|\(2\.0 \* K\))/.exec(code)?.[1];
    const qualifier = code.includes('precision highp float') ? '' : 'highp ';
    expect(code).toContain(`  ${qualifier}float ${operand} = uv.x;`);
  });

  it('gives a variable enough for the most precise value that it holds', () => {
    const code = main(
      'uniform int n;',
      'highp float x = uv.x * uv.y; for (int i = 0; i < n; i++) x *= 9.0; color = vec4(x);',
    );
    expect(code).toContain(code.includes('precision highp float') ? '  float x = ' : '  highp float x = ');
  });

  it('keeps all of a constant that goes in with the coordinates of a lookup', () => {
    const code = main(
      'uniform mediump sampler2DShadow map;',
      'highp float z = 0.12345; color = vec4(texture(map, vec3(uv, z)));',
    );
    expect(code).toMatch(code.includes('precision highp float') ? / {2}vec2 \w+ = uv;/ : /highp vec2 \w+ = uv;/);
  });

  it('leaves alone what is mediump throughout', () => {
    expect(main('', 'float x = uv.x * 2.5; color = vec4(x * x + 3.0);')).toContain('  float x = uv.x * 2.5;');
  });

  it('does not compute with unpacked halves in mediump on behalf of desktop GLSL', () => {
    const { code } = toGlsl(`${VULKAN}uniform uint bits; void main() { color = unpackHalf2x16(bits).xyxy * 9999.0; }`);
    expect(code).toMatch(/ {2}vec\d \w+ = unpackHalf2x16\(bits\)/);
  });
});

describe('the interface', () => {
  it('keeps the names of a WebGL 1 shader, and structs that hold samplers', () => {
    const { code, reflection } = toGlsl(`#version 100
      precision highp float;
      struct Light { vec3 color; sampler2D map; };
      uniform Light lights[2]; uniform sampler2D texture; uniform float centroid; varying vec2 uv;
      void main() {
        gl_FragColor = texture2D(texture, uv) * centroid;
        for (int i = 0; i < 2; i++) gl_FragColor.rgb += lights[i].color * texture2D(lights[i].map, uv).rgb;
      }`);
    expect(code).toContain('struct Light {\n  vec3 color;\n  lowp sampler2D map;\n};');
    expect(code).toContain('uniform Light lights[2];\nuniform lowp sampler2D texture;');
    expect(code).toContain('builtin_texture(lights[1].map, uv)');
    expect(reflection.renamed).toEqual([
      { name: 'centroid', to: 'centroid_' },
      { name: 'gl_FragColor', to: 'tepui_FragColor' },
    ]);
  });

  it('takes Vulkan forms apart', () => {
    const vertex = toGlsl('#version 450\nlayout(location = 2) out int a; void main() { a = gl_InstanceIndex; }', {
      stage: 'vertex',
    });
    const { code, reflection } = toGlsl(`${VULKAN}
      layout(location = 2) flat in int b;
      layout(constant_id = 0) const float GAIN = 2.5;
      layout(push_constant) uniform Draw { float weights[2]; } draw;
      layout(binding = 0) uniform texture2D day; layout(binding = 1) uniform sampler soft;
      layout(binding = 2) uniform Scene { float a; layout(offset = 40) vec2 at; layout(row_major) mat2 turn; } scene;
      void main() { color = texture(sampler2D(day, soft), scene.turn * scene.at) * draw.weights[b] * GAIN; }`);
    expect(vertex.code).toContain('flat out int v_location2;');
    expect(code).toContain('texture(day_soft, scene.turn * scene.at) * draw_weights[v_location2] * 2.5');
    expect(reflection.bindings).toContainEqual(
      expect.objectContaining({ combines: { texture: 'day', sampler: 'soft' } }),
    );
    const [block] = compile(code, { stage: 'fragment' }).reflection.bindings.filter(({ name }) => name === 'Scene');
    expect(block).toMatchObject({
      members: expect.arrayContaining([
        expect.objectContaining({ name: 'at', offset: 40 }),
        expect.objectContaining({ name: 'turn', offset: 48, rowMajor: true }),
      ]),
    });
  });

  it('keeps apart two blocks that Vulkan binds apart', () => {
    const block = (binding: number): string => `layout(binding = ${binding}) uniform UBO { vec4 v; };`;
    const { vertex, fragment } = compileProgram(
      {
        vertex: `#version 450\n${block(0)} void main() { gl_Position = v; }`,
        fragment: `${VULKAN}${block(1)} void main() { color = v; }`,
      },
      { target: 'glsl-es' },
    );
    expect(fragment.reflection.bindings).toMatchObject([{ name: 'UBO_fragment', declaredBinding: 1 }]);
    expect(() => compileProgram({ vertex: vertex.code, fragment: fragment.code }, { dialect: 'es' })).not.toThrow();
  });

  it('lets no two blocks of words share the name of their member', () => {
    const block = (name: string): string =>
      `#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\nuniform ${name} { int16_t in${name}; };`;
    const { vertex, fragment } = compileProgram(
      {
        vertex: `${block('A')} void main() { gl_Position = vec4(inA); }`,
        fragment: `${block('B')} out vec4 color; void main() { color = vec4(inB); }`,
      },
      { target: 'glsl-es' },
    );
    expect(() => compileProgram({ vertex: vertex.code, fragment: fragment.code }, { dialect: 'es' })).not.toThrow();
  });

  it('gives a struct that has no name the same one in both stages', () => {
    const shared = 'uniform struct { highp float a; } u;';
    const vertex = toGlsl(`uniform struct { float b; } w; ${shared} void main() { gl_Position = vec4(u.a * w.b); }`, {
      stage: 'vertex',
    });
    const fragment = toGlsl(`${shared} void main() { gl_FragColor = vec4(u.a); }`);
    for (const { code } of [vertex, fragment]) expect(code).toContain('uniform Anonymous_a u;');
  });

  it('turns a point over with the picture', () => {
    const { code } = toGlsl(`${ES}out vec4 color; void main() { color = gl_PointCoord.yyyy; }`, { flipY: 'position' });
    expect(code).toMatch(/(\w+) = gl_PointCoord\.y;\s+color = vec4\(1\.0 - \1\)/);
  });

  it.each(['color[i]', 'more[0][i]', 'more[i].x'])('indexes no colour output at run time: %s', (place) => {
    const { code } = toGlsl(`${VULKAN}out vec4 more[2]; uniform int i; void main() { ${place} = 1.0; }`);
    const outputs = [...code.matchAll(/ out vec4 (\w+)/g)].map(([, name]) => name);
    expect(code).not.toMatch(new RegExp(`\\b(${outputs.join('|')})(\\[0\\])?\\[i\\]`));
  });

  it('makes no reserved name of a legal one, and changes none that only looks reserved', () => {
    const { code } = toGlsl(`${ES}uniform samplerCube samplerCubeMap; in vec3 v; out vec4 color;
      float f(float x) { float gl = x * x + 1.0; return gl * gl; }
      void main() { float gl = v.x * v.y; color = texture(samplerCubeMap, v) * f(gl) * gl; }`);
    expect(code).toContain('uniform lowp samplerCube samplerCubeMap;');
    expect(code).not.toContain(' gl_');
  });

  it('declares samplers in arrays of arrays', () => {
    const { code } = toGlsl(
      `${VULKAN}uniform sampler2D maps[2][3]; void main() { color = texture(maps[1][2], vec2(0)); }`,
    );
    expect(code).toContain('uniform array_sampler2D_3 maps[2];');
    expect(code).toContain('texture(maps[1].e[2], ');
  });

  it('links the compatibility profile and blocks, and reports initializers', () => {
    const { vertex, fragment } = compileProgram(
      {
        vertex: `#version 150 compatibility\nout Surface { vec2 uv; } s;
          void main() { gl_Position = ftransform(); gl_FrontColor = gl_Color; s.uv = gl_Vertex.xy; }`,
        fragment: `#version 150 compatibility\nin Surface { vec2 uv; }; uniform float gain = 2.0;
          void main() { gl_FragColor = gl_Color * gain * uv.x + gl_TexCoord[1]; }`,
      },
      { target: 'glsl-es' },
    );
    expect(fragment.reflection.uniforms).toMatchObject([{ name: 'gain', type: 'float', default: [2] }]);
    expect(vertex.reflection.renamed).toContainEqual({ name: 'gl_Vertex', to: 'tepui_Vertex' });
    const linked = compileProgram({ vertex: vertex.code, fragment: fragment.code }, { dialect: 'es' });
    expect(linked.fragment.reflection.inputs.map(({ name }) => name).sort()).toEqual([
      'Surface_uv',
      'tepui_FrontColor',
    ]);
  });
});

it.each([
  ['layout(binding = 0) buffer B { vec4 v; };', 'v++', "cannot write to storage buffers, such as 'B'"],
  ['uniform struct { sampler2D t; samplerCubeArray c; } s;', 'texture(s.t, vec2(0))', 'has no arrays of cube maps'],
  ['uniform sampler2DMS t;', 'texelFetch(t, ivec2(0), 0)', 'cannot read multisampled textures'],
  ['layout(rgba8) uniform image2D t;', '(imageStore(t, ivec2(0), color), color)', 'has no storage images'],
  ['', 'vec4(gl_PrimitiveID)', "has no 'gl_PrimitiveID'"],
])('refuses %s %s', (declarations, value, message) => {
  expect(() => toGlsl(`${VULKAN}${declarations}\nvoid main() { color = ${value}; }`)).toThrow(`WebGL 2 ${message}`);
});

it.each(['int k = 5; color[k] = 1.0;', 'if (i > 0) color = vec4(1); vec4 copy = color; gl_FragDepth = copy[i];'])(
  'indexes no colour at run time in %s',
  (body) => {
    expect(toGlsl(`${VULKAN}uniform int i; void main() { ${body} }`).code).not.toMatch(/color\[\D/);
  },
);

it('refuses a compute shader', () => {
  const source = '#version 450\nlayout(local_size_x = 1) in; void main() {}';
  expect(() => toGlsl(source, { stage: 'compute' })).toThrow('WebGL 2 has no compute shaders');
});
