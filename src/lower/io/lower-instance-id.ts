/**
 * Computes the instance number that the target lacks from the one that it has.
 *
 *   gl_InstanceID      =>   gl_InstanceIndex - gl_BaseInstance
 *   gl_InstanceIndex   =>   gl_InstanceID + gl_BaseInstance
 */
import type { Module } from '../../ir/module.js';
import { Op } from '../../ir/op.js';
import type { Pass } from '../../pass/pass.js';
import { builtinVariable, computeInput, findBuiltin } from './io-to-temporaries.js';

export interface InstanceOptions {
  /** Where the target starts to count the instances of a draw. */
  readonly countsFrom: 'base' | 'zero';
  /** Whether draws may have a base instance. Few do, so by default the base is applied only if the shader reads it. */
  readonly baseInstance?: boolean;
}

export function lowerInstanceId(module: Module, { countsFrom, baseInstance }: InstanceOptions): boolean {
  const fromBase = countsFrom === 'base';
  const lacking = findBuiltin(module, 'input', fromBase ? 'instanceId' : 'instanceIndex');
  if (!lacking) return false;
  const base = (baseInstance ? builtinVariable : findBuiltin)(module, 'input', 'baseInstance');
  const { pointer } = builtinVariable(module, 'input', fromBase ? 'instanceIndex' : 'instanceId');
  computeInput(module, lacking, (b) =>
    base ? b.op(fromBase ? Op.sub : Op.add, b.load(pointer), b.load(base.pointer)) : b.load(pointer),
  );
  return true;
}

export const LOWER_INSTANCE_ID: Pass<InstanceOptions> = { name: 'lower-instance-id', run: lowerInstanceId };
