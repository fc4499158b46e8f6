/**
 * The first sweep over a module. It checks that the instructions are whole and their results distinct, and notes where
 * each id is defined and what it is called and decorated with. All later reading relies on those checks.
 */
import { getOrInsert } from '../../ir/collections.js';
import { AddressingModel, Decoration, MemoryModel, Spv, StorageClass } from '../../spirv/enums.generated.js';
import { HEADER_WORDS, namesOf, shapeOf } from '../../spirv/grammar.js';
import { identifierAt, stringAt } from '../../spirv/strings.js';
import { Annotations, UNANNOTATED } from './annotations.js';
import { type Binary, unsupported } from './binary.js';

/** The values of `SourceLanguage` for which a block is named by its variable, not by its type. */
const HLSL = 5;
const SLANG = 11;

/** Matches the instruction sets that can be ignored. `DebugPrintf` is non-semantic too, but the IR keeps it. */
const DEBUG_SET = /^NonSemantic\.(?!DebugPrintf$)|DebugInfo/;

/** Whether the current instruction is from an extension, concerns sparse images, or makes a pointer of an extension. */
function isExtendedCode({ opcode, words, at }: Binary): boolean {
  if (opcode === Spv.TypePointer) return words[at + 2] > StorageClass.StorageBuffer;
  return (
    opcode > Spv.PtrDiff ||
    (opcode >= Spv.ImageSparseSampleImplicitLod && opcode <= Spv.ImageSparseRead && opcode !== Spv.NoLine)
  );
}

export class Survey {
  hasExtendedCode = false;
  /** The next four lists hold the word offsets of instructions. */
  readonly entryPoints: number[] = [];
  readonly modes: number[] = [];
  readonly capabilities: number[] = [];
  /** Types, constants and global variables, in order. */
  readonly declarations: number[] = [];
  /** Where the first function starts. */
  codeStart = 0;
  /** Whether the module was compiled from HLSL or Slang. */
  isHlsl = false;
  hasVulkanModel = false;
  private readonly definitions: (number | undefined)[];
  private readonly names: (number | undefined)[];
  private readonly annotations: (Annotations | undefined)[];
  private readonly texts = new Map<number, string>();
  /** The ids of the imported sets whose instructions only describe the code. */
  private readonly debugSets = new Set<number>();
  private hasMemoryModel = false;

  constructor(private readonly binary: Binary) {
    this.definitions = this.table();
    this.names = this.table();
    this.annotations = this.table();
    this.sweep();
    if (!this.hasMemoryModel) binary.invalid('the module ends with no OpMemoryModel');
  }

  private sweep(): void {
    const { binary, definitions } = this;
    const { words } = binary;
    let inFunction = false;
    for (binary.seek(HEADER_WORDS); binary.at < words.length; binary.next()) {
      const { opcode, length, at } = binary;
      const shape = shapeOf(opcode);
      if (!shape || length <= shape.requiredWords || at + length > words.length) this.refuseFraming();
      this.hasExtendedCode ||= isExtendedCode(binary);
      const results = shape.resultWords;
      if (results > 0) {
        const id = this.checked(words[at + results]);
        if (definitions[id] !== undefined) binary.invalid(`%${id} is defined twice`);
        definitions[id] = at;
      }
      if (opcode === Spv.Function || opcode === Spv.FunctionEnd) {
        if (inFunction === (opcode === Spv.Function)) binary.invalid(`${binary.name} is out of place`);
        inFunction = !inFunction;
        this.codeStart ||= at;
      } else if (!inFunction) this.note(results);
    }
    if (inFunction) binary.invalid('the module is cut short in the middle of a function');
  }

  private refuseFraming(): never {
    const { binary } = this;
    const { opcode, length, at, words, name } = binary;
    if (length === 0) binary.invalid('an instruction has a word count of 0');
    if (at + length > words.length) binary.invalid(`the module is cut short in the middle of ${name}`);
    return shapeOf(opcode) ? binary.tooShort() : binary.invalid(`${name} is no instruction of shaders`);
  }

  /** Allocates a table indexed by id. Its size is capped by the word count, and larger ids make it sparse. */
  table<T>(): (T | undefined)[] {
    return new Array(Math.min(this.binary.bound, this.binary.words.length));
  }

  /** Where the instruction that gives the id starts. */
  definitionOf(id: number): number {
    return this.definitions[id] ?? this.binary.invalid(`%${this.checked(id)} is never defined`);
  }

  opcodeOf(id: number): Spv {
    return this.binary.words[this.definitionOf(id)] & 0xffff;
  }

  annotationsOf(id: number): Annotations {
    return this.annotations[id] ?? UNANNOTATED;
  }

  /** Returns the debug name of an id as an identifier, or an empty string. */
  nameOf(id: number): string {
    const at = this.names[id];
    return at ? identifierAt(this.binary.words, at, 2) : '';
  }

