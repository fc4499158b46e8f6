/** Adds minifying and source maps to a back end that prints text. */
import type { Module } from '../../ir/module.js';
import type { Context } from '../../target/context.js';
import { minify, type Syntax } from './minify/index.js';
import { extractMap, type SourceMap } from './source-map.js';
import type { Style } from './style.js';

interface TextBackend {
  readonly print: (module: Module, context: Context, style?: Style) => string;
  readonly describe?: (module: Module, context: Context, style?: Style) => object;
  readonly finish?: (printed: string, context: Context) => { code: string; map: SourceMap };
}

export function styled<Backend extends TextBackend>(backend: Backend, syntax: Syntax, style: Style): Backend {
  if (!style.minify && !style.sourceMap) return backend;
  return {
    ...backend,
    describe: (module, context) => backend.describe?.(module, context, style),
    print(module, context) {
      const printed = backend.print(module, context, style);
      return style.minify ? minify(printed, syntax) : printed;
    },
    finish: style.sourceMap ? (printed, { diagnostics }) => extractMap(printed, diagnostics.sources) : undefined,
  };
}
