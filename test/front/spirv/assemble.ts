/** Enough of an assembler for tests: one instruction a line or between semicolons, with no `Op` before its name. */
import { AddressingModel, ImageOperandBit, MemoryModel } from '../../../src/spirv/enums.generated.js';
import { type Kind, MAGIC, namesOf, resultWords } from '../../../src/spirv/grammar.js';

/** Where to look for the named operands of an instruction, in order. */
const KINDS: Record<string, Kind[]> = {
  Capability: ['Capability'],
  EntryPoint: ['ExecutionModel'],
  ExecutionMode: ['ExecutionMode'],
  ExecutionModeId: ['ExecutionMode'],
  Decorate: ['Decoration', 'BuiltIn'],
  MemberDecorate: ['Decoration', 'BuiltIn'],
  TypeImage: ['Dim', 'ImageFormat'],
  ExtInst: ['Std450'],
  SpecConstantOp: ['Op'],
};

const tables = new Map<Kind, Map<string, number>>();

/** The grammar keeps no names for these. */
const UNNAMED: Record<string, number> = {
  Logical: AddressingModel.Logical,
  GLSL450: MemoryModel.GLSL450,
  Bias: ImageOperandBit.Bias,
  Lod: ImageOperandBit.Lod,
};

function valuesOf(kind: Kind): Map<string, number> {
  return new Map([...namesOf(kind)].map(([value, name]) => [name, value]));
}

function numberOf(name: string, kinds: Kind[]): number {
  if (name in UNNAMED) return UNNAMED[name];
  for (const kind of kinds) {
    const value = (tables.get(kind) ?? tables.set(kind, valuesOf(kind)).get(kind))?.get(name);
    if (value !== undefined) return value;
  }
  throw new Error(`unknown name ${name}`);
}

function stringWords(text: string): number[] {
  const encoded = new TextEncoder().encode(text);
  const bytes = new Uint8Array(4 * (encoded.length >> 2) + 4);
  bytes.set(encoded);
  return [...new Uint32Array(bytes.buffer)];
}

export function assemble(text: string): Uint32Array {
  const ids = new Map<string, number>();
  const words = [MAGIC, 0x10500, 0, 0, 0];
  for (const line of text.match(/("[^"]*"|[^;\n])+/g) ?? []) {
    const tokens: string[] = line.match(/"[^"]*"|\S+/g) ?? [];
    if (tokens.length === 0) continue;
    const [result] = tokens[1] === '=' ? tokens.splice(0, 2) : [];
    const name = tokens.shift() as string;
    const opcode = numberOf(name, ['Op']);
    if (result) tokens.splice(resultWords(opcode) - 1, 0, result);
    const operands = tokens.flatMap((token) => {
      if (token[0] === '"') return stringWords(token.slice(1, -1));
      if (token[0] === '%') return ids.get(token) ?? ids.set(token, ids.size + 1).size;
      if (Number.isNaN(Number(token))) return numberOf(token, KINDS[name] ?? ['StorageClass']);
      return token.includes('.') ? new Uint32Array(Float32Array.of(Number(token)).buffer)[0] : Number(token);
    });
    words.push(((operands.length + 1) << 16) | opcode, ...operands);
  }
  words[3] = ids.size + 1;
  return Uint32Array.from(words);
}

export interface Parts {
  model?: MemoryModel;
  annotations?: string;
  declarations?: string;
  functions?: string;
  /** The body of `main`, from its first block's code on. It returns at its end. */
  code: string;
}

const SCALARS = `
  %void = TypeVoid; %bool = TypeBool; %int = TypeInt 32 1; %uint = TypeInt 32 0; %float = TypeFloat 32
  %vec2 = TypeVector %float 2; %vec4 = TypeVector %float 4; %ivec2 = TypeVector %int 2; %action = TypeFunction %void
  %true = ConstantTrue %bool; %half = Constant %float 0.5
  ${[0, 1, 2, 3, 4, 5, 6, 7, 8].map((n) => `%${n} = Constant %uint ${n}`).join(';')}`;

function shader(entry: string, parts: Parts): Uint32Array {
  const { model = MemoryModel.GLSL450, annotations = '', declarations = '', functions = '', code } = parts;
  return assemble(`
    Capability Shader; %std = ExtInstImport "GLSL.std.450"; MemoryModel Logical ${model}
    ${entry}
    ${annotations}
    ${SCALARS}
    ${declarations}
    %main = Function %void 0 %action; %entry = Label
    ${code}
    Return; FunctionEnd
    ${functions}`);
}

/**
 * A compute shader with words at binding 0, `%in`, and at binding 1, `%out`. `%a` and `%b` are the first two of the
 * input, and `out N %value` stores word N of the output.
 */
export function computeShader({
  model,
  annotations = '',
  declarations = '',
  functions = '',
  code,
}: Parts): Uint32Array {
  let stores = 0;
  const expand = (text: string): string =>
    text.replace(/\bout (\d) (%\w+)/g, (_, index, value) => {
      const pointer = `%out_${stores++}`;
      return `${pointer} = AccessChain %wordPointer %out %0 %${index}; Store ${pointer} ${value}`;
    });
  return shader('EntryPoint GLCompute %main "main"; ExecutionMode %main LocalSize 1 1 1', {
    model,
    annotations: `
      Decorate %words ArrayStride 4; Decorate %Words Block; MemberDecorate %Words 0 Offset 0
      Decorate %in DescriptorSet 0; Decorate %in Binding 0; Decorate %out DescriptorSet 0; Decorate %out Binding 1
      ${annotations}`,
    declarations: `
      %words = TypeRuntimeArray %uint; %Words = TypeStruct %words; %WordsPointer = TypePointer StorageBuffer %Words
      %wordPointer = TypePointer StorageBuffer %uint; %local = TypePointer Function %uint
      %in = Variable %WordsPointer StorageBuffer; %out = Variable %WordsPointer StorageBuffer
      ${declarations}`,
    functions: expand(functions),
    code: `
      %pa = AccessChain %wordPointer %in %0 %0; %a = Load %uint %pa
      %pb = AccessChain %wordPointer %in %0 %1; %b = Load %uint %pb
      ${expand(code)}`,
  });
}

/** A fragment shader with the input `%uv`, already loaded as `%p`, and the output `%color`. */
export function fragmentShader({ annotations = '', declarations = '', code, ...rest }: Parts): Uint32Array {
  return shader('EntryPoint Fragment %main "main" %uv %color; ExecutionMode %main OriginUpperLeft', {
    ...rest,
    annotations: `Name %uv "uv"; Decorate %uv Location 0; Decorate %color Location 0\n${annotations}`,
    declarations: `
      %input = TypePointer Input %vec2; %uv = Variable %input Input
      %output = TypePointer Output %vec4; %color = Variable %output Output
      ${declarations}`,
    code: `%p = Load %vec2 %uv\n${code}`,
  });
}
