/** Modules with several entry points and exports: each must compute the same after all of them are optimized together. */
import { describe, expect, it } from 'vitest';
import { Uniformity } from '../../src/analysis/uniformity.js';
import { interpreterEngine } from '../../src/cpu/interpreter/engine.js';
import { createContext } from '../../src/driver/options.js';
import type { EntryPointChoice } from '../../src/interface/choose-entry-point.js';
import { Cloner, cloneModule } from '../../src/ir/clone.js';
import type { Module } from '../../src/ir/module.js';
import { parseModule } from '../../src/ir/parse.js';
import { printModule } from '../../src/ir/print.js';
import { validate } from '../../src/ir/validate.js';
import { selectEntryPoint } from '../../src/link/select-entry-point.js';
import { optimize, optimizeLate } from '../../src/opt/schedule.js';
import { createRunner } from '../../src/pass/runner.js';
import { WGSL_TARGET } from '../../src/targets/wgsl/index.js';
import { randomInput, randomProgram, WORDS } from '../support/random-program.js';
import { checkEachPass, interpret, irToWgsl } from '../support/run-ir.js';

function optimized(original: Module, inline: 'auto' | 'all' = 'auto'): Module {
  const module = cloneModule(original);
  const context = createContext({ inline }, WGSL_TARGET);
  const run = createRunner([module], context, checkEachPass);
  optimize(run, context);
  optimizeLate(run, context);
  return module;
}

function selected(original: Module, choice: EntryPointChoice): Module {
  const module = cloneModule(original);
  selectEntryPoint(module, choice, createContext({}, WGSL_TARGET));
  validate(module);
  return module;
}

const names = (things: readonly { name: string }[]): string[] => things.map(({ name }) => name);

const KERNELS = `struct $Words (words: array<u32, 4>)
global @sink: storage $Words {"block":"Sink","binding":1,"layout":"std430"}
global @id: input u32 {"builtin":"localInvocationIndex"}
global @total: private u32 = 1u
global @own: private u32 = 5u
global @calls: private u32 = 0u

fn @grow(%by: u32): u32 {
  %0: u32 = load @total
  %1: u32 = add %0, %by
  store @total, %1
  return %1
}

export @count(%step: u32, %unused: u32): u32 {
  %0: u32 = load @calls
  %1: u32 = add %0, %step
  store @calls, %1
  return %1
}

stage compute
workgroup 1, 1, 1
io (@id)
entry @narrow() {
  %0: u32 = call @grow 2u
  %1: u32 = call @count 3u, 0u
  %2: u32 = load @own
  %3: u32 = add %0, %2
  store @own, %3
  %4: ptr<storage, array<u32, 4>> = access @sink, 0
  %5: u32 = load @id
  %6: ptr<storage, u32> = access %4, %5
  store %6, %3
  return
}

stage compute
workgroup 4, 1, 1
io (@id)
entry @wide() {
  %0: u32 = load @id
  %1: u32 = min %0, 2u
  %2: u32 = call @grow %1
  %3: ptr<storage, array<u32, 4>> = access @sink, 0
  %4: ptr<storage, u32> = access %3, %0
  store %4, %2
  return
}
`;

const STAGES = `global @place: input vec4<f32> {"location":0}
global @position: output vec4<f32> {"builtin":"position"}
global @spare: input f32 {"location":1}
global @color: output vec4<f32> {"location":0}
global @map: uniform image<combined, 2d, f32> {"binding":0}
global @idle: uniform f32

fn @lookUp(): vec4<f32> {
  %0: image<combined, 2d, f32> = load @map
  %1: vec4<f32> = sample[coord] %0, vec2<f32>()
  return %1
}

stage vertex
io (@place, @position, @spare)
entry @main() {
  %0: vec4<f32> = load @place
  store @position, %0
  return
}

stage fragment {"earlyFragmentTests":true}
io (@color)
entry @main.1() {
  %0: vec4<f32> = call @lookUp
  store @color, %0
  return
}
`;

describe('the IR', () => {
  it.each([KERNELS, STAGES])('prints, parses and clones entry points and exports (%#)', (text) => {
    const module = cloneModule(parseModule(text));
    validate(module);
    expect(printModule(module)).toBe(text);
  });

  it('takes a library, which has no entry point', () => {
    const module = optimized(parseModule('export @twice(%x: u32): u32 {\n%0: u32 = add %x, %x\nreturn %0\n}'));
    expect(names(module.functions)).toEqual(['twice']);
    expect(names(selected(module, {}).exports)).toEqual(['twice']);
  });

  it('gives no stage for a module of several entry points', () => {
    expect(() => parseModule(STAGES).stage).toThrow('expected a module with one entry point, not 2');
  });

  it.each([
    ['io (@color)', 'io ()', '@main uses @color but does not list it'],
    ['io (@color)', 'io (@color, @map)', '@main lists @map, which is no input or output'],
    ['load @place', 'call @lookUp', 'needs a level of detail'],
    ['stage vertex\n', '', 'expected stage before io'],
  ])('refuses %j changed to %j', (from, to, complaint) => {
    expect(() => validate(parseModule(STAGES.replace(from, to)))).toThrow(complaint);
  });

  it('refuses a call to another entry point', () => {
    const module = parseModule(KERNELS.replace('store %4, %2', 'call @narrow'));
    expect(() => validate(module)).toThrow('calls the entry point');
  });
});

