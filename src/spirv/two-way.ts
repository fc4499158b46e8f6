/** A correspondence between the IR and SPIR-V, which the writer follows one way and the reader the other. */
export class TwoWay<Ir, Spirv extends number = number> {
  private known: readonly (readonly [Ir, Spirv])[] | undefined;

  /** If a value is in several pairs, the first pair wins. The tables are too short to need an index. */
  constructor(private readonly pairs: () => readonly (readonly [Ir, Spirv])[]) {}

  toSpirv(ir: Ir): Spirv | undefined {
    return this.find(0, ir)?.[1];
  }

  fromSpirv(value: number): Ir | undefined {
    return this.find(1, value)?.[0];
  }

  private find(side: 0 | 1, key: Ir | number): readonly [Ir, Spirv] | undefined {
    this.known ??= this.pairs();
    return this.known.find((pair) => pair[side] === key);
  }
}
