/** The front end for both GLSL and SPIR-V. It has its own file so that a bundle can leave out the SPIR-V reader. */
import { spirvToIr } from '../front/spirv/index.js';
import { warnOfUnusedCapabilities } from '../spirv/declared-capabilities.js';
import { OptionError } from './options.js';
import { type FrontEnd, isGlsl, readGlsl, zeroingFor } from './sources.js';

export const readAny: FrontEnd = (shaders, options, context) => {
  const [first] = shaders;
  if (shaders.every(isGlsl)) return readGlsl(shaders, options, context);
  if (isGlsl(first) || shaders.length > 1)
    throw new OptionError('a SPIR-V module must be the only shader of its stage');
  const module = spirvToIr(
    first.words,
    Object.assign({}, options, { fileName: first.name, zeroing: zeroingFor(options, context) }),
    context.diagnostics,
  );
  warnOfUnusedCapabilities(module, context.capabilities, context);
  return module;
};
