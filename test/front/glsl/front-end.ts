import { type GlslOptions, glslToIr } from '../../../src/front/glsl/index.js';
import type { Module } from '../../../src/ir/module.js';
import { validate } from '../../../src/ir/validate.js';
import { CompileError, Diagnostics } from '../../../src/source/diagnostics.js';

/** The validated IR of one or more fragment shaders, unless the options give another stage. */
export function build(texts: string | string[], options: Partial<GlslOptions> = {}): Module {
  const sources = [texts].flat().map((text, i) => ({ name: `s${i}`, text }));
  const module = glslToIr(sources, { stage: 'fragment', ...options }, new Diagnostics());
  validate(module);
  return module;
}

/** Each error as `file:line:column message`. */
export function errorsOf(texts: string | string[], options: Partial<GlslOptions> = {}): string[] {
  try {
    build(texts, options);
    return [];
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const errors = error.diagnostics.filter(({ severity }) => severity === 'error');
    return errors.map(({ file, line, column, message }) => `${file}:${line}:${column} ${message}`);
  }
}

/** What a constant expression folds to. */
export function folded(type: string, expression: string, before = '', options: Partial<GlslOptions> = {}): unknown {
  const { variables } = build(`#version 450\n${before}\n${type} result = ${expression};\nvoid main() {}`, options);
  return variables.find(({ name }) => name === 'result')?.initializer?.value;
}
