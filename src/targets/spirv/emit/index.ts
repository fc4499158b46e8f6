/** The SPIR-V emitter, for Vulkan. It only writes: `legalize` has removed whatever SPIR-V cannot express. */

import { resourceKind } from '../../../interface/resources.js';
import type { Module } from '../../../ir/module.js';
import { F16, I8, I16, type ScalarType, U8, U16 } from '../../../ir/types.js';
import { SpvCapability } from '../../../spirv/enums.generated.js';
import type { Context } from '../../target.js';
import { type SpirvOptions, spirvMinor } from '../options.js';
import { Code } from './code.js';
import { FunctionWriter } from './control-flow.js';
import { requireStage, writeEntryPoint } from './entry-point.js';
import { overrideId } from './overrides.js';
import { Sections, VersionTooLow } from './sections.js';
import { TooLarge } from './words.js';

export function emitSpirv(module: Module, options: SpirvOptions, context: Context): Uint32Array {
  const code = new Code(module, new Sections(spirvMinor(options), Boolean(options.debug)), context, overrideId);
  try {
    return writeModule(code, options);
  } catch (error) {
    if (error instanceof VersionTooLow) {
      if (options.spirv === undefined && options.vulkan !== '1.0')
        return emitSpirv(module, { ...options, spirv: '1.4' }, context);
      code.span ||= module.span;
      return code.refuse(`has no ${error.message}`, 'it needs SPIR-V 1.4 or later');
    }
    if (!(error instanceof TooLarge)) throw error;
    return code.refuse(error.message);
  }
}

function writeModule(code: Code, { debug, preserveBindings }: SpirvOptions): Uint32Array {
  const { module, sections } = code;
  if (module.modes.vulkanMemoryModel) sections.useVulkanModel();
  // This comes first, since it may raise the version.
  requireStage(code);
  for (const value of module.overrides.values()) code.id(value);
  const writer = new FunctionWriter(code, debug === true);
  for (const fn of module.functions) writer.write(fn);
  if (preserveBindings) declareResources(code);
  writeEntryPoint(code);
  if (code.types.hasNarrow) requireNarrowTypes(code);
  return sections.assemble();
}

/** A storage capability also allows conversions, but a value may be narrowed and widened again, and never be stored. */
function requireNarrowTypes({ needs, sections, types }: Code): void {
  const stores8 = needs.has('storage8') || sections.has(SpvCapability.StorageBuffer8BitAccess);
  const stores16 = needs.has('storage16') || sections.has(SpvCapability.StorageBuffer16BitAccess);
  const declares = (...scalars: ScalarType[]): boolean => scalars.some((scalar) => types.isDeclared(scalar));
  if (needs.has('int8') || (declares(I8, U8) && !stores8)) sections.require(SpvCapability.Int8);
  if (needs.has('int16') || (declares(I16, U16) && !stores16)) sections.require(SpvCapability.Int16);
  if (needs.has('float16') || (declares(F16) && !stores16)) sections.require(SpvCapability.Float16);
}

/** Declares the resources that no code has asked for. An entry point may list only one block of push constants. */
function declareResources({ module, variables }: Code): void {
  const pushed = module.variables.filter(({ space }) => space === 'push');
  for (const variable of module.variables)
    if (variable.space === 'push' ? pushed.length === 1 : resourceKind(variable)) variables.get(variable);
}
