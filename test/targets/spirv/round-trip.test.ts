/** SPIR-V that is written, read again and interpreted must compute what its source does. */
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { createContext } from '../../../src/driver/options.js';
import { readAny } from '../../../src/driver/read-any.js';
import { named } from '../../../src/driver/sources.js';
import { type CompileOptions, compile } from '../../../src/index.js';
import { Builder } from '../../../src/ir/builder.js';
import { endOf } from '../../../src/ir/cursor.js';
import { layoutOf } from '../../../src/ir/layout.js';
import { Module } from '../../../src/ir/module.js';
import { Op } from '../../../src/ir/op.js';
import {
  arrayOf,
  I8,
  I16,
  I64,
  type ScalarType,
  structOf,
  U8,
  U16,
  U32,
  U64,
  VOID,
  vectorOf,
} from '../../../src/ir/types.js';
import { Scope, Spv } from '../../../src/spirv/enums.generated.js';
import { IR_TARGET } from '../../../src/targets/ir/index.js';
import { assemble, computeShader, fragmentShader, type Parts } from '../../front/spirv/assemble.js';
import { PROGRAMS } from '../../front/spirv/programs.js';
import { randomInput, randomProgram, WORDS } from '../../support/random-program.js';
import { interpret, irToSpirv } from '../../support/run-ir.js';
import { Decoded } from './decode.js';

const WAYS: CompileOptions[] = [{}, { optimize: false, vulkan: '1.2' }, { inline: 'all', vulkan: '1.0' }];

/** Interprets GLSL or SPIR-V as it is read. */
function run(source: string | Uint32Array, input: Uint32Array, specialization = {}): number[] {
  const options = { stage: 'compute', specialization } as const;
  return interpret(readAny([named(source, 'shader')], options, createContext(options, IR_TARGET)), input);
}

it('keeps the results of random control flow', () => {
  for (let seed = 0; seed < 30; seed++) {
    const code = irToSpirv(randomProgram(seed), WAYS[seed % WAYS.length]);
    expect(run(code, randomInput(seed)), `seed ${seed}`).toEqual(interpret(randomProgram(seed), randomInput(seed)));
  }
});

it.each(['buffer-layouts', 'indexed-values', 'integer-widths', 'narrow-storage', 'specialization'])(
  'keeps the results of %s',
  (name) => {
    const text = readFileSync(`judges/vulkan/shaders/${name}.comp`, 'utf8');
    const input = Uint32Array.from({ length: 64 }, (_, i) => (i % 3 === 1 ? 0 : 0x3f800000 + 0x10305 * i));
    const values = name === 'specialization' ? { 0: 4, 1: 2, 2: true, 3: 3 } : {};
    const expected = run(text, input, values);
    expect(expected.some(Boolean)).toBe(true);
    for (const way of WAYS)
      expect(run(compile(text, { ...way, stage: 'compute', target: 'spirv' }).code, input, values)).toEqual(expected);
  },
);

/** Puts the result of each operation on bits, for a value and a field from the input, in two words of the output. */
function bitOperations(type: ScalarType): Module {
  const module = new Module();
  const words = structOf('Words', [{ name: 'words', type: arrayOf(U32, WORDS) }]);
  const [input, output] = [0, 1].map(
    (binding) =>
      module.addVariable('', 'storage', words, { block: `B${binding}`, binding, layout: layoutOf(words, 'std430') })
        .pointer,
  );
  module.addEntryPoint('compute').fn = module.addFunction('main', VOID);
  const b = new Builder(module, endOf(module.entry.body));
  const [low, high, offset, count] = [0, 1, 2, 3].map((i) => b.load(b.access(b.access(input, 0), i)));
  const x = b.convert(b.bitcast(b.construct(vectorOf(U32, 2), [low, high]), U64), type);
  const results = [
    ...[Op.bitCount, Op.bitReverse, Op.findLsb, Op.findMsb].map((op) => b.op(op, x)),
    b.op(Op.bitfieldExtract, x, offset, count),
    b.op(Op.bitfieldInsert, x, b.op(Op.not, x), offset, count),
    b.op(Op.dot, b.splat(x, 2), b.construct(vectorOf(type, 2), [x, b.number(type, 3)])),
  ];
  for (const [i, word] of results
    .flatMap((result) => b.parts(b.bitcast(b.convert(result, U64), vectorOf(U32, 2))))
    .entries()) {
    b.store(b.access(b.access(output, 0), i), word);
  }
  b.return();
  return module;
}

it.each([I8, U8, I16, U16, I64, U64])('lowers bit operations on $name', (type) => {
  const code = irToSpirv(bitOperations(type));
  const values = [
    [0, 0],
    [-1, -1],
    [0, 0x100],
    [0x8421f0a0, 0],
    [0x12348765, 0xfedc0000],
  ];
  const fields = [
    [0, 0],
    [0, type.bits],
    [type.bits, 0],
    [3, type.bits - 4],
    [type.bits - 1, 1],
  ];
  for (const words of values.flatMap((value) => fields.map((field) => [...value, ...field]))) {
    const input = Uint32Array.from({ length: WORDS }, (_, i) => words[i] ?? 0);
    expect(run(code, input), `${words}`).toEqual(interpret(bitOperations(type), input));
  }
});

