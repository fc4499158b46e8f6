/** Declares the variables at module scope. */
import type { Decorations } from '../../../ir/interface.js';
import { structLayout } from '../../../ir/layout.js';
import type { Variable } from '../../../ir/nodes.js';
import { structOf } from '../../../ir/types.js';
import type { VariableSymbol } from '../tree/expressions.js';
import type { Emitter } from './emitter.js';
import { irSpace } from './types.js';

/** Whether the application provides the variable's contents. */
export function isResource({ space }: VariableSymbol): boolean {
  return space !== 'private' && space !== 'workgroup';
}

export function declareGlobal(e: Emitter, symbol: VariableSymbol): Variable {
  const { name, span, space, group, binding, index } = symbol;
  e.b.span = span;
  let type = e.types.of(symbol.type);
  const decorations: Decorations = binding === undefined ? {} : { set: group, binding };
  const isStorageTexture = symbol.type.kind === 'texture' && symbol.type.usage === 'storage';
  const access = isStorageTexture ? symbol.type.access : space === 'storage' ? symbol.access : undefined;
  if (access === 'read') decorations.readonly = true;
  else if (access === 'write') decorations.writeonly = true;

  if (isResource(symbol) && space !== 'handle') {
    const layout = e.types.layoutOf(symbol.type);
    decorations.layout = layout;
    // Several variables may have one struct type, so a block takes the name of its variable.
    if (!e.target.bareBuffers) decorations.block = name;
    if (!e.target.bareBuffers && type.kind !== 'struct') {
      type = structOf(`${name}_block`, [{ name, type }], true);
      decorations.layout = structLayout([{ layout }], 'std430');
      decorations.anonymous = true;
    }
  }
  const variable = e.module.addVariable(name, irSpace(space), type, decorations, span);
  e.globals[index] = variable.pointer;
  return variable;
}
