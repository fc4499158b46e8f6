/**
 * Narrows the access of storage buffers and images where WebGPU cannot take what the author declared.
 *
 *   in a vertex shader:   buffer In { uint i[]; };  … = i[0];   =>   readonly buffer In { uint i[]; };
 *
 * Elsewhere the access stays, since WebGPU refuses one buffer as read-only at one binding and writable at another, and
 * applications bind ranges of one buffer so. It is narrowed to what the code needs:
 *
 * - in a vertex shader, which may write nothing, and for what a fragment shader shares with it;
 * - in a fragment shader that writes nothing, which may share resources with a vertex shader that is compiled apart;
 * - for an image of a format that core WebGPU cannot both read and write.
 */

import { variableUses } from '../../../analysis/variable-uses.js';
import { bindingKey, interfaceName, isStorageImage } from '../../../interface/resources.js';
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import type { Type } from '../../../ir/types.js';
import { functionsTaking, inlineRequired } from '../../../lower/inline-required.js';
import { redecorate } from '../../../lower/resources/retype.js';
import type { ProgramPass, Reporter } from '../../../pass/pass.js';
import { storageFormat } from '../formats.js';

const isWritable = ({ space, type }: Variable): boolean => space === 'storage' || isStorageImage(type);
const passesWritable = (type: Type): boolean =>
  type.kind === 'pointer' ? type.space === 'storage' : isStorageImage(type);

function allowsAnyAccess({ type, decorations }: Variable): boolean {
  if (type.kind !== 'image') return !isStorageImage(type);
  return storageFormat(type.format)?.readWriteTier === 0 && !decorations.readonly && !decorations.writeonly;
}

export function restrictAccess(modules: readonly Module[], _: unknown, report: Reporter): boolean {
  /** The `bindingKey` of each resource that an earlier stage uses as read-only. */
  const read = new Set<string>();
  return modules.filter((module) => restrictIn(module, read, report)).length > 0;
}

/** Restricts one stage's resources, and adds to `read` those that it uses as read-only. */
function restrictIn(module: Module, read: Set<string>, { diagnostics, targetName }: Reporter): boolean {
  const writable = module.variables.filter(isWritable);
  // A compute shader is alone in its pipeline.
  if (writable.length === 0 || (module.stage === 'compute' && writable.every(allowsAnyAccess))) return false;
  let changed = false;
  const uses = variableUses(module);
  const isWritten = (variable: Variable): boolean => Boolean(uses.get(variable)?.writes.length);
  const mayKeep = module.stage === 'compute' || (module.stage === 'fragment' && writable.some(isWritten));
  for (const variable of writable) {
    const { decorations, space } = variable;
    const { readsTexels = false, writes = [] } = uses.get(variable) ?? {};
    const isReadEarlier = read.size > 0 && read.has(bindingKey(decorations));
    if (isReadEarlier && writes.length > 0) {
      const message = `in ${targetName}, one stage cannot write '${interfaceName(variable)}' while another reads it`;
      diagnostics.error(variable.span, message, 'read a copy of it');
    }
    if (mayKeep && !isReadEarlier && allowsAnyAccess(variable)) continue;
    // An image of which only the size is queried could have either access.
    const mayRead =
      space === 'storage' || readsTexels || decorations.readonly || module.stage === 'vertex' || isReadEarlier;
    const readonly = mayRead && writes.length === 0;
    const access = space === 'storage' ? { readonly } : { readonly, writeonly: !readsTexels && !readonly };
    changed = redecorate(variable, access) || changed;
  }
  for (const variable of writable)
    if (uses.has(variable) && variable.decorations.readonly) read.add(bindingKey(variable.decorations));
  return changed;
}

export const RESTRICT_ACCESS: ProgramPass = {
  name: 'restrict-access',
  needs: ['bindings'],
  requires: inlineRequired((module) => functionsTaking(module, passesWritable)),
  runOnProgram: restrictAccess,
};
