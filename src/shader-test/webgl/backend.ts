/** Runs tests on WebGL 2, in one page of headless Chromium. */
import type { CompiledStage } from '../../driver/compile.js';
import type { GlslSource } from '../../front/glsl/language/options.js';
import { compileProgram } from '../../index.js';
import { CompileError } from '../../source/diagnostics.js';
import type { Backend, Device, TestProgram } from '../backend.js';
import { refusalOf } from '../refusal.js';
import { Unsupported } from '../verdict.js';
import { WebGlDevice } from './device.js';
import { RemoteGl } from './remote-gl.js';

/** OpenGL's limits, by the ends of their names, as WebGL 2 has them on SwiftShader. */
const LIMITS: readonly (readonly [RegExp, number])[] = [
  [/(VARYING|OUTPUT|INPUT)_COMPONENTS$/, 124],
  [/UNIFORM_COMPONENTS$/, 16384],
  [/UNIFORM_BLOCKS$/, 12],
  [/VERTEX_ATTRIBS$/, 16],
  [/TEXTURE_IMAGE_UNITS$/, 16],
  [/ATOMIC_COUNTER|IMAGE_UNIFORMS|STORAGE_BLOCKS/, 0],
];

async function translate(program: TestProgram): Promise<{ vertex?: CompiledStage; fragment?: CompiledStage }> {
  const { stages, defaultVersion, options } = program;
  try {
    const sources: { vertex?: readonly GlslSource[]; fragment?: readonly GlslSource[] } = Object.fromEntries(stages);
    return compileProgram(sources, { ...options, defaultVersion, target: 'glsl-es' });
  } catch (error) {
    throw error instanceof CompileError ? await refusalOf(error, program, 'WebGL 2') : error;
  }
}

async function link(gl: RemoteGl, program: TestProgram, width: number, height: number): Promise<Device> {
  const { vertex, fragment } = await translate(program);
  const stages = [vertex, fragment].flatMap((stage) => stage?.reflection ?? []);
  const measure = stages.flatMap(({ webgl }) => webgl?.parameters ?? []).find(({ binding }) => binding !== undefined);
  if (measure) throw new Unsupported(`a ${measure.value.replace('-', ' ')}, which WebGL lacks`);
  gl.reset();
  const linked = await gl.link({ vertex: vertex?.code, fragment: fragment?.code }).catch((error: unknown) => {
    const missing = /'(GL_\w+)' : extension is not supported/.exec(String(error));
    throw missing ? new Unsupported(`a Chromium with ${missing[1]}`) : error;
  });
  return new WebGlDevice(gl, linked, stages, [width, height]);
}

export async function webglBackend(): Promise<Backend> {
  const gl = await RemoteGl.open();
  return {
    limit: (name) => LIMITS.find(([pattern]) => pattern.test(name))?.[1] ?? Infinity,
    link: (program, width, height) => link(gl, program, width, height),
    dispose: () => void gl.close(),
  };
}
