/** Interprets the intrinsics that reach inputs and outputs by location, and buffers by byte offset. */
import { firstComponent, slotsOf } from '../../interface/slots.js';
import { layoutOf } from '../../ir/layout.js';
import { Inst, rootOf } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import type { BY_OFFSET } from '../../ir/opcodes/offset-intrinsics.js';
import { componentCount } from '../../ir/type-queries.js';
import { pointerTo, type Type, VOID } from '../../ir/types.js';
import { componentsOf, filledWith, type Value } from '../../ir/values.js';
import { eachLane, type Group, type Preparer } from './group.js';
import { BufferPointer, type Pointer } from './pointers.js';

/** The type that an access moves: that of its result, or else that of the value that it stores. */
const movedBy = ({ type, args }: Inst): Type => (type === VOID ? args[2].type : type);

/** Prepares an access to a buffer as `op`, the operation that does the same through a pointer. */
function inBuffer(op: Op, prepare: Preparer): Preparer {
  return (group, inst) => {
    const [block, offset, ...values] = inst.args;
    const [blocks, offsets] = [group.register<BufferPointer>(block), group.register<number>(offset)];
    const type = movedBy(inst);
    const layout = layoutOf(type, 'scalar');
    const pointer = group.module.create(Op.access, pointerTo(block.space, type), [block, offset]);
    const locate = eachLane(
      group,
      pointer,
      (lane) => new BufferPointer(blocks[lane].bytes, offsets[lane], type, layout),
    );
    // The stand-in has the intrinsic's id, and so writes to its register.
    const access = prepare(group, new Inst(inst.id, op, inst.type, [pointer, ...values], 0, null, inst.span));
    return (active) => {
      locate(active);
      access(active);
    };
  };
}

/** Gives a pointer to each scalar that is accessed. Where the variable has no such component, there is none. */
function atLocation(group: Group, inst: Inst): (lane: number) => (Pointer | undefined)[] {
  const variables = group.register<Pointer>(inst.args[0]);
  const offsets = group.register<number>(inst.args[1]);
  const step = (type: Type): number => (type.scalar?.bits === 64 ? 2 : 1);
  const paths = new Map<number, readonly number[]>();
  for (const slot of slotsOf(rootOf(inst.args[0]).variable, group.module.stage)) {
    for (let i = 0; i < slot.type.length; i++)
      paths.set(firstComponent(slot) + i * step(slot.type), slot.type.length > 1 ? [...slot.path, i] : slot.path);
  }
  const type = movedBy(inst);
  return (lane) =>
    Array.from({ length: componentCount(type) }, (_, i) =>
      paths
        .get(inst.imm + 4 * offsets[lane] + i * step(type))
        ?.reduce((pointer, index) => pointer.part(index), variables[lane]),
    );
}

const loadLocation: Preparer = (group, inst) => {
  const pointers = atLocation(group, inst);
  const zeros = componentsOf(filledWith(inst.type, 0));
  return eachLane(group, inst, (lane): Value => {
    const scalars = pointers(lane).map((pointer, i) => pointer?.load() ?? zeros[i]);
    return inst.type.kind === 'scalar' ? scalars[0] : scalars;
  });
};

const storeOutput: Preparer = (group, inst) => {
  const pointers = atLocation(group, inst);
  const values = group.register(inst.args[2]);
  return (active) => {
    for (const lane of active)
      for (const [i, pointer] of pointers(lane).entries()) pointer?.store(componentsOf(values[lane])[i]);
  };
};

const bufferSize: Preparer = (group, inst) => {
  const blocks = group.register<BufferPointer>(inst.args[0]);
  return eachLane(group, inst, (lane) => blocks[lane].bytes.byteLength);
};

/** `prepare` is the interpreter's own preparer of operations. */
export function offsetSteps(prepare: Preparer): Record<keyof typeof BY_OFFSET, Preparer> {
  return {
    loadInput: loadLocation,
    loadOutput: loadLocation,
    storeOutput,
    bufferSize,
    loadUniform: inBuffer(Op.load, prepare),
    loadBuffer: inBuffer(Op.load, prepare),
    storeBuffer: inBuffer(Op.store, prepare),
    bufferAtomicLoad: inBuffer(Op.atomicLoad, prepare),
    bufferAtomicStore: inBuffer(Op.atomicStore, prepare),
    bufferAtomicAdd: inBuffer(Op.atomicAdd, prepare),
    bufferAtomicMin: inBuffer(Op.atomicMin, prepare),
    bufferAtomicMax: inBuffer(Op.atomicMax, prepare),
    bufferAtomicAnd: inBuffer(Op.atomicAnd, prepare),
    bufferAtomicOr: inBuffer(Op.atomicOr, prepare),
    bufferAtomicXor: inBuffer(Op.atomicXor, prepare),
    bufferAtomicExchange: inBuffer(Op.atomicExchange, prepare),
    bufferAtomicCompareExchange: inBuffer(Op.atomicCompareExchange, prepare),
  };
}
