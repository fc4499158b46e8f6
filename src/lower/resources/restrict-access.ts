/**
 * Declares storage buffers and images with no more access than the code needs, since WebGPU allows much less of what
 * may be written: none in a vertex shader, and few formats that are read as well.
 *
 *   buffer In { uint i[]; };  … = i[0];   =>   readonly buffer In { uint i[]; };
 */
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import type { Context } from '../../target/context.js';
import { bindingKey, interfaceName, isStorageImage } from '../../target/resources.js';
import { inlineTaking, pointsInto } from './retype.js';
import { variableUses } from './variable-uses.js';

const isWritable = ({ space, type }: Variable): boolean => space === 'storage' || isStorageImage(type);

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
  for (const variable of writable) {
    const { decorations, space } = variable;
    const { readsTexels = false, writes = [] } = uses.get(variable) ?? {};
    const isReadEarlier = read.size > 0 && read.has(bindingKey(decorations));
    if (isReadEarlier && writes.length > 0) {
      const message = `in ${context.targetName}, one stage cannot write '${interfaceName(variable)}' while another reads it`;
      context.diagnostics.error(variable.span, message, 'read a copy of it');
    }
    // An image that is only measured could have either access.
    const mayRead =
      space === 'storage' || readsTexels || decorations.readonly || module.stage === 'vertex' || isReadEarlier;
    decorations.readonly = mayRead && writes.length === 0;
    if (space !== 'storage') decorations.writeonly = !readsTexels && !decorations.readonly;
  }
  return writable.filter((variable) => uses.has(variable));
}
