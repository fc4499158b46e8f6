/** Specialization constants, and the formulas over them that array lengths and the workgroup size need. */
import { endOf } from '../../../ir/cursor.js';
import { Module } from '../../../ir/module.js';
import { type Inst, Region } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { scalarOf } from '../../../ir/type-queries.js';
import { BOOL, type Override, U32, vectorOf } from '../../../ir/types.js';
import type { Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import { direct } from '../../shared/recipes.js';
import { fitScalar, TOO_COMPLEX } from '../../shared/specialization.js';
import { spell } from '../language/type-names.js';
import { apply, FoldingBuilder } from '../tree/folding.js';
import { constant, type Expr, Kind, node } from '../tree/tree.js';
import { type Checker, ReadAgain } from './checker.js';
import { convert } from './conversions.js';

/** Returns the value that the options give a specialization constant, or else an override that stays open. */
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
  const value = fitScalar(values[keys[0]], type);
  if (value === undefined)
    c.error(span, `cannot specialize '${name}' to ${values[keys[0]]}: its type is '${spell(type)}'`);
  return constant(type, value ?? declared.value, span);
}

/** Returns the workgroup size on each axis. An axis that shares its id with a declared constant is that constant. */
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

/** A size cannot depend on the device, so if `override` is a device limit, this restarts with that limit fixed. */
function requireFixedLimit({ program }: Checker, override: Override): Override {
  if (!program.namedLimits.has(override.name)) return override;
  throw new ReadAgain({ openLimits: program.options.openLimits?.filter((name) => name !== override.name) });
}

/** Converts a scalar constant expression to a formula. It goes through IR, because recipes can only build IR. */
export function formulaOf(c: Checker, whole: Expr): Override {
  const b = new FoldingBuilder(new Module(), endOf(new Region(null)));
  const built = new Map<Expr, Inst>();
  const refuse = (message: string): never => c.fail(whole.span, message);

  const build = (expr: Expr, depth: number): Inst => {
    if (expr.kind === Kind.constant) return b.module.constant(expr.type, expr.detail);
    if (expr.kind === Kind.override) return b.module.override(requireFixedLimit(c, expr.detail));
    if (depth > LIMITS.nesting) refuse(TOO_COMPLEX);
    let value = built.get(expr);
    if (value) return value;
    const args = expr.args.map((arg) => build(arg, depth + 1));
    if (expr.kind === Kind.apply) value = expr.detail(b, args, expr.type);
    else if (expr.kind === Kind.swizzle) value = b.swizzle(args[0], expr.detail);
    else if (expr.kind === Kind.member) value = b.extract(args[0], expr.detail);
    else if (expr.kind === Kind.index) value = b.extract(args[0], args[1]);
    else value = b.emit(Op.select, expr.type, args);
    built.set(expr, value);
    return value;
  };

  return c.formulas.of(build(whole, 0), refuse);
}
