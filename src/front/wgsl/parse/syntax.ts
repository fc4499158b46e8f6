/**
 * The syntax tree. WGSL spells types and enumerants as expressions, so they are expressions here too.
 *
 * The parser binds the names that a function declares. Each module-scope declaration therefore knows exactly which
 * other names it mentions, and the declarations can be put in order before any is checked.
 */
import type { Span } from '../../../source/files.js';
import type { Word } from './words.js';

export interface Name {
  readonly word: Word;
  readonly span: Span;
}

export enum Form {
  literal,
  name,
  call,
  unary,
  binary,
  member,
  index,
}

/** Parentheses leave no node. A chain such as `a + b + c` leans left, and may be of any length. */
export interface Expression extends Name {
  readonly form: Form;
  /** The literal, the name, the operator or the member's name, which `span` points at. */
  readonly word: Word;
  readonly args: readonly Expression[];
  /** The template list of a name or a callee. It is empty if there is none. */
  readonly template: readonly Expression[];
  /** The index of the `Local` that a name or a callee is bound to, or -1. */
  readonly local: number;
}

export interface Attribute extends Name {
  readonly args: readonly Expression[];
  /** The arguments of `builtin`, `interpolate` and `diagnostic`, which are words and not expressions. */
  readonly names: readonly Name[];
}

export interface Attributed {
  readonly attributes: readonly Attribute[];
}

/** A member of a struct, or a parameter. */
export interface Field extends Name, Attributed {
  readonly type: Expression;
}

export interface Variable extends Name, Attributed {
  readonly kind: 'var' | 'let' | 'const' | 'override';
  /** The address space and the access mode of a `var`. */
  readonly template: readonly Expression[];
  readonly type: Expression | undefined;
  readonly initializer: Expression | undefined;
}

/** A name that a function declares. Its parameters come first. */
export interface Local extends Name {
  /** Whether the same scope has already declared the name. */
  readonly isDuplicate: boolean;
}

export interface Assertion {
  readonly kind: 'const_assert';
  readonly span: Span;
  readonly condition: Expression;
}

interface Compound extends Attributed {
  readonly span: Span;
}

export interface Block extends Compound {
  readonly kind: 'block';
  readonly statements: readonly Statement[];
  /** The position of the closing brace. */
  readonly end: Span;
}

export interface If extends Compound {
  readonly kind: 'if';
  readonly branches: readonly { readonly condition: Expression; readonly body: Block }[];
  readonly otherwise: Block | undefined;
}

export interface Clause {
  /** The selectors. `default` is given by its position. */
  readonly labels: readonly (Expression | Span)[];
  readonly body: Block;
}

export interface Switch extends Compound {
  readonly kind: 'switch';
  readonly selector: Expression;
  readonly bodyAttributes: readonly Attribute[];
  readonly clauses: readonly Clause[];
}

export interface Loop extends Compound {
  readonly kind: 'loop';
  readonly body: Block;
  readonly continuing: Block | undefined;
  readonly breakIf: Expression | undefined;
}

export interface For extends Compound {
  readonly kind: 'for' | 'while';
  readonly initializer: Statement | undefined;
  readonly condition: Expression | undefined;
  readonly update: Statement | undefined;
  readonly body: Block;
}

export interface Assignment {
  readonly kind: 'assign';
  /** The operator, which is `=`, a compound one, `++` or `--`, and its position. */
  readonly operator: Word;
  readonly span: Span;
  readonly target: Expression;
  /** `++` and `--` have none. */
  readonly value: Expression | undefined;
}

export interface LocalDeclaration {
  readonly kind: 'declare';
  readonly span: Span;
  readonly variable: Variable;
  readonly local: number;
}

export type Statement =
  | Block
  | If
  | Switch
  | Loop
  | For
  | Assignment
  | Assertion
  | LocalDeclaration
  /** A call, or an assignment to `_`. */
  | { readonly kind: 'call' | 'phony'; readonly span: Span; readonly value: Expression }
  | { readonly kind: 'return'; readonly span: Span; readonly value: Expression | undefined }
  | { readonly kind: 'break' | 'continue' | 'discard'; readonly span: Span };

export interface Alias extends Name {
  readonly kind: 'alias';
  readonly type: Expression;
}

export interface Struct extends Name {
  readonly kind: 'struct';
  readonly members: readonly Field[];
}

export interface Func extends Name, Attributed {
  readonly kind: 'fn';
  readonly parameters: readonly Field[];
  readonly result: Expression | undefined;
  readonly resultAttributes: readonly Attribute[];
  readonly body: Block;
  readonly locals: readonly Local[];
}

export type Declaration = Variable | Alias | Struct | Func | Assertion;

export interface Global {
  readonly declaration: Declaration;
  /** The first mention of each name that the declaration does not bind itself. */
  readonly mentions: readonly Name[];
}

export interface Directive {
  readonly kind: 'enable' | 'requires' | 'diagnostic';
  readonly names: readonly Name[];
}

/** A comment, from its first character to just past its last. */
export interface Comment {
  readonly span: Span;
  readonly end: Span;
}

export interface Module {
  readonly directives: readonly Directive[];
  readonly globals: readonly Global[];
  readonly wordCount: number;
  readonly comments: readonly Comment[];
}
