/** A points-to analysis for variable pointers, which is flow-insensitive and runs on first use. */
import { Spv } from '../../spirv/enums.generated.js';
import { resultWords } from '../../spirv/grammar.js';
import type { Binary } from './binary.js';
import type { Survey } from './survey.js';

/** The node for all pointers stored in variables or composites. A function's id is the node for its result. */
const STORED = 0;

/** Returns the ids from which the current instruction's pointer result may be derived. */
function sourcesOf(binary: Binary): number[] {
  switch (binary.opcode) {
    case Spv.Load:
    case Spv.CompositeExtract:
      return [STORED];
    case Spv.Select:
      return binary.rest(4);
    case Spv.Phi:
      return binary.rest(3).filter((_, i) => i % 2 === 0);
    case Spv.Variable:
    case Spv.Function:
      return [];
    default:
      return binary.rest(3).slice(0, 1);
  }
}

/** For instructions that can store a pointer: the first stored operand, and the count if it is not all the rest. */
const STORING: Partial<Record<Spv, [number, number?]>> = {
  [Spv.Store]: [2, 1],
  [Spv.Variable]: [4],
  [Spv.CompositeConstruct]: [3],
  [Spv.CompositeInsert]: [3, 1],
};

export class PointerOrigins {
  private sources: Map<number, number[]> | undefined = undefined;
  private readonly known = new Map<number, number[]>();

  constructor(
    private readonly binary: Binary,
    private readonly survey: Survey,
  ) {}

  /** Returns the ids of the variables that `pointer` may point into, in order of declaration. */
  of(pointer: number): number[] {
    this.sources ??= this.findSources();
    const reached = new Set([pointer]);
    for (const id of reached)
      for (const source of this.known.get(id) ?? this.sources.get(id) ?? []) reached.add(source);
    const { survey } = this;
    const variables = [...reached].filter((id) => id !== STORED && survey.opcodeOf(id) === Spv.Variable);
    variables.sort((a, b) => survey.definitionOf(a) - survey.definitionOf(b));
    this.known.set(pointer, variables);
    return variables;
  }

  private givesPointer(at: number): boolean {
    const { words } = this.binary;
    const hasType = resultWords(words[at] & 0xffff) === 2;
    return hasType && this.survey.opcodeOf(words[at + 1]) === Spv.TypePointer;
  }

  private findSources(): Map<number, number[]> {
    const { binary, survey } = this;
    const resume = binary.at;
    const sources = new Map<number, number[]>();
    const flow = (from: readonly number[], to: number): void => {
      const list = sources.get(to) ?? [];
      for (const id of from) if (id === STORED || this.givesPointer(survey.definitionOf(id))) list.push(id);
      if (list.length > 0) sources.set(to, list);
    };
    const parameters = new Map<number, number[]>();
    const calls: number[][] = [];
    let fn = 0;
    for (binary.seek(survey.codeStart); binary.at < binary.words.length; binary.next()) {
      const { opcode } = binary;
      const kept = STORING[opcode];
      if (opcode === Spv.Function) {
        fn = binary.word(2);
        parameters.set(fn, []);
      } else if (opcode === Spv.FunctionParameter) parameters.get(fn)?.push(binary.word(2));
      else if (opcode === Spv.FunctionCall) calls.push(binary.rest(3));
      else if (opcode === Spv.ReturnValue) flow(binary.rest(1), fn);
      else if (kept) flow(binary.rest(kept[0]).slice(0, kept[1]), STORED);
      if (this.givesPointer(binary.at)) flow(sourcesOf(binary), binary.word(2));
    }
    for (const [callee, ...args] of calls) {
      for (const [i, parameter] of (parameters.get(callee) ?? []).entries()) flow(args.slice(i, i + 1), parameter);
    }
    binary.seek(resume);
    return sources;
  }
}