describe('from SPIR-V to SPIR-V', () => {
  /** Puts the sum of the built-ins in an output. */
  const vertexShader = (capability: string, builtins: string[]): Uint32Array =>
    assemble(`
      Capability Shader; Capability ${capability}; MemoryModel Logical GLSL450
      EntryPoint Vertex %main "draw" %out ${builtins.map((name) => `%${name}`).join(' ')}
      Decorate %out Location 2; ${builtins.map((name) => `Decorate %${name} BuiltIn ${name}`).join(';')}
      %void = TypeVoid; %action = TypeFunction %void; %int = TypeInt 32 1; %sum0 = Constant %int 0
      %input = TypePointer Input %int; %output = TypePointer Output %int; %out = Variable %output Output
      ${builtins.map((name) => `%${name} = Variable %input Input`).join(';')}
      %main = Function %void 0 %action; %entry = Label
      ${builtins.map((name, i) => `%x${i} = Load %int %${name}; %sum${i + 1} = IAdd %int %sum${i} %x${i}`).join(';')}
      Store %out %sum${builtins.length}; Return; FunctionEnd`);

  it.each([
    ['MultiView', 'SPV_KHR_multiview', ['ViewIndex']],
    ['DrawParameters', 'SPV_KHR_shader_draw_parameters', ['BaseInstance', 'BaseVertex', 'DrawIndex']],
  ])('keeps %s, as %s where that is not core', (capability, extension, builtins) => {
    for (const vulkan of ['1.0', '1.1'] as const) {
      const { code, reflection, diagnostics } = compile(vertexShader(capability, builtins), {
        target: 'spirv',
        vulkan,
      });
      const module = new Decoded(code);
      expect(module.capabilities).toEqual(['Shader', capability]);
      expect(module.extensions).toEqual(vulkan === '1.0' ? [extension] : []);
      expect(module.variables.sort()).toEqual([...builtins.map((name) => `BuiltIn ${name}`), 'Location 2']);
      expect([module.strings(Spv.EntryPoint, 2), reflection.entryPoint, diagnostics]).toEqual([['draw'], 'draw', []]);
    }
  });

  it('lowers draw parameters, and refuses multiview, for a device without them', () => {
    const options = { target: 'spirv', capabilities: { drawParameters: false, multiview: false } } as const;
    const { code, reflection } = compile(vertexShader('DrawParameters', ['BaseVertex']), options);
    expect(new Decoded(code).capabilities).toEqual(['Shader']);
    expect(reflection.bindings).toMatchObject([{ kind: 'uniforms', members: [{ name: 'gl_BaseVertex' }] }]);
    expect(() => compile(vertexShader('MultiView', ['ViewIndex']), options)).toThrow(
      /Vulkan 1.1 lacks the capability 'multiview'.*word \d+/,
    );
  });

  it('computes the same without variable pointers', () => {
    const source = computeShader({
      annotations: 'Capability VariablePointers',
      code: `
        %less = ULessThan %bool %a %b
        %first = AccessChain %wordPointer %out %0 %1; %second = AccessChain %wordPointer %out %0 %2
        %chosen = Select %wordPointer %less %first %second
        Store %chosen %b`,
    });
    const { code, diagnostics } = compile(source, { target: 'spirv', capabilities: { variablePointers: false } });
    expect([new Decoded(code).capabilities, diagnostics]).toEqual([['Shader'], []]);
    expect(run(code, Uint32Array.of(3, 7, 0))).toEqual([0, 7, 0]);
    expect(run(code, Uint32Array.of(9, 7, 0))).toEqual([0, 0, 7]);
  });
});

