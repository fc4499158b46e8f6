/** Reading, building and editing modules through `tepui/ir`. Each edit is checked by running the result. */
import { describe, expect, it } from 'vitest';
import { loadShader } from '../../src/cpu/index.js';
import { CompileError, compile, compileProgram } from '../../src/index.js';
import * as ir from '../../src/library/index.js';

const computeShader = (body: string, head = ''): string => `#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint x; uint y; };
${head}
void main() {
  ${body}
}`;

const read = (body: string, head = ''): ir.Module => ir.readModule(computeShader(body, head), { stage: 'compute' });

async function yOf(module: ir.Module, x: number): Promise<number> {
  const words = new Uint32Array([x, 0]);
  await loadShader(module, { engine: 'interpreter' }).dispatch([1], { buffers: { 0: words } });
  return words[1];
}

function all(module: ir.Module, opcode: ir.Opcode): ir.Inst[] {
  const found: ir.Inst[] = [];
  ir.walk(module, (inst) => void (inst.opcode === opcode && found.push(inst)));
  return found;
}

describe('a module', () => {
  it('is read from every language, and compiled without being changed', () => {
    const glsl = computeShader('y = x * 3u;');
    const texts = (['wgsl', 'ir'] as const).map((target) => compile(glsl, { stage: 'compute', target }).code);
    const words = compile(glsl, { stage: 'compute', target: 'spirv' }).code;
    for (const module of [read('y = x * 3u;'), ...[words, ...texts].map((source) => ir.readModule(source))]) {
      const text = ir.printModule(module);
      expect(all(module, 'mul')).toHaveLength(1);
      expect(compile(module).code).toContain('* 3u');
      expect(ir.printModule(module)).toBe(text);
    }
  });

  it('keeps its source lines, in a program too', () => {
    const vertex = ir.readModule('#version 450\nvoid main() { gl_Position = vec4(1); }', {
      stage: 'vertex',
      fileName: 'a.vert',
    });
    const text = '#version 450\nlayout(binding = 0) buffer B { uint n; };\nvoid main() {\n  atomicAdd(n, 1u);\n}';
    const fragment = ir.readModule(text, { stage: 'fragment', fileName: 'a.frag' });
    expect(ir.locationOf(fragment, all(fragment, 'atomicAdd')[0])).toMatchObject({ file: 'a.frag', line: 4 });
    expect(() => compileProgram({ vertex, fragment }, { target: 'glsl-es' })).toThrow(/^a\.frag:[24]:/);
  });

  it('is built from nothing', async () => {
    const module = ir.createModule();
    const type = ir.structOf('Data', { x: 'u32', y: 'u32' });
    const data = ir.addVariable(module, { name: 'data', space: 'storage', type, binding: 0 });
    const triangle = ir.addFunction(module, { name: 'triangle', params: { n: 'u32' }, returnType: 'u32' }, (b, [n]) => {
      const zero = b.constant('u32', 0);
      return b.loop([zero, zero], ([i, sum], loop) => {
        b.if(b.op('gt', i, n), () => b.exit(loop, sum));
        return [b.op('add', i, 1), b.op('add', sum, i)];
      }).results;
    });
    const main = ir.addFunction(module, { name: 'main' }, (b) =>
      b.store(b.access(data.pointer, 'y'), b.call(triangle, b.load(b.access(data.pointer, 'x')))),
    );
    ir.addEntryPoint(module, main, 'compute', { workgroupSize: [1, 1, 1] });
    expect(await yOf(module, 4)).toBe(10);
  });

  it('is cloned whole, or a function at a time', async () => {
    const module = read('y = f(x) + f(1u);', 'uint f(uint n) { return n * 2u; }');
    const copy = ir.cloneModule(module);
    const [call] = all(copy, 'call');
    const tripled = ir.cloneFunction(copy, call.callee);
    const b = ir.createBuilder(copy, ir.before(call));
    ir.walk(tripled, (inst) => void (inst.opcode === 'mul' && ir.setOperand(inst, 1, b.constant('u32', 3))));
    ir.replace(call, b.call(tripled, ...call.operands));
    expect([await yOf(module, 10), await yOf(copy, 10)]).toEqual([22, 32]);
  });
});

