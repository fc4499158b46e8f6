import { NO_SPAN, type Span } from '../source/files.js';
import { type ApiChoice, CONVENTIONS, type Conventions, NO_HINT } from './conventions.js';
import type { Decorations, Modes, Stage } from './interface.js';
import { Func, Inst, type Payload, type Region, Variable } from './nodes.js';
import { Op } from './op.js';
import { EXPLICIT_RULES, type SourceRules } from './source-rules.js';
import { type Override, pointerTo, type ScalarType, type Space, type Type } from './types.js';
import { filledWith, type Value } from './values.js';

/** A function that a pipeline can run as one of its stages. */
export class EntryPoint {
  /** The function takes nothing and returns nothing, and nothing calls it. Its name is part of the interface. */
  fn!: Func;
  /** The inputs and outputs in its interface, whether or not its code uses them. Null stands for all that the module has. */
  io: readonly Variable[] | null = null;

  constructor(
    readonly stage: Stage,
    readonly modes: Modes,
  ) {}
}

/** Entry points and exported functions, with the globals, functions and constants that they share. */
export class Module {
  variables: Variable[] = [];
  functions: Func[] = [];
  entryPoints: EntryPoint[] = [];
  /**
   * The functions that code outside the module may call, any number of times and with any arguments. Their names and
   * signatures are part of the interface, and private globals keep their values from one call to the next.
   */
  exports: Func[] = [];
  /** Those that the code follows. A pass that adapts the code to others changes them. */
  conventions: Conventions = CONVENTIONS.vulkan;
  rules: SourceRules = EXPLICIT_RULES;
  /** Why the front end chose its conventions. Only the reading of a program's other stages goes by it. */
  apiChoice: ApiChoice = NO_HINT;
  /** The capabilities that a SPIR-V module declares, by number, and where. */
  readonly declaredCapabilities = new Map<number, Span>();
  /** The specialization constants still open, with the values that read them. Any other has taken its default. */
  readonly overrides = new Map<Override, Inst>();
  /** The variables that are parts of one array or struct of resources, with what that was declared as. */
  readonly splitFrom = new Map<Variable, { readonly name: string; readonly type: Type; readonly block?: string }>();
  /** The keys of the `specialization` option that named one of its constants. */
  specialized = new Set<string>();
  /** One more than the largest id: the size of a side table. */
  idBound = 0;
  /** By opcode, whether one has been made since dead code was last removed, or was left then. */
  readonly opcodes = new Uint8Array(256);
  /** The `scalars` of all the types that values have been made with. */
  private scalars = 0;
  private readonly constants = new Map<Type, Map<unknown, Inst>>();

  /** The only entry point. A pass that reads it, or its `entry`, `stage` or `modes`, must follow `select-entry-point`. */
  get entryPoint(): EntryPoint {
    const { entryPoints } = this;
    if (entryPoints.length !== 1) throw new Error(`expected a module with one entry point, not ${entryPoints.length}`);
    return entryPoints[0];
  }

  get entry(): Func {
    return this.entryPoint.fn;
  }

  get stage(): Stage {
    return this.entryPoint.stage;
  }

  get modes(): Modes {
    return this.entryPoint.modes;
  }

  /** The functions that run without a call from within the module: the entry points and the exports. */
  get roots(): Func[] {
    return this.entryPoints.map(({ fn }) => fn).concat(this.exports);
  }

  isEntry(fn: Func): boolean {
    return this.entryPoints.some((entryPoint) => entryPoint.fn === fn);
  }

  /** The caller sets the entry point's function, which a front end may only come to after the stage and the modes. */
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

  /** If not, a pass that looks for `op` can save its walk. Jumps, blocks and switches are also made from other opcodes. */
  mayHave(op: Op): boolean {
    return this.opcodes[op] === 1;
  }

  /** Likewise for a scalar type, be it within another, until a lowering gives values other types. */
  mayMention(scalar: ScalarType): boolean {
    return (this.scalars & scalar.scalars) !== 0;
  }

  /** Constants are interned, so `===` compares them. `value` must be rounded or wrapped to `type` already. */
  constant(type: Type, value: Value): Inst {
    return this.intern(Op.constant, type, constantKey(value), value);
  }

  /** The constant of any type in which every scalar is `n`. */
  number(type: Type, n: number): Inst {
    return this.constant(type, filledWith(type, n));
  }

  undef(type: Type): Inst {
    return this.intern(Op.undef, type, undefined, null);
  }

  /** The value of a specialization constant, which is declared by the first call. */
  override(override: Override, span: Span = NO_SPAN): Inst {
    let value = this.overrides.get(override);
    if (!value) {
      value = this.create(Op.override, override.type, [], 0, override, span);
      value.name = override.name;
      this.overrides.set(override, value);
    }
    return value;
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
    let ofType = this.constants.get(type);
    if (!ofType) {
      ofType = new Map();
      this.constants.set(type, ofType);
    }
    let inst = ofType.get(key);
    if (!inst) {
      inst = this.create(op, type, [], 0, payload);
      ofType.set(key, inst);
    }
    return inst;
  }
}

/** Grows a list in place, unless it is the empty one that all share. */
function appended(list: readonly Inst[], value: Inst): readonly Inst[] {
  if (list.length === 0) return [value];
  (list as Inst[]).push(value);
  return list;
}

/** A `Map` takes -0 for 0, and so does a template. */
function constantKey(value: Value): unknown {
  if (typeof value === 'object') {
    let key = '';
    for (let i = 0; i < value.length; i++) key += `${constantKey(value[i])},`;
    return key;
  }
  return Object.is(value, -0) ? '-0' : value;
}
