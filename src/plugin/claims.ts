/**
 * Decides which imports the plugin compiles. Many projects already import WGSL as text or as a URL, so WGSL is left
 * alone wherever the import or the bundler's settings give it another meaning.
 */

import { languageNamedBy } from '../driver/language.js';
import { splitId } from './load.js';

/** The default filter for shader files. esbuild runs it as a Go regular expression, so it cannot use lookaround. */
export const SHADERS = /\.(glsl|w[ge]sl|vert|frag|comp|geom|tesc|tese|vsh?|fsh?|spv)$/i;

/** The query keys that ask a bundler for the file itself. */
const UNTOUCHED = ['raw', 'url'];

/** For WGSL there are also Vite's other ways to import an asset, and the imports of `wesl-plugin`. */
const UNTOUCHED_WGSL = [...UNTOUCHED, 'inline', 'no-inline', 'link', 'static', 'simple_reflect'];

export class Claims {
  /** Says whether the bundler's own settings say how to load a file. */
  private hasOtherLoader: (path: string) => boolean = () => false;

  constructor(private readonly files: RegExp | undefined) {}

  /** Leaves to the bundler the WGSL files that `hasOtherLoader` accepts, unless the option `files` names them. */
  deferTo(hasOtherLoader: (path: string) => boolean): void {
    this.hasOtherLoader = hasOtherLoader;
  }

  includes(id: string): boolean {
    const [path, query] = splitId(id);
    if (id.startsWith('\0') || path.search(this.files ?? SHADERS) < 0) return false;
    if (languageNamedBy(path) !== 'wgsl') return !UNTOUCHED.some((key) => query.has(key));
    return !UNTOUCHED_WGSL.some((key) => query.has(key)) && (this.files !== undefined || !this.hasOtherLoader(path));
  }
}

/** Whether one of webpack's rules, or of those nested in them, applies to every import of a file by its name. */
export function hasWebpackRule(rules: unknown, path: string): boolean {
  return (
    Array.isArray(rules) &&
    rules.some((rule) => {
      const { test, resourceQuery, oneOf, rules: nested, type, use, loader } = Object(rule);
      const isNamed = [test].flat().some((one) => one instanceof RegExp && path.search(one) >= 0);
      if (resourceQuery || (test && !isNamed)) return false;
      return (isNamed && Boolean(type ?? use ?? loader)) || hasWebpackRule(oneOf, path) || hasWebpackRule(nested, path);
    })
  );
}
