/** What the final code of a program does with its interface. */

import { bindingKey } from '../interface/resources.js';
import type { Module } from '../ir/module.js';
import type { Inst, Variable } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { F32 } from '../ir/types.js';
import { walk } from '../ir/walk.js';

/** Textures and samplers go by `bindingKey`, since the stages that share one must describe it alike. */
export interface Usage {
  readonly variables: Set<Variable>;
  /** The textures that may be used with a sampler. */
  readonly sampled: Set<string>;
  /** The samplers that are used with a texture which cannot be filtered. */
  readonly unfiltered: Set<string>;
}

function mark(handles: Set<string>, handle: Inst): void {
  const pointer = handle.op === Op.load ? handle.args[0] : undefined;
  if (pointer?.op === Op.global) handles.add(bindingKey(pointer.variable.decorations));
}

export function findUsage(modules: readonly Module[]): Usage {
  const usage: Usage = { variables: new Set(), sampled: new Set(), unfiltered: new Set() };
  const visit = ({ op, args }: Inst): void => {
    for (let i = 0; i < args.length; i++) if (args[i].op === Op.global) usage.variables.add(args[i].variable);
    if (op === Op.call) for (const arg of args) if (arg.type.kind === 'image') mark(usage.sampled, arg);
    if (op !== Op.combine && op !== Op.sample && op !== Op.gather) return;
    const [{ type }, sampler] = args;
    mark(usage.sampled, args[0]);
    if (op === Op.combine && type.kind === 'image' && (type.depth || type.texel !== F32))
      mark(usage.unfiltered, sampler);
  };
  for (const module of modules) for (const fn of module.functions) walk(fn.body, visit);
  return usage;
}
