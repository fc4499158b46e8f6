/**
 * Vertex shaders. An item of a job is a batch of quads. The host lays out a record for each quad, with a vector for each
 * scalar of the inputs. The quad overwrites that with the scalars of its outputs.
 */
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import { assign } from './memory.js';
import { Memory, type MemoryRef, refAt, wordCount } from './places.js';
import type { Driver, Stage } from './stage.js';
import type { Variables } from './variables.js';
import { type Emitter, LANES, type Word } from './word.js';

/** The quads in an item. */
export const VERTEX_QUADS = 16;

export enum VertexSetting {
  /** The number of vertices, and the address of the first record. */
  count,
  records,
}

export interface VertexRecord {
  /** The index of the first vector of each input and output. */
  readonly inputs: ReadonlyMap<Variable, number>;
  readonly outputs: ReadonlyMap<Variable, number>;
  /** The number of vectors. */
  readonly size: number;
}

const COMPUTED: readonly unknown[] = ['subgroupInvocationId', 'subgroupSize'];

/** `used` are the inputs that the shader reads. */
export function vertexRecord({ variables }: Module, used: readonly Variable[]): VertexRecord {
  let size = 0;
  const layOut = (members: readonly Variable[]): Map<Variable, number> => {
    const starts = new Map<Variable, number>();
    let end = 0;
    for (const member of members) {
      starts.set(member, end);
      end += wordCount(member.type);
    }
    size = Math.max(size, end);
    return starts;
  };
  const inputs = layOut(used.filter(({ decorations }) => !COMPUTED.includes(decorations.builtin)));
  const outputs = layOut(variables.filter(({ space }) => space === 'output'));
  return { inputs, outputs, size };
}

export class VertexStage implements Stage {
  readonly settings: number;
  readonly stride = 1;

  constructor(
    private readonly emitter: Emitter,
    private readonly variables: Variables,
    private readonly record: VertexRecord,
  ) {
    this.settings = emitter.statics.take(8);
  }

  frames(): number {
    return 1;
  }

  varies(): boolean {
    return true;
  }

  input(input: Variable): Word[] | MemoryRef {
    const start = this.record.inputs.get(input);
    if (start !== undefined) return this.field(input, start);
    return [input.decorations.builtin === 'subgroupSize' ? this.emitter.int(4) : this.emitter.lanes(LANES)];
  }

  eachQuad(body: () => void): void {
    const { emitter } = this;
    const first = emitter.scalarVariable(emitter.passed(2));
    const quads = this.setting(VertexSetting.count).add(3).shr(2);
    emitter.count(first, first.add(VERTEX_QUADS).min(quads), 1, (quad) => {
      emitter.setParameter(1, this.setting(VertexSetting.records).add(quad.mul(16 * this.record.size)));
      emitter.setParameter(2, quad);
      body();
    });
  }

  start(): Word {
    const { emitter } = this;
    return emitter.parameter(2).mul(4).add(emitter.lanes(LANES)).lt(this.setting(VertexSetting.count), true);
  }

  finish(): void {
    for (const [output, start] of this.record.outputs)
      assign(this.field(output, start), this.variables.value(output), this.emitter.int(-1));
  }

  quadId(): [Word, Word] {
    return [this.emitter.parameter(2), this.emitter.int(0)];
  }

  drive({ firstFrame, refuel, run }: Driver): void {
    const { emitter } = this;
    const frame = emitter.parameter(0).add(firstFrame);
    emitter.count(emitter.parameter(1), emitter.parameter(2), 1, (item) => {
      refuel();
      run(frame, emitter.int(0), item.mul(VERTEX_QUADS));
    });
  }

  private setting(index: VertexSetting): Word {
    return this.emitter.given(this.settings + 4 * index);
  }

  private field({ type }: Variable, start: number): MemoryRef {
    return refAt(Memory.frame, type, this.emitter.parameter(1), 16 * start);
  }
}
