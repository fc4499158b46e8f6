/** The precedence of operators, which the text targets inherit from C. The renderer places all parentheses by it. */

/** From the tightest binding to the loosest. */
export enum Precedence {
  primary,
  unary,
  product,
  sum,
  shift,
  relation,
  equality,
  bitAnd,
  bitXor,
  bitOr,
  and,
  or,
  conditional,
  assignment,
}

/**
 * C lets an operator take any operand that binds more tightly, so that `a & b == c` needs no parentheses. Readers
 * misread such mixtures and some languages forbid them, so each row also says what the operator takes without mixing.
 */
export interface Operator {
  readonly precedence: Precedence;
  /** The loosest operand that is not a mixture. */
  readonly loosestUnmixed: Precedence;
  /** Whether a left operand of the same precedence is not a mixture either, as in `a - b + c`. */
  readonly chains: boolean;
  /** The operator between spaces. */
  readonly spaced: string;
}

const TABLE: readonly [operators: string, precedence: Precedence, loosestUnmixed: Precedence, chains: boolean][] = [
  ['* / %', Precedence.product, Precedence.unary, true],
  ['+ -', Precedence.sum, Precedence.product, true],
  ['<< >>', Precedence.shift, Precedence.unary, false],
  ['< > <= >=', Precedence.relation, Precedence.sum, false],
  ['== !=', Precedence.equality, Precedence.sum, false],
  ['&', Precedence.bitAnd, Precedence.unary, true],
  ['^', Precedence.bitXor, Precedence.unary, true],
  ['|', Precedence.bitOr, Precedence.unary, true],
  ['&&', Precedence.and, Precedence.equality, true],
  ['||', Precedence.or, Precedence.equality, true],
  ['= += -= *= /= %= &= |= ^= <<= >>=', Precedence.assignment, Precedence.conditional, false],
];

let operators: Map<string, Operator> | undefined;

export function infixOperator(text: string): Operator {
  operators ??= new Map(
    TABLE.flatMap(([texts, precedence, loosestUnmixed, chains]) =>
      texts.split(' ').map((text) => [text, { precedence, loosestUnmixed, chains, spaced: ` ${text} ` }]),
    ),
  );
  return operators.get(text) as Operator;
}
