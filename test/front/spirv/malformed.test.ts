import { describe, expect, it } from 'vitest';
import { CompileError, compile, type Diagnostic } from '../../../src/index.js';
import { Spv } from '../../../src/spirv/enums.generated.js';
import { assemble, computeShader, fragmentShader, type Parts } from './assemble.js';

const SOUND = computeShader({ code: '%sum = IAdd %uint %a %b; out 0 %sum' });

function faultOf(words: Uint32Array | Uint8Array): Diagnostic {
  try {
    compile(words, { fileName: 'a.spv' });
  } catch (error) {
    if (error instanceof CompileError) return error.diagnostics[0];
    throw error;
  }
  throw new Error('it compiles');
}

function startOf(words: Uint32Array, opcode: Spv): number {
  let at = 5;
  while (at < words.length && (words[at] & 0xffff) !== opcode) at += words[at] >>> 16;
  return at;
}

describe('the framing', () => {
  it('needs the magic number and a known version', () => {
    expect(faultOf(SOUND.with(0, 1))).toMatchObject({ wordOffset: 0, message: expect.stringMatching('magic number') });
    expect(faultOf(SOUND.with(1, 0x20000)).message).toBe('SPIR-V 2.0 is not supported');
  });

  it('is refused wherever it is cut short', () => {
    const bytes = new Uint8Array(SOUND.buffer);
    for (let length = 0; length < bytes.length; length += 3)
      expect(faultOf(bytes.subarray(0, length)).message).toMatch(/^invalid SPIR-V/);
  });

  it('allocates nothing by its bound', () => {
    expect(compile(SOUND.with(3, 4_194_303)).code).toBe(compile(SOUND).code);
    expect(faultOf(SOUND.with(3, 0xffffffff))).toMatchObject({
      wordOffset: 3,
      message: 'the id bound may be at most 4194303, and this is 4294967295',
    });
    expect(faultOf(SOUND.with(3, 9)).message).toMatch(/out of range: the bound is 9/);
  });
});

it.each([
  ['%x = FAdd %float %a %b', Spv.FAdd, 'OpFAdd cannot take u32'],
  ['%x = IAdd %uint %a %half', Spv.IAdd, 'OpIAdd has f32 where it needs u32'],
  ['%x = IAdd %uint %a %uint', Spv.IAdd, 'is OpTypeInt'],
  ['%x = IAdd %uint %a %y; %y = ISub %uint %x %a', Spv.IAdd, 'is not defined yet'],
  ['%x = IAdd %uint %a %nothing', Spv.IAdd, 'is never defined'],
  ['%a = IAdd %uint %b %b', Spv.IAdd, 'is defined twice'],
  ['%x = IAdd %uint %a', Spv.IAdd, 'too few operands'],
  ['Store %pa %half', Spv.Store, 'stores f32 in u32'],
  ['%x = CompositeExtract %uint %a 0', Spv.CompositeExtract, 'u32 has no part 0'],
  ['%x = FunctionCall %void %main', Spv.FunctionCall, 'is recursive'],
  ['Kill; %next = Label', Spv.Kill, 'belongs in a fragment shader'],
  ['BranchConditional %true %x %y; %x = Label; Branch %y; %y = Label', Spv.BranchConditional, 'unstructured'],
  ['Branch %x; %x = Label; BranchConditional %true %x %y; %y = Label', Spv.BranchConditional, 'unstructured'],
  ['Switch %a %x; %x = Label', Spv.Switch, 'unstructured'],
  ['Branch %x; %x = Label; %y = Phi %uint %a %x', Spv.Phi, 'has no value for the branch'],
])('points at the fault in %s', (code, opcode, message) => {
  const words = computeShader({ code });
  expect(faultOf(words)).toMatchObject({
    wordOffset: startOf(words, opcode),
    message: expect.stringContaining(message),
  });
});

it.each([
  ['Decorate %out NonWritable', 'OpStore writes to read-only memory'],
  ['Decorate %in Index 5', 'only an input or an output can have a component or an index'],
])('refuses a buffer that does not fit %s', (annotations, message) => {
  expect(faultOf(computeShader({ annotations, code: 'out 0 %a' })).message).toContain(message);
});

it('refuses a rotation in clusters whose size is not constant', () => {
  const words = computeShader({ code: '%x = GroupNonUniformRotateKHR %uint %3 %a %1 %b' });
  expect(faultOf(words).wordOffset).toBe(startOf(words, Spv.GroupNonUniformRotateKHR));
  expect(faultOf(words).message).toContain('constant');
});

