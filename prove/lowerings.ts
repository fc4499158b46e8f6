/**
 * The claims that lowerings make, read from the IR that they build. Each is one step: what it builds is taken to mean
 * what the opcode table says, and must stay in its domain. So a lowering of those operations in turn is right too.
 */
import { Builder } from '../src/ir/builder.js';
import { endOf } from '../src/ir/cursor.js';
import { Module } from '../src/ir/module.js';
import type { Func, Inst } from '../src/ir/nodes.js';
import { Op } from '../src/ir/op.js';
import { OPCODES } from '../src/ir/opcodes/table.js';
import { scalarOf } from '../src/ir/type-queries.js';
import { I8, I16, I32, I64, type ScalarType, type Type, U8, U16, U32, U64, vectorOf } from '../src/ir/types.js';
import { isInt64 } from '../src/ir/values.js';
import { resolve, resolveAll } from '../src/ir/walk.js';
import { PAIR } from '../src/lower/buffers/word-buffer.js';
import { int64AsWords } from '../src/lower/numbers/int64.js';
import { narrowIntegers } from '../src/lower/numbers/narrow-integers.js';
import { type Representation, represent } from '../src/lower/numbers/representation.js';
import { lowerOperandTypes } from '../src/lower/operations/lower-operand-types.js';
import { allLowerings } from '../src/lower/operations/lower-operations.js';
import type { Expansion } from '../src/lower/operations/lowering.js';
import { builder, type Claim, resultOf } from '../src/prove/claim.js';
import type { Subject } from '../src/prove/subject.js';
import { lowerVectorLogic } from '../src/targets/glsl/passes/lower-vector-logic.js';
import type { Context } from '../src/targets/target.js';
import { formName, formsOf, PURE_OPCODES } from './meanings.js';

/** Runs a pass on a function that holds just this operation. Gives undefined if the pass leaves it alone. */
function lowered(form: Inst, pass: (module: Module, inst: Inst) => void): Func | undefined {
  const module = new Module();
  const fn = module.addFunction('lowered', form.type);
  const b = new Builder(module, endOf(fn.body));
  const inst = b.emit(
    form.op,
    form.type,
    form.args.map(({ type }) => module.addParam(fn.body, type)),
    form.imm,
  );
  b.return(inst);
  pass(module, inst);
  for (const { body } of module.functions) resolveAll(body);
  return resolve(inst) === inst ? undefined : fn;
}

function claimOf(before: Inst, after: Inst): Claim {
  return { inputs: before.args, conditions: [], before, after, strict: true };
}

const isFloatless = (form: Inst): boolean => [form, ...form.args].every(({ type }) => scalarOf(type).class !== 'float');

/** Scalars, and vectors too where the lowering may treat them otherwise. */
function subjectsOf(name: string, op: Op, types: readonly Type[], pass: Parameters<typeof lowered>[1]): Subject[] {
  return types
    .flatMap((type) => formsOf(op, type))
    .filter(isFloatless)
    .flatMap((form) => {
      const fn = lowered(form, pass);
      return fn
        ? { name: `${formName(form)} without ${name}`, claims: () => [claimOf(form, resultOf(fn, form.args))] }
        : [];
    });
}

export function expansionSubjects(
  name: string,
  op: Op,
  expand: Expansion,
  types: readonly Type[] = [I32, U32],
): Subject[] {
  return subjectsOf(name, op, types, (module, inst) => {
    const value = expand(new Builder(module).at(inst), inst, ...inst.args);
    if (value) inst.replaceWith(value);
  });
}

const shapes = (op: Op, scalars: readonly ScalarType[]): Type[] =>
  scalars.flatMap((scalar) => (op === Op.dot ? [1, 2, 3, 4] : [1]).map((length) => vectorOf(scalar, length)));

const passSubjects = (name: string, scalars: readonly ScalarType[], pass: (module: Module) => void): Subject[] =>
  PURE_OPCODES.flatMap((op) => subjectsOf(name, op, shapes(op, scalars), pass));

/** Operations on 32-bit integers that a target lacks. */
export function wordLowerings(): Subject[] {
  return [
    ...allLowerings().flatMap(([op, { unless, expand }]) =>
      OPCODES[op].evaluator ? expansionSubjects(unless, op, expand) : [],
    ),
    ...passSubjects('componentLogic', [I32, U32], lowerVectorLogic),
    ...passSubjects('allOperandTypes', [I32, U32], lowerOperandTypes),
  ];
}

/** Each operation on a type that is held in another. `hold` says how the other holds a value. */
function heldSubjects(
  name: string,
  scalars: readonly ScalarType[],
  representation: Representation,
  skipped: readonly Op[],
): Subject[] {
  const hold = (value: Inst): Inst => {
    const scalar = scalarOf(value.type);
    if (!scalars.includes(scalar)) return value;
    return isInt64(scalar)
      ? builder.bitcast(value, PAIR)
      : builder.convert(value, scalarOf(representation.hold(scalar)));
  };
  const touches = (form: Inst): boolean =>
    [form, ...form.args].some(({ type }) => scalars.includes(type as ScalarType));
  const forms = PURE_OPCODES.filter((op) => OPCODES[op].componentwise && !skipped.includes(op))
    .flatMap((op) => [...new Set([...scalars, I32, U32])].flatMap((scalar) => formsOf(op, scalar)))
    .filter(
      (form) => isFloatless(form) && touches(form) && (form.op !== Op.convert || form.type !== form.args[0].type),
    );
  return forms.map((form) => ({
    name: `${formName(form)} without ${name}`,
    claims: () => {
      // Only a refusal would read the context.
      const fn = lowered(form, (module) => represent(module, scalars, representation, {} as Context)) as Func;
      return [{ ...claimOf(form, resultOf(fn, form.args.map(hold))), before: hold(form) }];
    },
  }));
}

const NARROW = [I8, U8, I16, U16];

/** Integers of other widths, in terms of 32-bit ones. Division of 64 bits is a loop, which no formula says. */
export function widthLowerings(): Subject[] {
  return [
    ...passSubjects('allOperandTypes', [...NARROW, I64, U64], lowerOperandTypes),
    ...heldSubjects('int64', [I64, U64], int64AsWords(), [Op.div, Op.rem, Op.mod]),
    ...heldSubjects('int8 and int16', NARROW, narrowIntegers(NARROW), []),
  ];
}
