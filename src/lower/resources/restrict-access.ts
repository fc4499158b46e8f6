/**
 * Declares storage buffers and images with no more access than the code needs, since WebGPU allows much less of what
 * may be written: none in a vertex shader, and few formats that are read as well.
 *
 *   buffer In { uint i[]; };  … = i[0];   =>   readonly buffer In { uint i[]; };
 */
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import type { Type } from '../../ir/types.js';
import type { Context } from '../../target/context.js';
import { bindingKey, interfaceName } from '../../target/resources.js';
import { inlineTaking, pointsInto } from './retype.js';
import { variableUses } from './variable-uses.js';

const isStorageImage = (type: Type): boolean => type.kind === 'image' && type.usage === 'storage';

export function restrictAccess(modules: readonly Module[], context: Context): void {
  const earlier = new Map<string, Variable>();
  for (const module of modules) {
    for (const variable of restrictIn(module, context)) {
      const { decorations, span } = variable;
      const other = earlier.get(bindingKey(decorations));
      if (other?.decorations.readonly && !decorations.readonly && !module.variables.includes(other)) {
        const message = `in ${context.targetName}, one stage cannot write '${interfaceName(variable)}' while another reads it`;
        context.diagnostics.error(span, message, 'read a copy of it');
      }
      earlier.set(bindingKey(decorations), variable);
    }
  }
}

/** Gives those that the code uses. */
function restrictIn(module: Module, context: Context): Variable[] {
  const writable = module.variables.filter(({ space, type }) => space === 'storage' || isStorageImage(type));
  if (writable.length === 0) return [];
  inlineTaking(module, context, (type) => isStorageImage(type) || pointsInto('storage')(type));
  const uses = variableUses(module);
  for (const variable of writable) {
    const { decorations, space } = variable;
    const { reads = [], writes = [] } = uses.get(variable) ?? {};
    if (space === 'storage') {
      decorations.readonly = writes.length === 0;
    } else {
      const onlyMeasured = reads.length === 0 && writes.length === 0;
      decorations.readonly = onlyMeasured ? decorations.readonly || module.stage === 'vertex' : writes.length === 0;
      decorations.writeonly = reads.length === 0 && !decorations.readonly;
    }
  }
  return writable.filter((variable) => uses.has(variable));
}
