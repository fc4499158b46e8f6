import { describe, expect, it } from 'vitest';
import { compileShader } from '../../../src/driver/compile.js';
import { readGlsl } from '../../../src/driver/sources.js';
import { codeTargetFor } from '../../../src/driver/targets.js';
import { type CompileOptions, compile, profiles, spirvExtensions } from '../../../src/index.js';
import { Decoded } from '../../targets/spirv/decode.js';

const shader = (extensions: string, declarations: string, body: string): string =>
  `#version 450
${extensions
  .split(' ')
  .map((name) => `#extension GL_${name} : require`)
  .join('\n')}
${declarations}
void main() {
${body}
}`;

/** Compiles to SPIR-V, and checks that reading that back gives the same instructions. */
function toSpirv(source: string, options: CompileOptions = {}): Decoded {
  const settings = { stage: 'fragment', vulkan: '1.3', ...options, target: 'spirv' } as const;
  const output = new Decoded(compile(source, settings).code);
  const again = new Decoded(compile(output.words, settings).code);
  expect([again.code, again.capabilities, again.modes]).toEqual([output.code, output.capabilities, output.modes]);
  return output;
}

describe('the shader clock', () => {
  const TIMED = shader(
    'ARB_shader_clock EXT_shader_realtime_clock',
    'layout(binding = 0) buffer B { uvec2 time; uint data; };',
    'uvec2 start = clock2x32ARB();\ndata++;\ntime = clock2x32ARB() - start + clockRealtime2x32EXT();',
  );

  it('keeps each reading on its side of the work', () => {
    const { code, capabilities, extensions } = toSpirv(TIMED);
    expect(code.filter((name) => /Clock|Load|Store/.test(name)).join(' ')).toBe(
      'ReadClockKHR Load Store ReadClockKHR ReadClockKHR Store',
    );
    expect(capabilities).toContain('ShaderClockKHR');
    expect(extensions).toContain('SPV_KHR_shader_clock');
  });

  it('goes through the text of the IR', () => {
    const { code } = compile(TIMED, { stage: 'fragment', target: 'ir' });
    expect(toSpirv(code, { language: 'ir' }).code).toEqual(toSpirv(TIMED).code);
  });

  it('is an error at its line on a target that lacks it', () => {
    const message = /:6:.* lacks the capability 'shaderClock'/;
    expect(() => compile(TIMED, { stage: 'fragment' })).toThrow(message);
    expect(() => toSpirv(TIMED, { capabilities: { shaderClock: false } })).toThrow(message);
    expect(() => compile(toSpirv(TIMED).words)).toThrow("lacks the capability 'shaderClock'");
  });

  it('is refused by name where the tables are left out', () => {
    expect(() => compileShader(TIMED, { stage: 'fragment' }, readGlsl, codeTargetFor({}))).toThrow(
      /:6:.* needs shader clocks, which tepui does not support on WebGPU/,
    );
  });

  it('names its extension if that is not enabled', () => {
    expect(() => toSpirv('#version 450\nvoid main() { clock2x32ARB(); }')).toThrow(
      'needs the extension GL_ARB_shader_clock',
    );
  });

  it('has a macro and a SPIR-V extension only where the target has it', () => {
    const source = '#version 450\n#ifdef GL_ARB_shader_clock\n#error defined\n#endif\nvoid main() {}';
    expect(() => toSpirv(source)).toThrow('#error defined');
    expect(() => compile(source, { stage: 'fragment' })).not.toThrow();
    expect(spirvExtensions(profiles.spirv)).toContain('SPV_KHR_shader_clock');
    expect(spirvExtensions(profiles.wgsl)).not.toContain('SPV_KHR_shader_clock');
  });
});
