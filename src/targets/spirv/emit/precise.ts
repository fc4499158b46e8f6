/** The decorations that keep a driver from changing the result of a precise operation. */
import type { Module } from '../../../ir/module.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { hasTrait } from '../../../ir/opcodes/table.js';
import { Trait } from '../../../ir/opcodes/traits.js';
import { Decoration, SpvCapability } from '../../../spirv/enums.generated.js';
import type { Sections } from './sections.js';

/** Besides the arithmetic operators, these are the instructions that take the `NoContraction` decoration. */
const OTHER_CONTRACTIBLE: readonly Op[] = [Op.neg, Op.fma, Op.dot, Op.matScale, Op.matMul, Op.outerProduct];

const COMPUTING = Trait.arithmetic | Trait.comparison | Trait.floatFunction | Trait.geometric | Trait.matrix;

/** `SPV_KHR_float_controls2` needs this minor version of SPIR-V. */
const FIRST_WITH_FAST_MATH_MODES = 2;

const isFloat = ({ type }: Inst): boolean => type.scalar?.class === 'float';

function mayContract(inst: Inst): boolean {
  return (hasTrait(inst.op, Trait.infix | Trait.division) || OTHER_CONTRACTIBLE.includes(inst.op)) && isFloat(inst);
}

/** Fast math may also assume that there are no NaNs or infinities, which matters to tests and to functions. */
function mayUseFastMath(inst: Inst): boolean {
  const { op, args } = inst;
  return mayContract(inst) || ((hasTrait(op, COMPUTING) || op === Op.isNan || op === Op.isInf) && isFloat(args[0]));
}

/** A module that states its modes of fast math withholds every licence. With a default it may not have `NoContraction`. */
export function decoratePrecise(module: Module, sections: Sections, inst: Inst, id: number): void {
  const statesModes =
    module.modes.floatControls?.some(({ mode }) => mode === 'FPFastMathDefault') ||
    (module.declaredCapabilities.has(SpvCapability.FloatControls2) && sections.minor >= FIRST_WITH_FAST_MATH_MODES);
  if (!statesModes) {
    if (mayContract(inst)) sections.decorate(id, Decoration.NoContraction);
  } else if (mayUseFastMath(inst)) {
    sections.require(SpvCapability.FloatControls2);
    sections.decorate(id, Decoration.FPFastMathMode, 0);
  }
}
