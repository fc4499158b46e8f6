/**
 * Splits inputs and outputs so that they can be the entry point's parameters and results. Afterwards each is a scalar
 * or vector that only the entry point accesses, and only as a whole.
 *
 *   out mat3 frame;        out vec3 frame[0], frame[1], frame[2];  private mat3 frame;
 *   …                 =>   …  frame[0] = frame[0];  frame[1] = frame[1];  frame[2] = frame[2];  return
 */

import { type Uses, variableUses } from '../../analysis/variable-uses.js';
import { type Slot, slotsOf } from '../../interface/slots.js';
import type { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import { constantIndex, type Inst, isIo, type Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isScalarOrVector } from '../../ir/type-queries.js';
import type { Pass } from '../../pass/pass.js';
import { inlineRequired, takingPointersInto } from '../inline-required.js';
import { retypePaths } from '../resources/retype.js';
import { interpolateLeaves, type Leaf } from './interpolants.js';
import { declareReplacement, makePrivate, onEachExit, onEntry, pointerAt } from './io-to-temporaries.js';

/** Splits the inputs and outputs that pass `test`. No function may take a pointer to an input or output. */
export function splitVaryings(
  module: Module,
  test: (variable: Variable, uses: Uses | undefined) => boolean = () => true,
): boolean {
  const uses = variableUses(module);
  const chosen = module.variables.filter((variable) => {
    const own = uses.get(variable);
    return isIo(variable) && !canStay(variable, own) && test(variable, own);
  });
  if (chosen.length === 0) return false;
  const inputs = new Map<Variable, Leaf[]>();
  const outputs = new Map<Variable, Leaf[]>();
  for (const variable of chosen) {
    (variable.space === 'input' ? inputs : outputs).set(variable, declareLeaves(module, variable, uses.get(variable)));
    makePrivate(variable);
  }
  interpolateLeaves(module, inputs);
  retypePaths(module);
  copyIn(onEntry(module, module.entry.span), inputs, uses);
  if (outputs.size > 0) onEachExit(module, (b) => copyOut(b, outputs, uses));
  return true;
}

const isWhole = ({ type, decorations }: Variable): boolean =>
  isScalarOrVector(type) || decorations.builtin !== undefined;

function declareLeaves(module: Module, variable: Variable, uses: Uses | undefined): Leaf[] {
  if (isWhole(variable)) return [{ variable: declareReplacement(module, variable), path: [] }];
  const isColor = module.stage === 'fragment' && variable.space === 'output';
  return slotsOf(variable, module.stage)
    .filter((slot) => !isColor || isReached(slot, variable, uses))
    .map((slot) => declareLeaf(module, variable, slot));
}

function canStay(variable: Variable, uses: Uses | undefined): boolean {
  if (!isWhole(variable) || variable.initializer) return false;
  const move = variable.space === 'input' ? Op.load : Op.store;
  return !uses || (!uses.inCallees && uses.direct.every(({ op }) => op === move));
}

/** Whether the code may access a slot of a colour output. Most shaders write only a few elements of `gl_FragData`. */
function isReached({ path }: Slot, { initializer }: Variable, uses: Uses | undefined): boolean {
  const reaches = ({ op, args }: Inst): boolean => op !== Op.access || (constantIndex(args[1]) ?? path[0]) === path[0];
  return initializer !== null || (uses?.direct ?? []).some(reaches);
}

function declareLeaf(module: Module, whole: Variable, { name, type, path, ...qualifiers }: Slot): Leaf {
  const variable = declareReplacement(module, whole, type, { ...qualifiers, block: undefined, anonymous: undefined });
  variable.pointer.name = name;
  return { variable, path };
}

/** Copies the split inputs into their temporaries. Each copy has the span of the first use, for diagnostics. */
function copyIn(b: Builder, inputs: ReadonlyMap<Variable, readonly Leaf[]>, uses: ReadonlyMap<Variable, Uses>): void {
  for (const [whole, leaves] of inputs) {
    const first = uses.get(whole)?.direct[0];
    if (!first) continue;
    b.span = first.span;
    for (const { variable, path } of leaves) b.store(pointerAt(b, whole, path), b.load(variable.pointer));
  }
}

function copyOut(b: Builder, outputs: ReadonlyMap<Variable, readonly Leaf[]>, uses: ReadonlyMap<Variable, Uses>): void {
  for (const [whole, leaves] of outputs) {
    b.span = uses.get(whole)?.direct[0].span ?? whole.span;
    for (const { variable, path } of leaves) b.store(variable.pointer, b.load(pointerAt(b, whole, path)));
  }
}

export const SPLIT_VARYINGS: Pass = {
  name: 'split-varyings',
  needs: ['locations'],
  requires: inlineRequired(takingPointersInto('input', 'output')),
  run: (module) => splitVaryings(module),
};
