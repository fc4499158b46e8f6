/** Specialization constants, and the formulas over them that array lengths and the workgroup size need. */
import { endOf } from '../../../ir/cursor.js';
import { Module } from '../../../ir/module.js';
import { constantIndex, type Inst, Region } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { evaluate, OPCODES } from '../../../ir/opcodes/table.js';
import { laneAt } from '../../../ir/swizzle.js';
import { BOOL, laneCount, type Override, type ScalarType, scalarOf, U32, vectorOf } from '../../../ir/types.js';
import { lanesOf, type Scalar, wrapper } from '../../../ir/values.js';
import type { Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import { apply, FoldingBuilder } from '../folding.js';
import { spell } from '../language/type-names.js';
import { direct } from '../recipes.js';
import { constant, type Expr, Kind, node } from '../tree.js';
import type { Checker } from './checker.js';
import { convert } from './conversions.js';

function fit(given: Scalar, type: ScalarType): Scalar | undefined {
  if (type === BOOL) return Number(given) === 0 || Number(given) === 1 ? Boolean(given) : undefined;
  if (typeof given === 'boolean') return undefined;
  if (type.class === 'float') return wrapper(type)(Number(given));
  if (typeof given === 'number' && !Number.isInteger(given)) return undefined;
  const value = wrapper(type)(type.bits === 64 ? given : Number(given));
  return BigInt(value) === BigInt(given) ? value : undefined;
}

/** The constant with the value that the options give it, or else one that stays open. */
export function specializationConstant(c: Checker, declared: Override & { specId: number }, span: Span): Expr {
  const { name, type, specId } = declared;
  const { options, specialized, specializationConstants } = c.program;
  const values = options.specialization ?? {};
  const keys = [String(specId), name].filter((key) => Object.hasOwn(values, key));
  for (const key of keys) specialized.add(key);
  if (keys.length === 0) {
    const known = specializationConstants.get(specId);
    const override = known?.name === name && known.type === type ? known : declared;
    specializationConstants.set(specId, override);
    c.unit.overrides.set(override, span);
    return node(Kind.override, type, span, [], override);
  }
  const value = fit(values[keys[0]], type);
  if (value === undefined)
    c.error(span, `cannot specialize '${name}' to ${values[keys[0]]}: its type is '${spell(type)}'`);
  return constant(type, value ?? declared.value, span);
}

/** The three sizes. An axis whose id is also that of a declared constant follows that constant. */
export function workgroupAxes(c: Checker, span: Span): Expr[] {
  return [0, 1, 2].map((axis) => {
    const size = c.localSize.size?.[axis] ?? 1;
    const specId = c.localSize.ids[axis];
    if (specId === undefined) return constant(U32, size, span);
    let value = c.constantsById.get(specId);
    if (!value || scalarOf(value.type).class === 'float' || value.type === BOOL) {
      value = specializationConstant(c, { name: `local_size_${'xyz'[axis]}`, type: U32, value: size, specId }, span);
      c.sharedAxes.add(specId);
      c.constantsById.set(specId, value);
    }
    return convert(value, U32);
  });
}

export function workgroupSize(c: Checker, span: Span): Expr {
  return apply(direct(Op.construct), vectorOf(U32, 3), span, workgroupAxes(c, span));
}

/** A constant expression of a scalar type as a formula. It is built as IR first, since recipes can say it no other way. */
export function formulaOf(c: Checker, whole: Expr): Override {
  const b = new FoldingBuilder(new Module(c.language.stage), endOf(new Region(null)));
  const built = new Map<Expr, Inst>();
  const lanes = new Map<Inst, Override[]>();
  const tooComplex = (): never =>
    c.fail(whole.span, 'this size is too complex to be computed from specialization constants');

  const build = (expr: Expr, depth: number): Inst => {
    if (expr.kind === Kind.constant) return b.module.constant(expr.type, expr.detail);
    if (expr.kind === Kind.override) return b.module.override(expr.detail);
    if (depth > LIMITS.nesting) tooComplex();
    let value = built.get(expr);
    if (value) return value;
    const args = expr.args.map((arg) => build(arg, depth + 1));
    if (expr.kind === Kind.apply) value = expr.detail(b, args, expr.type);
    else if (expr.kind === Kind.swizzle) value = b.swizzle(args[0], expr.detail);
    else if (expr.kind === Kind.member) value = b.extract(args[0], expr.detail);
    else if (expr.kind === Kind.index) value = b.extract(args[0], args[1]);
    else value = b.emit(expr.kind === Kind.and ? Op.and : expr.kind === Kind.or ? Op.or : Op.select, expr.type, args);
    built.set(expr, value);
    return value;
  };

  const formula = (inst: Inst, lane: number): Override => {
    const type = scalarOf(inst.type);
    if (inst.op === Op.override) return inst.override;
    if (inst.op === Op.constant) return intern(c, { name: '', type, value: lanesOf(inst.value)[lane] });
    if (inst.op === Op.splat) return lanesIn(inst.args[0])[0];
    if (inst.op === Op.swizzle) return lanesIn(inst.args[0])[laneAt(inst.imm, lane)];
    if (inst.op === Op.construct) return inst.args.flatMap(lanesIn)[lane];
    if (inst.op === Op.extract && inst.args[0].op === Op.construct && inst.args[0].type.kind !== 'vector') {
      return lanesIn(inst.args[0].args[constantIndex(inst.args[1]) ?? tooComplex()])[lane];
    }
    if (!OPCODES[inst.op].lanewise) tooComplex();
    const operands = inst.args.map((arg) => lanesIn(arg)[lane] ?? lanesIn(arg)[0]);
    const value = evaluate(
      { op: inst.op, type, args: operands, imm: 0 },
      operands.map((operand) => operand.value),
    ) as Scalar;
    return intern(c, { name: '', type, value, formula: { op: inst.op, operands } });
  };

  const lanesIn = (inst: Inst): Override[] => {
    const known = lanes.get(inst) ?? Array.from({ length: laneCount(inst.type) }, (_, lane) => formula(inst, lane));
    lanes.set(inst, known);
    return known;
  };

  return lanesIn(build(whole, 0))[0];
}

function intern({ formulas }: Checker, override: Override): Override {
  const { type, value, formula } = override;
  const operands = formula?.operands.map((operand) =>
    operand.specId === undefined ? formulas.ids.get(operand) : operand.name,
  );
  const key = `${type.name} ${value} ${formula?.op} ${operands}`;
  const known = formulas.byKey.get(key);
  if (known) return known;
  formulas.byKey.set(key, override);
  formulas.ids.set(override, formulas.ids.size);
  return override;
}
