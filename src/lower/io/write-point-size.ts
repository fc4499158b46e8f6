/**
 * Sets the size of points in a vertex shader whose source has it fixed at one pixel. OpenGL ES and Vulkan leave the size
 * undefined unless the shader writes it.
 *
 *   =>   gl_PointSize = 1.0;
 */
import type { Module } from '../../ir/module.js';
import { F32 } from '../../ir/types.js';
import type { Pass } from '../../pass/pass.js';
import { findBuiltin, onEntry } from './io-to-temporaries.js';

export function writePointSize(module: Module): boolean {
  if (!module.conventions.unitPoints || module.stage !== 'vertex') return false;
  if (findBuiltin(module, 'output', 'pointSize')) return false;
  const { span } = module.entry;
  const size = module.addVariable('gl_PointSize', 'output', F32, { builtin: 'pointSize', referenced: true }, span);
  onEntry(module, span).store(size.pointer, module.number(F32, 1));
  return true;
}

export const WRITE_POINT_SIZE: Pass = { name: 'write-point-size', run: writePointSize };
