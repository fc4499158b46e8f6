/**
 * Gathers a program's loose uniforms into one std140 block, in the order declared.
 *
 *   uniform float time; uniform vec3 tint;   =>   layout(std140) uniform Uniforms { float time; vec3 tint; } uniforms;
 */

import { isLooseUniform, LOOSE_BLOCK } from '../../interface/resources.js';
import { layoutOf, structLayout } from '../../ir/layout.js';
import type { Module } from '../../ir/module.js';
import type { ProgramPass } from '../../pass/pass.js';
import { type Block, distinctVariables, moveIntoBlock } from './build-block.js';

export function buildDefaultUniformBlock(modules: readonly Module[]): boolean {
  if (!modules.some(({ variables }) => variables.some(isLooseUniform))) return false;
  // A framebuffer has one sample until the application says otherwise.
  for (const module of modules)
    for (const variable of module.variables)
      if (variable.decorations.predeclared === 'numSamples') variable.initializer = module.number(variable.type, 1);
  const members = distinctVariables(modules, isLooseUniform);
  const memberLayouts = members.map(({ type }) => ({ layout: layoutOf(type, 'std140') }));
  const layout = structLayout(memberLayouts, 'std140');
  const decorations = { block: LOOSE_BLOCK, gathers: 'uniforms', layout } as const;
  const block: Block = { name: 'uniforms', typeName: 'Uniforms', space: 'uniform', decorations, members };
  for (const module of modules) moveIntoBlock(module, module.variables.filter(isLooseUniform), block);
  return true;
}

export const BUILD_DEFAULT_UNIFORM_BLOCK: ProgramPass = {
  name: 'build-default-uniform-block',
  runOnProgram: buildDefaultUniformBlock,
};
