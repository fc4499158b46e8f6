/** The uniforms of a program as OpenGL sees them: set by name, with a texture unit as the value of each sampler. */
import { mustGet } from '../ir/collections.js';
import type { Scalar } from '../ir/values.js';
import { blocksWith, holdsUniforms } from '../reflect/lookup.js';
import type { Binding, BufferBinding } from '../reflect/reflection.js';
import { defaultBytes, writeUniform } from '../reflect/uniforms.js';
import { Failure } from './verdict.js';

export class UniformState {
  private readonly blocks = new Map<BufferBinding, DataView>();
  private readonly units = new Map<string, number>();

  /** `bindings` has each binding of the program once. */
  constructor(bindings: readonly Binding[]) {
    for (const binding of bindings) {
      if (holdsUniforms(binding)) this.blocks.set(binding, defaultBytes(binding));
      else if (!('buffer' in binding)) this.units.set(binding.name, binding.declaredBinding ?? 0);
    }
  }

  /** Implements `Device.setUniform`. */
  set(name: string, values: readonly Scalar[], blockIndex: number): boolean {
    const sampler = [name, `${name}[0]`].find((candidate) => this.units.has(candidate));
    if (sampler !== undefined) {
      this.units.set(sampler, Number(values[0]));
      return true;
    }
    const owners = blocksWith([...this.blocks.keys()], name);
    const chosen = owners[0]?.name.endsWith(']') ? owners.slice(blockIndex, blockIndex + 1) : owners;
    try {
      for (const block of chosen) writeUniform(mustGet(this.blocks, block), block, name, values);
    } catch (error) {
      throw error instanceof RangeError ? new Failure(error.message) : error;
    }
    return chosen.length > 0;
  }

  bytesOf(block: BufferBinding): DataView | undefined {
    return this.blocks.get(block);
  }

  unitOf(binding: Binding): number {
    return this.units.get(binding.name) ?? 0;
  }
}
