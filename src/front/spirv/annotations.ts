import type { Decoration } from '../../spirv/enums.generated.js';

/** The decorations of one id, or of one member of a struct. They are few, so a list is searched faster than a map. */
export class Annotations {
  /** Of a member: where its `OpMemberName` starts, or 0. */
  nameAt = 0;
  readonly kinds: Decoration[] = [];
  private readonly operands: number[] = [];
  private members: (Annotations | undefined)[] | undefined;

  /** The decoration's first operand, or 0 if it takes none. */
  get(kind: Decoration): number | undefined {
    const { kinds } = this;
    for (let i = 0; i < kinds.length; i++) if (kinds[i] === kind) return this.operands[i];
    return undefined;
  }

  has(kind: Decoration): boolean {
    return this.get(kind) !== undefined;
  }

  member(index: number): Annotations {
    return this.members?.[index] ?? UNANNOTATED;
  }

  /** As `member`, but for adding to. */
  ownMember(index: number): Annotations {
    this.members ??= [];
    this.members[index] ??= new Annotations();
    return this.members[index];
  }

  /** The first of a kind counts. */
  add(kind: Decoration, operand: number): void {
    if (this.has(kind)) return;
    this.kinds.push(kind);
    this.operands.push(operand);
  }

  addAll({ kinds, operands }: Annotations): void {
    for (let i = 0; i < kinds.length; i++) this.add(kinds[i], operands[i]);
  }
}

export const UNANNOTATED = new Annotations();
