/** The readers of WGSL and SPIR-V, and what a reader needs to become a whole front end. */

import { checkVulkanFeatures, declaresVulkanFeature } from '../features/vulkan-needs.js';
import { spirvToIr } from '../front/spirv/index.js';
import { type WgslOptions, wgslToIr } from '../front/wgsl/index.js';
import { SourceFile } from '../source/files.js';
import { warnOfUnusedCapabilities } from '../spirv/declared-capabilities.js';
import { expandBallots } from './expand-ballots.js';
import { expandIntegerDots } from './expand-integer-dots.js';
import { languageOf } from './language.js';
import { selectCode } from './legalize.js';
import { OptionError } from './options.js';
import { type FrontEnd, isText, zeroingFor } from './sources.js';

export const readWgsl: FrontEnd = (shaders, options, { target, diagnostics, program }) => {
  const [source] = shaders;
  if (!isText(source) || shaders.length > 1)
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

export const readSpirv: FrontEnd = (shaders, options, context) => {
  const [first] = shaders;
  if (!('words' in first) || shaders.length > 1)
    throw new OptionError('a SPIR-V module must be the only shader of its stage');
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

/**
 * Adds what all languages share to a reader. The result takes libraries and modules with several entry points, and
 * notes which texts are a stage's own, since the stages of a program share one list of files.
 */
export function frontEndOf(read: FrontEnd): FrontEnd {
  const frontEnd: FrontEnd = (shaders, options, context) => {
    const { files } = context.diagnostics.sources;
    const start = files.length;
    const module = read(shaders, options, context);
    expandBallots(module, context);
    expandIntegerDots(module, context.capabilities);
    checkVulkanFeatures(module, context.capabilities, context);
    const [first] = shaders;
    const language = isText(first) ? languageOf(first, options.language) : undefined;
    // A WGSL text that an earlier stage came from is not added again.
    const own = files.length > start ? files.slice(start) : files;
    module.wording.texts = own
      .filter((file) => file instanceof SourceFile)
      .map((file) => ({ file, isWgsl: (language ?? languageOf(file)) === 'wgsl' }));
    return module;
  };

  return Object.assign(frontEnd, { select: selectCode });
}
