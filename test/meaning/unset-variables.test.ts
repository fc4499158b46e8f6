import { describe, expect, it } from 'vitest';
import { bindResources } from '../../src/cpu/bindings.js';
import { type LoadOptions, loadShader } from '../../src/cpu/index.js';
import { INTERPRETER } from '../../src/cpu/interpreter/engine.js';
import { Program } from '../../src/cpu/program.js';
import { named } from '../../src/driver/sources.js';
import { compile } from '../../src/index.js';
import { WGSL_TARGET } from '../../src/targets/wgsl/index.js';
import { computeShader } from '../front/spirv/assemble.js';
import { checkEachPass } from '../support/run-ir.js';

const compute = (body: string, head = ''): string => `#version 450
  layout(local_size_x = 1) in;
  layout(binding = 0) buffer In { uint i[]; };
  layout(binding = 1) buffer Out { uint o[]; };
  ${head}
  void main() { bool no = i[0] == 42u; ${body} }`;

const WAYS: LoadOptions[] = [{ engine: 'simd' }, { engine: 'simd', optimize: false }, { engine: 'interpreter' }];

/** Runs two workgroups on the input 0, 3, and gives the first word of the output, which starts as 99. */
async function firstWord(source: string | Uint32Array, options: LoadOptions): Promise<number> {
  const output = Uint32Array.of(99);
  const shader = loadShader(source, { stage: 'compute', afterPass: checkEachPass, ...options });
  await shader.dispatch([2, 1, 1], { buffers: { 0: Uint32Array.of(0, 3), 1: output } });
  return output[0];
}

/** Likewise, but interprets what WGSL's legalization makes of it, where merged values live in variables. */
function firstWordAsWgsl(source: string | Uint32Array): number {
  const output = Uint32Array.of(99);
  const shaders = new Map([['compute', [named(source, 'shader')]]] as const);
  const program = new Program(shaders, { afterPass: checkEachPass }, { ...INTERPRETER, target: WGSL_TARGET });
  bindResources(program, { buffers: { 0: Uint32Array.of(0, 3), 1: output } }, false);
  program.run(() => program.stage('compute')?.dispatch([2, 1, 1]));
  return output[0];
}

const FLAG = compute('bool hit; if (no) hit = true; o[0] = uint(hit);');
const BRANCH = '%no = IEqual %bool %a %8; SelectionMerge %end 0; BranchConditional %no %then %end; %then = Label';

const SOURCES: Record<string, string | Uint32Array> = {
  'a flag': FLAG,
  'a local in a loop': compute('for (uint k = 0u; k < i[1]; k++) { uint x; if (k == 0u) x = 7u; o[0] = x; }'),
  'an array in a loop': compute('for (uint k = 0u; k < i[1]; k++) { uint a[9]; o[0] = a[i[0]]; a[i[0]] = 7u; }'),
  'a member': compute('S s; if (no) s.b = 7u; o[0] = s.b;', 'struct S { float a; uint b; };'),
  'a global': compute('if (no) g = 7u; o[0] = g;', 'uint g;'),
  'an out parameter': compute('uint x = 5u; f(no, x); o[0] = x;', 'void f(bool c, out uint x) { if (c) x = 7u; }'),
  'a missing return': compute('o[0] = f(no);', 'uint f(bool c) { if (c) return 7u; }'),
  'a local of an earlier case': compute('switch (i[0]) { case 1u: uint x = 7u; default: o[0] = x; }'),
  'shared memory': compute('o[0] = s; s = 7u;', 'shared uint s;'),
  'a local of SPIR-V': computeShader({
    code: `%x = Variable %local Function; ${BRANCH}; Store %x %7; Branch %end; %end = Label; %v = Load %uint %x; out 0 %v`,
  }),
  'a global of SPIR-V': computeShader({
    declarations: '%private = TypePointer Private %uint; %x = Variable %private Private',
    code: `${BRANCH}; Store %x %7; Branch %end; %end = Label; %v = Load %uint %x; out 0 %v`,
  }),
  OpUndef: computeShader({
    declarations: '%none = Undef %uint',
    code: `${BRANCH}; Branch %end; %end = Label; %v = Phi %uint %7 %then %none %entry; out 0 %v`,
  }),
};

describe('an unset variable is zero', () => {
  it.each(Object.entries(SOURCES))('%s', async (_, source) => {
    for (const way of WAYS) expect(await firstWord(source, way)).toBe(0);
    expect(firstWordAsWgsl(source)).toBe(0);
  });

  it.each(['a flag', 'a local of SPIR-V', 'OpUndef'])('in SPIR-V output: %s', async (name) => {
    const { code } = compile(SOURCES[name], { stage: 'compute', target: 'spirv' });
    expect(await firstWord(code, {})).toBe(0);
  });

  it('in WGSL', () => {
    expect(compile(FLAG, { stage: 'compute' }).code).toContain('== 42');
  });

  it('in GLSL ES, from desktop GLSL', async () => {
    const source = `#version 330
      uniform float u; out vec4 c; void main() { float x; if (u > 1.0) x = 1.0; c = vec4(x); }`;
    const { code } = compile(source, { stage: 'fragment', target: 'glsl-es' });
    const { data } = await loadShader(code, { stage: 'fragment' }).render({ width: 1, height: 1 });
    expect([...data]).toEqual([0, 0, 0, 0]);
  });

  it('as an output that passes through a variable of its own', () => {
    const vertex = `#version 330
      in vec4 p; void main() { if (p.x > 5.0) gl_Position = vec4(1); }`;
    expect(compile(vertex, { stage: 'vertex' }).code).toContain('> 5');
  });
});

it('still reports the read of an unset variable under check', async () => {
  await expect(firstWord(FLAG, { check: true })).rejects.toThrow('hit');
  await expect(firstWord(SOURCES['a local of SPIR-V'], { check: true })).rejects.toThrow(/set/);
});
