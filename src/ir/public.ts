/**
 * The IR as `tepui/ir` shows it. The classes of `nodes.ts` and `module.ts` implement these interfaces, so a user holds
 * the very objects that the built-in passes do, but sees no ids, forwarding pointers or side tables. The objects are
 * for reading: the functions of `library/` make every change, and check it.
 */
import type { Diagnostic } from '../source/diagnostics.js';
import type { Conventions } from './conventions.js';
import type { Builtin, Stage } from './interface.js';
import type { Op } from './op.js';
import type { Override, Space, Type, Varying } from './types.js';
import type { Value } from './values.js';

/** The name of an operation, as the text form and the rules spell it. */
export type Opcode = keyof typeof Op;

/** Entry points and exported functions, with the globals and functions that they share. */
export interface Module {
  readonly entryPoints: readonly EntryPoint[];
  /** The functions that code outside the module may call. */
  readonly exports: readonly Func[];
  /** Every function, those of the entry points and the exports included. */
  readonly functions: readonly Func[];
  /** The global variables. A local variable is a `var` instruction. */
  readonly variables: readonly Variable[];
  /** The origin, depth range and provoking vertex that the code assumes. */
  readonly conventions: Conventions;
  /** The warnings of `readModule` and `runPass`. */
  readonly warnings: readonly Diagnostic[];
}

export interface EntryPoint {
  readonly stage: Stage;
  readonly fn: Func;
  readonly modes: Modes;
}

/** The properties that a shader declares for its stage as a whole. */
export interface Modes {
  workgroupSize?: (number | Override)[];
  earlyFragmentTests?: boolean;
}

export interface Func {
  /** The name is a hint, which overloads share, except that entry points and exports keep theirs. */
  name: string;
  readonly params: readonly Inst[];
  readonly returnType: Type;
  readonly body: Region;
}

export interface Variable {
  readonly name: string;
  readonly space: Space;
  readonly type: Type;
  /** The `global` value that points to the variable. */
  readonly pointer: Inst;
  /** The constant that the variable starts with, if it has one. */
  readonly initializer: Inst | null;
  readonly decorations: Decorations;
}

export interface Decorations extends Varying {
  builtin?: Builtin;
  /** The name of the interface block, if the variable is one. */
  block?: string;
  set?: number;
  binding?: number;
  readonly?: boolean;
}

/** A list of instructions, which ends in a jump, a `return` or an `unreachable`. */
export interface Region {
  /** The `if`, `switch`, `loop` or `block` that the region belongs to. It is null for the body of a function. */
  readonly owner: Inst | null;
  readonly params: readonly Inst[];
  /** A new array of the region's own instructions, without those nested in them. */
  readonly instructions: readonly Inst[];
}

/**
 * An instruction, and the value that it gives. The properties from `value` on belong to some opcodes only, and reading
 * one from any other instruction throws.
 */
export interface Inst {
  readonly opcode: Opcode;
  /** The type is `void` if the instruction gives no value. A construct gives its `results` instead. */
  readonly type: Type;
  readonly operands: readonly Inst[];
  /** A hint for readable output, or an empty string. */
  name: string;
  /** Whether only rewrites that keep the exact result may change the operation. */
  readonly isPrecise: boolean;
  /** The region that defines the value. It is null for a constant or a global, and once an instruction is removed. */
  readonly parent: Region | null;
  readonly prev: Inst | null;
  readonly next: Inst | null;
  /** The regions of a construct: the two arms of an `if`, the body and continuing region of a `loop`, and so on. */
  readonly regions: readonly Region[];
  /** The values that a construct gives, which are the operands of the `exit` that left it. */
  readonly results: readonly Inst[];
  /** The value of a `constant`. */
  readonly value: Value;
  /** The variable that a `global` points to. */
  readonly variable: Variable;
  /** The specialization constant that an `override` reads. */
  readonly override: Override;
  /** The components that a `swizzle` picks, each from 0 to 3. */
  readonly components: readonly number[];
  /** The function that a `call` calls. */
  readonly callee: Func;
  /** The construct that a jump leaves or continues, or that a `result` or a loop's `param` belongs to. */
  readonly target: Inst;
  /** The labels of a `switch`, region by region. */
  readonly cases: readonly (readonly (number | 'default')[])[];
  /** The format of a `print`. */
  readonly format: string;
  /** The name of an `intrinsic`. */
  readonly intrinsic: string;
}

/** A place between instructions: just before `next`, or at the very end of `region` if that is null. */
export interface Cursor {
  readonly region: Region;
  readonly next: Inst | null;
}