  memberNameOf({ nameAt }: Annotations): string {
    return nameAt ? identifierAt(this.binary.words, nameAt, 3) : '';
  }

  /** The text of an `OpString`, or the name of an imported set of instructions. */
  textOf(id: number, opcode: Spv.String | Spv.ExtInstImport): string {
    const { binary } = this;
    if (this.opcodeOf(id) !== opcode) binary.invalid(`%${id} is not the right kind of operand for ${binary.name}`);
    return getOrInsert(this.texts, id, () => {
      const at = this.definitionOf(id);
      return stringAt(binary.words, at + 2, at + (binary.words[at] >>> 16));
    });
  }

  /** Whether the instruction at `at` has no effect. Tools leave such instructions anywhere, even outside blocks. */
  isNonSemantic(at: number): boolean {
    const { words } = this.binary;
    const opcode: Spv = words[at] & 0xffff;
    if (opcode === Spv.ExtInst || opcode === Spv.ExtInstWithForwardRefsKHR) return this.debugSets.has(words[at + 3]);
    return opcode === Spv.Line || opcode === Spv.NoLine || opcode === Spv.Nop;
  }

  private checked(id: number): number {
    return id > 0 && id < this.binary.bound ? id : this.outOfRange(id);
  }

  private outOfRange(id: number): never {
    return this.binary.invalid(`the id ${id} is out of range: the bound is ${this.binary.bound}`);
  }

  private annotate(id: number): Annotations {
    this.checked(id);
    this.annotations[id] ??= new Annotations();
    return this.annotations[id];
  }

  /** The member that operands `i` and `i + 1` name. */
  private annotateMember(i: number): Annotations {
    return this.annotate(this.binary.word(i)).ownMember(this.binary.word(i + 1));
  }

  private decorate(annotations: Annotations, kindAt: number): void {
    const { binary } = this;
    const kind = binary.word(kindAt);
    if (kind > Decoration.MaxByteOffsetId && !namesOf('Decoration').has(kind))
      throw unsupported('Decoration', kind, 'decoration');
    annotations.add(kind, kindAt + 1 < binary.length ? binary.word(kindAt + 1) : 0);
  }

  private note(results: number): void {
    const { binary } = this;
    const { at } = binary;
    switch (binary.opcode) {
      case Spv.Name:
        this.names[this.checked(binary.word(1))] = at;
        return;
      case Spv.MemberName:
        this.annotateMember(1).nameAt = at;
        return;
      case Spv.Decorate:
        this.decorate(this.annotate(binary.word(1)), 2);
        return;
      case Spv.MemberDecorate:
        this.decorate(this.annotateMember(1), 3);
        return;
      case Spv.GroupDecorate:
        for (const id of binary.rest(2)) this.annotate(id).addAll(this.annotationsOf(binary.word(1)));
        return;
      case Spv.GroupMemberDecorate:
        for (let i = 2; i < binary.length; i += 2) this.annotateMember(i).addAll(this.annotationsOf(binary.word(1)));
        return;
      case Spv.Capability:
        this.capabilities.push(at);
        return;
      case Spv.EntryPoint:
        this.entryPoints.push(at);
        return;
      case Spv.ExecutionMode:
      case Spv.ExecutionModeId:
        this.modes.push(at);
        return;
      case Spv.ExtInstImport:
        if (DEBUG_SET.test(stringAt(binary.words, at + 2, at + binary.length))) this.debugSets.add(binary.word(1));
        this.declarations.push(at);
        return;
      case Spv.Source:
        this.isHlsl = binary.word(1) === HLSL || binary.word(1) === SLANG;
        return;
      case Spv.MemoryModel:
        if (binary.word(1) === AddressingModel.Physical32 || binary.word(1) === AddressingModel.Physical64)
          binary.fail('OpenCL kernels, which have physical addresses, are not supported');
        this.hasMemoryModel = true;
        this.hasVulkanModel = binary.word(2) === MemoryModel.Vulkan;
        return;
      default:
        if (results > 0 || binary.opcode === Spv.TypeForwardPointer) this.declarations.push(at);
        else if (!IGNORED.includes(binary.opcode)) binary.invalid(`${binary.name} stands outside any function`);
    }
  }
}

/** The instructions that may appear among the declarations, and that the IR has no use for. */
const IGNORED: readonly Spv[] = [
  Spv.Nop,
  Spv.Line,
  Spv.NoLine,
  Spv.Extension,
  Spv.SourceContinued,
  Spv.SourceExtension,
  Spv.ModuleProcessed,
  Spv.DecorateId,
  Spv.DecorateString,
  Spv.MemberDecorateIdEXT,
  Spv.MemberDecorateString,
];
