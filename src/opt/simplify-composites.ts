/**
 * Sees through the building and taking apart of composites, which is this IR's copy propagation.
 *
 *   (construct %a, %b).y          =>   %b
 *   construct %v.x, %v.y, %w      =>   construct %v.xy, %w
 *   convert<u32> (convert<i32> %u)  =>   %u
 *   extract (load @uniforms), 2   =>   load (access @uniforms, 2)
 *
 * A vector has one spelling: neighbouring lanes from one source are one swizzle, and equal lanes are a splat.
 */
import { isImmutable } from '../analysis/effects.js';
import type { Builder } from '../ir/builder.js';
import { constantIndex, type Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { laneAt, swizzleLanes } from '../ir/swizzle.js';
import { isAggregate, isInteger, laneCount, partCount, scalarOf } from '../ir/type-queries.js';
import { vectorOf } from '../ir/types.js';

export function simplifyComposite(builder: Builder, inst: Inst): Inst | undefined {
  switch (inst.op) {
    case Op.swizzle:
      return simplifySwizzle(builder, inst);
    case Op.splat:
      return inst.args[0].op === Op.swizzle ? assemble(builder, lanesOf(inst)) : undefined;
    case Op.construct:
      if (inst.type.kind !== 'vector') return reassembled(inst);
      return isCanonical(inst.args) ? undefined : assemble(builder, lanesOf(inst));
    case Op.extract:
      return simplifyExtract(builder, inst);
    case Op.convert:
    case Op.bitcast:
      return simplifyReinterpretation(builder, inst);
    case Op.access:
      return hasUnsignedConstantIndex(inst) ? builder.access(inst.args[0], inst.args[1]) : undefined;
    default:
      return undefined;
  }
}

/** Converting between integers of one width keeps the bits, as a bitcast does. */
function keepsBits({ op, args, type }: Inst): boolean {
  if (op !== Op.convert) return op === Op.bitcast;
  const [from, to] = [scalarOf(args[0].type), scalarOf(type)];
  return isInteger(from) && isInteger(to) && from.bits === to.bits;
}

function simplifyReinterpretation(builder: Builder, inst: Inst): Inst | undefined {
  const source = inst.args[0];
  if (source.type === inst.type) return source;
  return keepsBits(inst) && keepsBits(source) ? builder.bitcast(source.args[0], inst.type) : undefined;
}

/** The builder spells constant indices as `i32`, so that equal paths are seen to be equal. */
function hasUnsignedConstantIndex({ args }: Inst): boolean {
  return args[1].op === Op.constant && scalarOf(args[1].type).class === 'uint';
}

/** Some lanes of a value that is not itself made of other vectors. */
interface Run {
  readonly source: Inst;
  readonly lanes: number[];
}

function onlyMovesLanes({ op }: Inst): boolean {
  return op === Op.swizzle || op === Op.splat || op === Op.construct;
}

/** Where one lane of a scalar or vector comes from. Operands are simplified already, so this ends within three steps. */
function originOf(value: Inst, lane: number): Run {
  if (value.op === Op.swizzle) return originOf(value.args[0], laneAt(value.imm, lane));
  if (value.op === Op.splat) return originOf(value.args[0], 0);
  if (value.op !== Op.construct) return { source: value, lanes: [lane] };
  let part = 0;
  let rest = lane;
  while (rest >= laneCount(value.args[part].type)) rest -= laneCount(value.args[part++].type);
  return originOf(value.args[part], rest);
}

function lanesOf(value: Inst): Run[] {
  const lanes = new Array<Run>(laneCount(value.type));
  for (let lane = 0; lane < lanes.length; lane++) lanes[lane] = originOf(value, lane);
  return lanes;
}

/** Joins neighbouring lanes that come from one vector. */
function joined(lanes: readonly Run[]): Run[] {
  const runs: Run[] = [];
  for (const run of lanes) {
    const last = runs.at(-1);
    const joins = last?.source === run.source && run.source.type.kind === 'vector' && run.source.op !== Op.constant;
    if (joins) last.lanes.push(run.lanes[0]);
    else runs.push(run);
  }
  return runs;
}

function assemble(builder: Builder, lanes: readonly Run[]): Inst {
  const { source } = lanes[0];
  if (lanes.every((run) => run.source === source)) {
    return builder.swizzle(
      source,
      lanes.map((run) => run.lanes[0]),
    );
  }
  const parts = joined(lanes).map((run) => builder.swizzle(run.source, run.lanes));
  return builder.construct(vectorOf(scalarOf(source.type), lanes.length), parts);
}

function simplifySwizzle(builder: Builder, swizzle: Inst): Inst | undefined {
  const vector = swizzle.args[0];
  if (onlyMovesLanes(vector)) return assemble(builder, lanesOf(swizzle));
  return swizzle.type === vector.type && swizzleLanes(swizzle).every((lane, i) => lane === i) ? vector : undefined;
}

/** Whether `assemble` would spell a vector with just these parts. */
function isCanonical(parts: readonly Inst[]): boolean {
  let previous: Inst | undefined;
  let sources = 0;
  for (let i = 0; i < parts.length; i++) {
    const source = parts[i].op === Op.swizzle ? parts[i].args[0] : parts[i];
    if (onlyMovesLanes(source)) return false;
    if (source.type.kind === 'vector' && (source === previous || source.op === Op.constant)) return false;
    if (source !== previous) sources++;
    previous = source;
  }
  return sources > 1;
}

/** The composite whose parts, in order, are the operands. */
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
