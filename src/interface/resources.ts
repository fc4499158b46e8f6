/**
 * What kind of resource a variable is, and what the API calls it. The linker, lowerings and reflection agree on this.
 */
import type { Decorations } from '../ir/interface.js';
import type { Declaration, Variable } from '../ir/nodes.js';
import { containsType, isHandle } from '../ir/type-queries.js';
import { innermostElement, type Type } from '../ir/types.js';

/** The block that gathers loose uniforms. GLSL reserves `gl_`, so no block of the author's has such a name. */
export const LOOSE_BLOCK = 'gl_DefaultUniformBlock';
/** The prefix of the name of a block of atomic counters. The counters' binding follows it. */
export const COUNTER_BLOCK = 'gl_AtomicCounters';
/**
 * The suffix that names the sampler of a combined image. Images have no members, so no uniform's name can clash with
 * it.
 */
export const SAMPLER_SUFFIX = '.sampler';

export type ResourceKind =
  | 'uniforms'
  | 'push-constants'
  | 'uniform-block'
  | 'storage-block'
  | 'atomic-counters'
  | 'texture'
  | 'sampler'
  | 'storage-texture'
  | 'acceleration-structure';

/** Returns the kind of a resource, or undefined for a variable that has no binding in its current form. */
export function resourceKind({ space, type, decorations }: Variable): ResourceKind | undefined {
  if (decorations.gathers) return decorations.gathers;
  if (space === 'push') return 'push-constants';
  if (space === 'storage') return 'storage-block';
  if (space !== 'uniform') return undefined;
  if (decorations.layout) return 'uniform-block';
  const element = innermostElement(type);
  if (element.kind === 'image') return element.usage === 'storage' ? 'storage-texture' : 'texture';
  if (element.kind === 'opaque') return 'acceleration-structure';
  return element.kind === 'sampler' ? 'sampler' : undefined;
}

/** The name by which stages and the API know a variable: a block's instance name is private to its shader. */
export function interfaceName(variable: Declaration): string {
  return variable.decorations.block ?? variable.name;
}

/** The steps from an array or struct of resources to one of them, as its name shows them: `[1].map`. */
export function pathText(path: Decorations['path'] = []): string {
  return path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');
}

/** Returns a key that is equal for variables with the same set and binding. */
export function bindingKey({ set = 0, binding }: { set?: number; binding?: number }): string {
  return `${set}:${binding}`;
}

export function holdsHandles(type: Type): boolean {
  return containsType(type, isHandle);
}

export function isStorageImage(type: Type): boolean {
  return type.kind === 'image' && type.usage === 'storage';
}

export function isLooseUniform({ space, type, decorations }: Variable): boolean {
  return space === 'uniform' && !decorations.layout && !holdsHandles(type);
}
