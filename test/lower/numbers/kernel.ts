/** A compute shader that does one operation on each row of a buffer, and the tables that it reads and writes. */
import { BufferPointer } from '../../../src/cpu/interpreter/pointers.js';
import { Builder } from '../../../src/ir/builder.js';
import { endOf } from '../../../src/ir/cursor.js';
import { type Layout, layoutOf, partLayout } from '../../../src/ir/layout.js';
import { Module } from '../../../src/ir/module.js';
import type { Operation } from '../../../src/ir/opcodes/info.js';
import { resultType } from '../../../src/ir/opcodes/table.js';
import { partCount, partType, scalarOf } from '../../../src/ir/type-queries.js';
import { arrayOf, structOf, type Type, U32, VOID, vectorOf } from '../../../src/ir/types.js';
import { partsOf, type Scalar, type Value, writeScalar } from '../../../src/ir/values.js';
import type { Trial } from './trials.js';

export const WORKGROUP = 64;

/** Runs `groups` workgroups on the words at bindings 0 and 1, and gives those at binding 1. */
export type Runner = (module: Module, buffers: Uint32Array[], groups: number) => Uint32Array | Promise<Uint32Array>;

export function operationOf({ op, operands, result }: Trial): Operation {
  const args = operands.map((type) => ({ type }));
  return { op, args, imm: 0, type: result ?? resultType(op, args) };
}

export const rowType = ({ operands }: Trial): Type =>
  structOf(
    'Row',
    operands.map((type, i) => ({ name: `x${i}`, type })),
  );

/** Each invocation takes a row of operands to a result. */
export function kernelOf(trial: Trial): Module {
  const { op, type } = operationOf(trial);
  const module = new Module();
  module.addEntryPoint('compute', { workgroupSize: [WORKGROUP, 1, 1] }).fn = module.addFunction('main', VOID);
  const b = new Builder(module, endOf(module.entry.body));
  const id = module.addVariable('id', 'input', vectorOf(U32, 3), { builtin: 'globalInvocationId' });
  const index = b.extract(b.load(id.pointer), 0);
  const [row, result] = [rowType(trial), type].map((element, binding) => {
    const block = structOf(`Block${binding}`, [{ name: 'items', type: arrayOf(element, 0) }]);
    const decorations = { block: block.name, set: 0, binding, layout: layoutOf(block, 'std430') };
    return b.access(b.access(module.addVariable(`block${binding}`, 'storage', block, decorations).pointer, 0), index);
  });
  b.store(
    result,
    b.emit(
      op,
      type,
      trial.operands.map((_, i) => b.load(b.access(row, i))),
    ),
  );
  b.return();
  return module;
}

/** What no lowering has written. */
export const UNSET = 0xa5a5a5a5;

/** An array in a buffer. A million rows as objects would take longer to collect than to compute. */
export class Table {
  readonly words: Uint32Array;
  readonly stride: number;
  private readonly bytes: DataView;
  private readonly layout: Layout;
  private readonly write: (at: number, lane: number, value: Value) => void;

  /** If `lanes` is more than 1, the vectors of a row are set one lane at a time. */
  constructor(
    private readonly element: Type,
    rows: number,
    private readonly lanes: number,
  ) {
    this.stride = layoutOf(arrayOf(element, 0), 'std430').stride;
    this.words = new Uint32Array(Math.ceil((rows * this.stride) / 4)).fill(UNSET);
    this.bytes = new DataView(this.words.buffer);
    this.layout = layoutOf(element, 'std430');
    this.write = this.writerOf(element, this.layout, 0);
  }

  /** `index` counts the lanes of all rows. */
  set(index: number, value: Value): void {
    this.write(((index / this.lanes) | 0) * this.stride, index % this.lanes, value);
  }

  /** A whole row, from its own bytes or from others that are laid out alike. */
  get(row: number, bytes = this.bytes): Value {
    return new BufferPointer(bytes, row * this.stride, this.element, this.layout).load();
  }

  private writerOf(type: Type, layout: Layout, offset: number): Table['write'] {
    if (type.kind === 'scalar' || (type.kind === 'vector' && this.lanes > 1)) {
      const [{ bytes }, scalar] = [this, scalarOf(type)];
      const { size } = layoutOf(scalar, 'std430');
      return (at, lane, value) => writeScalar(bytes, at + offset + lane * size, scalar, value as Scalar);
    }
    const writers = Array.from({ length: partCount(type) }, (_, i) => {
      const part = partLayout(layout, i);
      return this.writerOf(partType(type, i), part.layout, offset + part.offset);
    });
    return (at, lane, value) => {
      for (let i = 0; i < writers.length; i++) writers[i](at, lane, partsOf(value)[i]);
    };
  }
}
