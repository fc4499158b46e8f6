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

const isWritable = ({ space, type }: Variable): boolean => space === 'storage' || isStorageImage(type);

export function restrictAccess(modules: readonly Module[], context: Context): void {
  const restricted = modules.map((module) => (module.variables.some(isWritable) ? restrictIn(module, context) : []));
  if (restricted.length > 1) checkSharing(restricted[0], restricted.slice(1).flat(), context);
}

function checkSharing(first: readonly Variable[], later: readonly Variable[], context: Context): void {
  const read = new Set(
    first.filter(({ decorations }) => decorations.readonly).map(({ decorations }) => bindingKey(decorations)),
  );
  for (const variable of later) {
    if (variable.decorations.readonly || !read.has(bindingKey(variable.decorations))) continue;
    const message = `in ${context.targetName}, one stage cannot write '${interfaceName(variable)}' while another reads it`;
    context.diagnostics.error(variable.span, message, 'read a copy of it');
  }
}

/** Gives those that the code uses. */
function restrictIn(module: Module, context: Context): Variable[] {
  const writable = module.variables.filter(isWritable);
  inlineTaking(module, context, (type) => isStorageImage(type) || pointsInto('storage')(type));
  const uses = variableUses(module);
  for (const variable of writable) {
    const { decorations, space } = variable;
    const { readsTexels = false, writes = [] } = uses.get(variable) ?? {};
    if (space === 'storage') {
      decorations.readonly = writes.length === 0;
    } else {
      const onlyMeasured = !readsTexels && writes.length === 0;
      decorations.readonly = onlyMeasured ? decorations.readonly || module.stage === 'vertex' : writes.length === 0;
      decorations.writeonly = !readsTexels && !decorations.readonly;
    }
  }
  return writable.filter((variable) => uses.has(variable));
}
