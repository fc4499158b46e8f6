/** Runs a compute module from any point of the pipeline, as the test of a pass does before and after. */

import type { EngineOptions, Extent, Resource } from '../../src/cpu/engine.js';
import { interpreterEngine } from '../../src/cpu/interpreter/engine.js';
import { isInBuffer } from '../../src/cpu/interpreter/pointers.js';
import type { Handle } from '../../src/cpu/texture.js';
import type { Module } from '../../src/ir/module.js';
import type { Variable } from '../../src/ir/nodes.js';
import type { Type } from '../../src/ir/types.js';

export interface DispatchOptions extends EngineOptions {
  /** Images and samplers, by binding. */
  handles?: ReadonlyMap<number, Handle>;
  /** Uniforms outside blocks, by name. */
  uniforms?: ReadonlyMap<string, Resource>;
  push?: DataView;
}

/** The elements of an array take consecutive bindings. */
export function dispatchModule(
  module: Module,
  groups: Extent,
  buffers: ReadonlyMap<number, DataView>,
  options: DispatchOptions = {},
): void {
  const resources = (variable: Variable): Resource | undefined => {
    if (variable.space === 'push') return options.push;
    const { layout, binding } = variable.decorations;
    if (options.uniforms?.has(variable.name) || binding === undefined) return options.uniforms?.get(variable.name);
    const bound = isInBuffer(variable) ? buffers : options.handles;
    let next = binding;
    const take = (type: Type): Resource => {
      const isOne = type.kind !== 'array' || variable.space === 'counter' || layout?.element;
      return isOne ? (bound?.get(next++) as Resource) : Array.from({ length: type.length }, () => take(type.element));
    };
    return take(variable.type);
  };
  const engine = interpreterEngine(options);
  const executable = engine.load(module);
  executable.bind(resources);
  engine.run(() => executable.dispatch(groups));
}
