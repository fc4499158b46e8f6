/** Compiles the file that an import names, alone or linked with its vertex shader. */
import { dirname, resolve } from 'node:path';
import { keepsInterface } from '../driver/compile-module.js';
import type { VertexShader } from '../driver/options.js';
import { named } from '../driver/sources.js';
import { type CompileOptions, compile, compileProgram } from '../index.js';
import { entryPointsOf, type Prepared } from '../node/sources.js';
import { type Aspect, fingerprintOf } from '../node/variants/fingerprint.js';
import { type Diagnostic, formatDiagnostic } from '../source/diagnostics.js';
import type { ShaderModule } from './fields.js';
import { nameOf, type ShaderFiles } from './shader-files.js';

export type Result = ShaderModule & { diagnostics: Diagnostic[] };

/** Compiles WGSL as one module if the target allows that, and otherwise each entry point by itself. */
function compileWgsl(prepared: Prepared, options: CompileOptions): Result {
  const { source, ...reading } = prepared;
  const isWhole = keepsInterface([named(source, '')], { ...options, ...reading });
  const names = isWhole ? [] : entryPointsOf(prepared, options).map(({ name }) => name);
  const parts = (names.length > 0 ? names : [options.entryPoint]).map((entryPoint) => ({
    ...compile(source, { ...options, ...reading, entryPoint }),
    name: entryPoint ?? '',
  }));
  // Each entry point repeats the warnings about the whole module.
  const diagnostics = [
    ...new Map(parts.flatMap((part) => part.diagnostics).map((one) => [formatDiagnostic(one), one])).values(),
  ];
  return isWhole ? { kind: 'module', compiled: parts[0], diagnostics } : { kind: 'entry-points', parts, diagnostics };
}

export type Link = (fragment: string) => string | undefined;

/** A shader that has been read with some options, and is ready to be compiled. */
export class ShaderFile {
  /** Whether a vertex shader has been asked for. */
  readPartner = false;
  private readonly prepared: Prepared;
  private readonly options: CompileOptions;
  /** The path of the vertex shader to link with. */
  private readonly linked: string | undefined;

  constructor(
    private readonly path: string,
    given: CompileOptions,
    link: Link | undefined,
    private readonly sources: ShaderFiles,
  ) {
    const { stage, isLibrary, ...prepared } = sources.read(path, given);
    const { source: _, ...reading } = prepared;
    const library: CompileOptions = isLibrary ? { exports: 'all', ownExports: true } : {};
    this.prepared = prepared;
    this.options = { ...given, ...library, ...reading, stage, include: sources.resolver() };
    const partner =
      prepared.language !== 'wgsl' &&
      stage === 'fragment' &&
      !this.options.exports &&
      sources.dependOn('link', () => link?.(path));
    this.linked = partner ? resolve(dirname(path), partner) : undefined;
  }

  private readonly vertexShader = (): VertexShader | undefined => {
    const { sources, linked } = this;
    this.readPartner = true;
    return linked
      ? { source: sources.readVertexShader(linked), include: sources.resolver() }
      : sources.partnerOf(this.path);
  };

  fingerprint(aspect: Aspect): string {
    const { prepared, options, vertexShader } = this;
    return fingerprintOf(named(prepared.source, nameOf(this.path)), { ...options, vertexShader }, aspect);
  }

  compile(): Result {
    const { prepared, options, vertexShader } = this;
    const fileName = nameOf(this.path);
    if (prepared.language === 'wgsl' && !options.exports) return compileWgsl(prepared, { ...options, fileName });
    if (!this.linked) {
      const compiled = compile(prepared.source, { ...options, fileName, vertexShader });
      return { kind: 'stage', compiled, diagnostics: compiled.diagnostics };
    }
    const { stage: _, ...shared } = options;
    const stages = { vertex: (vertexShader() as VertexShader).source, fragment: named(prepared.source, fileName) };
    const program = compileProgram(stages, shared);
    return { kind: 'stage', compiled: program.fragment, vertex: program.vertex, diagnostics: program.diagnostics };
  }
}
