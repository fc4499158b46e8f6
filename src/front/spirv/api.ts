/** Tells whether a module was made for OpenGL or for Vulkan, which its header does not say. */

import { type ApiChoice, NO_HINT, ONLY_IN } from '../../ir/conventions.js';
import { isVulkanOnly } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import { containsType, isHandle } from '../../ir/type-queries.js';

function isOpenGlOnly({ space, type, decorations }: Variable): boolean {
  if (space === 'uniform') return !decorations.layout && !containsType(type, isHandle);
  return space === 'counter' || decorations.builtin === 'instanceId';
}

function isVulkanVariable({ space, decorations: { builtin, set = 0 } }: Variable): boolean {
  return space === 'push' || builtin === 'instanceIndex' || set > 0;
}

export function apiOf({ stage, modes, variables }: Module): ApiChoice {
  if (modes.originLowerLeft || modes.pixelCenterInteger || variables.some(isOpenGlOnly)) return ONLY_IN.opengl;
  return isVulkanOnly(stage) || variables.some(isVulkanVariable) ? ONLY_IN.vulkan : NO_HINT;
}
