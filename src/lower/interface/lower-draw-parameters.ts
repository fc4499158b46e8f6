/**
 * Takes the parameters of a draw from loose uniforms of the same names, which are 0 until the application sets them.
 *
 *   gl_BaseVertex   =>   uniform int gl_BaseVertex;        gl_InstanceID   =>   gl_InstanceIndex - gl_BaseInstance
 *
 * Few draws have a base instance, so it is subtracted only if the shader or the option `baseInstance` speaks of one.
 */
import type { Builtin } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import { Op } from '../../ir/op.js';
import type { Context } from '../../target/context.js';
import { retype } from '../resources/retype.js';
import { builtinVariable, computeInput, findBuiltin } from './stand-ins.js';

const UNIFORM_NAMES: Partial<Record<Builtin, string>> = {
  baseVertex: 'gl_BaseVertex',
  baseInstance: 'gl_BaseInstance',
  drawIndex: 'gl_DrawID',
};

export function lowerInstanceId(module: Module, { baseInstance }: Context): void {
  const instance = findBuiltin(module, 'input', 'instanceId');
  if (instance) {
    const base = (baseInstance ? builtinVariable : findBuiltin)(module, 'input', 'baseInstance');
    const index = builtinVariable(module, 'input', 'instanceIndex');
    computeInput(module, instance, (b) =>
      base ? b.op(Op.sub, b.load(index.pointer), b.load(base.pointer)) : b.load(index.pointer),
    );
  }
}

export function lowerDrawParameters(module: Module, context: Context): void {
  lowerInstanceId(module, context);
  for (const variable of module.variables) {
    const name = variable.decorations.builtin && UNIFORM_NAMES[variable.decorations.builtin];
    if (!name) continue;
    retype(variable.pointer, 'uniform');
    variable.pointer.name = name;
    variable.decorations = {};
  }
}
