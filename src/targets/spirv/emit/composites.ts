/** Builds composites and takes them apart, in as few instructions as their operands allow. */
import { constantIndex, type Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { swizzleAt, unpackSwizzle } from '../../../ir/swizzle.js';
import { componentCount, partCount } from '../../../ir/type-queries.js';
import type { Type } from '../../../ir/types.js';
import { componentsOf, filledWith } from '../../../ir/values.js';
import { Spv } from '../../../spirv/enums.generated.js';
import { bitsOf } from './arithmetic.js';
import type { Code, Writer, Writers } from './code.js';
import { fromStored, withinBounds } from './memory.js';
import { storedPart } from './stored-types.js';
import type { Instruction } from './words.js';

/** If `part` is a run of consecutive components of `source`, returns the index of the first. */
function runIn(part: Inst, source: Inst): number | undefined {
  if (part.op !== Op.swizzle || part.args[0] !== source) return undefined;
  const first = swizzleAt(part.imm, 0);
  return unpackSwizzle(part).every((component, i) => component === first + i) ? first : undefined;
}

/** If the parts are the leading components of one vector, in order, returns that vector. */
export function vectorStartingWith(parts: readonly Inst[]): Inst | undefined {
  const source = parts[0].op === Op.swizzle ? parts[0].args[0] : undefined;
  let component = 0;
  for (const part of parts) {
    if (!source || runIn(part, source) !== component) return undefined;
    component += componentCount(part.type);
  }
  return source;
}

/** Builds a vector with one shuffle, if its components come from at most two vectors. Constants count as one. */
function asShuffle(code: Code, type: Type, parts: readonly Inst[]): Instruction | undefined {
  const sources: (Inst | undefined)[] = [];
  const picks: [side: number, component: number][] = [];
  const constants = [...componentsOf(filledWith(type, 0))];
  for (const part of parts) {
    const isKnown = part.op === Op.constant || part.op === Op.undef;
    const source = isKnown ? undefined : part.op === Op.swizzle ? part.args[0] : part;
    if (source?.type.kind === 'scalar') return undefined;
    const side = sources.includes(source) ? sources.indexOf(source) : sources.push(source) - 1;
    if (side > 1) return undefined;
    for (let i = 0; i < componentCount(part.type); i++) {
      if (part.op === Op.constant) constants[picks.length] = componentsOf(part.value)[i];
      picks.push([side, isKnown ? picks.length : part.op === Op.swizzle ? swizzleAt(part.imm, i) : i]);
    }
  }
  const [first, second = first] = sources.map((source) => source ?? code.module.constant(type, constants));
  return [
    Spv.VectorShuffle,
    code.id(first),
    code.id(second),
    ...picks.map(([side, component]) => side * componentCount(first.type) + component),
  ];
}

/** Builds a vector with one insertion, if it differs from another vector in a single component. */
function asInsertion(code: Code, type: Type, parts: readonly Inst[]): Instruction | undefined {
  const source = parts.find((part) => part.op === Op.swizzle && part.args[0].type === type)?.args[0];
  if (!source) return undefined;
  let insertion: [part: Inst, component: number] | undefined;
  let component = 0;
  for (const part of parts) {
    if (runIn(part, source) !== component) {
      if (insertion || part.type.kind !== 'scalar') return undefined;
      insertion = [part, component];
    }
    component += componentCount(part.type);
  }
  return insertion && [Spv.CompositeInsert, code.id(insertion[0]), code.id(source), insertion[1]];
}

/** Builds a vector by concatenating scalars and vectors. */
export function joinComponents(code: Code, type: Type, parts: readonly Inst[]): Instruction | number {
  if (parts.length === 1) return code.id(parts[0]);
  const shorter =
    parts.some((part) => part.op === Op.swizzle) && (asShuffle(code, type, parts) ?? asInsertion(code, type, parts));
  return shorter || [Spv.CompositeConstruct, ...code.idsOf(parts)];
}

/** Builds a matrix, array or struct. One that mostly repeats another is made by inserting into that other. */
function joinParts(code: Code, { type, args }: Inst): Instruction | number {
  const origin = (part: Inst, i: number): Inst | undefined =>
    part.op === Op.extract && part.args[0].type === type && constantIndex(part.args[1]) === i
      ? part.args[0]
      : undefined;
  const source = args.find(origin)?.args[0];
  const changed = source ? [...args.keys()].filter((i) => origin(args[i], i) !== source) : [];
  if (!source || 2 * changed.length > args.length) {
    if (type.kind === 'array' && type.override)
      code.refuse('cannot build an array whose length is a specialization constant');
    return [Spv.CompositeConstruct, ...code.idsOf(args)];
  }
  let result: Instruction | number = code.id(source);
  for (const i of changed) result = [Spv.CompositeInsert, code.id(args[i]), code.materialize(type, result), i];
  return result;
}

/** Takes a part out in one step, however deep it lies. What was loaded from a buffer need not be converted first. */
function extractPart(code: Code, type: Type, composite: Inst, index: number): Instruction {
  let source = composite;
  const steps = [{ from: source.type, index }];
  // Mesa takes an element of a cooperative matrix only from the matrix itself.
  while (source.op === Op.extract && source.type.kind !== 'cooperativeMatrix' && source.args[1].op === Op.constant) {
    const [outer, position] = source.args;
    steps.unshift({ from: outer.type, index: withinBounds(outer.type, position.number) });
    source = outer;
  }
  const path = steps.map((step) => step.index);
  const unconverted = code.unconverted.get(source);
  if (!unconverted) return [Spv.CompositeExtract, code.id(source), ...path];
  const stored = steps.reduce((whole, step) => storedPart(whole, step.from, step.index), code.storedAt(source.args[0]));
  const extraction: Instruction = [Spv.CompositeExtract, unconverted, ...path];
  return stored ? fromStored(code, code.emit(stored.id, extraction), type, stored) : extraction;
}

const swizzle: Writer = (code, inst) => {
  const { type, imm } = inst;
  const vector = inst.args[0];
  if (type.kind === 'scalar') return extractPart(code, type, vector, swizzleAt(imm, 0));
  return [Spv.VectorShuffle, code.id(vector), code.id(vector), ...unpackSwizzle(inst)];
};

/** A splat of a vector's component is one shuffle, with no extraction. */
const splat: Writer = (code, { type, args: [scalar] }) => {
  const fill = (word: number): number[] => new Array(partCount(type)).fill(word);
  if (scalar.op !== Op.swizzle) return [Spv.CompositeConstruct, ...fill(code.id(scalar))];
  const vector = code.id(scalar.args[0]);
  return [Spv.VectorShuffle, vector, vector, ...fill(swizzleAt(scalar.imm, 0))];
};

export const COMPOSITE_WRITERS: Writers = {
  [Op.construct]: (code, inst) =>
    inst.type.kind === 'vector' ? joinComponents(code, inst.type, inst.args) : joinParts(code, inst),
  [Op.splat]: splat,
  [Op.swizzle]: swizzle,
  [Op.extract]: (code, { type, args: [composite, index] }) => {
    if (index.op !== Op.constant) return [Spv.VectorExtractDynamic, code.id(composite), bitsOf(code, index)];
    return extractPart(code, type, composite, withinBounds(composite.type, index.number));
  },
};
