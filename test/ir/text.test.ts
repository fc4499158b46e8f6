import { describe, expect, it } from 'vitest';
import { parseModule } from '../../src/ir/parse.js';
import { printModule } from '../../src/ir/print.js';
import { validate } from '../../src/ir/validate.js';
import { codeBlocks } from '../support/manual.js';
import { randomProgram } from '../support/random-program.js';

function roundTrip(text: string): string {
  const module = parseModule(text);
  validate(module);
  return printModule(module);
}

describe('the text form', () => {
  it('reads the example in the manual', () => {
    const example = codeBlocks('docs/internals/ir.md')[0].code;
    expect(roundTrip(example)).toBe(example);
  });

  it('reads what it wrote of random programs', () => {
    for (let seed = 0; seed < 20; seed++) {
      const text = printModule(randomProgram(seed));
      expect(roundTrip(text)).toBe(text);
    }
  });

  it('prints a float with the fewest digits that read back as it', () => {
    const text = `stage fragment
global @a: private f32 = 0.45
global @b: private vec4<f32> = vec4<f32>(0.1, 1.0000001, 3.4028235e+38, 4294967296)
global @c: private vec2<f16> = vec2<f16>(0.1, 1.001)
global @d: private f64 = f64(0.44999998807907104)

entry @main() {
  return
}
`;
    expect(roundTrip(text)).toBe(text);
  });

  it('keeps every kind of type, constant and immediate', () => {
    const text = `stage fragment {"earlyFragmentTests":true}
override @N: u32 = 4 id 3
override @M: u32 = 8 from add @N, @N
struct $Out (tint: vec3<f16> {"location":2})
global @cells: private array<i64, @M>
global @o: output $Out precise {"block":"Out"}
global @m: private mat2x2<f32> = mat2x2<f32>((1, -0), (1e-7, -Infinity))
global @t: uniform image<combined, 2d, f32, arrayed, depth> {"binding":1}

entry @main() {
  %0: image<combined, 2d, f32, arrayed, depth> = load @t
  %lit: f32 mediump = sample[coord, layer, compare] %0, vec2<f32>(), 2.0, undef f32
  %1: vec2<u64> = splat u64(18446744073709551615)
  %2: vec3<u64> = swizzle[yxy] %1
  %3: f32 = subgroupReduce[max] %lit
  print "%f \\"done\\"" %3
  return
}
`;
    expect(roundTrip(text)).toBe(text);
  });

  it("keeps the source's conventions and rules", () => {
    const header = 'stage vertex\nconventions {"origin":"lower-left"}\nrules {"requiresPosition":true}';
    const { conventions, rules } = parseModule(roundTrip(`${header}\nentry @main() { return }`));
    expect(conventions).toMatchObject({ origin: 'lower-left', depthRange: 'zero-to-one' });
    expect(rules).toMatchObject({ requiresPosition: true, precision: 'stated' });
  });

  it('reports a fault at its line', () => {
    expect(() => parseModule('stage compute\nentry @main() {\n  frobnicate\n}')).toThrow(
      "ir:3:3: error: unknown operation 'frobnicate'",
    );
  });
});

describe('the validator', () => {
  it.each([
    ['%a: u32 = add 1u, 1\nreturn', 'does not fit its signature'],
    ['%a: u32 = add 1u, u32()\nreturn', 'expected a number of type u32'],
    ['%a: u32 = add 1u, 1u', 'terminator'],
    ['return\nreturn', 'terminator'],
    ['return 1u', 'returns the wrong type'],
    ['block ^0 { %a: u32 = neg 1u\nexit ^0 }\n%b: u32 = neg %a\nreturn', 'not in scope'],
    ['block ^0 { exit ^0 }\nexit ^0', 'not around it'],
    ['%r: u32 = block ^0 { exit ^0 1.0 }\nreturn', 'does not fit what receives it'],
    ['loop ^0 { repeat ^0 } continuing { repeat ^0 }\nreturn', 'must end a continuing region'],
    ['loop ^0 { continue ^0 } continuing { return }\nreturn', 'is in a continuing region'],
    ['switch ^0 1 case 1 { exit ^0 }\nreturn', 'needs distinct labels and a default'],
    ['%v: ptr<function, u32> = var\n%p: ptr<function, u32> = block ^0 { exit ^0 %v }\nreturn', 'pointer'],
    ['call @main\nreturn', 'recursive'],
  ])('refuses %j', (body, complaint) => {
    expect(() => validate(parseModule(`stage compute\nentry @main() {\n${body}\n}`))).toThrow(complaint);
  });
});
