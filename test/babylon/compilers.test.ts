import { afterEach, describe, expect, it, vi } from 'vitest';
import { compilers } from '../../src/babylon/index.js';
import { CompileError } from '../../src/index.js';
import { wgslErrors } from '../support/dawn.js';

/** The calls that Babylon's `WebGPUEngine` makes. */
async function asBabylon(
  body: string,
  stage: 'vertex' | 'fragment' = 'fragment',
  hooks = compilers(),
): Promise<string> {
  const glslang = await hooks.glslangOptions.glslang;
  return hooks.twgslOptions.twgsl.convertSpirV2WGSL(glslang.compileGLSL(`#version 450\n${body}`, stage));
}

const COLOR = 'layout(location = 0) out vec4 color;';

afterEach(() => vi.restoreAllMocks());

describe('tepui/babylon', () => {
  it("keeps Babylon's bindings, and stays valid under the directive that Babylon may put first", async () => {
    const code = await asBabylon(`${COLOR} layout(location = 3) in vec2 uv;
      layout(set = 1, binding = 4) uniform sampler mapSampler; layout(set = 1, binding = 3) uniform texture2D mapTexture;
      void main() { if (uv.x > 0.5) color = texture(sampler2D(mapTexture, mapSampler), uv); }`);
    expect(code).toContain('@group(1) @binding(3) var mapTexture');
    expect(code).toContain('@group(1) @binding(4) var mapSampler');
    expect(code).toContain('@location(3)');
    expect(await wgslErrors(`diagnostic(off, derivative_uniformity);\n${code}`)).toEqual([]);
  });

  it('starts variables at zero', async () => {
    const code = await asBabylon(
      `${COLOR} void main() { float x; if (gl_FragCoord.x > 2.0) x = 7.0; color = vec4(x); }`,
    );
    expect(code).toContain('2.0');
  });

  it('refuses a uniform that Babylon has found no place for', async () => {
    const compiling = asBabylon(`${COLOR}\nuniform float a, b;\nvoid main() { color = vec4(a + b); }`);
    await expect(compiling).rejects.toThrow(CompileError);
    await expect(compiling).rejects.toThrow(/^fragment:3:/);
  });

  it('logs what it leaves out', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    await asBabylon('void main() { gl_Position = vec4(0); gl_PointSize = 4.0; }', 'vertex');
    expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringMatching(/^vertex:2:\d+: warning: .*gl_PointSize/));
  });

  it('takes options', async () => {
    const body = `${COLOR} float twice(float x) { return 2.0 * x; } void main() { color = vec4(twice(1.0)); }`;
    expect(await asBabylon(body)).not.toContain('twice');
    expect(await asBabylon(body, 'fragment', compilers({ optimize: false }))).toContain('fn twice');
  });

  it('says so when another glslang hands it SPIR-V', () => {
    const { convertSpirV2WGSL } = compilers().twgslOptions.twgsl;
    expect(() => convertSpirV2WGSL(new Uint32Array(5) as never)).toThrow(/need its glslangOptions/);
  });
});
