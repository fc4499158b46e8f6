/** The sections of a module. They may be filled in any order, and are joined in that of SPIR-V section 2.4. */

import { AddressingModel, type Decoration, MemoryModel, Spv, SpvCapability } from '../../../spirv/enums.generated.js';
import { NEED_SPIRV_1_4 } from '../../../spirv/features.js';
import { capabilityOf, extensionFor, HEADER_WORDS, type Kind, MAGIC, MAX_ID_BOUND } from '../../../spirv/grammar.js';
import { type Instruction, stringWords, TooLarge, Words } from './words.js';

/** Names are cut here, so that none can overflow its instruction. */
const LONGEST_NAME = 1024;

/** Thrown for a capability that needs SPIR-V 1.4, when the module's version is lower. */
export class VersionTooLow extends Error {}

export class Sections {
  /** The entry point and its execution modes. */
  readonly entry = new Words();
  /** Types, constants and global variables. */
  readonly declarations = new Words(512);
  readonly functions = new Words(1024);
  private readonly imports = new Words();
  private readonly strings = new Words();
  private readonly names = new Words();
  private readonly annotations = new Words(256);
  private readonly capabilities = new Set<SpvCapability>();
  private readonly extensions = new Set<string>();
  private readonly importIds = new Map<string, number>();
  private readonly stringIds = new Map<string, number>();
  private bound = 1;
  hasVulkanModel = false;

  /** The module is of SPIR-V 1.`minor`. */
  constructor(
    readonly minor: number,
    readonly keepsNames: boolean,
  ) {}

  useVulkanModel(): void {
    this.hasVulkanModel = true;
    this.require(SpvCapability.VulkanMemoryModel);
  }

  has(capability: SpvCapability): boolean {
    return this.capabilities.has(capability);
  }

  newId(): number {
    return this.bound++;
  }

  /** Declares a capability, and the extension that brings it if this version's core does not. */
  require(capability: SpvCapability): void {
    if (capability === SpvCapability.Shader || this.capabilities.has(capability)) return;
    if (this.minor < 4 && NEED_SPIRV_1_4.includes(capability)) throw new VersionTooLow(extensionFor(capability, 0));
    this.capabilities.add(capability);
    const extension = extensionFor(capability, this.minor);
    if (extension) this.requireExtension(extension);
  }

  /** Declares the capability that the grammar gives for an opcode or an enumerant, if there is one. */
  requireFor(kind: Kind, value: number): void {
    const capability = capabilityOf(kind, value);
    if (capability !== undefined) this.require(capability);
  }

  requireExtension(name: string): void {
    this.extensions.add(name);
  }

  /** Declares a type, or with a `type` a constant or a variable. */
  declare(instruction: Instruction, type = 0): number {
    const id = this.newId();
    this.declarations.write(instruction, type, id);
    return id;
  }

  decorate(id: number, decoration: Decoration, ...literals: number[]): void {
    this.annotations.write([Spv.Decorate, id, decoration, ...literals]);
  }

  decorateMember(struct: number, member: number, decoration: Decoration, ...literals: number[]): void {
    this.annotations.write([Spv.MemberDecorate, struct, member, decoration, ...literals]);
  }

  name(id: number, name: string, member?: number): void {
    if (!this.keepsNames || name === '') return;
    const text = stringWords(name.slice(0, LONGEST_NAME));
    this.names.write(member === undefined ? [Spv.Name, id, ...text] : [Spv.MemberName, id, member, ...text]);
  }

  /** The id of a set of extended instructions. */
  instructionSet(name: string): number {
    return this.importIds.get(name) ?? this.addText(Spv.ExtInstImport, name, this.imports, this.importIds);
  }

  string(text: string): number {
    return this.stringIds.get(text) ?? this.addText(Spv.String, text, this.strings, this.stringIds);
  }

  private addText(opcode: Spv, text: string, section: Words, ids: Map<string, number>): number {
    const id = this.newId();
    section.write([opcode, ...stringWords(text)], 0, id);
    ids.set(text, id);
    return id;
  }

  assemble(): Uint32Array {
    if (this.bound > MAX_ID_BOUND) throw new TooLarge(`takes an id bound of at most ${MAX_ID_BOUND}`);
    const preamble = new Words();
    for (const capability of [SpvCapability.Shader, ...[...this.capabilities].sort((a, b) => a - b)]) {
      preamble.write([Spv.Capability, capability]);
    }
    for (const extension of [...this.extensions].sort()) preamble.write([Spv.Extension, ...stringWords(extension)]);
    preamble.append(this.imports);
    const hasAddresses = this.has(SpvCapability.PhysicalStorageBufferAddresses);
    const addressing = hasAddresses ? AddressingModel.PhysicalStorageBuffer64 : AddressingModel.Logical;
    preamble.write([Spv.MemoryModel, addressing, this.hasVulkanModel ? MemoryModel.Vulkan : MemoryModel.GLSL450]);

    const sections = [
      preamble,
      this.entry,
      this.strings,
      this.names,
      this.annotations,
      this.declarations,
      this.functions,
    ];
    const module = new Uint32Array(sections.reduce((sum, { length }) => sum + length, HEADER_WORDS));
    // The generator is 0, as for every tool that has no number in Khronos's registry.
    module.set([MAGIC, 0x10000 | (this.minor << 8), 0, this.bound]);
    let at = HEADER_WORDS;
    for (const { data, length } of sections) {
      module.set(data.subarray(0, length), at);
      at += length;
    }
    return module;
  }
}
