/** A module of the IR: its entry points, functions, global variables and interned constants. */

import type { Diagnostic } from '../source/diagnostics.js';
import { NO_SPAN, type SourceFiles, type Span } from '../source/files.js';
import { getOrInsert } from './collections.js';
import { type ApiChoice, CONVENTIONS, type Conventions, NO_HINT } from './conventions.js';
import type { Decorations, Modes, Stage } from './interface.js';
import { Func, Inst, type Payload, type Region, Variable } from './nodes.js';
import { Op } from './op.js';
import type * as Public from './public.js';
import type { EntrySignature, StaticUse } from './signature.js';
import { EXPLICIT_RULES, type SourceRules } from './source-rules.js';
import { I32, type Override, pointerTo, type ScalarType, type Space, type Type } from './types.js';
import { filledWith, type Value } from './values.js';
import { Wording } from './wording.js';

const SMALL_INTEGERS = 32;

/** A function that a pipeline can run as one of its stages. */
export class EntryPoint implements Public.EntryPoint {
  /** Nothing calls the function, and its name is part of the interface. Without a `signature` it takes and returns nothing. */
  fn!: Func;
  /** The inputs and outputs in the entry point's interface, used or not. Null means all those of the module. */
  io: readonly Variable[] | null = null;
  /** If this is set, the inputs are the function's parameters and the outputs are its result, and there is no `io`. */
  signature: EntrySignature | null = null;
  /** What the source mentions, in a language where that decides the layout of a pipeline. */
  staticUse: StaticUse | null = null;

  constructor(
    readonly stage: Stage,
    readonly modes: Modes,
  ) {}
}

/** Entry points and exported functions, with the globals, functions and constants that they share. */
export class Module implements Public.Module {
  variables: Variable[] = [];
  functions: Func[] = [];
  entryPoints: EntryPoint[] = [];
  /**
   * The functions that code outside the module may call, any number of times and with any arguments. Their names and
   * signatures are part of the interface, and private globals keep their values from one call to the next.
   */
  exports: Func[] = [];
  /** For each export that shares its name in the source, a name of its own. `select-exports` fills it in. */
  overloadNames: ReadonlyMap<Func, string> = new Map();
  /** What starts the names that a library keeps to itself, so that they clash with none in the code that it is joined to. */
  privatePrefix = '';
  /** The coordinate conventions that the code assumes. A pass that adapts the code to others updates this field. */
  conventions: Conventions = CONVENTIONS.vulkan;
  rules: SourceRules = EXPLICIT_RULES;
  /** The API that the front end assumed, and its evidence. It is only used to read a program's other stages. */
  apiChoice: ApiChoice = NO_HINT;
  /** The capabilities that a SPIR-V module declares, by number, and where. */
  readonly declaredCapabilities = new Map<number, Span>();
  /** A front end clears this if the source cannot use any of Vulkan's extensions, which saves a search for them. */
  mayUseExtensions = true;
  /** The specialization constants that the application can still set, each with the value that reads it. */
  readonly overrides = new Map<Override, Inst>();
  /** For each variable that was split from an array or struct of resources, the original declaration. */
  readonly splitFrom = new Map<Variable, { readonly name: string; readonly type: Type; readonly block?: string }>();
  /** The keys of the `specialization` option that matched a constant of this module. */
  specialized = new Set<string>();
  /** The files that the spans point into. It is set only on a module that a user of `tepui/ir` can hold. */
  sources: SourceFiles | undefined = undefined;
  readonly wording = new Wording();
  readonly warnings: Diagnostic[] = [];
  /** One more than the largest id: the size of a side table. */
  idBound = 0;
  /** Indexed by opcode: 1 if the opcode survived the last dead code elimination, or has been created since. */
  readonly opcodes = new Uint8Array(256);
  /** The union of the `scalars` masks of the types of all values created so far. */
  private scalars = 0;
  private readonly constants = new Map<Type, Map<unknown, Inst>>();
  private readonly smallIntegers = new Array<Inst | undefined>(SMALL_INTEGERS);

  /** The only entry point. A pass that reads this, `entry`, `stage` or `modes` must run after `select-entry-point`. */
  get entryPoint(): EntryPoint {
    const { entryPoints } = this;
    if (entryPoints.length !== 1) throw new Error(`expected a module with one entry point, not ${entryPoints.length}`);
    return entryPoints[0];
  }

  get entry(): Func {
    return this.entryPoint.fn;
  }

  get stage(): Stage {
    return this.isLibrary ? 'compute' : this.entryPoint.stage;
  }

  get modes(): Modes {
    return this.isLibrary ? { workgroupSize: [1, 1, 1] } : this.entryPoint.modes;
  }

  /** Where to report what concerns the whole module: at its entry point, if it has one. */
  get span(): Span {
    return this.entryPoints[0]?.fn.span ?? NO_SPAN;
  }

  /** A library has exports and no entry point. To the passes, it is a compute shader of one invocation. */
  get isLibrary(): boolean {
    return this.entryPoints.length === 0;
  }

