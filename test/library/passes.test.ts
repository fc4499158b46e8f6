/** The options `passes` and `rules`, and shared passes that run by themselves. */
import { describe, expect, it } from 'vitest';
import { loadShader } from '../../src/cpu/index.js';
import { CompileError, type CompileOptions, compile } from '../../src/index.js';
import * as ir from '../../src/library/index.js';
import { findPasses } from '../support/pass-tests/descriptors.js';

const GLSL = `#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 color;
vec4 wave(vec4 x) {
  if (x.x < 0.0) return x;
  return sin(x);
}
void main() { color = mod(wave(v), v.y); }`;

const WGSL = `@vertex fn place() -> @builtin(position) vec4f { return vec4f(1); }
@fragment fn shade(@location(0) v: vec4f) -> @location(0) vec4f { return sin(v); }`;

const codeWith = (options: CompileOptions<'wgsl'>): string => compile(GLSL, { stage: 'fragment', ...options }).code;
const running = (run: Parameters<typeof ir.definePass>[0]['run'], at?: ir.SchedulePoint) => ({
  passes: [ir.definePass({ name: 'mine', at, run })],
});

function opcodesIn(module: ir.Module): string[] {
  const opcodes: string[] = [];
  ir.walk(module, ({ opcode }) => opcodes.push(opcode));
  return opcodes;
}

describe("a user's pass", () => {
  it.each([true, false])('runs once at its point, with optimize: %s', (optimize) => {
    const seen: string[] = [];
    const note = (at: ir.SchedulePoint): ir.Pass =>
      ir.definePass({
        name: at,
        at,
        run: (module) => void seen.push([at, ...opcodesIn(module).filter((op) => /call|mod/.test(op))].join(' ')),
      });
    codeWith({ optimize, passes: [note('end'), note('optimized'), note('start')] });
    const call = optimize ? '' : ' call';
    expect(seen).toEqual(['start call mod', `optimized${call} mod`, `end${call}`]);
  });

  it('may add a uniform, and run shared passes', () => {
    const { code, reflection } = compile(GLSL, {
      stage: 'fragment',
      ...running((module, context) => {
        expect(context.run('inline-all-calls')).toBe(true);
        const gain = ir.addVariable(module, { name: 'gain', space: 'uniform', type: 'f32' });
        ir.rewriteOutputs(module, (value, b) => b.op('mul', value, b.load(gain.pointer)));
      }),
    });
    expect(code).toContain('uniforms.gain');
    expect(reflection.bindings).toMatchObject([{ members: [{ name: 'gain' }] }]);
  });

  it("works on all of a WGSL module's entry points, within its interface", () => {
    const adding = (definition: object) =>
      running((module) => {
        const type = ir.structOf('Tint', { gain: 'f32' });
        const { pointer } = ir.addVariable(module, { name: 'tint', space: 'uniform', type, ...definition });
        ir.rewriteOutputs(module, (value, b) => b.op('mul', value, b.load(b.access(pointer, 'gain'))));
      });
    expect(
      compile(WGSL, adding({ set: 1, binding: 2 })).code.match(/tint\.gain|@group\(1\) @binding\(2\)/g),
    ).toHaveLength(3);
    expect(() => compile(WGSL, adding({}))).toThrow('give it a set and a binding');
    const doubles = running((module) =>
      ir.rewriteOutputs(module, (v, b) => b.convert(b.op('sqrt', b.convert(v, 'f64')), 'f32')),
    );
    expect(() => compile(WGSL, doubles)).toThrow(CompileError);
  });

  it('reports errors and warnings at the line of the shader', () => {
    const reporting = (kind: 'error' | 'warn') =>
      running((module, context) => ir.walk(module, (inst) => inst.opcode === 'sin' && context[kind](inst, 'too slow')));
    expect(() => codeWith(reporting('error'))).toThrow(/^shader:6:10: error: too slow/);
    expect(compile(GLSL, { stage: 'fragment', ...reporting('warn') }).diagnostics).toMatchObject([{ line: 6 }]);
  });

  const onSin = (action: (inst: ir.Inst, module: ir.Module) => unknown) => (module: ir.Module) =>
    ir.walk(module, (inst) => inst.opcode === 'sin' && action(inst, module));

  it.each<[string, Parameters<typeof running>[0], ir.SchedulePoint?]>([
    ['left invalid IR: @wave: return(vec4<f32>): void uses a value from sin, which was removed', onSin(ir.remove)],
    [
      'left invalid IR: @wave: sin(vec4<f32>): vec4<f32> uses a value from sin',
      onSin((sin) => ir.setOperand(sin, 0, sin)),
    ],
    [
      'left invalid IR: @wave: return(): void is where only',
      onSin((sin, m) => ir.createBuilder(m, ir.before(sin)).return()),
    ],
    [
      'failed at @wave: sin(vec4<f32>): vec4<f32> (from shader:6:10): this sin has no callee',
      onSin((sin) => sin.callee),
    ],
    [
      'left invalid IR: @v has an invalid location',
      ({ variables }) => void Object.assign(variables[0].decorations, { location: -1 }),
    ],
    ["failed: there is no pass 'simplfy': did you mean 'simplify'?", (_, { run }) => run('simplfy')],
    ['failed: it returned a promise', (async () => {}) as never],
    ["changed the module at 'end'", onSin((sin) => ir.replace(sin, sin.operands[0])), 'end'],
  ])('is named when it %s', (message, run, at) => {
    expect(() => codeWith(running(run, at))).toThrow(ir.ExtensionError);
    expect(() => codeWith(running(run, at))).toThrow(`the pass 'mine' ${message}`);
  });

  it('must come from definePass', () => {
    expect(() => codeWith({ passes: [{ name: 'mine', at: 'start' } as ir.Pass] })).toThrow('what definePass');
  });
});

