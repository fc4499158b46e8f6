/** The front end for every language. It has its own file so that a bundle can leave out all readers but GLSL's. */

import { checkVulkanFeatures, declaresVulkanFeature } from '../features/vulkan-needs.js';
import { VULKAN_EXTENSIONS } from '../front/glsl/vulkan/index.js';
import { spirvToIr } from '../front/spirv/index.js';
import { type WgslOptions, wgslToIr } from '../front/wgsl/index.js';
import { SourceFile } from '../source/files.js';
import { warnOfUnusedCapabilities } from '../spirv/declared-capabilities.js';
import { expandBallots } from './expand-ballots.js';
import { expandIntegerDots } from './expand-integer-dots.js';
import { languageOf } from './language.js';
import { selectCode } from './legalize.js';
import { type Language, OptionError } from './options.js';
import { copyModule, readIrText } from './read-ir.js';
import { type FrontEnd, isGlsl, readGlsl, zeroingFor } from './sources.js';

const readWgsl: FrontEnd = (shaders, options, { target, diagnostics, program }) => {
  const [source] = shaders;
  if (!isGlsl(source) || shaders.length > 1)
    throw new OptionError('a WGSL module must be the only shader of its stage');
  const settings: WgslOptions = {
    stage: options.stage,
    entryPoint: source.entryPoint ?? options.entryPoint,
    specialization: options.specialization,
    runsAtOnce: options.runsAtOnce,
    keepsLocals: options.keepsLocals,
    allFunctions: options.exports !== undefined,
    bareBuffers: target.frontEnd?.takesBareBuffers,
    intrinsics: target.frontEnd?.servesAnyTarget ? undefined : target.intrinsics,
    origins: source.origins ?? options.origins,
    isStage: program,
  };
  return Object.assign(wgslToIr(source, settings, diagnostics), { mayUseExtensions: false });
};

const TEXT_READERS: Record<Language, FrontEnd> = {
  glsl: (shaders, options, context) => readGlsl(shaders, options, context, VULKAN_EXTENSIONS),
  wgsl: readWgsl,
  ir: readIrText,
};

const readByLanguage: FrontEnd = (shaders, options, context) => {
  const [first] = shaders;
  if (isGlsl(first) && shaders.every(isGlsl))
    return TEXT_READERS[languageOf(first, options.language)](shaders, options, context);
  if (isGlsl(first) || shaders.length > 1)
    throw new OptionError('a SPIR-V or IR module must be the only shader of its stage');
  if ('module' in first) return copyModule(first.module, options, context);
  const module = spirvToIr(
    first.words,
    Object.assign({}, options, {
      fileName: first.name,
      zeroing: zeroingFor(options, context),
      hasOneDevice: !context.capabilities.deviceGroups,
    }),
    context.diagnostics,
  );
  module.mayUseExtensions ||= declaresVulkanFeature(module);
  warnOfUnusedCapabilities(module, context.capabilities, context);
  return module;
};

const read: FrontEnd = (shaders, options, context) => {
  const module = readByLanguage(shaders, options, context);
  expandBallots(module, context);
  expandIntegerDots(module, context.capabilities);
  checkVulkanFeatures(module, context.capabilities, context);
  return module;
};

/** Reads a stage, and notes which texts are its own, since the stages of a program share one list of files. */
const readWithTexts: FrontEnd = (shaders, options, context) => {
  const { files } = context.diagnostics.sources;
  const start = files.length;
  const module = read(shaders, options, context);
  const [first] = shaders;
  const language = isGlsl(first) ? languageOf(first, options.language) : undefined;
  // A WGSL text that an earlier stage came from is not added again.
  const own = files.length > start ? files.slice(start) : files;
  module.wording.texts = own
    .filter((file) => file instanceof SourceFile)
    .map((file) => ({ file, isWgsl: (language ?? languageOf(file)) === 'wgsl' }));
  return module;
};

export const readAny: FrontEnd = /* @__PURE__ */ Object.assign(readWithTexts, { select: selectCode });
