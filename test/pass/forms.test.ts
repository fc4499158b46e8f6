import { describe, expect, it } from 'vitest';
import { legalize } from '../../src/driver/legalize.js';
import { createContext } from '../../src/driver/options.js';
import { glslToIr } from '../../src/front/glsl/index.js';
import type { Stage } from '../../src/ir/interface.js';
import type { Module } from '../../src/ir/module.js';
import { parseModule } from '../../src/ir/parse.js';
import { LEAVE_SSA } from '../../src/lower/control/leave-ssa.js';
import { LEGALIZE_EXITS } from '../../src/lower/control/legalize-exits.js';
import type { Pass } from '../../src/pass/pass.js';
import { createRunner, type Runner } from '../../src/pass/runner.js';
import { Diagnostics } from '../../src/source/diagnostics.js';
import { spirvTarget } from '../../src/targets/spirv/index.js';
import type { Target } from '../../src/targets/target.js';
import { WASM_TARGET } from '../../src/targets/wasm/index.js';
import { WGSL_TARGET } from '../../src/targets/wgsl/index.js';
import { checkEachPass } from '../support/run-ir.js';

const BLOCK_WITH_RESULT = `stage compute
global @word: storage u32 {"binding":0,"layout":"std430"}
entry @main() {
  %a: u32 = load @word
  %small: bool = lt %a, 9u
  %r: u32 = block ^0 {
    if ^1 %small {
      exit ^0 %a
    } else {
      exit ^1
    }
    exit ^0 7u
  }
  store @word, %r
  return
}`;

function checkedRunner(): Runner {
  const module = parseModule(BLOCK_WITH_RESULT);
  checkEachPass('reading', module);
  return createRunner([module], { diagnostics: new Diagnostics(), targetName: 'the target' }, checkEachPass);
}

describe('the forms that a pass needs', () => {
  it('are an error that names the pass and the instruction, if it runs too early', () => {
    expect(() => checkedRunner()(LEGALIZE_EXITS)).toThrow(
      'legalize-exits needs the form bareUnstructuredJumps, which does not allow @main: block(): void',
    );
  });

  it('are met in the right order', () => {
    const run = checkedRunner();
    run(LEAVE_SSA, {});
    expect(run(LEGALIZE_EXITS)).toBe(true);
  });
});

describe('a target that leaves a pass out', () => {
  const SOURCES: Partial<Record<Stage, string>> = {
    fragment: `#version 450
      uniform sampler2D map;
      uniform float limit;
      in mat2 turn;
      out vec4 color;
      float search(sampler2D image, float x) {
        for (; x < limit; x += 0.1) if (textureLod(image, turn[0] * x, 0.0).r > 0.5) return x;
        return 0.0;
      }
      float once(float x) {
        for (; x < limit; x *= 2.0) if (x > 9.0) return x;
        return 0.0;
      }
      void main() { color = vec4(search(map, 0.0), search(map, 0.5), once(turn[1].x), 1.0); }`,
    compute: `#version 450
      layout(local_size_x = 8) in;
      buffer Data { uint words[]; };
      void step(uint i) { for (uint k = 0u; k < words[i]; k++) { words[k]++; barrier(); } }
      void main() { step(gl_LocalInvocationIndex); step(9u); }`,
  };
  const TARGETS: Record<string, Target> = { wgsl: WGSL_TARGET, spirv: spirvTarget({}), wasm: WASM_TARGET };

  function without(omitted: string, run: Runner): Runner {
    const runOthers = (pass: Pass<unknown>, options: unknown): boolean => pass.name !== omitted && run(pass, options);
    const perModule: Runner['perModule'] = (schedule, find) =>
      run.perModule((inner, found) => schedule(without(omitted, inner), found), find);
    return Object.assign(runOthers, { perModule }) as Runner;
  }

  function legalizeWithout(omitted: string, target: Target, stage: Stage): void {
    const context = createContext(
      // The optimizer would inline the small function that waits.
      { afterPass: checkEachPass, optimize: stage !== 'compute' },
      { ...target, legalize: (run, ...rest) => target.legalize(without(omitted, run), ...rest) },
    );
    const module: Module = glslToIr([{ name: stage, text: SOURCES[stage] ?? '' }], { stage }, context.diagnostics);
    legalize([module], context);
  }

  it.each([
    ['wgsl', 'fragment', 'leave-ssa', /^legalize-exits needs the form bareUnstructuredJumps/],
    ['wgsl', 'fragment', 'legalize-exits', /^the emitter for WGSL needs the form structuredJumps/],
    ['wgsl', 'fragment', 'split-samplers', /^infer-depth-textures needs the form separateSamplers.* @map$/],
    ['wgsl', 'fragment', 'assign-locations', /^split-varyings needs the form locations.* @turn$/],
    ['wgsl', 'fragment', 'split-varyings', /^fit-varyings needs the form scalarOrVectorIo.* @turn$/],
    ['wgsl', 'fragment', 'assign-bindings', /needs the form bindings.* @map$/],
    ['wgsl', 'fragment', 'build-default-uniform-block', /needs the form noLooseUniforms.* @limit$/],
    ['wgsl', 'compute', 'inline-all-calls', /^defer-returns needs the form barriersInEntryPoint.* @step: barrier/],
    ['wgsl', 'compute', 'leave-ssa', /^mask-invocations needs the form noMergedValues/],
    ['spirv', 'fragment', 'demote-merged-values', /^legalize-exits needs the form bareUnstructuredJumps/],
    ['spirv', 'fragment', 'inline-resource-arguments', /^the emitter for Vulkan 1.1 needs the form noHandleArguments/],
    ['wasm', 'compute', 'inline-barriers', /^the emitter .* needs the form barriersInEntryPoint/],
  ] as const)('%s, on a %s shader without %s, is stopped by a form', (target, stage, omitted, error) => {
    legalizeWithout('nothing', TARGETS[target], stage);
    expect(() => legalizeWithout(omitted, TARGETS[target], stage)).toThrow(error);
  });
});

describe('the progress that a pass reports', () => {
  it('must not hide a change', () => {
    const quiet: Pass = { name: 'quiet', run: (module, _, report) => !LEAVE_SSA.run(module, {}, report) };
    expect(() => checkedRunner()(quiet)).toThrow('quiet says that it changed nothing, but it did');
  });

  it('must not invent one, if a schedule may act on it', () => {
    const boastful: Pass = { name: 'unroll-loops', run: () => true };
    expect(() => checkedRunner()(boastful)).toThrow('unroll-loops says that it changed something, but it did not');
  });
});
