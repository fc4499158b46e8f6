/** How a syntax tree becomes text. The caller hands in the minifier and the maker of source maps, so that a bundle can do without them. */
import type { SourceFiles } from '../../source/files.js';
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

export interface Rendered {
  code: string;
  map?: SourceMap;
}

export function render(tree: SyntaxTree, Renderer: RendererClass, style: Style, files?: SourceFiles): Rendered {
  const out = style.minify?.(tree) ?? new Output();
  const mappings: Mapping[] = [];
  if (style.sourceMap) out.mappings = mappings;
  new Renderer(out).module(tree);
  const code = out.text;
  return style.sourceMap && files ? { code, map: style.sourceMap(code, mappings, files) } : { code };
}
