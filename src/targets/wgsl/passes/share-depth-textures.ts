/**
 * Makes a texture or sampler a depth one in every stage if it is one in any, because a resource that stages share has
 * one entry in the bind group layout. The pass runs after `infer-depth-textures`.
 *
 *   uniform texture2D map  ||  uniform texture_depth_2d map   =>   uniform texture_depth_2d map  ||  the same
 */
import { bindingKey } from '../../../interface/resources.js';
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import { isHandle } from '../../../ir/type-queries.js';
import { COMPARISON_SAMPLER } from '../../../ir/types.js';
import { functionsTaking, inlineRequired } from '../../../lower/inline-required.js';
import type { ProgramPass, Reporter } from '../../../pass/pass.js';
import { holdDepths, settleTypes } from './infer-depth-textures.js';

const forDepths = ({ type }: Variable): boolean => type === COMPARISON_SAMPLER || (type.kind === 'image' && type.depth);
const identity = ({ name, decorations }: Variable): string => `${name} ${bindingKey(decorations)}`;

/** The textures and samplers of `module` that another stage uses for depths and this one does not. */
function outOfStep(module: Module, program: readonly Module[]): Variable[] {
  if (program.length === 1) return [];
  const shared = new Set(program.flatMap(({ variables }) => variables.filter(forDepths).map(identity)));
  return module.variables.filter((own) => isHandle(own.type) && !forDepths(own) && shared.has(identity(own)));
}

export function shareDepthTextures(modules: readonly Module[], _: unknown, report: Reporter): boolean {
  let changed = false;
  for (const module of modules) {
    const handles = outOfStep(module, modules);
    if (handles.length === 0) continue;
    for (const { pointer, type } of handles) if (type.kind === 'image') holdDepths(pointer);
    settleTypes(module, new Map(handles.map(({ pointer }) => [pointer, true])), report);
    changed ||= handles.some(forDepths);
  }
  return changed;
}

export const SHARE_DEPTH_TEXTURES: ProgramPass = {
  name: 'share-depth-textures',
  requires: inlineRequired((module, _, program) =>
    outOfStep(module, program).length > 0 ? functionsTaking(module, isHandle) : [],
  ),
  runOnProgram: shareDepthTextures,
};