  /** The functions that run without a call from within the module: the entry points and the exports. */
  get roots(): Func[] {
    return this.entryPoints.map(({ fn }) => fn).concat(this.exports);
  }

  isEntry(fn: Func): boolean {
    return this.entryPoints.some((entryPoint) => entryPoint.fn === fn);
  }

  /**
   * Adds an entry point without a function. The caller sets `fn` later, since a front end may learn the stage first.
   */
  addEntryPoint(stage: Stage, modes: Modes = {}): EntryPoint {
    const entryPoint = new EntryPoint(stage, modes);
    this.entryPoints.push(entryPoint);
    return entryPoint;
  }

  /** Makes an instruction that is in no region yet. */
  create(op: Op, type: Type, args: Inst[], imm = 0, payload: Payload = null, span: Span = NO_SPAN): Inst {
    this.opcodes[op] = 1;
    this.scalars |= type.scalars;
    return new Inst(this.idBound++, op, type, args, imm, payload, span);
  }

  /**
   * Returns false only if the module has no `op`, so that a pass can skip its walk. It is unreliable for jumps, blocks
   * and switches, which passes also make by changing the opcode of another instruction.
   */
  mayHave(op: Op): boolean {
    return this.opcodes[op] === 1;
  }

  /** Returns false only if no value's type contains `scalar`. It is unreliable once a lowering has retyped values. */
  mayMention(scalar: Pick<ScalarType, 'scalars'>): boolean {
    return (this.scalars & scalar.scalars) !== 0;
  }

  /** Constants are interned, so `===` compares them. `value` must be rounded or wrapped to `type` already. */
  constant(type: Type, value: Value): Inst {
    return this.intern(Op.constant, type, constantKey(value), value);
  }

  /** The `i32` constant `n`. Most are small indices of members and components, and are found without hashing. */
  int(n: number): Inst {
    if (n < 0 || n >= SMALL_INTEGERS) return this.constant(I32, n);
    this.smallIntegers[n] ??= this.constant(I32, n);
    return this.smallIntegers[n];
  }

  /** The constant of any type in which every scalar is `n`. */
  number(type: Type, n: number): Inst {
    return this.constant(type, filledWith(type, n));
  }

  undef(type: Type): Inst {
    return this.intern(Op.undef, type, undefined, null);
  }

  /** Returns the value that reads a specialization constant. The first call declares the constant. */
  override(override: Override, span: Span = NO_SPAN): Inst {
    return getOrInsert(this.overrides, override, () => {
      const value = this.create(Op.override, override.type, [], 0, override, span);
      value.name = override.name;
      return value;
    });
  }

  addVariable(name: string, space: Space, type: Type, decorations: Decorations = {}, span: Span = NO_SPAN): Variable {
    const pointer = this.create(Op.global, pointerTo(space, type), [], 0, null, span);
    const variable = new Variable(pointer, decorations);
    pointer.name = name;
    pointer.payload = variable;
    this.variables.push(variable);
    return variable;
  }

  addFunction(name: string, returnType: Type, span: Span = NO_SPAN): Func {
    const fn = new Func(name, returnType, span);
    this.functions.push(fn);
    return fn;
  }

  /** Adds a parameter to the body of a function, or to a region of a loop. */
  addParam(region: Region, type: Type, name = ''): Inst {
    const param = this.receiver(Op.param, type, name, region, region.owner);
    region.params = appended(region.params, param);
    return param;
  }

  addResult(construct: Inst, type: Type, name = ''): Inst {
    const result = this.receiver(Op.result, type, name, construct.parent, construct);
    construct.results = appended(construct.results, result);
    return result;
  }

  private receiver(op: Op, type: Type, name: string, scope: Region | null, construct: Inst | null): Inst {
    const value = this.create(op, type, [], 0, construct, construct?.span);
    value.name = name;
    value.parent = scope;
    return value;
  }

  private intern(op: Op, type: Type, key: unknown, payload: Payload): Inst {
    const ofType = getOrInsert(this.constants, type, newConstantTable);
    let inst = ofType.get(key);
    if (!inst) {
      inst = this.create(op, type, [], 0, payload);
      ofType.set(key, inst);
    }
    return inst;
  }
}

const newConstantTable = (): Map<unknown, Inst> => new Map();

/** Appends to a list in place, unless the list is empty and so may be the shared `NONE`. */
function appended(list: readonly Inst[], value: Inst): readonly Inst[] {
  if (list.length === 0) return [value];
  (list as Inst[]).push(value);
  return list;
}

/** Returns the key under which a constant is interned. -0 needs its own, since maps and strings confuse it with 0. */
function constantKey(value: Value): unknown {
  if (typeof value === 'object') {
    let key = '';
    for (let i = 0; i < value.length; i++) key += `${constantKey(value[i])},`;
    return key;
  }
  return Object.is(value, -0) ? '-0' : value;
}
