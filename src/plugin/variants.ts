/** Compiles the variants of an imported shader, once for each group that is alike. */
import { type CompileOptions, OptionError } from '../driver/options.js';
import { FileError } from '../node/files.js';
import { optionsOfVariant, type Variant } from '../node/variants/matrix.js';
import {
  compileGroup,
  diagnosticsOf,
  FIRST_ASPECT,
  split,
  strayConstant,
  type VariantCompiler,
  type VariantResult,
} from '../node/variants/sharing.js';
import { CompileError, type Diagnostic } from '../source/diagnostics.js';
import { type Link, ShaderFile } from './compile-file.js';
import type { ShaderModule } from './fields.js';
import type { ShaderFiles } from './shader-files.js';

interface Compiled {
  /** In the order of the matrix. Variants that were compiled together have the same module. */
  shaders: Map<Variant, ShaderModule>;
  diagnostics: Diagnostic[];
}

/** Throws `CompileError` with the errors of all the variants. */
export function compileVariants(
  path: string,
  variants: readonly Variant[],
  options: CompileOptions,
  link: Link | undefined,
  sources: ShaderFiles,
): Compiled {
  const common = { ...options, lexedTexts: new Map() };
  const read = (variant: Variant, lacking = new Set<string>()): ShaderFile =>
    new ShaderFile(path, optionsOfVariant(common, variant, lacking), link, sources);
  const compiler: VariantCompiler<VariantResult & { shader?: ShaderModule }> = {
    fingerprint(variant, aspect) {
      try {
        return read(variant).fingerprint(aspect);
      } catch (error) {
        if (error instanceof CompileError || error instanceof FileError) return undefined;
        throw error;
      }
    },
    compile(variant) {
      const lacking = new Set<string>();
      let file: ShaderFile | undefined;
      try {
        file = read(variant, lacking);
        const shader = file.compile();
        return { shader, diagnostics: shader.diagnostics, lacking, readPartner: file.readPartner };
      } catch (error) {
        if (error instanceof CompileError) return { diagnostics: error.diagnostics, readPartner: file?.readPartner };
        throw error;
      }
    },
  };

  const groups = split(variants, (variant) => compiler.fingerprint(variant, FIRST_ASPECT));
  const shared = groups.flatMap((group) => compileGroup(group, compiler));
  const diagnostics = diagnosticsOf(shared);
  if (shared.some(({ result }) => !result.shader)) throw new CompileError(diagnostics);
  const stray = strayConstant(shared);
  if (stray !== undefined) throw new OptionError(`no variant has the specialization constant '${stray}'`);
  const found = new Map(shared.flatMap(({ variants, result }) => variants.map((one) => [one, result.shader] as const)));
  return { shaders: new Map(variants.map((one) => [one, found.get(one) as ShaderModule])), diagnostics };
}
