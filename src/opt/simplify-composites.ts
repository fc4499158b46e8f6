/**
 * Sees through the building and taking apart of composites, which is this IR's copy propagation.
 *
 *   (construct %a, %b).y          =>   %b
 *   construct %v.x, %v.y, %w      =>   construct %v.xy, %w
 *   convert<u32> (convert<i32> %u)  =>   %u
 *   extract (load @uniforms), 2   =>   load (access @uniforms, 2)
 *
 * Vectors have a canonical form: neighbouring components from one source are one swizzle, and equal components are a
 * splat.
 */
import { isImmutable } from '../analysis/effects.js';
import type { Builder } from '../ir/builder.js';
import { constantIndex, type Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { isInOrder, swizzleAt } from '../ir/swizzle.js';
import { componentCount, isAggregate, isInteger, partCount, scalarOf } from '../ir/type-queries.js';
import { vectorOf } from '../ir/types.js';

export function simplifyComposite(builder: Builder, inst: Inst): Inst | undefined {
  switch (inst.op) {
    case Op.swizzle:
      return simplifySwizzle(builder, inst);
    case Op.splat:
      return inst.args[0].op === Op.swizzle ? assemble(builder, componentsOf(inst)) : undefined;
    case Op.construct:
      if (inst.type.kind !== 'vector') return reassembled(inst);
      return isCanonical(inst.args) ? undefined : assemble(builder, componentsOf(inst));
    case Op.extract:
      return simplifyExtract(builder, inst);
    case Op.convert:
    case Op.bitcast:
      return simplifyReinterpretation(builder, inst);
    case Op.castAddress:
      return simplifyAddressCast(builder, inst);
    case Op.access:
      return hasUnsignedConstantIndex(inst) ? builder.access(inst.args[0], inst.args[1]) : undefined;
    default:
      return undefined;
  }
}

/** Converting between integers of one width keeps the bits, as a bitcast does. */
function keepsBits({ op, args, type }: Inst): boolean {
  if (op !== Op.convert) return op === Op.bitcast;
  const from = scalarOf(args[0].type);
  const to = scalarOf(type);
  return isInteger(from) && isInteger(to) && from.bits === to.bits;
}

function simplifyReinterpretation(builder: Builder, inst: Inst): Inst | undefined {
  const source = inst.args[0];
  if (source.type === inst.type) return source;
  return keepsBits(inst) && keepsBits(source) ? builder.bitcast(source.args[0], inst.type) : undefined;
}

function simplifyAddressCast(builder: Builder, { type, args: [source] }: Inst): Inst | undefined {
  if (source.op !== Op.castAddress) return undefined;
  const [origin] = source.args;
  if (origin.type === type) return origin;
  if (type.kind === 'address' || origin.type.kind === 'address') return builder.emit(Op.castAddress, type, [origin]);
  return origin.type.kind === 'pointer' ? undefined : builder.bitcast(origin, type);
}

/** The builder spells constant indices as `i32`, so that equal paths are seen to be equal. */
function hasUnsignedConstantIndex({ args }: Inst): boolean {
  return args[1].op === Op.constant && scalarOf(args[1].type).class === 'uint';
}

/** Some components of a value that is not itself made of other vectors. */
interface Run {
  readonly source: Inst;
  readonly components: number[];
}

function onlyMovesComponents({ op }: Inst): boolean {
  return op === Op.swizzle || op === Op.splat || op === Op.construct;
}

/**
 * Where one component of a scalar or vector comes from. Operands are simplified already, so this ends within three
 * steps.
 */
function originOf(value: Inst, component: number): Run {
  if (value.op === Op.swizzle) return originOf(value.args[0], swizzleAt(value.imm, component));
  if (value.op === Op.splat) return originOf(value.args[0], 0);
  if (value.op !== Op.construct) return { source: value, components: [component] };
  let part = 0;
  let rest = component;
  while (rest >= componentCount(value.args[part].type)) rest -= componentCount(value.args[part++].type);
  return originOf(value.args[part], rest);
}

function componentsOf(value: Inst): Run[] {
  const components = new Array<Run>(componentCount(value.type));
  for (let i = 0; i < components.length; i++) components[i] = originOf(value, i);
  return components;
}

/** Joins neighbouring components that come from one vector. */
function joined(components: readonly Run[]): Run[] {
  const runs: Run[] = [];
  for (const run of components) {
    const last = runs.at(-1);
    const joins = last?.source === run.source && run.source.type.kind === 'vector' && run.source.op !== Op.constant;
    if (joins) last.components.push(run.components[0]);
    else runs.push(run);
  }
  return runs;
}

function assemble(builder: Builder, components: readonly Run[]): Inst {
  const { source } = components[0];
  if (components.every((run) => run.source === source)) {
    return builder.swizzle(
      source,
      components.map((run) => run.components[0]),
    );
  }
  const parts = joined(components).map((run) => builder.swizzle(run.source, run.components));
  return builder.construct(vectorOf(scalarOf(source.type), components.length), parts);
}

function simplifySwizzle(builder: Builder, swizzle: Inst): Inst | undefined {
  const vector = swizzle.args[0];
  if (onlyMovesComponents(vector)) return assemble(builder, componentsOf(swizzle));
  return swizzle.type === vector.type && isInOrder(swizzle.imm, componentCount(vector.type)) ? vector : undefined;
}

/** Whether `assemble` would spell a vector with just these parts. */
function isCanonical(parts: readonly Inst[]): boolean {
  let previous: Inst | undefined;
  let sources = 0;
  for (let i = 0; i < parts.length; i++) {
    const source = parts[i].op === Op.swizzle ? parts[i].args[0] : parts[i];
    if (onlyMovesComponents(source)) return false;
    if (source.type.kind === 'vector' && (source === previous || source.op === Op.constant)) return false;
    if (source !== previous) sources++;
    previous = source;
  }
  return sources > 1;
}

/** If a `construct` only reassembles the parts of one composite in order, returns that composite. */
function reassembled({ args, type }: Inst): Inst | undefined {
  const whole = args[0].args[0];
  const isPart = (part: Inst, i: number): boolean =>
    part.op === Op.extract && part.args[0] === whole && constantIndex(part.args[1]) === i;
  return args.every(isPart) && whole.type === type ? whole : undefined;
}

function simplifyExtract(builder: Builder, extract: Inst): Inst | undefined {
  const composite = extract.args[0];
  const index = extract.args[1];
  if (composite.op === Op.load && isAggregate(composite.type) && isImmutable(composite.args[0])) {
    return builder.load(builder.access(composite.args[0], index));
  }
  if (composite.op === Op.splat) return composite.args[0];
  const position = constantIndex(index) ?? -1;
  if (position < 0 || position >= partCount(composite.type)) return undefined;
  if (composite.type.kind === 'vector' || hasUnsignedConstantIndex(extract))
    return builder.extract(composite, position);
  return composite.op === Op.construct ? composite.args[position] : undefined;
}