it('does not interpolate an attribute that asks for it', () => {
  const words = assemble(`Capability Shader; MemoryModel Logical GLSL450; EntryPoint Vertex %main "main" %joint %out
    Decorate %joint Location 0; Decorate %joint Sample; Decorate %out Location 0; Decorate %out Flat
    %void = TypeVoid; %action = TypeFunction %void; %int = TypeInt 32 1
    %input = TypePointer Input %int; %output = TypePointer Output %int
    %joint = Variable %input Input; %out = Variable %output Output
    %main = Function %void 0 %action; %entry = Label; %x = Load %int %joint; Store %out %x; Return; FunctionEnd`);
  expect(compile(words).code).toMatch(/@location\(0\) input_0: i32/);
});

it('refuses a stage that it does not have by name', () => {
  const words = assemble('MemoryModel Logical GLSL450; EntryPoint Kernel %main "main"');
  expect(faultOf(words).message).toMatch(/^Kernel shaders are not supported/);
});

it('gives the word offset, and the line where the module has one', () => {
  const annotations = '%file = String "wäter.comp"; Source 2 450 %file "first\n  x = a + b;"';
  const lined = computeShader({ annotations, code: 'Line %file 2 0; %x = FAdd %float %a %b' });
  expect(() => compile(lined)).toThrow(/^wäter.comp:2:3: error: .* \(at word \d+\)\n {2}x = a \+ b;\n {2}\^$/);
  const unlined = computeShader({ annotations, code: 'Line %file 2 0; NoLine; %x = FAdd %float %a %b' });
  expect(() => compile(unlined, { fileName: 'a.spv' })).toThrow(/^a.spv: error: .* \(at word \d+\)$/);
});

it('limits nesting', () => {
  const levels = Array.from({ length: 300 }, (_, i) => i);
  const open = levels.map((i) => `SelectionMerge %m${i} 0; BranchConditional %true %t${i} %m${i}; %t${i} = Label`);
  const close = levels.toReversed().map((i) => `Branch %m${i}; %m${i} = Label; out 0 %a`);
  expect(faultOf(computeShader({ code: [...open, ...close].join('\n') })).message).toMatch('may nest at most 200 deep');
});

it('gives the line that NonSemantic debug instructions say', () => {
  const words = computeShader({
    annotations: `%debug = ExtInstImport "NonSemantic.Shader.DebugInfo.100"
      %file = String "a.slang"; %start = String "first\n  x = a"; %rest = String " + b;"`,
    declarations: '%source = ExtInst %void %debug 35 %file %start; %more = ExtInst %void %debug 102 %rest',
    code: '%line = ExtInst %void %debug 103 %source %2 %2 %7 %8; %x = FAdd %float %a %b',
  });
  expect(faultOf(words)).toMatchObject({ file: 'a.slang', line: 2, column: 7, lineText: '  x = a + b;' });
});

const block = (annotations: string, members: string): Parts => ({
  annotations: `Decorate %B Block; Decorate %buffer Binding 2; ${annotations}`,
  declarations: `%pair = TypeArray %vec2 %2; %B = TypeStruct ${members}
    %pointer = TypePointer Uniform %B; %buffer = Variable %pointer Uniform`,
  code: '',
});

const used = (storageClass: string, type: string, annotations = '', declarations = ''): Parts => ({
  annotations,
  declarations: `${declarations}; %pointer = TypePointer ${storageClass} ${type}; %v = Variable %pointer ${storageClass}`,
  code: `%x = Load ${type} %v`,
});

const image = (type: string): Parts => used('UniformConstant', '%image', '', `%image = TypeImage ${type}`);

