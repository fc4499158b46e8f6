/** Buffer references, from GLSL and from SPIR-V. The judge `buffer-references` runs them on a driver. */
import { describe, expect, it } from 'vitest';
import { type CompileOptions, compile } from '../../../src/index.js';
import { parseModule } from '../../../src/ir/parse.js';
import { printModule } from '../../../src/ir/print.js';
import { validate } from '../../../src/ir/validate.js';
import { MemoryAccess, Spv } from '../../../src/spirv/enums.generated.js';
import { referenceProgram } from '../../support/random-programs/references.js';
import { Decoded } from './decode.js';

const shader = (declarations: string, body: string): string => `#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; uint other; };
layout(push_constant) uniform Given { Word p; Word q; uint n; };
layout(binding = 0) writeonly restrict buffer Result { uint result; };
${declarations}
void main() { ${body} }`;

const build = (source: string | Uint32Array, options: CompileOptions = {}) =>
  compile(source, { stage: 'compute', vulkan: '1.2', ...options, target: 'spirv' });

/** The alignment of each load or store that has one. */
const alignments = (output: Decoded, opcode: Spv.Load | Spv.Store): number[] =>
  output
    .all(opcode)
    .map((operands) => operands.slice(opcode === Spv.Load ? 3 : 2))
    .flatMap(([mask, alignment]) => (mask & MemoryAccess.Aligned ? [alignment] : []));

/** Counts the loads and stores through references. The count must be the same if unoptimized SPIR-V is the input. */
function accesses(source: string): number[] {
  const [direct, indirect] = [source, build(source, { optimize: false }).code].map((input) => {
    const output = new Decoded(build(input).code);
    return [alignments(output, Spv.Load).length, alignments(output, Spv.Store).length];
  });
  expect(indirect).toEqual(direct);
  return direct;
}

describe('aliasing', () => {
  const BUFFER = 'layout(binding = 1) buffer Plain { uint plain; };';
  const PAIR = 'restrict Word a = p, b = q;';
  const reload = (name: string, between: string): string => `${name}.value = 1; ${between}; result = ${name}.value;`;

  it.each([
    ['another reference', '', reload('p', 'q.value = 2')],
    ['another member of another reference', '', reload('p', 'q.other = 2')],
    ['a reference of another type', 'layout(buffer_reference) buffer Real { float x; };', reload('p', 'Real(q).x = 2')],
    ['a storage buffer', BUFFER, reload('p', 'plain = 2')],
    [
      'a plain copy of a restrict variable',
      'void set(Word w) { w.value = 2; }',
      PAIR + reload('a', 'set(Word(uvec2(a) + n))'),
    ],
    ['restrict variables that change', '', `${PAIR} if (n > 0) { a = q; b = p; } ${reload('a', 'b.value = 2')}`],
    ['restrict variables of an inner scope', '', `{ ${PAIR} ${reload('a', 'b.value = 2')} }`],
  ])('loads again after a store through %s', (_, declarations, body) => {
    expect(accesses(shader(declarations, body))[0]).toBe(1);
  });

  it.each([
    ['another member of the same reference', '', reload('p', 'p.other = 2')],
    ['a restrict storage buffer', '', reload('p', 'result = 2')],
    ['another restrict variable', '', PAIR + reload('a', 'b.value = 2')],
    ['a storage buffer, to a restrict variable', BUFFER, PAIR + reload('a', 'plain = 2')],
  ])('forwards past a store through %s', (_, declarations, body) => {
    expect(accesses(shader(declarations, body))[0]).toBe(0);
  });

  it('drops an overwritten store only if no other name may have read it', () => {
    expect(accesses(shader('', 'p.value = 1; p.value = 2;'))).toEqual([0, 1]);
    expect(accesses(shader(BUFFER, 'p.value = 1; uint x = plain; p.value = x + 1;'))).toEqual([0, 2]);
  });

  it.each([
    ['its type', 'layout(buffer_reference) coherent buffer Flag { uint value; };', 'Flag f = Flag(p);'],
    ['its variable', '', 'coherent Word f = p;'],
  ])('never forwards memory that is coherent by %s', (_, declarations, body) => {
    expect(accesses(shader(declarations, `${body} result = f.value + f.value;`))).toEqual([2, 0]);
  });

  it('says of each variable and parameter whether it may alias', () => {
    const source = shader(
      'void f(Word a, restrict Word b, out Word c) { c = n > a.value ? a : b; }',
      'restrict Word w; f(p, q, w);',
    );
    const decorations = new Decoded(build(source, { optimize: false }).code).decorations();
    expect(decorations.filter((name) => /Alias|Restrict/.test(name)).sort()).toEqual([
      'Aliased',
      'AliasedPointer',
      'Restrict',
      'RestrictPointer',
    ]);
  });
});

