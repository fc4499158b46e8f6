/** The uniforms through which the application tells a shader what WebGL 2 cannot ask of a resource. */
import type { Decorations } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import { I32, U32 } from '../../ir/types.js';

type Measure = NonNullable<Decorations['measures']>['what'];

const UNIFORMS = {
  'buffer-size': { prefix: 'gl_SizeOf_', type: U32 },
  'level-count': { prefix: 'gl_LevelsOf_', type: I32 },
} as const;

/** Finds the uniform, or declares it. It goes by the resource's binding, so bindings must have been assigned. */
export function measureOf(module: Module, resource: Variable, what: Measure): Variable {
  const { set, binding, combines } = resource.decorations;
  const known = module.variables.find(
    ({ decorations: { measures } }) => measures?.what === what && measures.set === set && measures.binding === binding,
  );
  const { prefix, type } = UNIFORMS[what];
  const name = prefix + (combines?.texture ?? resource.name);
  return known ?? module.addVariable(name, 'uniform', type, { measures: { what, set, binding } }, resource.span);
}