describe("Vulkan's rules", () => {
  it.each<[string, Parts]>([
    ['cannot have this execution mode Quads', { annotations: 'ExecutionMode %main Quads', code: '' }],
    ['at most 65536 invocations', { annotations: 'ExecutionMode %main LocalSize 1 300 300', code: '' }],
    ['a multiple of 4 invocations', { annotations: 'ExecutionMode %main DerivativeGroupLinearKHR', code: '' }],
    ['FragCoord as an input of a compute shader', used('Input', '%vec4', 'Decorate %v BuiltIn FragCoord')],
    ['an input of a compute shader that is not built in', used('Input', '%vec4', 'Decorate %v Location 0')],
    ['Offset, 2, that is no multiple of 4', block('MemberDecorate %B 0 Offset 2', '%uint')],
    ['overlap at byte 4', block('MemberDecorate %B 0 Offset 0; MemberDecorate %B 1 Offset 4', '%vec2 %uint')],
    ['too small a value of ArrayStride', block('MemberDecorate %B 0 Offset 0; Decorate %pair ArrayStride 4', '%pair')],
    ['a set or a binding may be', block('MemberDecorate %B 0 Offset 0; Decorate %buffer DescriptorSet -3', '%uint')],
    ['an image of f32 cannot have the format rgba8ui', image('%float 2D 0 0 0 2 Rgba8ui')],
    ['an input attachment in a compute shader', image('%float SubpassData 0 0 0 2 Unknown')],
    ['the decoration number 9999', { annotations: 'Decorate %a 9999', code: '' }],
  ])('in a compute shader: %s', (message, parts) => {
    expect(faultOf(computeShader(parts)).message).toContain(message);
  });

  it.each<[string, Parts]>([
    ['cannot have the decoration Index', { annotations: 'Decorate %uv Index 1', code: '' }],
    ['cannot have the decoration Patch', { annotations: 'Decorate %color Patch', code: '' }],
    ['cannot start at component 3', { annotations: 'Decorate %uv Component 3', code: '' }],
    ['cannot have the decoration PerPrimitiveEXT', { annotations: 'Decorate %color PerPrimitiveEXT', code: '' }],
    [
      'lacks the location of a member',
      used('Input', '%B', 'MemberDecorate %B 1 Location 1', '%B = TypeStruct %vec2 %vec2'),
    ],
    ['workgroup memory in a fragment shader', used('Workgroup', '%uint')],
  ])('in a fragment shader: %s', (message, parts) => {
    expect(faultOf(fragmentShader(parts)).message).toContain(message);
  });

  it('let a member lie in the padding that ends an array', () => {
    const annotations = 'MemberDecorate %B 0 Offset 0; MemberDecorate %B 1 Offset 24; Decorate %pair ArrayStride 16';
    const { bindings } = compile(computeShader(block(annotations, '%pair %uint')), { target: 'spirv' }).reflection;
    expect(bindings[2]).toMatchObject({ members: [{ offset: 0 }, { offset: 24 }] });
  });
});

describe('growth', () => {
  it('is limited where a few words stand for a large constant', () => {
    const declarations = '%n = Constant %uint 16000000; %array = TypeArray %uint %n; %zeros = ConstantNull %array';
    expect(faultOf(computeShader({ declarations, code: '' })).message).toMatch('may grow by at most');
  });

  it('is limited where a function is read again and again', () => {
    const places = Array.from({ length: 60 }, (_, i) => i);
    const words = computeShader({
      declarations: `%private = TypePointer Private %uint; %takes = TypeFunction %void %private
        ${places.map((i) => `%g${i} = Variable %private Private`).join(';')}`,
      code: places.map((i) => `%call${i} = FunctionCall %void %f %g${i}`).join(';'),
      functions: `%f = Function %void 0 %takes; %p = FunctionParameter %private; %body = Label
        ${'Nop;'.repeat(30_000)} Return; FunctionEnd`,
    });
    expect(faultOf(words).message).toMatch('may grow by at most');
  });
});

describe('execution modes that disagree with the module', () => {
  it('an interlock with no mode', () => {
    const words = fragmentShader({ code: 'BeginInvocationInterlockEXT; EndInvocationInterlockEXT' });
    expect(faultOf(words).message).toContain('must give its execution mode');
  });

  it('indices for fewer primitives than a mesh may have', () => {
    const words = assemble(`
      Capability MeshShadingEXT; MemoryModel Logical GLSL450; EntryPoint MeshEXT %main "main" %indices
      ExecutionMode %main LocalSize 1 1 1; ExecutionMode %main OutputPoints
      ExecutionMode %main OutputVertices 3; ExecutionMode %main OutputPrimitivesEXT 3
      Decorate %indices BuiltIn PrimitivePointIndicesEXT
      %void = TypeVoid; %action = TypeFunction %void; %uint = TypeInt 32 0; %2 = Constant %uint 2
      %pair = TypeArray %uint %2; %pointer = TypePointer Output %pair; %indices = Variable %pointer Output
      %toIndex = TypePointer Output %uint; %0 = Constant %uint 0
      %main = Function %void 0 %action; %label = Label
      %first = AccessChain %toIndex %indices %0; Store %first %2; Return; FunctionEnd`);
    expect(faultOf(words).message).toContain('indices for as many primitives');
  });
});

it('refuses to read an input attachment away from the fragment', () => {
  const readAt = (x: number): Uint32Array =>
    fragmentShader({
      annotations: 'Decorate %v DescriptorSet 0; Decorate %v Binding 7; Decorate %v InputAttachmentIndex 0',
      declarations: `%attachment = TypeImage %float SubpassData 0 0 0 2 Unknown
        %toAttachment = TypePointer UniformConstant %attachment; %v = Variable %toAttachment UniformConstant
        %x = Constant %int ${x}; %at = ConstantComposite %ivec2 %x %x`,
      code: '%loaded = Load %attachment %v; %texel = ImageRead %vec4 %loaded %at; Store %color %texel',
    });
  expect(compile(readAt(0), { target: 'spirv' }).diagnostics).toEqual([]);
  expect(() => compile(readAt(1), { target: 'spirv' })).toThrow('only at the constant (0, 0)');
});
