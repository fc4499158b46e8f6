/** A correspondence between the IR and SPIR-V, which the writer follows one way and the reader the other. */
export class TwoWay<Ir, Spirv extends number = number> {
  private forward: Map<Ir, Spirv> | undefined;
  private backward: Map<number, Ir> | undefined;

  /** Where one side stands in several pairs, the first decides. */
  constructor(private readonly pairs: () => readonly (readonly [Ir, Spirv])[]) {}

  toSpirv(ir: Ir): Spirv | undefined {
    this.forward ??= new Map(this.pairs().toReversed());
    return this.forward.get(ir);
  }

  fromSpirv(value: number): Ir | undefined {
    this.backward ??= new Map(
      this.pairs()
        .map(([ir, spirv]): [number, Ir] => [spirv, ir])
        .reverse(),
    );
    return this.backward.get(value);
  }
}
