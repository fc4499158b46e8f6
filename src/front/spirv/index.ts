/**
 * The SPIR-V front end. A survey checks the framing and notes names and decorations, the declarations are read in
 * order, and then each function that the entry point reaches is read straight into regions.
 */
import { type Api, type ApiChoice, betterChoice, CONVENTIONS, choiceOfDialect } from '../../ir/conventions.js';
import type { Stage } from '../../ir/interface.js';
import { Module } from '../../ir/module.js';
import type { Diagnostics } from '../../source/diagnostics.js';
import type { Specialization } from '../shared/specialization.js';
import type { Zeroing } from '../shared/unset-variables.js';
import { apiOf } from './api.js';
import { Binary, Unsupported } from './binary.js';
import { readDeclarations } from './declarations.js';
import { readEntryPoint } from './entry-point.js';
import { checkModes } from './execution-modes.js';
import { FunctionReader } from './functions.js';
import { Reader } from './reader.js';
import { Survey } from './survey.js';
import { zeroVariables } from './zero-variables.js';

export interface SpirvOptions {
  /** `stage` and `entryPoint` must together select one entry point. Either may be left out. */
  stage?: Stage;
  entryPoint?: string;
  /** Values for specialization constants. Constants that are not listed stay open. */
  specialization?: Specialization;
  fileName?: string;
  /** Which uninitialized variables start at zero. The default is `none`. */
  zeroing?: Zeroing;
  /** The API that the module is for. Left out, the module's own declarations tell. */
  dialect?: Api | 'es';
  /** The target has no groups of devices, so the index of the device is 0. */
  hasOneDevice?: boolean;
  /** The API to assume if the declarations give no stronger evidence. */
  apiChoice?: ApiChoice;
}

/** Reads one entry point of a SPIR-V module. Throws a `CompileError` at the first error. */
export function spirvToIr(words: Uint32Array | Uint8Array, options: SpirvOptions, diagnostics: Diagnostics): Module {
  const binary = new Binary(words, options.fileName ?? 'shader', diagnostics);
  try {
    return readModule(binary, options);
  } catch (error) {
    if (error instanceof Unsupported) binary.fail(error.message, error.hint);
    throw error;
  }
}

function readModule(binary: Binary, options: SpirvOptions): Module {
  const { specialization = {}, dialect, apiChoice, zeroing = 'none' } = options;
  const survey = new Survey(binary);
  const entry = readEntryPoint(binary, survey, options);
  const module = new Module();
  module.addEntryPoint(entry.stage, survey.hasVulkanModel ? { vulkanMemoryModel: true } : {});
  module.mayUseExtensions = survey.hasExtendedCode;
  for (const at of survey.capabilities) {
    binary.seek(at);
    module.declaredCapabilities.set(binary.word(1), binary.span);
  }
  const r = new Reader(binary, survey, module, zeroing);
  r.hasOneDevice = options.hasOneDevice ?? false;
  const variables = readDeclarations(r, entry, specialization);
  binary.seek(entry.at);
  module.entryPoint.fn = new FunctionReader(r).read(entry.id);
  module.entry.name = entry.name;
  module.apiChoice = choiceOfDialect(dialect) ?? betterChoice(apiOf(module), apiChoice);
  module.conventions = CONVENTIONS[module.apiChoice.api];
  variables.finish();
  binary.seek(entry.at);
  checkModes(r);
  zeroVariables(module, zeroing, (type) => r.zero(type));
  return module;
}