it('keeps all the entry points of WGSL, as a module and as text', () => {
  const module = ir.readModule(`@group(0) @binding(0) var<storage, read_write> hits: atomic<u32>;
    @vertex fn place() -> @builtin(position) vec4f { return vec4f(1); }
    @fragment fn count() { atomicAdd(&hits, 1); }`);
  for (const source of [module, ir.printModule(module)]) {
    expect(compile(source).code).toMatch(/atomic<u32>.*fn place.*fn count/s);
    expect(compile(source, { target: 'spirv', stage: 'fragment' }).reflection.entryPoint).toBe('count');
  }
});

describe('editing', () => {
  it('never shows a value that was replaced', async () => {
    const module = read('y = (x + 1u) * 2u;');
    const [[add], [mul]] = [all(module, 'add'), all(module, 'mul')];
    const b = ir.createBuilder(module, ir.before(add));
    const sub = b.op('sub', ...add.operands);
    ir.replace(add, sub);
    expect(mul.operands[0]).toBe(sub);
    expect(b.moveTo(ir.before(mul)).op('not', add).operands[0]).toBe(sub);
    expect(await yOf(module, 5)).toBe(8);
  });

  it('lets a rewriter wrap the instruction that it replaces', async () => {
    const module = read('y = (x + 1u) + x;');
    expect(ir.rewrite(module, (inst, b) => (inst.opcode === 'add' ? b.op('mul', inst, 10) : undefined))).toBe(true);
    expect(await yOf(module, 2)).toBe(320);
    expect(ir.rewrite(module, () => undefined)).toBe(false);
  });

  it('replaces the later uses of a parameter', async () => {
    const module = read('y = f(x);', 'uint f(uint n) { return n + n; }');
    const { params, body } = all(module, 'call')[0].callee;
    ir.replaceUses(params[0], ir.createBuilder(module, ir.startOf(body)).op('min', params[0], 3));
    expect([await yOf(module, 2), await yOf(module, 9)]).toEqual([4, 6]);
  });

  it('visits what was there once, whatever the visitor removes or adds', () => {
    const module = read('y = 1u; if (x > 0u) y = 2u; y = 3u;');
    const stored: unknown[] = [];
    ir.walk(module, (inst) => {
      if (inst.opcode !== 'store') return;
      stored.push(inst.operands[1].value);
      ir.createBuilder(module, ir.after(inst)).store(inst.operands[0], 9);
      for (const branch of all(module, 'if')) ir.remove(branch);
    });
    expect(stored).toEqual([1, 3]);
  });

  it('moves control flow into a new branch', async () => {
    const module = read('for (uint i = 0u; i < 3u; i++) y += 2u;');
    const [loop] = all(module, 'loop');
    const next = ir.after(loop);
    const code = ir.extract(ir.before(loop), next);
    const b = ir.createBuilder(module, next);
    const x = b.load(b.access(module.variables[0].pointer, 'x'));
    b.if(b.op('ne', x, 0), () => ir.reinsert(code, b.cursor));
    expect([await yOf(module, 0), await yOf(module, 1)]).toEqual([0, 6]);
  });

  it('compares cursors by their place', () => {
    const { body } = read('y = x;').entryPoints[0].fn;
    const [first, second] = body.instructions;
    expect(ir.sameCursor(ir.after(first), ir.before(second))).toBe(true);
    expect(ir.sameCursor(ir.startOf(body), ir.before(first))).toBe(true);
    expect(ir.sameCursor(ir.startOf(body), ir.after(first))).toBe(false);
    expect(ir.endOf(body).next?.opcode).toBe('return');
  });

  it('spreads numbers and scalars over a vector', () => {
    const module = read('y = uvec2(x).y;');
    const b = ir.createBuilder(module, ir.endOf(module.entryPoints[0].fn.body));
    const vector = b.construct('vec3<u32>', all(module, 'load')[0], 1, 2);
    for (const value of [b.op('mul', 2, vector), b.op('shl', vector, 1), b.op('min', all(module, 'load')[0], vector)])
      expect(ir.printType(value.type)).toBe('vec3<u32>');
    expect(b.swizzle(vector, 'zx').components).toEqual([2, 0]);
    ir.validateModule(module);
  });

  it.each<[string, (b: ir.Builder, load: ir.Inst) => unknown]>([
    ["did you mean 'sqrt'", (b, x) => b.op('sqroot' as ir.Opcode, x)],
    ['sin(u32): u32 does not fit its signature', (b, x) => b.op('sin', x)],
    ['select(u32): void does not fit', (b, x) => b.op('select', x)],
    ['expected a constant of type u32, not 0.5', (b, x) => b.op('mul', x, 0.5)],
    ['no operand of add gives 1 a type', (b) => b.op('add', 1, 2)],
    ['not undefined', (b, x) => b.op('add', x, x.operands[5])],
    ["'vec5<f32>' is no type", (b) => b.variable('vec5<f32>')],
    ['u32 has no swizzle xy', (b, x) => b.swizzle(x, 'xy')],
    ['Data has no part z', (b) => b.access(b.module.variables[0].pointer, 'z')],
    ['by a value of type f32', (b, x) => ir.replace(x, b.constant('f32', 1))],
    ['call replaceUses', (b, x) => ir.replace(x, b.op('not', x))],
    ['this cursor is no longer valid', (b, x) => [ir.remove(x.next as ir.Inst), b.op('not', x)]],
    ['must not end before it starts', (_, x) => ir.extract(ir.after(x), ir.before(x))],
  ])('refuses a mistake at once: %s', (message, mistake) => {
    const module = read('y = x;');
    const [load] = all(module, 'load');
    expect(() => mistake(ir.createBuilder(module, ir.after(load)), load)).toThrow(message);
  });
});