describe('runPass', () => {
  const read = (): ir.Module => ir.readModule(GLSL, { stage: 'fragment' });

  it('lowers returns, and says whether it changed anything', () => {
    const module = read();
    expect([ir.runPass(module, 'lower-returns'), ir.runPass(module, 'lower-returns')]).toEqual([true, false]);
    ir.runPass(module, 'legalize-exits');
    expect(opcodesIn(module).filter((op) => op === 'return' || op === 'block')).toEqual(['return', 'return']);
  });

  it('lowers what the options take away', () => {
    const has = (options: CompileOptions): boolean => {
      const module = read();
      ir.runPass(module, 'lower-operations', options);
      return opcodesIn(module).includes('mod');
    };
    expect([{}, { target: 'wgsl' as const }, { lower: ['flooredMod' as const] }].map(has)).toEqual([
      true,
      false,
      false,
    ]);
  });

  it('leaves valid IR after any one pass, or says what must come first', () => {
    for (const name of ir.passNames) {
      const module = read();
      try {
        ir.runPass(module, name, { target: 'wgsl' });
      } catch (error) {
        expect(String(error), name).toContain('needs the form');
      }
      ir.validateModule(module);
    }
  });

  it('has every shared pass', async () => {
    const shared = [...(await findPasses())].filter(
      ([name, { file }]) => /^(opt|lower)/.test(file) && !ir.passNames.includes(name),
    );
    // This one takes the result of an analysis, so it is only there as a part of `make-barriers-uniform`.
    expect(shared.map(([name]) => name)).toEqual(['mask-invocations']);
  });
});

