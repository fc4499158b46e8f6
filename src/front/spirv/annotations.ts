/** Stores the decorations of ids and struct members. */
import type { Decoration } from '../../spirv/enums.generated.js';

interface Annotation {
  readonly kind: Decoration;
  /** The decoration's first operand, or 0 if it has none. */
  readonly operand: number;
  readonly next: Annotation | undefined;
}

/** The decorations of one id, or of one member of a struct. Most have one or two, so a linked list is cheapest. */
export class Annotations {
  first: Annotation | undefined = undefined;
  /** For a struct member, the word offset of its `OpMemberName`, or 0. */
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

  /** Returns a member's annotations for writing, and creates them if needed. */
  ownMember(index: number): Annotations {
    this.members ??= [];
    this.members[index] ??= new Annotations();
    return this.members[index];
  }

  /** Adds a decoration, unless there is already one of that kind. */
  add(kind: Decoration, operand: number): void {
    if (!this.has(kind)) this.first = { kind, operand, next: this.first };
  }

  addAll({ first }: Annotations): void {
    for (let each = first; each; each = each.next) this.add(each.kind, each.operand);
  }
}

export const UNANNOTATED = new Annotations();