it('answers for ranges, uniformity, loops, effects and uses', () => {
  const module = read(
    'for (uint i = 2u; i < 9u; i += 2u) y += f(gl_GlobalInvocationID.x & 12u);',
    'uint f(uint n) { if (n > 4u) atomicAdd(x, 1u); return n; }',
  );
  ir.runPass(module, 'build-ssa');
  ir.runPass(module, 'simplify');
  const [[loop], [masked], [call], [atomic]] = (['loop', 'and', 'call', 'atomicAdd'] as const).map((op) =>
    all(module, op),
  );
  const { tripCount, counters } = ir.analyzeLoop(loop);
  expect([tripCount, counters[0].min]).toEqual([4, 2]);
  expect(ir.analyzeRanges(module).of(counters[0].param)).toMatchObject({ min: 2, nan: false });
  const uniformity = ir.analyzeUniformity(module);
  expect([counters[0].param, masked].map(uniformity.isUniform)).toEqual([true, false]);
  expect([call, atomic].map(uniformity.isReachedUniformly)).toEqual([true, false]);
  expect([masked, call, loop].map((inst) => ir.effectsOf(inst).writes)).toEqual([false, true, true]);
  expect(ir.findUses(module).of(masked)).toEqual([call]);
  expect(ir.rootOf(atomic.operands[0]).variable.space).toBe('storage');
});

describe('the text form', () => {
  it('keeps names that are no plain words', () => {
    const text =
      'stage fragment\nstruct $"a b" ("é": f32) anonymous\nglobal @"x.1": private $"a b"\n\nentry @"größe"() {\n  return\n}\n';
    const module = ir.parseModule(`\uFEFF${text.replaceAll('\n', '\r\n')}`);
    expect([module.variables[0].name, module.entryPoints[0].fn.name]).toEqual(['x.1', 'größe']);
    expect(ir.printModule(module)).toBe(text);
  });

  it.each([
    ['%x: f32 = add 1, 2', '', /^a.ir:4:1: error: invalid IR: @main: add\(i32, i32\): f32 does not fit/],
    ['%x: f32 = swizzle[q] 1.0', '', /^a.ir:4:.*'q' is no component/],
    ['', 'global @a: outer f32', /^a.ir:2:12: error: expected function or private/],
    ['', 'global @a: input f32 {"location":"0"}', /^a.ir:2:8: error: invalid IR: @a has an invalid location/],
    ['', 'global @a: storage f32 {"layout":7}', /has a layout that does not fit/],
    ['', `global @a: private ${'array<'.repeat(9000)}`, /nested too deeply/],
  ])('reports mistake %#', (code, head, message) => {
    const text = `stage fragment\n${head}\nentry @main() {\n${code}\nreturn\n}`;
    expect(() => compile(text, { fileName: 'a.ir' })).toThrow(CompileError);
    expect(() => compile(text, { fileName: 'a.ir' })).toThrow(message);
  });
});

it('fills a vector with every bit of a bigint', () => {
  const module = read('');
  const b = ir.createBuilder(module, ir.startOf(module.functions[0].body));
  const bits = 2n ** 63n + 1n;
  expect(b.constant('vec2<u64>', bits).value).toEqual([bits, bits]);
});