describe("a user's rule", () => {
  it('applies on every target and on the CPU, with or without the optimizer', () => {
    const rules = [ir.rule('(sin a)', '(cos a)')];
    for (const optimize of [true, false]) expect(codeWith({ rules, optimize })).toContain('cos(');
    expect(compile(WGSL, { rules }).code).toContain('cos(v)');
    expect(loadShader('float f(float x) { return sin(x); }', { rules }).call('f', 0)).toBe(1);
  });

  it('may make an operation that the target lacks', () => {
    expect(codeWith({ rules: [ir.rule('(sin a)', '(mod a 2)')] })).not.toContain('mod(');
  });

  it('is off under exactFloat if it is inexact', () => {
    const rules = [ir.inexact('(sin a)', 'a')];
    expect([false, true].map((exactFloat) => codeWith({ rules, exactFloat }).includes('sin('))).toEqual([false, true]);
  });

  it('gives a condition the value, the type and the components that are read', () => {
    const seen: unknown[] = [];
    const isSeen: ir.Predicate = (value, type, mask, ranges) =>
      seen.push(value.opcode, type.name, mask, ranges.of(value, mask).max) < 0;
    const source = GLSL.replace(/color = .*;/, 'color = sin(saturate(v).wywy);').replace('saturate(v)', 'step(0.5, v)');
    compile(source, { stage: 'fragment', rules: [ir.rule('(sin a:isSeen)', 'a', { isSeen })] });
    expect(seen.slice(0, 4)).toEqual(['step', 'f32', 0b1010, 1]);
  });

  it.each<[string, Parameters<typeof ir.rule>]>([
    ["did you mean 'sin'", ['(sine a)', 'a']],
    ['check its parentheses', ['(sin a', 'a']],
    ['must be an operation', ['a', 'a']],
    ['add does not take 1 operands', ['(add a)', 'a']],
    ["'b' in (cos b) is none of a", ['(sin a)', '(cos b)']],
    ["did you mean 'isFloat'", ['(sin a:isFloats)', 'a']],
    ['a rule cannot have load', ['(load a)', 'a']],
    ['isFloat is built in', ['(sin a)', 'a', { isFloat: () => true }]],
    ["'y' in (lt y 1) is none of x", ['(sin a:isSmall)', 'a', { isSmall: { means: '(lt y 1)' } }]],
  ])('is refused when it is made: %s', (message, args) => {
    expect(() => ir.rule(...args)).toThrow(message);
  });

  it('is named if its replacement has the wrong type, or its condition throws', () => {
    const failure = (...args: Parameters<typeof ir.rule>) => expect(() => codeWith({ rules: [ir.rule(...args)] }));
    failure('(sin a)', '(length a)').toThrow(
      'the rule (sin a) => (length a) does not fit sin(vec4<f32>): vec4<f32>: it gives f32',
    );
    failure('(sin a)', '(not a)').toThrow('there is no not(vec4<f32>)');
    failure('(sin a)', 'a', '(add a 1)').toThrow('where (add a 1) does not fit f32: it gives f32');
    failure('(sin a:isEven)', 'a', { isEven: { means: '(eq (and x 1) 0)' } }).toThrow('there is no and(f32, f32)');
    failure('(sin a:isBad)', 'a', { isBad: ({ value }) => value === 0 }).toThrow('the condition isBad of the rule');
  });

  it('ends even if it undoes itself', () => {
    expect(codeWith({ rules: [ir.rule('(sin a)', '(cos a)'), ir.rule('(cos a)', '(sin a)')] })).toMatch(/sin|cos/);
  });
});

describe('a new exit from a loop', () => {
  const SEARCH = `@fragment fn main(@location(0) x: f32) -> @location(0) f32 {
    var n = x;
    for (var i = 0.0; i < x; i += 1) { n *= n; }
    loop { n += 1; if n < 0 { return n; } }
  }`;
  const exitFrom = (which: number) => (module: ir.Module) => {
    const loops = [];
    ir.walk(module, (inst) => void (inst.opcode === 'loop' && loops.push(inst)));
    const b = ir.createBuilder(module, ir.startOf(loops[which].regions[0]));
    b.if(b.constant('bool', true), () => b.exit(loops[which]));
  };

  it('may not lead to an unreachable', () => {
    expect(compile(SEARCH, running(exitFrom(0))).code).toContain('loop');
    expect(() => compile(SEARCH, running(exitFrom(1)))).toThrow(
      /^the pass 'mine' added a path to an unreachable \(from shader:/,
    );
  });

  it('must give the results of the loop', () => {
    expect(() => compile(SEARCH, running(exitFrom(0), 'optimized'))).toThrow('this construct has 1: after leave-ssa');
  });
});
