/**
 * Options for turning a syntax tree into text. The caller passes in the minifier and the source-map generator, so that
 * a bundle can leave them out.
 */
import type { SourceFiles } from '../../source/files.js';
import type { Emitted } from '../target.js';
import { type Mapping, Output } from './output.js';
import type { RendererClass } from './renderer.js';
import type { SourceMap } from './source-map.js';
import type { SyntaxTree } from './tree.js';

/** Shortens a tree in place, and returns the output that writes it with short names and no layout. */
export type Minifier = (tree: SyntaxTree) => Output;

export interface Style {
  readonly minify?: Minifier;
  readonly sourceMap?: (code: string, mappings: readonly Mapping[], files: SourceFiles) => SourceMap;
}

export function render(tree: SyntaxTree, Renderer: RendererClass, style: Style, files?: SourceFiles): Emitted<string> {
  const out = style.minify?.(tree) ?? new Output();
  const mappings: Mapping[] = [];
  if (style.sourceMap) out.mappings = mappings;
  new Renderer(out).module(tree);
  const code = out.text;
  return style.sourceMap && files ? { code, map: style.sourceMap(code, mappings, files) } : { code };
}
