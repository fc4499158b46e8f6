/** The statements of the checked tree. They keep WGSL's structure, since the analyses are defined on it. */
import type { Span } from '../../../source/files.js';
import type { Expr, ValueSymbol, VariableSymbol } from './expressions.js';
import type { Overload } from './overload.js';

export type Severity = 'error' | 'warning' | 'info' | 'off';

/** A `diagnostic` directive or attribute. The checker has reported conflicts and unknown rules. */
export interface DiagnosticFilter {
  readonly rule: string;
  readonly severity: Severity;
}

interface Filtered {
  readonly span: Span;
  /** The `@diagnostic` attributes that cover the whole statement. */
  readonly filters: readonly DiagnosticFilter[];
}

/** Statements in braces. Empty statements, `const` and `const_assert` leave nothing here. */
export interface Block extends Filtered {
  readonly kind: 'block';
  readonly statements: readonly Statement[];
}

export interface Branch {
  readonly condition: Expr;
  readonly body: Block;
}

/** An `if` and its `else if`s are one list, so that a long chain does not nest. */
export interface If extends Filtered {
  readonly kind: 'if';
  readonly branches: readonly Branch[];
  readonly otherwise: Block | undefined;
}

export interface SwitchClause {
  readonly labels: readonly (number | 'default')[];
  readonly body: Block;
}

export interface Switch extends Filtered {
  readonly kind: 'switch';
  readonly selector: Expr;
  /** The attributes before the opening brace, which cover the clauses but not the selector. */
  readonly bodyFilters: readonly DiagnosticFilter[];
  readonly clauses: readonly SwitchClause[];
}

/** `loop`. The filters of `body` also cover `continuing`, and those of `continuing` cover `breakIf`. */
export interface Loop extends Filtered {
  readonly kind: 'loop';
  readonly body: Block;
  readonly continuing: Block | undefined;
  readonly breakIf: Expr | undefined;
}

/** `for`, and `while`, which has only a condition. */
export interface For extends Filtered {
  readonly kind: 'for' | 'while';
  readonly initializer: Statement | undefined;
  readonly condition: Expr | undefined;
  readonly update: Statement | undefined;
  readonly body: Block;
}

/**
 * An assignment. The target is a reference, and is evaluated once, before the value. A compound assignment has the
 * `operator` that combines the old value with `value`, and `x++` is `x += 1`.
 */
export interface Assignment {
  readonly kind: 'assign';
  readonly span: Span;
  readonly target: Expr;
  readonly operator: Overload | undefined;
  readonly value: Expr;
}

export type Statement =
  | Block
  | If
  | Switch
  | Loop
  | For
  | Assignment
  /** A `var` or a `let`. The symbol has the initializer. */
  | { readonly kind: 'declare'; readonly span: Span; readonly symbol: VariableSymbol | ValueSymbol }
  /** A call, or an assignment to `_`. The value may be of any type, and is discarded. */
  | { readonly kind: 'evaluate'; readonly span: Span; readonly value: Expr }
  | { readonly kind: 'return'; readonly span: Span; readonly value: Expr | undefined }
  | { readonly kind: 'break' | 'continue' | 'discard'; readonly span: Span };
