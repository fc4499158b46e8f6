/**
 * The SPIR-V front end. A survey checks the framing and notes names and decorations, the declarations are read in order,
 * and then each function that the entry point reaches is read straight into regions.
 */
import type { Stage } from '../../ir/interface.js';
import { Module } from '../../ir/module.js';
import type { Diagnostics } from '../../source/diagnostics.js';
import type { Specialization } from '../shared/specialization.js';
import { Binary, Unsupported } from './binary.js';
import { readDeclarations } from './declarations.js';
import { chooseEntryPoint } from './entry-point.js';
import { FunctionReader } from './functions.js';
import { Reader } from './reader.js';
import { Survey } from './survey.js';

export interface SpirvOptions {
  /** With `entryPoint`, it must leave one entry point. Either may be left out. */
  stage?: Stage;
  entryPoint?: string;
  /** Those left out stay open. */
  specialization?: Specialization;
  fileName?: string;
}

/** Throws a `CompileError` at the first fault. */
export function spirvToIr(words: Uint32Array | Uint8Array, options: SpirvOptions, diagnostics: Diagnostics): Module {
  const binary = new Binary(words, options.fileName ?? 'shader', diagnostics);
  try {
    return readModule(binary, options);
  } catch (error) {
    if (error instanceof Unsupported) binary.fail(error.message, error.hint);
    throw error;
  }
}

function readModule(binary: Binary, { stage, entryPoint, specialization = {} }: SpirvOptions): Module {
  const survey = new Survey(binary);
  const entry = chooseEntryPoint(binary, survey, stage, entryPoint);
  const module = new Module(entry.stage);
  for (const at of survey.capabilities) {
    binary.seek(at);
    module.declaredCapabilities.set(binary.word(1), binary.span);
  }
  const r = new Reader(binary, survey, module);
  const variables = readDeclarations(r, entry, specialization);
  binary.seek(entry.at);
  module.entry = new FunctionReader(r).read(entry.id);
  module.entry.name = entry.name;
  variables.finish();
  return module;
}
