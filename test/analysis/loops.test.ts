import { expect, it } from 'vitest';
import { Induction, inductionRange, mayBeCounted } from '../../src/analysis/loops.js';
import type { Inst } from '../../src/ir/nodes.js';
import { parseModule } from '../../src/ir/parse.js';

function loop(start: string, test: string, step: string): Inst {
  const type = start.endsWith('u') ? 'u32' : 'i32';
  const { functions } = parseModule(`stage compute
fn @f(%n: ${type}) {
  loop ^0 ${start} (%i: ${type}) {
    %more: bool = ${test}
    if ^1 %more { exit ^1 } else { exit ^0 }
    continue ^0
  } continuing {
    %next: ${type} = ${step}
    repeat ^0 %next
  }
  return
}
entry @main() { return }`);
  return functions[0].body.first as Inst;
}

it.each([
  ['0', 'lt %i, 8', 'add %i, 2', [0, 9], 4],
  ['7', 'ge %i, 0', 'sub %i, 1', [-1, 7], 8],
  ['9', 'lt %i, 3', 'add %i, 1', [9, 9], 0],
  ['0', 'lt %i, %n', 'add %i, 1', [0, 2 ** 31 - 1], undefined],
  ['1u', 'lt %i, 100u', 'shl %i, 1u', undefined, 7],
  // These may wrap around.
  ['0', 'le %i, %n', 'add %i, 1', undefined, undefined],
  ['0', 'lt %i, %n', 'add %i, 2', undefined, undefined],
  ['7u', 'ge %i, 0u', 'sub %i, 1u', undefined, undefined],
  ['0', 'lt %i, 8', 'sub %i, 1', undefined, undefined],
])('from %s while %s, by %s', (start, test, step, range, trips) => {
  const made = loop(start, test, step);
  expect(inductionRange(made.regions[0].params[0])).toEqual(range);
  expect(new Induction(made).repeats(64)).toBe(trips);
  expect(mayBeCounted(made)).toBe(!test.includes('%n'));
});
