import { describe, expect, it } from 'vitest';
import { spirvToIr } from '../../../src/front/spirv/index.js';
import { compile, compileProgram } from '../../../src/index.js';
import { Diagnostics } from '../../../src/source/diagnostics.js';
import { wgslErrors } from '../../support/dawn.js';
import { checkEachPass } from '../../support/run-ir.js';
import { assemble, computeShader, fragmentShader } from './assemble.js';
import { IMAGE_USES } from './programs.js';

const options = { afterPass: checkEachPass };

/** Two stages in one module. The vertex shader has glslang's `gl_PerVertex` and DXC's unsigned index. */
const TWO_STAGES = assemble(`
  Capability Shader; MemoryModel Logical GLSL450
  EntryPoint Vertex %vs "place" %vertex %index; EntryPoint Fragment %fs "shade" %color; ExecutionMode %fs OriginUpperLeft
  Decorate %PerVertex Block; MemberDecorate %PerVertex 0 BuiltIn Position; MemberDecorate %PerVertex 1 BuiltIn PointSize
  Decorate %index BuiltIn VertexIndex; Decorate %color Location 0
  %void = TypeVoid; %action = TypeFunction %void; %uint = TypeInt 32 0; %float = TypeFloat 32; %vec4 = TypeVector %float 4
  %0 = Constant %uint 0; %black = ConstantNull %vec4; %PerVertex = TypeStruct %vec4 %float
  %p1 = TypePointer Output %PerVertex; %p2 = TypePointer Input %uint; %p3 = TypePointer Output %vec4
  %vertex = Variable %p1 Output; %index = Variable %p2 Input; %color = Variable %p3 Output
  %vs = Function %void 0 %action; %l1 = Label; %i = Load %uint %index; %x = ConvertUToF %float %i
  %v = CompositeConstruct %vec4 %x %x %x %x; %position = AccessChain %p3 %vertex %0; Store %position %v; Return; FunctionEnd
  %fs = Function %void 0 %action; %l2 = Label; Store %color %black; Return; FunctionEnd`);

describe('entry points', () => {
  it('are chosen by name or stage, and listed when the choice is open or wrong', () => {
    expect(compile(TWO_STAGES, { entryPoint: 'shade' }).reflection.stage).toBe('fragment');
    expect(compile(TWO_STAGES, { stage: 'vertex' }).reflection.stage).toBe('vertex');
    expect(() => compile(TWO_STAGES)).toThrow("several entry points: 'place' (vertex), 'shade' (fragment)");
    expect(() => compile(TWO_STAGES, { stage: 'compute' })).toThrow("no compute entry point: it has 'place'");
  });

  it('of one module make a program', async () => {
    const { vertex, fragment } = compileProgram({ vertex: TWO_STAGES, fragment: TWO_STAGES }, options);
    expect([await wgslErrors(vertex.code), await wgslErrors(fragment.code)]).toEqual([[], []]);
  });

  it('have the built-ins that they use, with the types of GLSL', () => {
    const { variables } = spirvToIr(TWO_STAGES, { stage: 'vertex' }, new Diagnostics());
    expect(variables.map(({ name }) => name)).toEqual(['gl_Position', 'gl_VertexIndex']);
    expect(variables[1].type).toMatchObject({ name: 'i32' });
  });
});

it('keeps transform feedback and streams on the members of gl_PerVertex', () => {
  const words = assemble(`
    Capability Shader; MemoryModel Logical GLSL450; EntryPoint Geometry %main "main" %vertex
    ExecutionMode %main Xfb; ExecutionMode %main InputPoints; ExecutionMode %main OutputPoints; ExecutionMode %main OutputVertices 1
    Decorate %PerVertex Block; MemberDecorate %PerVertex 0 BuiltIn Position; MemberDecorate %PerVertex 0 Offset 16
    Decorate %vertex XfbBuffer 1; Decorate %vertex XfbStride 32; Decorate %vertex Stream 2
    %void = TypeVoid; %action = TypeFunction %void; %float = TypeFloat 32; %vec4 = TypeVector %float 4
    %PerVertex = TypeStruct %vec4; %zero = ConstantNull %PerVertex; %p = TypePointer Output %PerVertex; %vertex = Variable %p Output
    %main = Function %void 0 %action; %entry = Label; Store %vertex %zero; EmitVertex; Return; FunctionEnd`);
  for (const form of [words, compile(words, { target: 'spirv' }).code]) {
    const [{ decorations }] = spirvToIr(form, {}, new Diagnostics()).variables;
    expect(decorations).toMatchObject({ stream: 2, feedback: { buffer: 1, stride: 32, offsets: [16] } });
  }
});

it('reads words and bytes, in either order and at any alignment', () => {
  const words = fragmentShader(IMAGE_USES);
  const bytes = Buffer.from(words.slice().buffer);
  const shifted = Buffer.concat([Buffer.of(0), bytes]).subarray(1);
  const swapped = Buffer.from(bytes).swap32();
  for (const form of [bytes, shifted, swapped]) expect(compile(form).code).toBe(compile(words).code);
  expect(swapped.swap32()).toEqual(bytes);
});

