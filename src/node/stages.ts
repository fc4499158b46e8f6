/** Tells the stage of a GLSL shader from the name of its file. */
import { OptionError } from '../driver/options.js';
import type { Stage } from '../ir/interface.js';
import { extensionOf } from './files.js';

/** The extensions that glslang knows. They are also the short names of the stages in glslc's flags. */
export const GLSLANG_EXTENSIONS = new Map<string, Stage>([
  ['vert', 'vertex'],
  ['frag', 'fragment'],
  ['comp', 'compute'],
  ['geom', 'geometry'],
  ['tesc', 'tess_control'],
  ['tese', 'tess_evaluation'],
  ['task', 'task'],
  ['mesh', 'mesh'],
  ['rgen', 'ray_generation'],
  ['rchit', 'closest_hit'],
  ['rahit', 'any_hit'],
  ['rmiss', 'miss'],
  ['rint', 'intersection'],
  ['rcall', 'callable'],
]);

const STAGE_EXTENSIONS = new Map<string, Stage>([
  ...GLSLANG_EXTENSIONS,
  ['vs', 'vertex'],
  ['vsh', 'vertex'],
  ['fs', 'fragment'],
  ['fsh', 'fragment'],
]);

/** The stage that a file's extension names, which is `fragment` for both `water.frag` and `water.frag.glsl`. */
export function stageNamedBy(path: string): Stage | undefined {
  return STAGE_EXTENSIONS.get(extensionOf(path.replace(/\.glsl$/i, '')));
}

export function isShaderName(path: string): boolean {
  return stageNamedBy(path) !== undefined;
}

/**
 * WebGL projects often call their shaders `vertex.glsl` and `waterFrag.glsl`. A short word must start a word of the
 * name, since `invert.glsl` and `precompute.glsl` name no stage.
 */
const STAGE_WORDS: [ending: RegExp, stage: Stage][] = [
  [/(vertex|(?<![a-z])vert)\.glsl$/i, 'vertex'],
  [/(fragment|(?<![a-z])frag)\.glsl$/i, 'fragment'],
  [/(?<![a-z])compute\.glsl$/i, 'compute'],
];

function stageInWords(path: string): Stage | undefined {
  const words = path.replace(/(?<=[a-z])[A-Z]/g, ' $&');
  return STAGE_WORDS.find(([ending]) => ending.test(words))?.[1];
}

/** Finds a shader's stage from its file name. Failing that, Shadertoy's `mainImage` makes it a fragment shader. */
export function stageImpliedBy(path: string, text = ''): Stage | undefined {
  return stageNamedBy(path) ?? stageInWords(path) ?? (/\bmainImage\b/.test(text) ? 'fragment' : undefined);
}

export function isVertexShaderName(path: string): boolean {
  return stageImpliedBy(path) === 'vertex';
}

export function stageOf(path: string, text = ''): Stage {
  const stage = stageImpliedBy(path, text);
  if (!stage)
    throw new OptionError(`cannot tell the stage of ${path} from its name: pass --stage, or --exports for a library`);
  return stage;
}
