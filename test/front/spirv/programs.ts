/** Compute shaders as no GLSL compiler writes them, each with inputs and the words that it must give. */
// biome-ignore-all format: a run reads best on one line
import type { Parts } from './assemble.js';

export interface Program extends Parts {
  runs: [input: number[], output: number[]][];
}

const NAN = 0x7fc00000;
const ONE = 0x3f800000;

const truths = (opcodes: string[]): string =>
  opcodes.map((opcode, i) => `%c${i} = ${opcode} %bool %x %y; %w${i} = Select %uint %c${i} %1 %0; out ${i} %w${i}`).join('\n');

const RUNGS = Array.from({ length: 220 }, (_, i) => i);

export const PROGRAMS: Record<string, Program> = {
  'signed opcodes on unsigned types': {
    code: `
      %r0 = SDiv %uint %a %b; %r1 = SRem %uint %a %b; %r2 = SMod %uint %a %b; %r3 = ShiftRightArithmetic %uint %a %1
      %r4 = ExtInst %uint %std SMax %a %b; %r5 = ExtInst %uint %std SAbs %a; %r6 = BitFieldSExtract %uint %a %1 %3
      %f = ConvertSToF %float %a; %r7 = ConvertFToS %uint %f
      out 0 %r0; out 1 %r1; out 2 %r2; out 3 %r3; out 4 %r4; out 5 %r5; out 6 %r6; out 7 %r7`,
    runs: [[[-7, 2], [-3, -1, 1, -4, 2, 7, -4, -7]]],
  },
  'unsigned opcodes on signed types': {
    code: `
      %x = Bitcast %int %a; %y = Bitcast %int %b
      %s = ShiftRightLogical %int %x %y; %r0 = Bitcast %uint %s; %r1 = ExtInst %uint %std UMin %x %y
      %less = ULessThan %bool %x %y; %r2 = Select %uint %less %1 %0; %r3 = IAdd %uint %x %b
      %r4 = ExtInst %uint %std FindUMsb %x; %r5 = BitCount %uint %x
      out 0 %r0; out 1 %r1; out 2 %r2; out 3 %r3; out 4 %r4; out 5 %r5`,
    runs: [[[-8, 2], [0x3ffffffe, 2, 0, -6, 31, 29]]],
  },
  'quantizing, which flushes what would be a subnormal half': {
    declarations: '%tiny = Constant %float 0.00003',
    code: `%x = Bitcast %float %a; %y = Bitcast %float %b; %v = CompositeConstruct %vec2 %x %y
      %p = QuantizeToF16 %float %x; %w = QuantizeToF16 %vec2 %v; %q = CompositeExtract %float %w 1
      %r = QuantizeToF16 %float %tiny; %r0 = Bitcast %uint %p; %r1 = Bitcast %uint %q; %r2 = Bitcast %uint %r
      out 0 %r0; out 1 %r1; out 2 %r2`,
    runs: [
      [[0x38000000, 0xb8000000], [0, 0x80000000, 0]],
      [[0x38800000, ONE + 1], [0x38800000, ONE, 0]],
    ],
  },
  'ordered and unordered comparisons': {
    code: `%x = Bitcast %float %a; %y = Bitcast %float %b
      ${truths(['FOrdNotEqual', 'FUnordNotEqual', 'FUnordEqual', 'FUnordLessThan', 'FUnordGreaterThanEqual', 'FOrdLessThan'])}`,
    runs: [
      [[NAN, ONE], [0, 1, 1, 1, 1, 0]],
      [[0, ONE], [1, 1, 0, 1, 0, 1]],
      [[ONE, ONE], [0, 0, 1, 0, 1, 0]],
    ],
  },
  'carries, wide products and packed dot products': {
    declarations: '%Pair = TypeStruct %uint %uint',
    code: `
      %sum = IAddCarry %Pair %a %b; %r0 = CompositeExtract %uint %sum 1
      %wide = SMulExtended %Pair %a %b; %r1 = CompositeExtract %uint %wide 1
      %r2 = SDot %uint %a %b 0; %r3 = UDot %uint %a %b 0
      out 0 %r0; out 1 %r1; out 2 %r2; out 3 %r3`,
    runs: [[[-1, 0x0102], [1, -1, -3, 765]]],
  },
  'a signed atomic on unsigned memory': {
    code: 'out 0 %a; %cell = AccessChain %wordPointer %out %0 %0; %old = AtomicSMax %uint %cell %1 %0 %b; out 1 %old',
    runs: [[[-5, 3], [3, -5]]],
  },
  'a loop of one block, whose phis swap and are used after it': {
    code: `
      Branch %loop; %loop = Label
      %x = Phi %uint %a %entry %y %loop; %y = Phi %uint %b %entry %x %loop; %i = Phi %uint %0 %entry %next %loop
      %next = IAdd %uint %i %1; %place = AccessChain %wordPointer %out %0 %i; %more = ULessThan %bool %next %4
      LoopMerge %done %loop 0; BranchConditional %more %loop %done
      %done = Label; out 0 %x; out 1 %y; Store %place %next`,
    runs: [[[10, 20], [20, 10, 0, 4]]],
  },
  'a value from the body in the continue construct': {
    code: `
      Branch %loop; %loop = Label; %i = Phi %uint %0 %entry %next %step; %sum = Phi %uint %0 %entry %more %step
      LoopMerge %done %step 0; Branch %body
      %body = Label; %square = IMul %uint %i %i; %stop = UGreaterThan %bool %square %b; BranchConditional %stop %done %step
      %step = Label; %more = IAdd %uint %sum %square; %next = IAdd %uint %i %1; %again = ULessThan %bool %next %a
      BranchConditional %again %loop %done
      %done = Label; %r = Phi %uint %sum %body %more %step; out 0 %r; out 1 %square`,
    runs: [
      [[4, 99], [14, 9]],
      [[9, 5], [5, 9]],
    ],
  },
  'cases that fall through a default in the middle': {
    code: `
      SelectionMerge %done 0; Switch %a %other 1 %one 2 %two 3 %done 4 %one
      %one = Label; Branch %other
      %other = Label; %x = Phi %uint %1 %one %0 %entry; %y = IAdd %uint %x %2; %stop = IEqual %bool %b %1
      BranchConditional %stop %done %two
      %two = Label; %z = Phi %uint %y %other %0 %entry; %w = IAdd %uint %z %4; Branch %done
      %done = Label; %r = Phi %uint %8 %entry %y %other %w %two; out 0 %r`,
    runs: [
      [[1, 0], [7]],
      [[4, 1], [3]],
      [[2, 0], [4]],
      [[3, 0], [8]],
      [[9, 0], [6]],
    ],
  },
  'more cases that fall through than constructs may nest': {
    code: `
      SelectionMerge %done 0; Switch %a %done ${RUNGS.map((i) => `${i} %case${i}`).join(' ')}
      ${RUNGS.map((i) => `
        %case${i} = Label; %n${i} = Phi %uint %0 %entry ${i > 0 ? `%more${i - 1} %case${i - 1}` : ''}
        %more${i} = IAdd %uint %n${i} %1; %stop${i} = IEqual %bool %more${i} %b
        BranchConditional %stop${i} %done ${i < RUNGS.length - 1 ? `%case${i + 1}` : '%done'}`).join('')}
      %done = Label; %count = Phi %uint %0 %entry ${RUNGS.map((i) => `%more${i} %case${i}`).join(' ')}; out 0 %count`,
    runs: [[[0, 0], [220]], [[215, 9], [5]], [[7, 3], [3]], [[220, 1], [0]]],
  },
  'NaN constants with payloads': {
    declarations: `
      %quiet = Constant %float 0xffc01234; %usual = Constant %float 0x7fc00000; %uvec2 = TypeVector %uint 2
      %both = ConstantComposite %vec2 %usual %quiet`,
    code: `
      %r0 = Bitcast %uint %quiet; %bits = Bitcast %uvec2 %both; %r1 = VectorExtractDynamic %uint %bits %a
      out 0 %r0; out 1 %r1`,
    runs: [[[1, 0], [0xffc01234, 0xffc01234]], [[0, 0], [0xffc01234, NAN]]],
  },
  'workgroup memory that starts as zeros': {
    annotations: 'Decorate %total NonWritable; Decorate %total Binding 0',
    declarations: '%shared = TypePointer Workgroup %uint; %zero = ConstantNull %uint; %total = Variable %shared Workgroup %zero',
    code: '%old = AtomicIAdd %uint %total %2 %0 %a; %new = Load %uint %total; out 0 %old; out 1 %new',
    runs: [[[5, 0], [0, 5]]],
  },
  'arms that meet before their merge block': {
    code: `
      %c = ULessThan %bool %a %b; SelectionMerge %done 0; BranchConditional %c %then %else
      %then = Label; Branch %both; %else = Label; %far = IEqual %bool %a %8; BranchConditional %far %done %both
      %both = Label; %x = Phi %uint %1 %then %2 %else; out 0 %x; Branch %done; %done = Label`,
    runs: [
      [[1, 2], [1]],
      [[3, 2], [2]],
      [[8, 2], [0]],
    ],
  },
  'an else-if ladder deeper than constructs may nest': {
    declarations: RUNGS.map((i) => `%k${i} = Constant %uint ${i}`).join(';'),
    code: `
      Branch %test0
      ${RUNGS.map(
        (i) => `%test${i} = Label; %c${i} = IEqual %bool %a %k${i}; SelectionMerge %end${i} 0
          BranchConditional %c${i} %then${i} %test${i + 1}; %then${i} = Label; %v${i} = IAdd %uint %b %k${i}; Branch %end${i}`,
      ).join('\n')}
      %test220 = Label; Branch %end220; %end220 = Label; %r220 = Phi %uint %7 %test220
      ${RUNGS.toReversed()
        .map((i) => `Branch %end${i}; %end${i} = Label; %r${i} = Phi %uint %v${i} %then${i} %r${i + 1} %end${i + 1}; NoLine`)
        .join('\n')}
      out 0 %r0`,
    runs: [
      [[3, 1000], [1003]],
      [[219, 1000], [1219]],
      [[220, 1000], [7]],
    ],
  },
  'pointer arguments that overlap, or lead into a buffer': {
    declarations: `
      %Two = TypeArray %uint %2; %TwoPointer = TypePointer Function %Two
      %signature = TypeFunction %void %local %local %wordPointer`,
    code: `
      %x = Variable %local Function %1; %y = Variable %local Function %1; %two = Variable %TwoPointer Function
      %o0 = AccessChain %wordPointer %out %0 %0; %o1 = AccessChain %wordPointer %out %0 %1; %o2 = AccessChain %wordPointer %out %0 %2
      %first = AccessChain %local %two %a; %second = AccessChain %local %two %b; Store %second %1
      %c0 = FunctionCall %void %f %x %y %o0; %c1 = FunctionCall %void %f %y %y %o1; %c2 = FunctionCall %void %f %first %second %o2`,
    functions: `
      %f = Function %void 0 %signature; %p = FunctionParameter %local; %q = FunctionParameter %local
      %to = FunctionParameter %wordPointer; %start = Label
      Store %p %5; %seen = Load %uint %q; Store %to %seen; Return; FunctionEnd`,
    runs: [
      [[0, 1], [1, 5, 1]],
      [[1, 1], [1, 5, 5]],
    ],
  },
  'a pointer that is selected, and one that walks in a loop': {
    code: `
      %o0 = AccessChain %wordPointer %out %0 %0; Store %o0 %7
      %c = IEqual %bool %a %0; %p = Select %wordPointer %c %pb %o0; %seen = Load %uint %p; out 1 %seen
      %from = AccessChain %wordPointer %out %0 %2; %end = PtrAccessChain %wordPointer %from %3
      Branch %loop; %loop = Label; %q = Phi %wordPointer %from %entry %next %loop
      %left = PtrDiff %uint %end %q; Store %q %left; %next = PtrAccessChain %wordPointer %q %1; %more = PtrNotEqual %bool %next %end
      LoopMerge %done %loop 0; BranchConditional %more %loop %done; %done = Label`,
    runs: [
      [[0, 42], [7, 42, 3, 2, 1]],
      [[1, 42], [7, 7, 3, 2, 1]],
    ],
  },
  'a pointer into workgroup memory that is returned and kept': {
    declarations: `
      %Item = TypeStruct %uint %vec2 %uint; %Items = TypeArray %Item %3; %ItemsPointer = TypePointer Workgroup %Items
      %shared = TypePointer Workgroup %uint; %items = Variable %ItemsPointer Workgroup; %lone = Variable %shared Workgroup
      %holder = TypePointer Function %shared; %signature = TypeFunction %shared %uint`,
    code: `
      %kept = Variable %holder Function
      %first = AccessChain %shared %items %2 %0; %last = AccessChain %shared %items %2 %2
      Store %first %1; Store %last %2; Store %lone %3
      %p = FunctionCall %shared %pick %a; Store %kept %p; %q = Load %shared %kept; %old = AtomicIAdd %uint %q %2 %0 %b
      %r0 = Load %uint %first; %r1 = Load %uint %last; %r2 = Load %uint %lone; out 0 %r0; out 1 %r1; out 2 %r2; out 3 %old`,
    functions: `
      %pick = Function %shared 0 %signature; %i = FunctionParameter %uint; %start = Label
      %isFar = UGreaterThan %bool %i %2; %within = BitwiseAnd %uint %i %2; %member = AccessChain %shared %items %within %2
      %chosen = Select %shared %isFar %lone %member; ReturnValue %chosen; FunctionEnd`,
    runs: [
      [[2, 10], [1, 12, 3, 2]],
      [[3, 10], [1, 2, 13, 3]],
    ],
  },
  'specialization constants in a length, an initializer and code': {
    annotations: 'Name %count "count"; Decorate %count SpecId 3',
    declarations: `
      %count = SpecConstant %uint 2; %twice = SpecConstantOp %uint IMul %count %2; %last = SpecConstantOp %uint ISub %twice %1
      %uvec2 = TypeVector %uint 2; %both = SpecConstantComposite %uvec2 %count %last; %again = SpecConstantOp %uint CompositeExtract %both 1
      %List = TypeArray %uint %twice; %ListPointer = TypePointer Workgroup %List; %list = Variable %ListPointer Workgroup
      %shared = TypePointer Workgroup %uint; %private = TypePointer Private %uint; %start = Variable %private Private %twice`,
    code: '%p = AccessChain %shared %list %again; Store %p %a; %r0 = Load %uint %p; %r1 = Load %uint %start; out 0 %r0; out 1 %r1; out 2 %last',
    runs: [[[9, 0], [9, 4, 3]]],
  },
  'composites: a logical copy, a deep insert, a dynamic lane and a choice of structs': {
    annotations: 'Name %Other "Other"',
    declarations: `
      %uvec2 = TypeVector %uint 2; %One = TypeStruct %uint %uvec2; %Other = TypeStruct %uint %uvec2; %zero = ConstantNull %One`,
    code: `
      %one = CompositeInsert %One %b %zero 1 1; %c = IEqual %bool %a %0; %chosen = Select %One %c %one %zero
      %other = CopyLogical %Other %chosen; %v = CompositeExtract %uvec2 %other 1; %w = VectorInsertDynamic %uvec2 %v %5 %a
      %s = VectorShuffle %uvec2 %v %w 3 2; %r0 = VectorExtractDynamic %uint %s %0; %r1 = CompositeExtract %uint %s 1
      out 0 %r0; out 1 %r1`,
    runs: [
      [[0, 9], [9, 5]],
      [[1, 9], [5, 0]],
    ],
  },
};

