/** Reads the instructions that construct, extract from, insert into, copy and select composites. */
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { ANY } from '../../ir/opcodes/info.js';
import { typeName } from '../../ir/type-name.js';
import {
  componentCount,
  isAggregate,
  isScalarOrVector,
  partCount,
  partType,
  scalarOf,
  withScalar,
} from '../../ir/type-queries.js';
import { BOOL, type Type } from '../../ir/types.js';
import { Spv } from '../../spirv/enums.generated.js';
import { Unsupported } from './binary.js';
import { asData } from './pointers.js';
import type { Handlers, Reader } from './reader.js';
import { isPlainData } from './scope.js';

/** The index in `OpVectorShuffle` that gives an undefined component. */
const UNDEFINED_COMPONENT = 0xffffffff;
/** An insertion into an aggregate larger than this goes through a variable, instead of rebuilding the aggregate. */
const REBUILT = { elements: 16, members: 1024 };

function checkedIndex({ binary }: Reader, composite: Type, index: number): number {
  const fits = index < partCount(composite) || composite.kind === 'cooperativeMatrix';
  return fits ? index : binary.invalid(`${typeName(composite)} has no part ${index}`);
}

function extract(r: Reader): Inst {
  let value = r.value(3);
  for (let i = 4; i < r.binary.length; i++) value = r.b.extract(value, checkedIndex(r, value.type, r.binary.word(i)));
  return value;
}

function insert(r: Reader, whole: Inst, i: number): Inst {
  const { b, binary } = r;
  if (i === binary.length) return b.cast(asData(r, r.value(3)), whole.type);
  const index = checkedIndex(r, whole.type, binary.word(i));
  const isLast = i === binary.length - 1;
  const part = insert(r, isLast ? r.module.undef(partType(whole.type, index)) : b.extract(whole, index), i + 1);
  const { type } = whole;
  if (type.kind === 'cooperativeMatrix') {
    if (!r.scope.inFunction) throw new Unsupported('changing an element of a constant cooperative matrix');
  } else if (partCount(type) <= (type.kind === 'array' ? REBUILT.elements : REBUILT.members) || !r.scope.inFunction) {
    if (whole.op !== Op.construct || type.kind === 'vector') return b.insert(whole, index, part);
    // Reusing the operands lets a run of insertions extract only once. 16 operands count as one instruction.
    b.grow(whole.args.length >> 4);
    return b.construct(type, whole.args.with(index, part));
  }
  const copy = b.variable(type);
  b.store(copy, whole);
  b.store(b.access(copy, index), part);
  return b.load(copy);
}

function shuffle(r: Reader): Inst {
  const { b, binary } = r;
  const type = r.componentResult(ANY);
  const first = r.components(3, ANY);
  const second = r.components(4, ANY);
  const split = componentCount(first.type);
  if (binary.length - 5 !== type.length || first.type.scalar !== type.scalar || second.type.scalar !== type.scalar)
    b.mismatch([first.type, second.type], type);
  const parts: Inst[] = [];
  let run: number[] = [];
  let source = first;
  for (let i = 5; i < binary.length; i++) {
    const component = binary.word(i) === UNDEFINED_COMPONENT ? 0 : binary.word(i);
    if (component >= split + componentCount(second.type))
      binary.invalid(`OpVectorShuffle has no component ${component}`);
    const next = component < split ? first : second;
    if (next !== source && run.length > 0) {
      parts.push(b.swizzle(source, run));
      run = [];
    }
    source = next;
    run.push(component < split ? component : component - split);
  }
  parts.push(b.swizzle(source, run));
  return b.construct(type, parts);
}

function construct(r: Reader): Inst {
  const { ir, parts } = r.typeAt(1);
  if (ir.kind === 'struct' && parts.length === 0) return r.module.number(ir, 0);
  const args = r.valuesFrom(3);
  for (let i = 0; i < args.length; i++) args[i] = asData(r, args[i]);
  const repeats = ir.kind === 'vector' && args.length === ir.length && args.every((part) => part === args[0]);
  return repeats && args[0].type === ir.scalar ? r.b.splat(args[0], ir.length) : r.b.emit(Op.construct, ir, args);
}

/** Reads a composite whose parts are all one operand. */
export function replicate(r: Reader): Inst {
  const { ir, size, unsized } = r.typeAt(1);
  if (ir.kind === 'array' && ir.override)
    throw new Unsupported(`${r.binary.name} of an array whose length is a specialization constant`, 'give it a value');
  if (unsized) r.b.mismatch([], ir);
  r.b.grow(size);
  return r.b.emit(Op.construct, ir, new Array<Inst>(partCount(ir)).fill(asData(r, r.value(3))));
}

/** Converts a value to a logically matching type, as `OpCopyLogical` does. */
export function reshape(r: Reader, value: Inst, type: Type): Inst {
  const from = value.type;
  if (from === type || !isAggregate(type) || from.kind !== type.kind || partCount(from) !== partCount(type))
    return r.b.cast(value, type);
  const parts = r.b.parts(value).map((part, i) => reshape(r, part, partType(type, i)));
  return r.b.construct(type, parts);
}

function select(r: Reader): Inst {
  const { b } = r;
  const type = r.resultType;
  if (!isPlainData(type)) throw new Unsupported('choosing between images or samplers at run time');
  const x = b.cast(asData(r, r.value(4)), type);
  const y = b.cast(asData(r, r.value(5)), type);
  if (isScalarOrVector(type)) return b.emit(Op.select, type, [r.value(3), x, y]);
  if (!r.scope.inFunction) throw new Unsupported('choosing between composite specialization constants');
  return b.if(
    r.as(3, BOOL),
    () => [x],
    () => [y],
  ).results[0];
}

function vectorAt(r: Reader, i: number): Inst {
  const value = r.value(i);
  return value.type.kind === 'vector' ? value : r.b.mismatch([value.type]);
}

function insertDynamic(r: Reader): Inst {
  const { b, module } = r;
  const vector = vectorAt(r, 3);
  const index = r.index(5);
  const length = componentCount(vector.type);
  const numbers = module.constant(withScalar(vector.type, scalarOf(index.type)), [0, 1, 2, 3].slice(0, length));
  const isChosen = b.op(Op.eq, b.splat(index, length), numbers);
  return b.op(Op.select, isChosen, b.splat(r.as(4, scalarOf(vector.type)), length), vector);
}

/** Reads `OpCopyObject`. A copied pointer is the same IR value, so its type must match. */
function copy(r: Reader): Inst {
  const [from, to] = [r.typeOf(r.binary.word(3)), r.typeAt(1)];
  const arePointersAlike = from.storageClass === to.storageClass && from.parts[0]?.ir === to.parts[0]?.ir;
  return from.ir === to.ir && arePointersAlike ? r.value(3) : r.b.mismatch([from.ir], to.ir);
}

export const COMPOSITES: Handlers = {
  [Spv.CompositeConstruct]: construct,
  [Spv.CompositeConstructReplicateEXT]: replicate,
  [Spv.CompositeExtract]: extract,
  [Spv.CompositeInsert]: (r) => insert(r, r.as(4, r.resultType), 5),
  [Spv.VectorShuffle]: shuffle,
  [Spv.VectorExtractDynamic]: (r) => r.b.extract(vectorAt(r, 3), r.index(4)),
  [Spv.VectorInsertDynamic]: insertDynamic,
  [Spv.CopyObject]: copy,
  [Spv.CopyLogical]: (r) => reshape(r, r.value(3), r.resultType),
  [Spv.Select]: select,
};
