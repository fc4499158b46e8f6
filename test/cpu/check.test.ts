import { describe, expect, it } from 'vitest';
import { loadShader, type ShaderError } from '../../src/cpu/index.js';

async function findings(work: () => unknown): Promise<string[]> {
  try {
    await work();
    return [];
  } catch (error) {
    if (!(error as ShaderError).diagnostics) throw error;
    return (error as ShaderError).diagnostics.map(({ line, message }) => `${line}: ${message}`);
  }
}

/** The body starts on line 2, and runs in invocations `i` 0 to 3. */
function check(body: string, words = 4): Promise<string[]> {
  const source = `#version 450
    layout(local_size_x = 4) in; layout(binding = 0) buffer Data { float o[]; }; shared float tile[4]; void main() { int i = int(gl_LocalInvocationIndex); ${body} }`;
  const shader = loadShader(source, { stage: 'compute', check: true });
  return findings(() => shader.dispatch([1], { buffers: { 0: new Float32Array(words) } }));
}

describe('the checking mode', () => {
  it.each([
    [
      'float a[3] = float[](1, 2, 3);\no[i] = a[i];',
      '3: an index is out of bounds: 3 where the length is 3, in invocation (3, 0, 0)',
    ],
    ['o[i - 1] = 1.0;', '2: an index is out of bounds: -1 where the length is 4, in invocation (0, 0, 0)'],
    ['o[i] = vec2(1, 2)[i];', '2: an index is out of bounds: 2 where the length is 2, in invocation (2, 0, 0)'],
    [
      'float x; if (i != 2) x = 1.0;\nfloat y = x * 2.0;\no[i] = y;',
      "3: 'x' is read before it is set, in invocation (2, 0, 0)",
    ],
    ['vec2 v; v.x = 1.0;\nif (length(v) > 0.0) return;', "3: 'v' is read before it is set, in invocation (0, 0, 0)"],
    [
      'if (i > 0) tile[i] = 1.0; barrier();\no[i] = tile[3 - i];',
      "3: 'tile' is read before it is set, in invocation (3, 0, 0)",
    ],
    ['o[i] = sqrt(1.0 - i);', '2: the result is undefined: sqrt(-1), in invocation (2, 0, 0)'],
    ['o[i] = 8 / (i - 1);', '2: the result is undefined: 8 / 0, in invocation (1, 0, 0)'],
    ['o[i] = 1 << (30 + i);', '2: the result is undefined: 1 << 32, in invocation (2, 0, 0)'],
    ['float x = o[i] / float(i);\no[i] = x + 1.0;', '2: a NaN arises here: 0 / 0, in invocation (0, 0, 0)'],
    ['if (i > 0) barrier();', '2: not all invocations reach this barrier: 3 of 4 do, in invocation (1, 0, 0)'],
  ])('finds the fault in %j', async (body, finding) => {
    expect(await check(body)).toEqual([finding]);
  });

  it.each([
    'vec4 v; v.xy = vec2(1, 2); vec4 w = v * 2.0; o[i] = w.y;',
    'float a[2]; a[0] = 1.0; float b[2] = a; o[i] = b[0];',
    'float x; o[i] = i < 4 ? 1.0 : x;',
    'bool b; if (i > 9 && b) o[i] = 1.0;',
    'float x = 1.0 - i; o[i] = x > 0.0 ? sqrt(x) : 0.0;',
    'if (i > 0 && 8 / i > 2) o[i] = 1.0;',
  ])('finds nothing in %j', async (body) => {
    expect(await check(body)).toEqual([]);
  });

  it('follows an unset lane of a varying to the fragment that relies on it', async () => {
    const vertex = `#version 330
      out vec2 uv;
      void main() { uv.x = 1.0; gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`;
    const draw = (lane: string) => () =>
      loadShader(
        { vertex, fragment: `#version 330\nin vec2 uv; out vec4 color;\nvoid main() { color = vec4(uv.${lane}); }` },
        { check: true },
      ).render({ width: 2, height: 2, vertexCount: 3 });
    expect(await findings(draw('x'))).toEqual([]);
    expect(await findings(draw('y'))).toEqual(["3: 'uv' is read before it is set, in the fragment at (0.5, 0.5)"]);
  });

  it('checks a called function, in GLSL ES too', async () => {
    const shader = loadShader(
      'float total(int n) { float sum;\nfor (int i = 0; i < 3; i++) sum += 1.0; return sum; }',
      { stage: 'vertex', check: true },
    );
    expect(await findings(() => shader.call('total', 1))).toEqual(["2: 'sum' is read before it is set"]);
  });
});
