/** The front end for either language. It stands apart so that an entry of the package can do without SPIR-V's. */
import { spirvToIr } from './front/spirv/index.js';
import { OptionError } from './options.js';
import { type FrontEnd, isGlsl, readGlsl } from './sources.js';

export const readAny: FrontEnd = (shaders, options, diagnostics) => {
  const [first] = shaders;
  if (shaders.every(isGlsl)) return readGlsl(shaders, options, diagnostics);
  if (isGlsl(first) || shaders.length > 1)
    throw new OptionError('a SPIR-V module must be the only shader of its stage');
  return spirvToIr(first.words, { ...options, fileName: first.name }, diagnostics);
};
