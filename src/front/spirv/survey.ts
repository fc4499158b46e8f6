/**
 * The first sweep over a module. It checks that the instructions are whole and their results distinct, and notes where
 * each id is defined and what it is called and decorated with. All later reading relies on those checks.
 */
import { AddressingModel, type Decoration, Spv } from '../../spirv/enums.generated.js';
import { grammarOf, HEADER_WORDS } from '../../spirv/grammar.js';
import type { Binary } from './binary.js';
import { stringAt } from './lines.js';

/** The member of a decoration that is on the id itself. */
export const WHOLE = -1;
/** More than any `Decoration`. */
const KINDS = 1 << 14;
/** The values of `SourceLanguage` whose blocks are known by their variables' names. */
const HLSL = 5;
const SLANG = 11;

/** What is said of one id, or of the members of a struct. */
export class Annotations {
  private readonly operands = new Map<number, number>();

  /** The decoration's first operand, or 0 if it takes none. */
  get(kind: Decoration, member = WHOLE): number | undefined {
    return this.operands.get((member + 1) * KINDS + kind);
  }

  has(kind: Decoration, member = WHOLE): boolean {
    return this.operands.has((member + 1) * KINDS + kind);
  }

  add(kind: Decoration, member: number, operand: number): void {
    if (kind < KINDS) this.operands.set((member + 1) * KINDS + kind, operand);
  }

  addGroup(group: Annotations, member: number): void {
    for (const [kind, operand] of [...group.operands]) this.add(kind, member, operand);
  }
}

const PLAIN = new Annotations();

export class Survey {
  /** These four list where instructions start. */
  readonly entryPoints: number[] = [];
  readonly modes: number[] = [];
  readonly capabilities: number[] = [];
  /** Types, constants and global variables, in order. */
  readonly declarations: number[] = [];
  /** Where the first function starts. */
  codeStart = 0;
  /** It was compiled from HLSL or Slang. */
  isHlsl = false;
  private readonly definitions: (number | undefined)[];
  private readonly names: (number | undefined)[];
  private readonly memberNames = new Map<number, Map<number, number>>();
  private readonly annotations: (Annotations | undefined)[];
  private readonly texts = new Map<number, string>();
  private hasMemoryModel = false;

  constructor(private readonly binary: Binary) {
    const { words } = binary;
    this.definitions = this.table();
    this.names = this.table();
    this.annotations = this.table();
    const opcodes = grammarOf('Op');
    let inFunction = false;
    for (binary.seek(HEADER_WORDS); binary.at < words.length; binary.next()) {
      const { opcode, length, at } = binary;
      if (length === 0) binary.invalid('an instruction has a word count of 0');
      if (at + length > words.length) binary.invalid(`the module is cut short in the middle of ${binary.name}`);
      const { results, required } = opcodes.get(opcode) ?? binary.invalid(`${binary.name} is unknown`);
      binary.word(required);
      if (results > 0) this.define(words[at + results]);
      if (opcode === Spv.Function || opcode === Spv.FunctionEnd) {
        if (inFunction === (opcode === Spv.Function)) binary.invalid(`${binary.name} is out of place`);
        inFunction = !inFunction;
        this.codeStart ||= at;
      } else if (!inFunction) this.note(results);
    }
    if (inFunction) binary.invalid('the module is cut short in the middle of a function');
    if (!this.hasMemoryModel) binary.invalid('the module ends with no OpMemoryModel');
  }

  /** An array for facts by id. A module has fewer ids than words, and if it spreads them out the array grows sparse. */
  table<T>(): (T | undefined)[] {
    return new Array(Math.min(this.binary.bound, this.binary.words.length));
  }

  /** Where the instruction that gives the id starts. */
  definitionOf(id: number): number {
    return this.definitions[this.checked(id)] ?? this.binary.invalid(`%${id} is never defined`);
  }

  opcodeOf(id: number): Spv {
    return this.binary.words[this.definitionOf(id)] & 0xffff;
  }