it('translates images, and gives a sampler that shares its binding the place of a combined one', async () => {
  const { code, reflection } = compile(fragmentShader(IMAGE_USES), options);
  expect(await wgslErrors(code)).toEqual([]);
  expect(code).toContain('texture_depth_2d_array');
  expect(code).toContain('textureSampleGrad(map, lookup, uv, uv, uv, vec2i(1))');
  const bindings = reflection.bindings.map(({ name, binding }) => `${name} ${binding}`);
  expect(bindings.sort()).toEqual(['depths 102', 'depths 2', 'lookup 101', 'map 1', 'target 3']);
});

it('moves an image from the binding of a buffer, with a warning', () => {
  const words = fragmentShader({
    ...IMAGE_USES,
    annotations: `${IMAGE_USES.annotations}; Decorate %Tint Block; MemberDecorate %Tint 0 Offset 0
      Decorate %tint Binding 2; Decorate %tint DescriptorSet 0; Decorate %depths DescriptorSet 0`,
    declarations: `${IMAGE_USES.declarations}
      %Tint = TypeStruct %vec4; %p5 = TypePointer Uniform %Tint; %tint = Variable %p5 Uniform`,
    code: `${IMAGE_USES.code}; %unused = Load %Tint %tint`,
  });
  const { reflection, diagnostics } = compile(words);
  expect(diagnostics).toMatchObject([{ severity: 'warning', message: expect.stringMatching('both have binding 2') }]);
  expect(reflection.bindings.find(({ name }) => name === 'depths')).toMatchObject({ binding: 102, declaredBinding: 2 });
  expect(() => compile(words, { dialect: 'vulkan' })).toThrow('both have binding 2');
});

it('lets a killed fragment go on beside its neighbours', () => {
  const words = fragmentShader({
    code: `%x = CompositeExtract %float %p 0; %c = FOrdLessThan %bool %x %half; SelectionMerge %on 0; BranchConditional %c %kill %on
      %kill = Label; Kill; %on = Label; %d = DPdx %vec2 %p; %v = CompositeConstruct %vec4 %d %d; Store %color %v`,
  });
  const { code } = compile(words, options);
  expect(code).toMatch(/discard;\s*}/);
  expect(code).not.toContain('derivative_uniformity');
});

it('keeps explicit layouts, and makes one struct of the copies that carry them', () => {
  const words = computeShader({
    annotations: `
      Name %Laid "Light"; Name %Plain "Light"; MemberName %Laid 0 "turn"; MemberName %Plain 0 "turn"; Name %Scene "Scene"
      MemberDecorate %Laid 0 Offset 16; MemberDecorate %Laid 0 RowMajor; MemberDecorate %Laid 0 MatrixStride 32
      Decorate %group Offset 32; %group = DecorationGroup; GroupMemberDecorate %group %Scene 0
      Decorate %Scene Block; Decorate %scene Binding 2`,
    declarations: `
      %mat2 = TypeMatrix %vec2 2; %Laid = TypeStruct %mat2; %Plain = TypeStruct %mat2; %Scene = TypeStruct %Laid
      %p1 = TypePointer Uniform %Scene; %p2 = TypePointer Uniform %Laid; %scene = Variable %p1 Uniform`,
    code: `%p = AccessChain %p2 %scene %0; %laid = Load %Laid %p; %plain = CopyLogical %Plain %laid
      %x = CompositeExtract %float %plain 0 1 0; %r = Bitcast %uint %x; out 0 %r`,
  });
  expect(compile(words, { target: 'ir', optimize: false }).code).not.toContain('construct');
  expect(compile(words, options).reflection.bindings.find(({ name }) => name === 'Scene')).toMatchObject({
    members: [{ offset: 32, members: [{ name: 'turn', offset: 16, rowMajor: true, matrixStride: 32 }] }],
  });
});

it('refuses what the IR cannot say only where the code uses it, and names its capability', () => {
  const declarations = '%Hit = TypeHitObjectEXT; %holder = TypePointer Private %Hit; %hit = Variable %holder Private';
  expect(compile(computeShader({ declarations, code: 'out 0 %a' })).code).toContain('@compute');
  expect(() => compile(computeShader({ declarations, code: '%copy = CopyObject %holder %hit' }))).toThrow(
    'OpTypeHitObjectEXT, of the capability ShaderInvocationReorderEXT, is not supported',
  );
});

it('takes an unsigned sample mask as a whole, and a pointer type that nothing can use', () => {
  const words = assemble(`
    Capability Shader; MemoryModel Logical GLSL450; EntryPoint Fragment %main "main" %mask
    ExecutionMode %main OriginUpperLeft; Decorate %mask BuiltIn SampleMask
    %void = TypeVoid; %action = TypeFunction %void; %unusable = TypePointer Function %void
    %uint = TypeInt 32 0; %1 = Constant %uint 1; %6 = Constant %uint 6; %words = TypeArray %uint %1
    %six = ConstantComposite %words %6; %pointer = TypePointer Output %words; %mask = Variable %pointer Output %six
    %main = Function %void 0 %action; %label = Label; %old = Load %words %mask; Store %mask %old; Return; FunctionEnd`);
  expect(compile(words, options).code).toMatch(/@builtin\(sample_mask\).*\b6u/s);
});
