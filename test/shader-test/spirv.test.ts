import { expect, it, vi } from 'vitest';
import { interpreterBackend } from '../../src/shader-test/interpreter-backend.js';
import { runTest } from '../../src/shader-test/run.js';

// The tests' own assembler stands in for spirv-as.
vi.mock('../../src/shader-test/spirv/node-assembler.js', async () => {
  const { assemble } = await import('../front/spirv/assemble.js');
  return { assemble: (_: string, text: string) => assemble(text) };
});

/** It adds the loose uniform at location 4 to a member of a block, and has the sum captured. */
const SHADER = `
[require]
SPIRV ONLY
GL_ARB_gl_spirv

[vertex shader spirv]
Capability Shader; MemoryModel Logical GLSL450; EntryPoint Vertex %main "main" %sum; ExecutionMode %main Xfb
Decorate %sum Location 0; Decorate %sum XfbBuffer 1; Decorate %sum XfbStride 8; Decorate %sum Offset 4
Decorate %loose Location 3; Decorate %Block Block; MemberDecorate %Block 0 Offset 16; Decorate %block Binding 2
%void = TypeVoid; %action = TypeFunction %void; %float = TypeFloat 32; %uint = TypeInt 32 0; %2 = Constant %uint 2
%Two = TypeArray %float %2; %Block = TypeStruct %float
%p1 = TypePointer Output %float; %p2 = TypePointer UniformConstant %Two; %p3 = TypePointer Uniform %Block
%sum = Variable %p1 Output; %loose = Variable %p2 UniformConstant; %block = Variable %p3 Uniform
%main = Function %void 0 %action; %entry = Label; %two = Load %Two %loose; %whole = Load %Block %block
%x = CompositeExtract %float %two 1; %y = CompositeExtract %float %whole 0; %z = FAdd %float %x %y; Store %sum %z
Return; FunctionEnd

[test]
uniform float 4 1.5
block binding 2
block offset 16
uniform float ignored 2
xfb buffer object 1 16
xfb draw arrays GL_POINTS 0 3
`;

const run = (commands: string) =>
  runTest({ name: 'a.shader_test', text: SHADER + commands, stage: undefined }, interpreterBackend(), {});

it.each([
  ['probe xfb buffer float 1 3', 3.5],
  ['probe xfb buffer float 1 2', 0],
  ['verify query_object GL_PRIMITIVES_GENERATED', 3],
  ['verify query_object GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN', 2],
  ['verify program_query GL_ACTIVE_UNIFORMS', 2],
  ['verify program_interface_query GL_UNIFORM_BLOCK Block GL_BUFFER_DATA_SIZE', 32],
])('%s gives %d and nothing else', async (command, value) => {
  expect(await run(`${command} ${value}`)).toEqual({ status: 'pass', message: '' });
  expect((await run(`${command} ${value + 1}`)).status).toBe('fail');
});

it('fails for a location that no uniform has', async () => {
  expect((await run('uniform float 5 1')).message).toMatch('no shader has a uniform at location 5');
});
