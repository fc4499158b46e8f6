/** Records how a folded constant was spelled, if a name went into it. `ir/wording.ts` says what for. */
import { NONE } from '../../ir/nodes.js';
import type { ScalarType } from '../../ir/types.js';
import type { Value } from '../../ir/values.js';
import type { Spelling } from '../../ir/wording.js';
import { NO_SPAN, type Span } from '../../source/files.js';

/** A larger expression is taken for a literal, which bounds the work and the nesting in the printer. */
const LARGEST = 48;

/** A constant in a front end's tree. */
interface Folded {
  readonly detail: unknown;
  spelling: Spelling | undefined;
}

/** The spellings for one front end. `scalarOf` is undefined for all but scalars, vectors and matrices that are constant. */
export class Speller<Expr extends Folded> {
  constructor(private readonly scalarOf: (expr: Expr) => ScalarType | undefined) {}

  /** Records that `result` was folded from `operands`, and returns it. */
  folded(result: Expr, form: Spelling['form'], text: string, operands: readonly Expr[]): Expr {
    let isSpelled = false;
    for (let i = 0; i < operands.length; i++) isSpelled ||= operands[i].spelling !== undefined;
    if (isSpelled && !operands.includes(result)) result.spelling = this.combine(result, form, text, operands);
    return result;
  }

  /** Returns the spelling that is a name for `definition`. */
  named(name: string, definition: Expr, span: Span, isLocal: boolean): Spelling | undefined {
    const spelling =
      this.combine(definition, 'name', name, [definition]) ??
      this.combine(definition, 'name', name, [{ ...definition, spelling: undefined }]);
    return spelling && Object.assign(spelling, { span, isLocal: isLocal || spelling.isLocal });
  }

  private combine(result: Expr, form: Spelling['form'], text: string, parts: readonly Expr[]): Spelling | undefined {
    const scalar = this.scalarOf(result);
    if (!scalar) return undefined;
    const operands: Spelling[] = [];
    let size = form === 'literal' ? 0 : 1;
    let isLocal = false;
    for (const part of parts) {
      const operand = part.spelling ?? this.combine(part, 'literal', '', NONE);
      if (!operand) return undefined;
      operands.push(operand);
      size += operand.size;
      isLocal ||= operand.isLocal;
    }
    if (size > LARGEST) return undefined;
    return { form, text, operands, scalar, value: result.detail as Value, span: NO_SPAN, isLocal, size };
  }
}
