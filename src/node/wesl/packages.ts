/** Loads the packages that only WESL needs, when a shader first does. Loading them on import would slow every start. */
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { FileError } from '../files.js';

export type Wesl = typeof import('wesl/core');

/** Loads a module synchronously, whether it is CommonJS or an ES module. */
export function loadNow<Exports>(specifier: string): Exports {
  return createRequire(import.meta.url)(specifier);
}

/** Loads the optional peer `wesl` for the shader at `path`. */
export function loadWesl(path: string): Wesl {
  if (!import.meta.resolve)
    throw new FileError(path, "WESL's import and @if need the ES module 'wesl', which Jest cannot load: use Vitest");
  let file: string;
  try {
    // The package exports its entries to `import` only, so `require` cannot find them by name.
    file = fileURLToPath(import.meta.resolve('wesl/core'));
  } catch {
    const need = "WESL's import and @if need the package 'wesl', 0.7.31 or later";
    throw new FileError(path, `${need}: run npm install --save-dev wesl`);
  }
  return loadNow(file);
}
