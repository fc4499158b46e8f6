/** Runs a compute shader: one workgroup after another, the invocations of each in lock step. */
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import type { Type } from '../../ir/types.js';
import type { EngineOptions, Resource, Resources } from '../engine.js';
import type { Handle } from '../texture.js';
import { type Builtins, Group } from './group.js';
import { Interpreter } from './interpreter.js';
import { isInBuffer } from './pointers.js';

export type Extent = readonly [number, number, number];

export interface DispatchOptions extends EngineOptions {
  /** Images and samplers, by binding. */
  handles?: ReadonlyMap<number, Handle>;
  /** Uniforms outside blocks, by name. */
  uniforms?: ReadonlyMap<string, Resource>;
  push?: DataView;
}

/** Runs a module from any point of the pipeline. The elements of an array take consecutive bindings. */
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
  runWorkgroups(module, groups, resources, options);
}

/** The place of the `index`th cell in a grid, of which x runs fastest. */
function gridPosition(index: number, [width, height]: readonly number[]): number[] {
  return [index % width, Math.floor(index / width) % height, Math.floor(index / (width * height))];
}

export function runWorkgroups(module: Module, groups: Extent, resources: Resources, options: EngineOptions): void {
  const declared = module.modes.workgroupSize ?? [];
  const size = [0, 1, 2].map((i) => declared[i] ?? 1).map((n) => (typeof n === 'number' ? n : Number(n.value)));
  const group = new Group(module, size[0] * size[1] * size[2], options);
  const interpreter = new Interpreter(group);
  let workgroupId = [0, 0, 0];
  const globalId = (lane: number): number[] => gridPosition(lane, size).map((x, i) => workgroupId[i] * size[i] + x);
  const builtins: Builtins = {
    numWorkgroups: () => groups,
    workgroupId: () => workgroupId,
    localInvocationId: (lane) => gridPosition(lane, size),
    localInvocationIndex: (lane) => lane,
    globalInvocationId: globalId,
  };
  group.describe = (lane) => ` in invocation (${globalId(lane).join(', ')})`;
  group.bind(resources);
  for (let index = 0; index < groups[0] * groups[1] * groups[2]; index++) {
    workgroupId = gridPosition(index, groups);
    group.reset(group.lanes, builtins);
    interpreter.run(module.entry, group.lanes);
  }
}
