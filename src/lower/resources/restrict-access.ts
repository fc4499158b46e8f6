/**
 * Narrows the access of storage buffers and images where WebGPU cannot take what the author declared.
 *
 *   in a vertex shader:   buffer In { uint i[]; };  … = i[0];   =>   readonly buffer In { uint i[]; };
 *
 * Elsewhere the access stays, since WebGPU refuses one buffer as read-only at one binding and writable at another, and
 * applications bind ranges of one buffer so. It is narrowed to what the code needs:
 *
 * - in a vertex shader, which may write nothing, and for what a fragment shader shares with it;
 * - in a fragment shader that writes nothing, which may share its resources with a vertex shader that is compiled apart;
 * - for an image of a format that core WebGPU cannot both read and write.
 */

import { variableUses } from '../../analysis/variable-uses.js';
import { bindingKey, interfaceName, isStorageImage } from '../../interface/resources.js';
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import type { ProgramPass } from '../../pass/pass.js';
import type { Context } from '../../target/context.js';
import { storageFormat } from '../../target/formats.js';
import { inlineTaking, pointsInto } from './retype.js';

const isWritable = ({ space, type }: Variable): boolean => space === 'storage' || isStorageImage(type);

function allowsAnyAccess({ type, decorations }: Variable): boolean {
  if (type.kind !== 'image') return !isStorageImage(type);
  return storageFormat(type.format)?.readWriteTier === 0 && !decorations.readonly && !decorations.writeonly;
}

export function restrictAccess(modules: readonly Module[], context: Context): void {
  /** By `bindingKey`, what the stages so far use and cannot write. */
  const read = new Set<string>();
  for (const module of modules) {
    if (!module.variables.some(isWritable)) continue;
    const used = restrictIn(module, read, context);
    if (module === modules.at(-1)) return;
    for (const { decorations } of used) if (decorations.readonly) read.add(bindingKey(decorations));
  }
}

/** Gives those that the code uses. */
function restrictIn(module: Module, read: ReadonlySet<string>, context: Context): Variable[] {
  const writable = module.variables.filter(isWritable);
  inlineTaking(module, context, (type) => isStorageImage(type) || pointsInto('storage')(type));
  const uses = variableUses(module);
  const isWritten = (variable: Variable): boolean => Boolean(uses.get(variable)?.writes.length);
  const mayKeep = module.stage === 'compute' || (module.stage === 'fragment' && writable.some(isWritten));
  for (const variable of writable) {
    const { decorations, space } = variable;
    const { readsTexels = false, writes = [] } = uses.get(variable) ?? {};
    const isReadEarlier = read.size > 0 && read.has(bindingKey(decorations));
    if (isReadEarlier && writes.length > 0) {
      const message = `in ${context.targetName}, one stage cannot write '${interfaceName(variable)}' while another reads it`;
      context.diagnostics.error(variable.span, message, 'read a copy of it');
    }
    if (mayKeep && !isReadEarlier && allowsAnyAccess(variable)) continue;
    // An image that is only measured could have either access.
    const mayRead =
      space === 'storage' || readsTexels || decorations.readonly || module.stage === 'vertex' || isReadEarlier;
    decorations.readonly = mayRead && writes.length === 0;
    if (space !== 'storage') decorations.writeonly = !readsTexels && !decorations.readonly;
  }
  return writable.filter((variable) => uses.has(variable));
}

export const RESTRICT_ACCESS: ProgramPass<Context> = { name: 'restrict-access', runOnProgram: restrictAccess };
