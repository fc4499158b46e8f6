/** Checks a shader against the rules of its own language, without compiling it for any target. */
import { checkGlsl } from '../front/glsl/index.js';
import { preprocessFragment } from '../front/glsl/shadertoy.js';
import { spirvToIr } from '../front/spirv/index.js';
import { checkWgsl, checkWgslPipeline } from '../front/wgsl/index.js';
import { CompileError, type Diagnostic, Diagnostics } from '../source/diagnostics.js';
import { languageOf } from './language.js';
import type { CompileOptions, Language } from './options.js';
import { parseValidModule } from './read-ir.js';
import { glslStage, isText, named, type ShaderSource, type TextSource } from './sources.js';
import { glslOptionsForTarget } from './targets.js';

type Checker = (source: TextSource, options: CompileOptions, diagnostics: Diagnostics) => void;

const CHECKERS: Record<Language, Checker> = {
  glsl(source, options, diagnostics) {
    const stage = glslStage(options);
    const read = stage === 'fragment' ? preprocessFragment : undefined;
    checkGlsl(source, { ...glslOptionsForTarget(options), stage }, diagnostics, read);
  },
  wgsl(source, options, diagnostics) {
    (options.specialization ? checkWgslPipeline : checkWgsl)(source, options, diagnostics);
  },
  ir: (source, _, diagnostics) => parseValidModule(source, diagnostics),
};

export function checkShader(given: ShaderSource, options: CompileOptions): Diagnostic[] {
  const source = named(given, options.fileName ?? 'shader');
  const diagnostics = new Diagnostics();
  try {
    if (isText(source)) CHECKERS[languageOf(source, options.language)](source, options, diagnostics);
    else if ('words' in source) spirvToIr(source.words, { ...options, fileName: source.name }, diagnostics);
  } catch (error) {
    if (error instanceof CompileError) return error.diagnostics;
    throw error;
  }
  return diagnostics.list;
}
