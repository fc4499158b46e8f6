import { describe, expect, it } from 'vitest';
import { Builder } from '../../src/ir/builder.js';
import { Cloner, cloneModule } from '../../src/ir/clone.js';
import { after, before, endOf, extractRange, insertRange, startOf } from '../../src/ir/cursor.js';
import type { Inst, Region } from '../../src/ir/nodes.js';
import { Op } from '../../src/ir/op.js';
import { parseModule } from '../../src/ir/parse.js';
import { printModule } from '../../src/ir/print.js';
import { U32 } from '../../src/ir/types.js';
import { validate } from '../../src/ir/validate.js';
import { walk } from '../../src/ir/walk.js';
import { randomInput, randomProgram } from '../support/random-program.js';
import { interpret } from '../support/run-ir.js';

function sample() {
  const module = parseModule(`stage compute
    global @g: private u32
    entry @main() {
      %a: u32 = load @g
      %b: u32 = if ^0 true { exit ^0 %a } else { exit ^0 1u }
      %c: u32 = add %a, 2u
      return
    }`);
  const { body } = module.entry;
  const [a, branch, c] = list(body);
  return { module, body, a, branch, c };
}

function list(region: Region): Inst[] {
  const insts: Inst[] = [];
  for (let inst = region.first; inst; inst = inst.next) insts.push(inst);
  return insts;
}

const outline = (region: Region) => list(region).map((inst) => inst.name || Op[inst.op]);

describe('cursors', () => {
  it('are equal when they name one gap, however they were made', () => {
    const { body, a, branch } = sample();
    expect(after(a)).toEqual(before(branch));
    expect(startOf(body)).toEqual(before(a));
    expect(endOf(body)).toEqual(after(body.terminator));
    expect(before(a)).not.toEqual(after(a));
    expect(endOf(branch.regions[0])).not.toEqual(endOf(branch.regions[1]));
  });

  it('insert in the order of building', () => {
    const { module, body, a, c } = sample();
    const builder = new Builder(module, startOf(body));
    builder.variable(U32, 'first');
    builder.variable(U32, 'second');
    builder.moveTo(after(a)).variable(U32, 'afterA');
    builder.moveTo(before(c)).variable(U32, 'beforeC');
    expect(outline(body)).toEqual(['first', 'second', 'a', 'afterA', 'if', 'beforeC', 'c', 'return']);
    validate(module);
  });
});

describe('ranges', () => {
  it('move with their nested regions and results', () => {
    const { module, body, branch, c } = sample();
    const range = extractRange(before(branch), after(branch));
    expect(outline(body)).toEqual(['a', 'c', 'return']);
    insertRange(range, after(c));
    expect(outline(body)).toEqual(['a', 'c', 'if', 'return']);
    expect(range.first).toBeNull();
    validate(module);
  });

  it('do nothing when empty', () => {
    const { module, body, a, branch } = sample();
    const text = printModule(module);
    insertRange(extractRange(after(a), before(branch)), startOf(body));
    insertRange(extractRange(endOf(body), endOf(body)), startOf(body));
    expect(printModule(module)).toBe(text);
  });

  it('must lie in one region', () => {
    const { a, branch } = sample();
    expect(() => extractRange(before(a), endOf(branch.regions[0]))).toThrow('one region');
  });
});

describe('cloning', () => {
  it.each([1, 2, 3, 4])('gives a module that shares no instruction (%i)', (seed) => {
    const module = randomProgram(seed);
    const text = printModule(module);
    const copy = cloneModule(module);
    for (const fn of module.functions) walk(fn.body, (inst) => inst.args.fill(module.undef(U32)));
    validate(copy);
    expect(printModule(copy)).toBe(text);
  });

  it('gives a function that shares the globals and computes the same', () => {
    const module = randomProgram(5);
    const expected = interpret(module, randomInput(5));
    const original = module.entry;
    [module.entryPoint.fn] = new Cloner(module).copyFunctions([original]);
    validate(module);
    expect(module.entry.body.first).not.toBe(original.body.first);
    expect(interpret(module, randomInput(5))).toEqual(expected);
  });
});
