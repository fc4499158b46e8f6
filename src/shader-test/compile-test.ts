/** Runs a compile test: a shader whose `[config]` comment says whether it must compile or must be refused. */

import { checkShader } from '../driver/check.js';
import { type CompileOptions, glslOptions } from '../driver/options.js';
import { checkGlsl } from '../front/glsl/index.js';
import type { GlslSource } from '../front/glsl/language/options.js';
import { VULKAN_EXTENSIONS } from '../front/glsl/vulkan/index.js';
import type { Stage } from '../ir/interface.js';
import { CompileError, Diagnostics } from '../source/diagnostics.js';
import type { Backend, TestProgram } from './backend.js';
import { requireExtension } from './requirements.js';
import { Failure } from './verdict.js';

const KEYS = ['expect_result', 'glsl_version', 'require_extensions', 'check_link'];
const ES_VERSIONS = [100, 300, 310, 320];

function readConfig(text: string): Map<string, string> {
  const start = text.indexOf('[config]');
  const end = text.indexOf('[end config]', start);
  if (start < 0 || end < 0) throw new Failure('the file has no comment from [config] to [end config]');
  const config = new Map<string, string>();
  for (const line of text.slice(start, end).split(/[\r\n]/)) {
    const [, key, value] = /^[\s/*]*(\w+)\s*:(.*)/.exec(line) ?? [];
    if (key && !KEYS.includes(key)) throw new Failure(`[config] has no key '${key}'; it has ${KEYS.join(', ')}`);
    if (key) config.set(key, value.trim());
  }
  return config;
}

/** Does what `glCompileShader` does to each shader of a program. */
export function compileShaders({ stages, defaultVersion, options }: TestProgram): void {
  for (const [stage, sources] of stages) {
    for (const source of sources) {
      const diagnostics = new Diagnostics();
      checkGlsl(source, { ...glslOptions(options), stage, defaultVersion, extensions: VULKAN_EXTENSIONS }, diagnostics);
      diagnostics.throwIfFailed();
    }
  }
}

/** Passes only if `build` throws a `CompileError`. An internal error does not count as a refusal. */
export async function expectRefusal(build: () => Promise<unknown>, complaint: string): Promise<void> {
  try {
    await build();
  } catch (error) {
    if (error instanceof CompileError) return;
    throw error;
  }
  throw new Failure(complaint);
}

/** Returns empty shaders for the missing stages, since OpenGL ES only links a vertex and a fragment shader together. */
function counterpart(stage: Stage, version: number): [Stage, GlslSource[]][] {
  const text = `#version ${version}${version > 100 ? ' es' : ''}\nvoid main() {}`;
  const others = stage === 'compute' ? [] : (['vertex', 'fragment'] as const).filter((other) => other !== stage);
  return others.map((other) => [other, [{ name: `the empty ${other} shader`, text }]]);
}

function expectedResult(config: ReadonlyMap<string, string>): 'pass' | 'fail' {
  const expected = config.get('expect_result');
  if (expected !== 'pass' && expected !== 'fail') throw new Failure('[config] needs an expect_result of pass or fail');
  return expected;
}

/** WGSL has no versions and no link step, so only its expected result counts. */
export function runWgslTest(source: GlslSource, options: CompileOptions): void {
  const expected = expectedResult(readConfig(source.text));
  const diagnostics = checkShader(source, options);
  const isRefused = diagnostics.some(({ severity }) => severity === 'error');
  if (isRefused && expected === 'pass') throw new CompileError(diagnostics);
  if (!isRefused && expected === 'fail') throw new Failure('the shader must be refused, but it compiles');
}

export async function runCompileTest(
  source: GlslSource,
  stage: Stage,
  backend: Backend,
  options: CompileOptions,
): Promise<void> {
  const config = readConfig(source.text);
  const expected = expectedResult(config);
  const version = Math.round(100 * Number.parseFloat(config.get('glsl_version') ?? ''));
  if (Number.isNaN(version)) throw new Failure('[config] needs a glsl_version, such as 1.30');
  for (const name of config.get('require_extensions')?.match(/\S+/g) ?? []) requireExtension(name);

  const es = ES_VERSIONS.includes(version);
  const links = config.get('check_link') === 'true';
  const program: TestProgram = {
    stages: new Map([[stage, [source]], ...(es && links ? counterpart(stage, version) : [])]),
    defaultVersion: es ? '100' : '110',
    options: { ...options, dialect: es ? 'es' : 'opengl' },
  };
  const build = async (): Promise<void> => {
    compileShaders(program);
    if (links) (await backend.link(program, 1, 1)).dispose();
  };
  await (expected === 'pass'
    ? build()
    : expectRefusal(build, `the shader must be refused, but it ${links ? 'links' : 'compiles'}`));
}