/** Every kind of image instruction, for a fragment shader. */
export const IMAGE_USES: Parts = {
  annotations: `
    Name %map "map"; Decorate %map Binding 1; Name %lookup "lookup"; Decorate %lookup Binding 1
    Name %depths "depths"; Decorate %depths Binding 2; Name %target "target"; Decorate %target Binding 3`,
  declarations: `
    %vec3 = TypeVector %float 3; %ivec3 = TypeVector %int 3; %one = Constant %int 1; %step = ConstantComposite %ivec2 %one %one
    %Texture = TypeImage %float 2D 2 0 0 1 Unknown; %Combined = TypeSampledImage %Texture; %Sampler = TypeSampler
    %Layers = TypeImage %float 2D 2 1 0 1 Unknown; %Shadow = TypeSampledImage %Layers; %Storage = TypeImage %float 2D 0 0 0 2 R32f
    %p1 = TypePointer UniformConstant %Texture; %p2 = TypePointer UniformConstant %Sampler
    %p3 = TypePointer UniformConstant %Shadow; %p4 = TypePointer UniformConstant %Storage
    %map = Variable %p1 UniformConstant; %lookup = Variable %p2 UniformConstant
    %depths = Variable %p3 UniformConstant; %target = Variable %p4 UniformConstant; %signature = TypeFunction %vec4 %p1 %vec2`,
  code: `
    %t = Load %Texture %map; %s = Load %Sampler %lookup; %both = SampledImage %Combined %t %s; %d = Load %Shadow %depths
    %q = CompositeConstruct %vec3 %p %half; %lit = ImageSampleDrefImplicitLod %float %d %q %half
    %c0 = ImageSampleProjImplicitLod %vec4 %both %q Bias %lit; %c1 = ImageSampleExplicitLod %vec4 %both %p 12 %p %p %step
    %c2 = ImageGather %vec4 %both %p %1; %layers = Image %Layers %d; %size = ImageQuerySizeLod %ivec3 %layers %0
    %at = VectorShuffle %ivec2 %size %size 2 0; %c3 = ImageFetch %vec4 %t %at Lod %1; %c4 = FunctionCall %vec4 %blur %map %p
    %image = Load %Storage %target; %old = ImageRead %float %image %at; ImageWrite %image %step %old
    %s0 = FAdd %vec4 %c0 %c1; %s1 = FAdd %vec4 %c2 %c3; %s2 = ExtInst %vec4 %std FMix %s0 %s1 %c4; %s3 = DPdxFine %vec4 %s2
    Store %color %s3`,
  functions: `
    %blur = Function %vec4 0 %signature; %given = FunctionParameter %p1; %where = FunctionParameter %vec2; %start = Label
    %t2 = Load %Texture %given; %s4 = Load %Sampler %lookup; %both2 = SampledImage %Combined %t2 %s4
    %texel = ImageSampleImplicitLod %vec4 %both2 %where; ReturnValue %texel; FunctionEnd`,
};