  annotationsOf(id: number): Annotations {
    return this.annotations[id] ?? PLAIN;
  }

  isAnnotated(id: number): boolean {
    return this.annotations[id] !== undefined;
  }

  /** As an identifier, or empty. glslang's signature after a function's name is left off. */
  nameOf(id: number): string {
    const at = this.names[id];
    return at === undefined ? '' : identifier(this.stringIn(at, 2));
  }

  memberNameOf(id: number, member: number): string {
    const at = this.memberNames.get(id)?.get(member);
    return at === undefined ? '' : identifier(this.stringIn(at, 3));
  }

  /** The text of an `OpString`, or the name of an imported set of instructions. */
  textOf(id: number, opcode: Spv.String | Spv.ExtInstImport): string {
    const { binary } = this;
    if (this.opcodeOf(id) !== opcode) binary.invalid(`%${id} is not the right kind of operand for ${binary.name}`);
    const text = this.texts.get(id) ?? this.stringIn(this.definitionOf(id), 2);
    this.texts.set(id, text);
    return text;
  }

  private stringIn(at: number, operand: number): string {
    const { words } = this.binary;
    return stringAt(words, at + operand, at + (words[at] >>> 16));
  }

  private checked(id: number): number {
    const { binary } = this;
    if (id === 0 || id >= binary.bound) binary.invalid(`the id ${id} is out of range: the bound is ${binary.bound}`);
    return id;
  }

  private define(id: number): void {
    if (this.definitions[this.checked(id)] !== undefined) this.binary.invalid(`%${id} is defined twice`);
    this.definitions[id] = this.binary.at;
  }

  private annotate(id: number): Annotations {
    this.annotations[this.checked(id)] ??= new Annotations();
    return this.annotations[id] as Annotations;
  }

  private decorate(member: number, kindAt: number): void {
    const { binary } = this;
    const operand = kindAt + 1 < binary.length ? binary.word(kindAt + 1) : 0;
    this.annotate(binary.word(1)).add(binary.word(kindAt), member, operand);
  }

  private note(results: number): void {
    const { binary } = this;
    const { at } = binary;
    switch (binary.opcode) {
      case Spv.Name:
        this.names[this.checked(binary.word(1))] = at;
        return;
      case Spv.MemberName: {
        const names = this.memberNames.get(binary.word(1)) ?? new Map();
        this.memberNames.set(this.checked(binary.word(1)), names.set(binary.word(2), at));
        return;
      }
      case Spv.Decorate:
        this.decorate(WHOLE, 2);
        return;
      case Spv.MemberDecorate:
        this.decorate(binary.word(2), 3);
        return;
      case Spv.GroupDecorate:
        for (const id of binary.rest(2)) this.annotate(id).addGroup(this.annotationsOf(binary.word(1)), WHOLE);
        return;
      case Spv.GroupMemberDecorate:
        for (let i = 2; i < binary.length; i += 2)
          this.annotate(binary.word(i)).addGroup(this.annotationsOf(binary.word(1)), binary.word(i + 1));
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
      case Spv.Source:
        this.isHlsl = binary.word(1) === HLSL || binary.word(1) === SLANG;
        return;
      case Spv.MemoryModel:
        if (binary.word(1) === AddressingModel.Physical32 || binary.word(1) === AddressingModel.Physical64)
          binary.fail('OpenCL kernels, which have physical addresses, are not supported');
        this.hasMemoryModel = true;
        return;
      default:
        if (results > 0 || binary.opcode === Spv.TypeForwardPointer) this.declarations.push(at);
        else if (!REMARKS.includes(binary.opcode)) binary.invalid(`${binary.name} stands outside any function`);
    }
  }
}

/** These may stand between declarations, and change nothing that the IR holds. */
const REMARKS: readonly Spv[] = [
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

/** Dots and brackets mean members and elements in reflection, so no name keeps any. */
function identifier(name: string): string {
  return /^\w*$/.test(name) ? name : name.replace(/\(.*/s, '').replace(/\W+/g, '_');
}