describe('from SPIR-V', () => {
  const rewritten = (parts: Parts): Decoded => new Decoded(compile(computeShader(parts), { target: 'spirv' }).code);
  const VOLATILE = 1;
  const NON_PRIVATE = 32;

  it('workgroup memory starts as a null constant, as Vulkan demands', () => {
    const module = rewritten(PROGRAMS['workgroup memory that starts as zeros']);
    const [[, zero]] = module.all(Spv.ConstantNull);
    expect(module.all(Spv.Variable).map((operands) => operands[3])).toContain(zero);
  });

  it.each<[string, Parts]>([
    ['Volatile', { code: `%x = Load %uint %pa ${VOLATILE}; out 0 %x` }],
    ['Coherent', { code: `%x = Load %uint %pa ${NON_PRIVATE}; out 0 %x` }],
    ['Coherent', { annotations: 'Decorate %in Aliased', code: 'out 0 %a' }],
    ['Volatile', { code: `%to = AccessChain %wordPointer %out %0 %0; CopyMemory %to %pa 0 ${VOLATILE}` }],
  ])('memory that others may change is %s', (decoration, parts) => {
    expect(rewritten(parts).decorations()).toContain(decoration);
    expect(rewritten({ code: 'out 0 %a' }).decorations()).not.toContain(decoration);
  });

  it('an operation that is given only some licences for fast math stays exact', () => {
    const code = '%x = Bitcast %float %a; %y = FMul %float %x %x; %z = Bitcast %uint %y; out 0 %z';
    const decorations = (mode: number): string[] =>
      rewritten({ annotations: `Decorate %y FPFastMathMode ${mode}`, code }).decorations();
    expect(decorations(0xf)).toContain('NoContraction');
    expect(decorations(0x7000f)).not.toContain('NoContraction');
  });

  it('a block keeps the stream and the feedback buffer that its members give', () => {
    const words = assemble(`Capability Shader; MemoryModel Logical GLSL450
      EntryPoint Geometry %main "main" %out; ExecutionMode %main InputPoints; ExecutionMode %main OutputPoints
      ExecutionMode %main OutputVertices 1; ExecutionMode %main Xfb
      Decorate %Out Block; Decorate %out Location 0; MemberDecorate %Out 0 Stream 1; MemberDecorate %Out 0 Offset 4
      MemberDecorate %Out 0 XfbBuffer 2; MemberDecorate %Out 0 XfbStride 8
      %void = TypeVoid; %float = TypeFloat 32; %action = TypeFunction %void; %Out = TypeStruct %float
      %pointer = TypePointer Output %Out; %out = Variable %pointer Output
      %main = Function %void 0 %action; %entry = Label; Return; FunctionEnd`);
    const module = new Decoded(compile(words, { target: 'spirv' }).code);
    expect(module.variables).toEqual(['Location 0, Stream 1, XfbBuffer 2, XfbStride 8']);
    expect(module.decorations()).toContain('Offset 4');
  });

  it('a relaxed lookup has a relaxed result, and its coordinates in full', () => {
    const words = fragmentShader({
      annotations: 'Decorate %texel RelaxedPrecision; Decorate %map Binding 0',
      declarations: `%image = TypeImage %float 2D 0 0 0 1 Unknown; %combined = TypeSampledImage %image
        %pointer = TypePointer UniformConstant %combined; %map = Variable %pointer UniformConstant`,
      code: `%x = Dot %float %p %p; %at = CompositeConstruct %vec4 %x %half %x %x; %s = Load %combined %map
        %texel = ImageSampleImplicitLod %vec4 %s %at; Store %color %texel`,
    });
    const module = new Decoded(compile(words, { target: 'spirv' }).code);
    const [[, texel, , coordinates]] = module.all(Spv.ImageSampleImplicitLod);
    expect([module.decorations(texel), module.decorations(coordinates)]).toEqual([['RelaxedPrecision'], []]);
  });

  it('a relaxed call is passed in full what a loop has computed', () => {
    const module = compile(
      computeShader({
        annotations: 'Decorate %r RelaxedPrecision',
        declarations: '%takes = TypeFunction %uint %uint',
        code: `Branch %loop; %loop = Label; %x = IAdd %uint %a %b; LoopMerge %done %loop 0; BranchConditional %true %done %loop
          %done = Label; %r = FunctionCall %uint %f %x; out 0 %r`,
        functions:
          '%f = Function %uint 0 %takes; %n = FunctionParameter %uint; %l = Label; ReturnValue %n; FunctionEnd',
      }),
      { target: 'ir', optimize: false },
    );
    expect(module.code.match(/mediump = \w+/g)).toEqual(['mediump = call']);
  });

  it('a member of a struct that is no block stays at the centroid', () => {
    const words = fragmentShader({
      annotations: 'Decorate %v Location 1; MemberDecorate %S 0 Centroid',
      declarations: '%S = TypeStruct %vec4; %pointer = TypePointer Input %S; %v = Variable %pointer Input',
      code: '%s = Load %S %v; %x = CompositeExtract %vec4 %s 0; Store %color %x',
    });
    expect(new Decoded(compile(words, { target: 'spirv' }).code).decorations()).toContain('Centroid');
  });

  it("a subgroup's barrier orders memory as far as its scope says", () => {
    for (const scope of [Scope.Subgroup, Scope.Workgroup, Scope.Device]) {
      const written = rewritten({
        declarations: '%buffers = Constant %uint 72',
        code: `out 0 %a; ControlBarrier %3 %${scope} %buffers; out 1 %b`,
      });
      expect(written.constantsOf(Spv.ControlBarrier)).toEqual([[Scope.Subgroup, scope, 72]]);
    }
  });

  it('a capability whose instructions are translated gets no warning', () => {
    const code = '%x = Bitcast %float %a; %y = FmaKHR %float %x %x %x';
    expect(compile(computeShader({ annotations: 'Capability FMAKHR', code })).diagnostics).toEqual([]);
  });
});
