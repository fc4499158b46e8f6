/** The front end for every language. It has its own file so that a bundle can leave out the readers that it does not use. */

import { VULKAN_EXTENSIONS } from '../front/glsl/vulkan/index.js';
import { frontEndOf, readSpirv, readWgsl } from './front-ends.js';
import { languageOf } from './language.js';
import { type Language, OptionError } from './options.js';
import { copyModule, readIrText } from './read-ir.js';
import { type FrontEnd, isText, readGlsl } from './sources.js';

const TEXT_READERS: Record<Language, FrontEnd> = {
  glsl: (shaders, options, context) => readGlsl(shaders, options, context, VULKAN_EXTENSIONS),
  wgsl: readWgsl,
  ir: readIrText,
};

const readByLanguage: FrontEnd = (shaders, options, context) => {
  const [first] = shaders;
  if (isText(first) && shaders.every(isText))
    return TEXT_READERS[languageOf(first, options.language)](shaders, options, context);
  if (isText(first) || shaders.length > 1)
    throw new OptionError('a SPIR-V or IR module must be the only shader of its stage');
  return 'module' in first ? copyModule(first.module, options, context) : readSpirv(shaders, options, context);
};

export const readAny: FrontEnd = /* @__PURE__ */ frontEndOf(readByLanguage);
