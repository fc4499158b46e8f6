/** The invocations of a vertex shader that run together, and where their inputs come from. */
import type { Builtin } from '../../ir/interface.js';
import type { Variable } from '../../ir/nodes.js';
import type { Value } from '../../ir/values.js';
import type { Reader } from '../scalars.js';

/** An attribute whose numbers are the scalars of an input, in order. A longer vector is padded from (0, 0, 0, 1). */
export interface AttributeArray {
  readonly data: ArrayLike<number | bigint>;
  readonly size: number;
  readonly perInstance: boolean;
}

export interface VertexInputs {
  readonly instances: number;
  readonly attribute: (input: Variable) => Reader<Value>;
  /** The array that `attribute` reads, if it is a plain one. An engine may copy that, rather than build each value. */
  readonly array?: (input: Variable) => AttributeArray | undefined;
  /** The built-ins that are the same for the whole draw, such as `baseVertex`. */
  readonly parameters?: Partial<Record<Builtin, number>>;
}

/** The same vertices of one or more consecutive instances. The vertices of an instance lie together. */
export class VertexBatch {
  readonly size: number;

  constructor(
    readonly inputs: VertexInputs,
    /** The indices of the vertices, in ascending order. */
    readonly vertices: Uint32Array,
    readonly firstInstance = 0,
    readonly instances = 1,
  ) {
    this.size = vertices.length * instances;
  }

  /** Returns a function that gives an input of each invocation, or undefined if the engine supplies that input. */
  reader(input: Variable): (invocation: number) => Value | undefined {
    const { attribute, parameters } = this.inputs;
    const { builtin } = input.decorations;
    if (builtin === 'vertexIndex') return (invocation) => this.vertexOf(invocation);
    if (builtin === 'instanceId') return (invocation) => this.instanceOf(invocation);
    if (builtin === 'instanceIndex')
      return (invocation) => this.instanceOf(invocation) + (parameters?.baseInstance ?? 0);
    if (builtin) return () => parameters?.[builtin];
    const read = attribute(input);
    return (invocation) => read(this.vertexOf(invocation), this.instanceOf(invocation));
  }

  /** Returns the plain array that feeds an input, if there is one and it is long enough for this batch. */
  array(input: Variable): AttributeArray | undefined {
    const array = input.decorations.builtin ? undefined : this.inputs.array?.(input);
    const last = array?.perInstance ? this.instanceOf(this.size - 1) : this.vertexOf(this.size - 1);
    return array && last * array.size < array.data.length ? array : undefined;
  }

  /** Names an invocation for an error message. */
  describe(invocation: number): string {
    const instance = this.inputs.instances > 1 ? ` of instance ${this.instanceOf(invocation)}` : '';
    return `vertex ${this.vertexOf(invocation)}${instance}`;
  }

  /** Finds the invocation for a vertex of an instance, or gives -1 if the batch lacks it. */
  invocationOf(vertex: number, instance: number): number {
    const [place, nth] = [this.vertices.indexOf(vertex), instance - this.firstInstance];
    return place >= 0 && nth >= 0 && nth < this.instances ? nth * this.vertices.length + place : -1;
  }

  private vertexOf(invocation: number): number {
    return this.vertices[invocation % this.vertices.length];
  }

  private instanceOf(invocation: number): number {
    return this.firstInstance + Math.floor(invocation / this.vertices.length);
  }
}
