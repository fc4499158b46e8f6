/** The SPIR-V emitter, for Vulkan. It only writes: `legalize` has removed whatever SPIR-V cannot express. */
import type { Module } from '../../../ir/module.js';
import { F16 } from '../../../ir/types.js';
import { SpvCapability } from '../../../spirv/enums.generated.js';
import type { Context } from '../../target.js';
import type { SpirvOptions, VulkanVersion } from '../options.js';
import { Code } from './code.js';
import { FunctionWriter } from './control-flow.js';
import { writeEntryPoint } from './entry-point.js';
import { overrideId } from './overrides.js';
import { Sections } from './sections.js';
import { TooLarge } from './words.js';

/** The latest SPIR-V, 1.`minor`, that every device of a Vulkan version takes. */
const SPIRV_MINORS: Record<VulkanVersion, number> = { '1.0': 0, '1.1': 3, '1.2': 5, '1.3': 6, '1.4': 6 };

export function emitSpirv(module: Module, { vulkan, debug }: Required<SpirvOptions>, context: Context): Uint32Array {
  const code = new Code(module, new Sections(SPIRV_MINORS[vulkan], debug !== false), context, overrideId);
  try {
    return writeModule(code, debug === true);
  } catch (error) {
    if (!(error instanceof TooLarge)) throw error;
    return code.refuse(error.message);
  }
}

function writeModule(code: Code, keepsLines: boolean): Uint32Array {
  const { module, sections } = code;
  for (const value of module.overrides.values()) code.id(value);
  const writer = new FunctionWriter(code, keepsLines);
  for (const fn of module.functions) writer.write(fn);
  writeEntryPoint(code);
  if (code.types.hasNarrow) {
    const { needs } = code;
    if (needs.has('int8')) sections.require(SpvCapability.Int8);
    if (needs.has('int16')) sections.require(SpvCapability.Int16);
    // A storage capability also allows conversions, but a value may be rounded to 16 bits and never be stored.
    const isOnlyConverted = code.types.isDeclared(F16) && !needs.has('storage16');
    if (needs.has('float16') || isOnlyConverted) sections.require(SpvCapability.Float16);
  }
  return sections.assemble();
}
