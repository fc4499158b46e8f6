/** Adds minifying and source maps to a back end that prints text. */
import type { Module } from '../../ir/module.js';
import type { Context } from '../../target/context.js';
import { extractMap, type SourceMap } from './source-map.js';
import type { Style } from './style.js';

interface TextBackend {
  readonly print: (module: Module, context: Context, style?: Style) => string;
  readonly finish?: (printed: string, context: Context) => { code: string; map: SourceMap };
}

export function styled<Backend extends TextBackend>(backend: Backend, { sourceMap }: Style): Backend {
  if (!sourceMap) return backend;
  return {
    ...backend,
    print: (module, context) => backend.print(module, context, { sourceMap }),
    finish: (printed, { diagnostics }) => extractMap(printed, diagnostics.sources),
  };
}