it('gives each access the alignment that follows from its path, and keeps it from SPIR-V', () => {
  const source = shader(
    'layout(buffer_reference, buffer_reference_align = 32) buffer Wide { uint a; uint b; uint c; uvec4 d; uvec2 e[]; };',
    'Wide w = Wide(p); w.a = 1; w.b = 2; w.c = 3; w.d = uvec4(n); w.e[4].x = 5; w.e[n].x = 6;',
  );
  for (const input of [source, build(source).code])
    expect(alignments(new Decoded(build(input).code), Spv.Store)).toEqual([32, 4, 8, 16, 32, 8]);
});

it('computes the size of a referent as a constant', () => {
  const source = shader(
    `layout(buffer_reference, buffer_reference_align = 8) buffer Odd { vec4 a; uint b; };
    shared uint tile[uint(uint64_t(Odd(0ul) + 2))];`,
    'result = tile.length();',
  );
  expect(new Decoded(build(source).code).constantsOf(Spv.Store)).toEqual([[undefined, 48]]);
});

it('keeps all 64 bits of an index', () => {
  const source = shader('layout(buffer_reference) buffer Many { uint at[]; };', 'Many(p).at[uint64_t(n) << 20] = 1;');
  for (const input of [source, build(source).code])
    expect(new Decoded(build(input).code).code.filter((name) => name.endsWith('Convert'))).toEqual(['UConvert']);
});

it('needs no 64-bit integers unless the source has them', () => {
  const { capabilities, extensions } = new Decoded(
    build(shader('Word none = Word(uvec2(0));', '(n > 0 ? none : p).value = 1;'), { vulkan: '1.0' }).code,
  );
  expect(capabilities).toEqual(['Shader', 'PhysicalStorageBufferAddresses']);
  expect(extensions).toEqual(['SPV_KHR_physical_storage_buffer']);
});

it('takes a long chain of types, and reflects what each refers to', () => {
  const links = Array.from(
    { length: 2000 },
    (_, i) => `layout(buffer_reference) buffer L${i + 1} { uint x; L${i} next; };`,
  );
  const source = shader(`#define L0 Word\n${links.join('\n')}`, 'result = L2000(p).next.x;');
  const { code, reflection } = build(source);
  expect(reflection.references).toHaveLength(2001);
  expect(reflection.references?.[1]).toEqual({
    name: 'L2000',
    type: 'L2000',
    align: 16,
    size: 16,
    members: [
      { name: 'x', type: 'uint', offset: 0, size: 4 },
      { name: 'next', type: 'L1999', offset: 8, size: 8, reference: true },
    ],
  });
  expect(build(code).reflection.references).toHaveLength(2001);
});

it('reads back the IR text of random programs', () => {
  for (let seed = 0; seed < 3; seed++) {
    const source = referenceProgram(seed);
    for (const input of [source, build(source).code]) {
      const { code } = compile(input, { stage: 'compute', target: 'ir', optimize: seed > 0 });
      const module = parseModule(code);
      validate(module);
      expect(printModule(module)).toBe(code);
      expect(new Decoded(build(code, { language: 'ir' }).code).capabilities).toContain(
        'PhysicalStorageBufferAddresses',
      );
    }
  }
});

describe('errors', () => {
  const OPEN = 'layout(buffer_reference) buffer Open { uint all[]; };';

  it.each([
    ['', 'result = uint(p == q);', "'==' cannot take 'Word' and 'Word'"],
    ['', 'result = uint(p);', "'uint' cannot be constructed from 'Word'"],
    ['', 'Word w = Word(n);', "'Word' cannot be constructed from 'uint'"],
    ['', 'Word w = p * 2;', "'*' cannot take 'Word' and 'int'"],
    ['', 'Word w = 2 - p;', "'-' cannot take 'int' and 'Word'"],
    ['', 'p.missing = 1;', "'Word' has no member 'missing'"],
    [OPEN, 'result = Open(p).all.length();', 'has no known length'],
    [OPEN, 'Open next = Open(p) + 1;', 'has no size to count in'],
    ['layout(buffer_reference) buffer Later;', 'Later(p).x = 1;', 'its members are not defined yet'],
    ['layout(buffer_reference) buffer Word { uint x; };', '', "'Word' is already declared"],
    [
      'layout(buffer_reference) readonly buffer Fixed { uint x; };',
      'Fixed(p).x = 1;',
      "'readonly' and cannot be written",
    ],
    ['layout(buffer_reference, buffer_reference_align = 12) buffer Odd { uint x; };', '', 'must be a power of two'],
    ['layout(buffer_reference) uniform Bound { uint x; };', '', "cannot be qualified with 'buffer_reference'"],
  ])('refuses %s %s', (declarations, body, message) => {
    expect(() => build(shader(declarations, body))).toThrow(message);
  });

  it('names the line on a target that has no references', () => {
    expect(() => compile(shader('', 'result = p.value;'), { stage: 'compute', target: 'wgsl' })).toThrow(
      /:9:\d+: error: WGSL lacks the capability 'bufferReferences'/,
    );
  });

  it('emulates no number type behind a reference', () => {
    const source = shader('layout(buffer_reference) buffer Real { double x; };', 'Real(p).x += 1;');
    expect(() => build(source, { capabilities: { float64: false } })).toThrow("has no buffer references with 'double'");
  });
});
