/** `tepui/ir`: the IR as a library. These exports are a stable API, so add to them sparingly. */

export type { UserRule as Rule } from '../driver/options.js';
export type { Cursor, EntryPoint, Func, Inst, Module, Opcode, Region, Variable } from '../ir/public.js';
export type { ScalarType, Type } from '../ir/types.js';
export type { Value as Constant } from '../ir/values.js';
export { ExtensionError } from '../source/extension-error.js';
export type { SchedulePoint, UserPass as Pass, UserTarget as Target } from '../targets/target.js';
export {
  analyzeLoop,
  analyzeRanges,
  analyzeUniformity,
  effectsOf,
  findUses,
  locationOf,
  type Range,
  type Ranges,
  rootOf,
} from './analyses.js';
export { type Builder, createBuilder, type Operand } from './builder.js';
export { after, before, endOf, extract, reinsert, sameCursor, startOf } from './cursors.js';
export { imageOperandsOf, immediateOf, remove, replace, replaceUses, rewrite, setOperand, walk } from './editing.js';
export {
  addEntryPoint,
  addFunction,
  addVariable,
  cloneFunction,
  cloneModule,
  createModule,
  parseModule,
  printModule,
  readModule,
  validateModule,
} from './modules.js';
export { type Output, rewriteOutputs } from './outputs.js';
export { definePass, type PassContext, passNames, runPass } from './passes.js';
export { type Condition, inexact, type Predicate, rule } from './rules.js';
export { defineTarget, type EmitContext, isFolded, type LegalizeContext, type Source, sourceOf } from './targets.js';
export { arrayOf, printType, structOf, type TypeLike, typeOf, vectorOf } from './types.js';
