/**
 * Moves each kind of resource to a range of bindings of its own, as glslc's `-fubo-binding-base` and the like do.
 *
 *   base 100:  layout(binding = 1) uniform A;  uniform B;   =>   binding 101;  binding 100
 *
 * A declared binding has the base added. A resource without one gets the first free binding from its base on, and those
 * that the code mentions choose first. Combined samplers have no base.
 */

import { type ResourceKind, resourceKind } from '../../../interface/resources.js';
import { getOrInsert } from '../../../ir/collections.js';
import type { Stage } from '../../../ir/interface.js';
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import { innermostElement } from '../../../ir/types.js';
import type { Pass, Reporter } from '../../../pass/pass.js';

export interface BindingBase {
  readonly kind: ResourceKind;
  readonly base: number;
  /** If this is absent, the base is that of every stage. Of several bases that apply, the last counts. */
  readonly stage?: Stage;
}

const LAST_BINDING = 2 ** 32 - 1;

/** The kind whose base applies to a resource. */
function rangeOf(variable: Variable): ResourceKind | undefined {
  const element = innermostElement(variable.type);
  if (element.kind === 'image' && element.usage === 'combined') return undefined;
  if (element.kind === 'image' && element.dim === 'subpass') return 'texture';
  const kind = resourceKind(variable);
  return kind === 'uniforms' ? 'uniform-block' : kind === 'atomic-counters' ? 'storage-block' : kind;
}

export function shiftBindings(module: Module, all: readonly BindingBase[], { diagnostics }: Reporter): boolean {
  const bases = all.filter(({ stage = module.stage }) => stage === module.stage);
  if (bases.length === 0) return false;
  const rankOf = ({ decorations }: Variable): number =>
    decorations.binding !== undefined ? 0 : decorations.referenced ? 1 : 2;
  const resources = module.variables.filter((variable) => variable.space !== 'push' && resourceKind(variable));
  const sets = new Map<number, Set<number>>();
  /** By set and base, the binding from which the search for a free one resumes. */
  const resumes = new Map<string, number>();
  for (const variable of resources.sort((a, b) => rankOf(a) - rankOf(b))) {
    const { decorations } = variable;
    const base = bases.findLast(({ kind }) => kind === rangeOf(variable))?.base ?? 0;
    decorations.set ??= 0;
    const taken = getOrInsert(sets, decorations.set, () => new Set<number>());
    if (decorations.binding === undefined) {
      const key = `${decorations.set} ${base}`;
      decorations.binding = resumes.get(key) ?? base;
      while (taken.has(decorations.binding)) decorations.binding++;
      resumes.set(key, decorations.binding);
    } else decorations.binding += base;
    taken.add(decorations.binding);
    if (decorations.binding > LAST_BINDING)
      diagnostics.fatal(variable.span, `with a base of ${base}, this binding would be past ${LAST_BINDING}`);
  }
  return resources.length > 0;
}

export const SHIFT_BINDINGS: Pass<readonly BindingBase[]> = { name: 'shift-bindings', run: shiftBindings };
