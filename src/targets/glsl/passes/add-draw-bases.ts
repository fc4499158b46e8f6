/**
 * Adds a draw's base vertex and base instance to the indices of a shader that cannot ask for them itself. WebGL's draws
 * have neither, so the application moves its attribute pointers instead, and puts the bases in uniforms.
 *
 *   vertex_index     =>   gl_VertexID + gl_BaseVertex
 *   instance_index   =>   gl_InstanceID + gl_BaseInstance
 *
 * The base instance is only declared here. `lower-instance-id` then adds it, as it does for any shader that has it.
 */
import type { Module } from '../../../ir/module.js';
import { Op } from '../../../ir/op.js';
import { adjustInput, builtinVariable, findBuiltin, readBuiltin } from '../../../lower/io/io-to-temporaries.js';
import type { Pass } from '../../../pass/pass.js';

export function addDrawBases(module: Module): boolean {
  if (!module.conventions.hiddenBases) return false;
  const vertex = findBuiltin(module, 'input', 'vertexIndex');
  const instance = findBuiltin(module, 'input', 'instanceIndex');
  if (vertex) adjustInput(module, vertex, (b, index) => b.op(Op.add, index, readBuiltin(b, 'baseVertex')));
  if (instance) builtinVariable(module, 'input', 'baseInstance');
  return (vertex ?? instance) !== undefined;
}

export const ADD_DRAW_BASES: Pass = { name: 'add-draw-bases', run: addDrawBases };
