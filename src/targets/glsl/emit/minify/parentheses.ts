/** Drops the parentheses that are only there for readers, or because WGSL would want them. */
import { nesting, type Token } from '../../../text/minify/outline.js';

/** Binary operators by how loosely they bind. 0 is a name or a call, and 1 a unary operator. */
const LEVELS = ['* / %', '+ -', '<< >>', '< > <= >=', '== !=', '&', '^', '|', '&&', '||', '?'];
const UNARY = 1;
const CONDITIONAL = 12;

let levels: Map<string, number> | undefined;

function loosenessOf(operator: string): number | undefined {
  levels ??= new Map(LEVELS.flatMap((level, i) => level.split(' ').map((text) => [text, i + 2])));
  return levels.get(operator);
}

function endsOperand(token: Token | undefined): boolean {
  return token !== undefined && /[\w.)\]]$/.test(token.text) && token.text !== 'return';
}

/** How loosely the token at `i` binds, if it is an operator. */
function loosenessAt(tokens: readonly Token[], i: number): number | undefined {
  const text = tokens[i]?.text;
  return /^[-!~]$/.test(text) && !endsOperand(tokens[i - 1]) ? UNARY : loosenessOf(text);
}

export function dropParentheses(tokens: readonly Token[]): Token[] {
  const dropped = new Set<number>();
  const groups = [{ start: -1, loosest: 0 }];
  for (const [i, { text }] of tokens.entries()) {
    let looseness = loosenessAt(tokens, i) ?? 0;
    if (nesting(text) > 0) groups.push({ start: i, loosest: 0 });
    else if (nesting(text) < 0) {
      const { start, loosest } = groups.pop() as (typeof groups)[number];
      const left = loosenessAt(tokens, start - 1) ?? Infinity;
      const right = /^[.[]$/.test(tokens[i + 1]?.text) ? 0 : (loosenessAt(tokens, i + 1) ?? Infinity);
      // All but `?:` group to the left.
      const fitsLeft = loosest < left || (loosest === left && (left === UNARY || left === CONDITIONAL));
      const fitsRight = loosest < right || (loosest === right && right !== CONDITIONAL);
      if (text !== ')' || endsOperand(tokens[start - 1]) || !fitsLeft || !fitsRight) continue;
      dropped.add(start).add(i);
      looseness = loosest;
    }
    const group = groups[groups.length - 1];
    group.loosest = Math.max(group.loosest, looseness);
  }
  return tokens.filter((_, i) => !dropped.has(i));
}

/** `a = a + b * c` is `a += b * c`, but `a = a * b + c` stays. */
export function compoundAssignment(tokens: Token[]): void {
  const [place, equals, operand, operator] = tokens;
  if (equals.text !== '=' || operand.text !== place.text || !/^[-+*/]$/.test(operator.text)) return;
  const looseness = loosenessOf(operator.text) as number;
  let depth = 0;
  for (let i = 4; i < tokens.length; i++) {
    depth += nesting(tokens[i].text);
    if (depth === 0 && (loosenessAt(tokens, i) ?? 0) >= looseness) return;
  }
  tokens.splice(1, 3, { ...operator, text: `${operator.text}=` });
}
