/** Random GLSL programs mean the same however they are compiled, and would show it if a pass were wrong. */
import { describe, expect, it } from 'vitest';
import { Builder } from '../../src/ir/builder.js';
import type { Module } from '../../src/ir/module.js';
import { type Inst, rootOf } from '../../src/ir/nodes.js';
import { Op } from '../../src/ir/op.js';
import { scalarOf } from '../../src/ir/type-queries.js';
import { walkModule } from '../../src/ir/walk.js';
import { canBeDrawn, fault, IN_PROCESS, optionsFor, reference, shrunk } from '../support/random-programs/compare.js';
import { generate } from '../support/random-programs/generate.js';

it.each(Array.from({ length: 6 }, (_, seed) => seed))(
  'program %i is well defined and keeps its meaning',
  async (seed) => {
    const program = generate(seed);
    const expected = await reference(program, true);
    const skipped = [
      ...(program.aliases ? ['legalized', 'wgsl', 'large-dispatch'] : []),
      ...(canBeDrawn(program) ? [] : ['large-picture']),
    ];
    for (const [name, runner] of Object.entries(IN_PROCESS))
      expect(await fault(runner, program, optionsFor(seed), expected), name).toBe(
        skipped.includes(name) ? undefined : '',
      );
  },
);

function nearestStore(inst: Inst, side: 'prev' | 'next'): Inst | undefined {
  for (let other = inst[side]; other && other.regions.length === 0; other = other[side])
    if (other.op === Op.store && rootOf(other.args[0]) === rootOf(inst.args[0])) return other;
}

/** Mistakes that the author of a pass might make. */
const FAULTS: Record<string, (inst: Inst, b: Builder) => unknown> = {
  'a load takes the last store to its variable, whatever the index': (inst) => {
    const value = inst.op === Op.load && nearestStore(inst, 'prev')?.args[1];
    if (value && value.type === inst.type) inst.replaceWith(value);
  },
  'a store is dead if the same place is stored to later, whatever is read between': (inst) =>
    inst.op === Op.store && nearestStore(inst, 'next')?.args[0] === inst.args[0] && inst.remove(),
  'a signed quotient rounds down, as a shift does': (inst, b) => {
    if (inst.op !== Op.div || scalarOf(inst.type).class !== 'int') return;
    const [x, y] = inst.args;
    inst.replaceWith(b.op(Op.div, b.op(Op.sub, x, b.op(Op.mod, x, y)), y));
  },
  'shifts left and right cancel': (inst) =>
    inst.op === Op.shr && inst.args[0].op === Op.shl && inst.replaceWith(inst.args[0].args[0]),
};

describe('a planted fault', () => {
  it.each(Object.entries(FAULTS))(
    'is found and shrunk: %s',
    async (_, plant) => {
      const afterPass = (name: string, module: Module): void => {
        const b = new Builder(module);
        if (name === 'simplify') walkModule(module, (inst) => plant(inst, b.at(inst)));
      };
      for (let seed = 0; seed < 100; seed++) {
        const program = generate(seed);
        if (!(await fault(IN_PROCESS.optimized, program, { afterPass }, await reference(program)))) continue;
        expect(await fault(IN_PROCESS.optimized, program, {}, await reference(program))).toBe('');
        const report = await shrunk(IN_PROCESS.optimized, program, { afterPass });
        expect(report).toMatch(/^wrong result/);
        expect(report.split('\n').length).toBeLessThan(30);
        return;
      }
      expect.unreachable();
    },
    60_000,
  );
});
