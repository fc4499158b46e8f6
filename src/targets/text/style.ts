/**
 * Options for turning a syntax tree into text. The caller passes in the code for each, such as the minifier, so that a
 * bundle can leave it out.
 */
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import type { Type } from '../../ir/types.js';
import type { Value } from '../../ir/values.js';
import type { SourceText } from '../../ir/wording.js';
import type { SourceFiles, Span } from '../../source/files.js';
import type { Emitted } from '../target.js';
import type { Expression } from './expression.js';
import type { Names } from './names.js';
import { type Mapping, Output } from './output.js';
import type { RendererClass } from './renderer.js';
import type { SourceMap } from './source-map.js';
import type { Declaration } from './statements.js';
import type { SyntaxTree } from './tree.js';

/** Shortens a tree in place, and returns the output that writes it with short names and no layout. */
export type Minifier = (tree: SyntaxTree) => Output;

/** Returns a tree with the comments of `texts` that stand at its top, and tells `out` of those that stand at its nodes. */
export type Commenter = (tree: SyntaxTree, texts: readonly SourceText[], out: Output) => SyntaxTree;

/** Writes constants by the names that the author gave them. `user` is the span of the instruction that has the operand. */
export interface ConstantSpeller {
  spell(constant: Inst, user: Span): Expression | undefined;
  /** Like `spell`, but does not make a vector of a named scalar. */
  spellWhole(constant: Inst, user: Span): Expression | undefined;
  /** Spells the scalar that all the components of a vector are. */
  spellComponent(constant: Inst, user: Span): Expression | undefined;
  /** Returns the declarations that the function just written must start with. */
  endFunction(): Declaration[];
}

/** What a speller needs of the module scope that it declares constants in. */
export interface ConstantScope {
  readonly module: Module;
  readonly names: Names;
  readonly constants: Declaration[];
  nameOf(entity: object, hint: string): Expression;
  value(type: Type, value: Value): Expression;
  construct(type: Type, parts: readonly Expression[]): Expression;
  declareConstant(type: Type, name: Expression, value: Expression): Declaration;
}

export interface Style {
  readonly comments?: Commenter;
  readonly constantNames?: (scope: ConstantScope) => ConstantSpeller | undefined;
  readonly minify?: Minifier;
  readonly sourceMap?: (code: string, mappings: readonly Mapping[], files: SourceFiles) => SourceMap;
}

export function render(
  tree: SyntaxTree,
  Renderer: RendererClass,
  style: Style,
  files?: SourceFiles,
  texts: readonly SourceText[] = [],
): Emitted<string> {
  const out = style.minify?.(tree) ?? new Output();
  const mappings: Mapping[] = [];
  if (style.sourceMap) out.mappings = mappings;
  new Renderer(out).module(style.comments?.(tree, texts, out) ?? tree);
  const code = out.text;
  return style.sourceMap && files ? { code, map: style.sourceMap(code, mappings, files) } : { code };
}
