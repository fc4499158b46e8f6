import { describe, expect, it } from 'vitest';
import { CompileError, compile, compileProgram, profiles, spirvExtensions } from '../../src/index.js';
import {
  definePass,
  defineTarget,
  ExtensionError,
  type Inst,
  immediateOf,
  isFolded,
  type LegalizeContext,
  type Module,
  printModule,
  sourceOf,
  walk,
} from '../../src/library/index.js';

const fragment = (body: string, head = ''): string => `#version 450
${head}
layout(location = 2) in vec4 v;
layout(location = 0) out vec4 color;
void main() { ${body} }`;

const print = (module: Module): string => printModule(module);
const PLAIN = { name: 'plain', capabilities: [], emit: print };
const stage = 'fragment';

function compileWith(legalize: (context: LegalizeContext) => void, source = fragment('color = v;')): string {
  return compile(source, { stage, target: defineTarget({ ...PLAIN, legalize }) }).code;
}

describe("a user's target", () => {
  it('gets what it lacks lowered, and keeps what it has', () => {
    const source = fragment('color = vec4(bitCount(int(v.x)), double(v.y) * 3.0lf, sin(v.z), 0);');
    const lacking = compile(source, { stage, target: defineTarget(PLAIN) }).code;
    expect(lacking).not.toMatch(/bitCount|: f64|= sin /);
    const target = defineTarget({ ...PLAIN, capabilities: ['bitCount', 'float64', 'transcendentals'] });
    expect(compile(source, { stage, target }).code).toMatch(/= bitCount .*: f64.*= sin /s);
    expect(compile(source, { stage, target, lower: ['bitCount'] }).code).not.toMatch('bitCount');
    expect(() => compile(source, { stage, target, capabilities: { int64: true } })).toThrow('cannot be turned on');
  });

  it('refuses at its line what has no lowering, with any schedule', () => {
    const source = fragment('color = texture(map, v.xy);', 'layout(binding = 0) uniform sampler2D map;');
    const message = /shader:5:\d+: error: plain has no images or samplers/;
    expect(() => compile(source, { stage, target: defineTarget(PLAIN) })).toThrow(message);
    expect(() => compileWith(() => {}, source)).toThrow(message);
    expect(() =>
      compileWith(({ run }) => ['assign-locations', 'lower-io-to-offsets'].map((pass) => run(pass))),
    ).toThrow(/shader:5:\d+: error: plain has no 'loadInput'/);
  });

  it('takes its extensions from its capabilities', () => {
    const target = defineTarget({ ...PLAIN, capabilities: ['demote', 'storage16', 'subgroups'] });
    expect(spirvExtensions(target.capabilities)).toEqual([
      'SPV_EXT_demote_to_helper_invocation',
      'SPV_KHR_16bit_storage',
    ]);
    expect(defineTarget({ ...PLAIN, capabilities: profiles.wgsl }).capabilities).toEqual(profiles.wgsl);
    const source = fragment('color = v;\n#ifdef GL_KHR_shader_subgroup_basic\ncolor = vec4(7);\n#endif\n');
    expect(compile(source, { stage, target }).code).toMatch('7');
    expect(compile(source, { stage, target: defineTarget(PLAIN) }).code).not.toMatch('7');
  });

  it("links programs, reflects the author's types, and runs the caller's passes", () => {
    const seen: string[] = [];
    const passes = (['start', 'optimized', 'end'] as const).map((at) =>
      definePass({ name: at, at, run: () => void seen.push(at) }),
    );
    const sources = {
      vertex: '#version 400\nin vec4 p; flat out double d; void main() { d = p.x; gl_Position = p; }',
      fragment: '#version 400\nflat in double d; out vec4 color; void main() { color = vec4(d); }',
    };
    const program = compileProgram(sources, { target: defineTarget(PLAIN), passes });
    expect(program.fragment.reflection.inputs).toMatchObject([{ name: 'd', type: 'double', location: 0 }]);
    expect(program.vertex.code).not.toMatch(': f64');
    expect(seen).toEqual(['start', 'start', 'optimized', 'optimized', 'end', 'end']);
  });

  it('can be a back end for hardware', () => {
    function emit(module: Module): string {
      const lines: string[] = [];
      const registers = new Map<Inst, string>();
      const operand = (given: Inst): string => {
        const { value, abs, negate } = sourceOf(given);
        const text = registers.get(value) ?? String(value.value);
        return (negate ? '-' : '') + (abs ? `|${text}|` : text);
      };
      walk(module, (inst) => {
        if (isFolded(inst)) return;
        if (inst.opcode !== 'intrinsic') {
          registers.set(inst, `r${lines.length}`);
          lines.push([inst.opcode, ...inst.operands.map(operand)].join(' '));
        } else if (inst.intrinsic === 'loadInput') registers.set(inst, `in${immediateOf(inst)}`);
        else lines.push(`out${immediateOf(inst)} = ${operand(inst.operands[2])}`);
      });
      return lines.join('\n');
    }
    const target = defineTarget({
      name: 'chip',
      capabilities: [],
      intrinsics: ['loadInput', 'storeOutput'],
      legalize({ run }) {
        for (const pass of ['lower-to-capabilities', 'lower-io-to-offsets', 'optimize-late'])
          run(pass, { scalarize: true });
        run('lower-to-registers');
        run('fold-modifiers', { subtractsByAdding: true });
      },
      emit,
    });
    const { code } = compile(fragment('color = vec4(v.xy - abs(v.zw), v.x, 1);'), { stage, target });
    expect(code.split('\n')).toEqual([
      'add in8 -|in10|',
      'add in9 -|in11|',
      'out0 = r0',
      'out1 = r1',
      'out2 = in8',
      'out3 = 1',
      'return',
    ]);
  });

  it('reports errors in the shader from its emitter', () => {
    const target = defineTarget({
      ...PLAIN,
      emit(module, { error }) {
        walk(module, (inst) => inst.opcode === 'discard' && error(inst, 'no discarding', 'clip instead'));
        return '';
      },
    });
    const attempt = (): unknown => compile(fragment('discard;'), { stage, target });
    expect(attempt).toThrow(CompileError);
    expect(attempt).toThrow(/shader:5:\d+: error: no discarding/);
  });

  it.each<[string, (context: LegalizeContext) => void, RegExp]>([
    ['an unknown pass', ({ run }) => run('lower-geometri'), /target 'plain'.*did you mean 'lower-geometry'/],
    ['an unknown option', ({ run }) => run('optimize', { scalarise: true } as object), /did you mean 'scalarize'/],
    ['a wrong order', ({ run }) => run('lower-io-to-offsets'), /lower-io-to-offsets needs the form locations/],
    ['a promise', async () => {}, /cannot wait/],
  ])('is named for %s in its schedule', (_, legalize, message) => {
    const attempt = (): string => compileWith(legalize, '#version 330\nin vec4 v; out vec4 c; void main() { c = v; }');
    expect(attempt).toThrow(ExtensionError);
    expect(attempt).toThrow(message);
  });

  it('cannot change a layout once accesses are by offset', () => {
    const source = fragment(
      'half1 = float16_t(v.x);',
      `#extension GL_EXT_shader_explicit_arithmetic_types : require
      layout(binding = 0) buffer B { float16_t half1; };`,
    );
    const attempt = (): string =>
      compileWith(({ run }) => ['lower-buffers-to-offsets', 'lower-numbers'].map((pass) => run(pass)), source);
    expect(attempt).toThrow("the pass 'lower-numbers' failed: storeBuffer has fixed the layout");
  });

  it('keeps a loop that waits for volatile memory once accesses are by offset', () => {
    const source = fragment('while (flag == 0u) {}', 'layout(binding = 0) volatile buffer B { uint flag; };');
    const legalize = ({ run }: LegalizeContext): void =>
      void ['lower-to-capabilities', 'lower-buffers-to-offsets', 'optimize-late'].map((pass) => run(pass));
    const target = defineTarget({
      ...PLAIN,
      capabilities: ['storageResources'],
      intrinsics: ['loadBuffer'],
      legalize,
      emit: (module) => printModule(module),
    });
    expect(compile(source, { stage, target }).code).toMatch(/loop .*\n.*loadBuffer/);
  });

  it('is named if its emitter fails', () => {
    const emitting = (emit: () => string) => () =>
      compile(fragment(''), { stage, target: defineTarget({ ...PLAIN, emit }) });
    expect(emitting(() => JSON.parse('{'))).toThrow("the emitter of the target 'plain' failed");
    expect(emitting(() => JSON.parse('1'))).toThrow('a string or a Uint32Array');
  });

  it('must keep the guarantees of WGSL', () => {
    const source = '@compute @workgroup_size(1) fn main() {}';
    const target = defineTarget({ ...PLAIN, capabilities: ['compute'], legalize: ({ run }) => run('optimize') });
    expect(() => compile(source, { target })).toThrow('must run add-guards or lower-to-capabilities');
  });

  it.each([
    [{ capabilities: ['int65'] }, "did you mean 'int64'"],
    [{ capabilities: undefined }, 'needs capabilities'],
    [{ intrinsics: ['loadInputs'] }, "did you mean 'loadInput'"],
    [{ name: 'wgsl' }, 'built in'],
    [{ extension: '../js' }, 'extension'],
    [{ emit: undefined }, 'a function'],
    [{ legalise() {} }, "did you mean 'legalize'"],
  ])('refuses the definition %j', (changes, message) => {
    expect(() => defineTarget({ ...PLAIN, ...(changes as object) })).toThrow(message);
  });

  it('must come from defineTarget', () => {
    expect(() => compile(fragment(''), { stage, target: PLAIN as never })).toThrow('what defineTarget');
  });
});
