import type { Decoration } from '../../spirv/enums.generated.js';

interface Annotation {
  readonly kind: Decoration;
  /** The first, or 0 if it takes none. */
  readonly operand: number;
  readonly next: Annotation | undefined;
}

/** The decorations of one id, or of one member of a struct. Most have one or two, so a linked list is cheapest. */
export class Annotations {
  first: Annotation | undefined = undefined;
  /** Of a member: where its `OpMemberName` starts, or 0. */
  nameAt = 0;
  private members: (Annotations | undefined)[] | undefined = undefined;

  get(kind: Decoration): number | undefined {
    for (let each = this.first; each; each = each.next) if (each.kind === kind) return each.operand;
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
    if (!this.has(kind)) this.first = { kind, operand, next: this.first };
  }

  addAll({ first }: Annotations): void {
    for (let each = first; each; each = each.next) this.add(each.kind, each.operand);
  }
}

export const UNANNOTATED = new Annotations();
