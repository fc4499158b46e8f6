/** The interface of a SPIR-V program as OpenGL sees it: identified by locations, bindings and offsets, not names. */

import type { SpirvSource } from '../../driver/sources.js';
import { spirvToIr } from '../../front/spirv/index.js';
import type { Stage } from '../../ir/interface.js';
import { alignUp, type Layout } from '../../ir/layout.js';
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import { countScalars, isAggregate, partCount, partType, scalarOf } from '../../ir/type-queries.js';
import { innermostElement, type ScalarType, type Type } from '../../ir/types.js';
import { inStageOrder } from '../../link/check-program.js';
import { Diagnostics } from '../../source/diagnostics.js';

interface Leaf {
  readonly path: string;
  readonly type: Type;
}

/** Lists the parts of a type that `isLeaf` accepts, in order. A runtime-sized array has one element. */
export function leavesOf(type: Type, path: string, isLeaf: (part: Type) => boolean): Leaf[] {
  if (isLeaf(type)) return [{ path, type }];
  return Array.from({ length: partCount(type) || 1 }, (_, i) =>
    leavesOf(partType(type, i), type.kind === 'struct' ? `${path}.${type.members[i].name}` : `${path}[${i}]`, isLeaf),
  ).flat();
}

/** Whether OpenGL lists the type as one resource: a scalar, vector, matrix or sampler, or an array of those. */
export function isResource(type: Type): boolean {
  return !isAggregate(type.kind === 'array' ? type.element : type);
}

export function elementCount(type: Type): number {
  return type.kind === 'array' ? type.length * elementCount(type.element) : 1;
}

/** A part of an output that transform feedback captures. */
export interface Captured {
  readonly output: Variable;
  /** `skipped` counts the output's scalars before this part, and `count` the scalars in it. */
  readonly skipped: number;
  readonly count: number;
  readonly scalar: ScalarType;
  readonly buffer: number;
  readonly offset: number;
  readonly stride: number;
}

export function readInterface(sources: ReadonlyMap<Stage, SpirvSource>): SpirvInterface {
  const modules = [...sources].map(([stage, { words }]) => spirvToIr(words, { stage }, new Diagnostics()));
  return new SpirvInterface(inStageOrder(modules));
}

export class SpirvInterface {
  private readonly variables: Variable[];

  /** `modules` are as the front end gives them, in the order that they run. */
  constructor(readonly modules: readonly Module[]) {
    this.variables = modules.flatMap((module) => module.variables);
  }

  /** The paths of the loose uniforms at a location. Each element and member takes one. */
  uniformsAt(wanted: number): string[] {
    return this.variables.flatMap(({ space, name, type, decorations: { location } }) => {
      if (space !== 'uniform' || location === undefined) return [];
      return leavesOf(type, name, (part) => !isAggregate(part))[wanted - location]?.path ?? [];
    });
  }

  /** The uniforms, counters and blocks that some stage uses, each once. */
  active(...spaces: Variable['space'][]): Variable[] {
    const used = this.variables.filter(({ space, decorations }) => spaces.includes(space) && decorations.referenced);
    const keyOf = ({ space, name, decorations: { block, location, binding, offset } }: Variable): string =>
      `${space} ${block !== undefined} ${location ?? `at ${binding ?? name} ${offset}`}`;
    return [...new Map(used.map((variable) => [keyOf(variable), variable])).values()];
  }

  blockAt(space: 'uniform' | 'storage', wanted: number): { type: Type; layout: Layout } | undefined {
    for (const { type, decorations } of this.variables.filter((variable) => variable.space === space)) {
      const { binding = 0, layout } = decorations;
      if (layout && wanted >= binding && wanted < binding + elementCount(type))
        return { type: innermostElement(type), layout };
    }
    return undefined;
  }

  /** Lists what transform feedback captures. Each block of an array goes to its own buffer. */
  captured(): Captured[] {
    return this.variables.flatMap((output) => {
      const { feedback } = output.decorations;
      if (!feedback) return [];
      const { buffer, stride, offsets } = feedback;
      const block = output.decorations.block === undefined ? undefined : innermostElement(output.type);
      const parts = block?.kind === 'struct' ? block.members.map(({ type }) => type) : [output.type];
      const found: Captured[] = [];
      let skipped = 0;
      for (let i = 0; i < (block ? elementCount(output.type) : 1); i++) {
        for (const [member, whole] of parts.entries()) {
          let offset = offsets[member];
          for (const { type } of leavesOf(whole, '', isResource)) {
            const count = countScalars(type);
            const scalar = scalarOf(innermostElement(type));
            if (offset !== null) {
              offset = alignUp(offset, scalar.bits / 8);
              found.push({ output, skipped, count, scalar, buffer: buffer + i, offset, stride });
              offset += (count * scalar.bits) / 8;
            }
            skipped += count;
          }
        }
      }
      return found;
    });
  }
}