describe('select-entry-point', () => {
  it("keeps the entry point's interface, and the resources that no other has to itself", () => {
    const vertex = selected(parseModule(STAGES), { stage: 'vertex' });
    expect(names(vertex.variables)).toEqual(['place', 'position', 'spare', 'idle']);
    expect(names(vertex.functions)).toEqual(['main']);
    const fragment = selected(parseModule(STAGES), { stage: 'fragment' });
    expect(names(fragment.variables)).toEqual(['color', 'map', 'idle']);
    expect(fragment.modes).toEqual({ earlyFragmentTests: true });
  });

  it('is the first pass of a target', () => {
    expect(irToWgsl(parseModule(KERNELS), { entryPoint: 'wide' })).toContain('@workgroup_size(4');
    expect(() => irToWgsl(parseModule(STAGES))).toThrow("several entry points: 'main' (vertex), 'main' (fragment)");
    expect(() => irToWgsl(parseModule(STAGES), { entryPoint: 'paint' })).toThrow("has no entry point 'paint'");
  });
});

describe.each(['auto', 'all'] as const)('the optimizer, with inline: %s', (inline) => {
  it.each([
    ['narrow', [8, 0, 0, 0]],
    ['wide', [1, 2, 3, 3]],
  ])('keeps the results of %s, which shares a function, a global and an input', (entryPoint, expected) => {
    const module = parseModule(KERNELS);
    for (const version of [module, optimized(module, inline)])
      expect(interpret(selected(version, { entryPoint }), new Uint32Array(4))).toEqual(expected);
  });

  it('gives a stage the code that it gets when it is compiled alone', () => {
    for (const stage of ['vertex', 'fragment']) {
      const [together, alone] = [optimized(parseModule(STAGES), inline), parseModule(STAGES)];
      expect(irToWgsl(selected(together, { stage }))).toBe(irToWgsl(selected(alone, { stage })));
    }
  });

  it("keeps an export's signature and state, and localizes only what one entry point has to itself", () => {
    const module = optimized(parseModule(KERNELS), inline);
    const [count] = module.exports;
    expect(names(count.params)).toEqual(['step', 'unused']);
    expect(names(module.variables)).toEqual(['sink', 'id', 'total', 'calls']);
    expect(callExport(module, 'narrow', [7, 0], new Uint32Array(4)).result).toBe(7);
  });

  it.each(Array.from({ length: 20 }, (_, i) => 2 * i))('keeps the results of random programs merged at %i', (seed) => {
    const module = merged(seed);
    const after = optimized(module, inline);
    const input = randomInput(seed);
    for (const [entryPoint, source] of Object.entries({ main: seed, twin: seed, other: seed + 1 }))
      expect(interpret(selected(after, { entryPoint }), input)).toEqual(interpret(randomProgram(source), input));
    if (module.exports.length > 0)
      expect(callExport(after, 'main', [3, 9], input)).toEqual(callExport(module, 'main', [3, 9], input));
  });
});

it("takes an export's parameters to vary", () => {
  const module = parseModule(KERNELS);
  expect(Uniformity.of(module).varies(module.exports[0].params[0])).toBe(true);
});

/** Two random programs on the same globals, a copy of the first's entry point that shares its callees, and an export. */
function merged(seed: number): Module {
  const [module, other] = [randomProgram(seed), randomProgram(seed + 1)];
  const { entry, modes } = module;
  module.exports = module.functions.filter((fn) => fn !== entry).slice(-1);
  const cloner = new Cloner(module, true);
  for (const [i, { pointer }] of other.variables.entries()) cloner.map(pointer, module.variables[i].pointer);
  const added = {
    twin: new Cloner(module).copyFunctions([entry])[0],
    other: cloner.copyFunctions(other.functions)[other.functions.indexOf(other.entry)],
  };
  for (const [name, fn] of Object.entries(added))
    module.addEntryPoint('compute', modes).fn = Object.assign(fn, { name });
  return module;
}

/** Calls the first export, and gives its results with the words that it leaves at binding 1. */
function callExport(whole: Module, entryPoint: string, args: number[], input: Uint32Array) {
  const module = selected(whole, { entryPoint });
  const buffers = [input.slice(), new Uint32Array(WORDS)];
  const executable = interpreterEngine({}).load(module);
  executable.bind(({ decorations: { binding = 0 } }) => new DataView(buffers[binding].buffer));
  return { ...executable.call(module.exports[0], args), words: [...buffers[1]] };
}
