/**
 * Turns the atomic counters of each binding into a storage block, with each counter at its offset.
 *
 *   layout(binding = 1, offset = 4) uniform atomic_uint hits;
 *   =>   layout(binding = 1) buffer { layout(offset = 4) uint hits; };
 */

import { hasVariableIn } from '../../analysis/mentions.js';
import { COUNTER_BLOCK } from '../../interface/resources.js';
import { layoutOf, memberLayouts, structLayout } from '../../ir/layout.js';
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import type { ProgramPass, Reporter } from '../../pass/pass.js';
import { inlineRequired, takingPointersInto } from '../inline-required.js';
import { type Block, distinctVariables, moveIntoBlock } from './build-block.js';

const bindingOf = ({ decorations }: Variable): number => decorations.binding ?? 0;

export function lowerAtomicCounters(modules: readonly Module[], _: unknown, { diagnostics }: Reporter): boolean {
  if (!modules.some((module) => hasVariableIn(module, 'counter'))) return false;
  const counters = distinctVariables(modules, ({ space }) => space === 'counter');
  for (const binding of new Set(counters.map(bindingOf))) {
    const isMember = (variable: Variable): boolean => variable.space === 'counter' && bindingOf(variable) === binding;
    const members = counters.filter(isMember);
    const layout = structLayout(
      members.map(({ type, decorations }) => ({ layout: layoutOf(type, 'std430'), offset: decorations.offset })),
      'std430',
    );
    const placed = memberLayouts(layout).map((member, i) => ({ ...member, counter: members[i] }));
    for (const [i, { offset, counter }] of placed.sort((a, b) => a.offset - b.offset).entries()) {
      const previous = placed[i - 1];
      if (previous && previous.offset + previous.layout.size > offset) {
        diagnostics.error(counter.span, `the atomic counters '${counter.name}' and '${previous.counter.name}' overlap`);
      }
    }
    const block = COUNTER_BLOCK + binding;
    const decorations = { block, gathers: 'atomic-counters', binding, layout, coherent: true } as const;
    const buffer: Block = { name: 'counters', typeName: 'Counters', space: 'storage', decorations, members };
    for (const module of modules) moveIntoBlock(module, module.variables.filter(isMember), buffer);
  }
  return true;
}

export const LOWER_ATOMIC_COUNTERS: ProgramPass = {
  name: 'lower-atomic-counters',
  requires: inlineRequired(takingPointersInto('counter')),
  runOnProgram: lowerAtomicCounters,
};
