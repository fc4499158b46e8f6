/** Copies regions, functions and whole modules. */
import { NO_SPAN, type Span } from '../source/files.js';
import { type Cursor, endOf } from './cursor.js';
import { Module } from './module.js';
import { type Func, type Inst, isJump, Region, type Variable } from './nodes.js';
import { Op } from './op.js';
import { resolve } from './walk.js';

/**
 * Copies code into a module. Values defined outside the copied code are shared, unless `map` gives them replacements.
 */
export class Cloner {
  /** The copy of each value, by the id of the original. */
  private readonly values = new Map<number, Inst>();
  private readonly functions = new Map<Func, Func>();
  /** Maps each original `variableId` to a new one, so that each copy of the code has its own variables. */
  private readonly variableIds = new Map<number, number>();

  /**
   * `foreign` says that the code comes from another module, so that its constants must be made anew. `shift` is added
   * to every span.
   */
  constructor(
    private readonly module: Module,
    private readonly foreign = false,
    private readonly shift = 0,
  ) {}

  spanFor(span: Span): Span {
    return span === NO_SPAN ? span : span + this.shift;
  }

  map(from: Inst, to: Inst): void {
    this.values.set(from.id, to);
  }

  valueFor(original: Inst): Inst {
    const value = resolve(original);
    const known = this.values.get(value.id);
    if (known || !this.foreign) return known ?? value;
    const copy = value.op === Op.undef ? this.module.undef(value.type) : this.module.constant(value.type, value.value);
    copy.name = value.name;
    return copy;
  }

  /** Copies the instructions of `region`. Its parameters must have been mapped. */
  copyInto(region: Region, at: Cursor): void {
    for (let inst = region.first; inst; inst = inst.next) {
      const args = inst.args.slice();
      for (let i = 0; i < args.length; i++) args[i] = this.valueFor(args[i]);
      const copy = this.module.create(inst.op, inst.type, args, inst.imm, inst.payload);
      if (isJump(inst)) copy.payload = this.values.get(inst.target.id) ?? inst.target;
      else if (inst.op === Op.call) copy.payload = this.functions.get(inst.callee) ?? inst.callee;
      at.region.insert(this.record(inst, copy), at.next);
      if (inst.regions.length > 0) this.copyContents(inst, copy);
    }
  }

  private copyContents({ regions, results }: Inst, copy: Inst): void {
    copy.regions = regions.map(() => new Region(copy));
    for (const result of results) this.record(result, this.module.addResult(copy, result.type));
    for (let i = 0; i < regions.length; i++) this.copyRegion(regions[i], copy.regions[i]);
  }

  /** Copies functions together, so that their calls to one another reach the copies. */
  copyFunctions(originals: readonly Func[]): Func[] {
    const copies = originals.map((fn) => this.module.addFunction(fn.name, fn.returnType, this.spanFor(fn.span)));
    for (const [i, fn] of originals.entries()) {
      copies[i].isRoutine = fn.isRoutine;
      copies[i].precision = fn.precision;
      this.functions.set(fn, copies[i]);
    }
    for (const [i, fn] of originals.entries()) this.copyRegion(fn.body, copies[i].body);
    return copies;
  }

  private copyRegion(from: Region, to: Region): void {
    for (const param of from.params) this.record(param, this.module.addParam(to, param.type));
    this.copyInto(from, endOf(to));
  }

  private record(original: Inst, copy: Inst): Inst {
    if (original.variableId) {
      copy.variableId = this.variableIds.get(original.variableId) ?? copy.id;
      this.variableIds.set(original.variableId, copy.variableId);
    }
    copy.name = original.name;
    copy.flags = original.flags;
    copy.span = this.spanFor(original.span);
    this.values.set(original.id, copy);
    return copy;
  }
}

/** Returns a deep copy of a module, which shares only immutable data with the original. `shift` is added to its spans. */
export function cloneModule(original: Module, shift = 0): Module {
  const module = new Module();
  const cloner = new Cloner(module, true, shift);
  module.conventions = original.conventions;
  module.rules = original.rules;
  module.apiChoice = original.apiChoice;
  module.specialized = new Set(original.specialized);
  for (const [override, value] of original.overrides)
    cloner.map(value, module.override(override, cloner.spanFor(value.span)));
  for (const { name, space, type, decorations, span, initializer, pointer } of original.variables) {
    const copy = module.addVariable(name, space, type, { ...decorations }, cloner.spanFor(span));
    copy.initializer = initializer && cloner.valueFor(initializer);
    copy.pointer.flags = pointer.flags;
    cloner.map(pointer, copy.pointer);
  }
  for (const [part, whole] of original.splitFrom)
    if (original.variables.includes(part)) module.splitFrom.set(cloner.valueFor(part.pointer).variable, whole);
  const functions = cloner.copyFunctions(original.functions);
  const copyOf = (fn: Func): Func => functions[original.functions.indexOf(fn)];
  const variableFor = ({ pointer }: Variable): Variable => cloner.valueFor(pointer).variable;
  module.exports = original.exports.map(copyOf);
  for (const span of original.wording.statements) module.wording.statements.push(cloner.spanFor(span));
  for (const { constant, span, spelling } of original.wording.mentions)
    module.wording.mentions.push({ constant: cloner.valueFor(constant), span: cloner.spanFor(span), spelling });
  for (const { stage, modes, fn, io, signature, staticUse } of original.entryPoints) {
    const entryPoint = module.addEntryPoint(stage, { ...modes });
    entryPoint.fn = copyOf(fn);
    entryPoint.io = io?.map(variableFor) ?? null;
    entryPoint.signature = signature;
    entryPoint.staticUse = staticUse && {
      variables: staticUse.variables.map(variableFor),
      overrides: staticUse.overrides,
      samplings: staticUse.samplings.map(([texture, sampler]) => [variableFor(texture), variableFor(sampler)]),
    };
  }
  return module;
}
