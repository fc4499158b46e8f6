/**
 * Parses expressions, types and attributes.
 *
 * WGSL's operators have no total order of precedence. Shifts and bitwise operators take only unary operands, a
 * comparison takes no other comparison, and `&&` does not mix with `||`.
 */
import { NONE } from '../../../ir/nodes.js';
import type { Span } from '../../../source/files.js';
import type { Parser } from './parser.js';
import { type Attribute, type Expression, Form, type Name } from './syntax.js';
import { Tok, Word } from './words.js';

function expressionOf(
  form: Form,
  word: Word,
  span: Span,
  args: readonly Expression[],
  template: readonly Expression[] = NONE,
  local = -1,
): Expression {
  return { form, word, span, args, template, local };
}

/** Reads items up to the token `close`, which a comma may come before. */
export function commaList<T>(p: Parser, item: (p: Parser) => T, close: Tok, what: string, hint?: string): T[] {
  const items: T[] = [];
  while (!p.accept(close)) {
    items.push(item(p));
    if (!p.accept(Tok.comma) && !p.at(close)) p.unexpected(`',' or ${what}`, hint);
  }
  return items;
}

export function templateList(p: Parser): readonly Expression[] {
  if (!p.accept(Tok.templateStart)) return NONE;
  if (p.at(Tok.templateEnd)) p.unexpected('a template argument');
  return commaList(p, expression, Tok.templateEnd, "'>'");
}

/** Reads a name with its template list, and if `mayCall` with its arguments. */
function named(p: Parser, mayCall: boolean): Expression {
  const { word, span } = p;
  p.advance();
  const template = templateList(p);
  const isCall = mayCall && p.accept(Tok.leftParen);
  const args = isCall ? commaList(p, expression, Tok.rightParen, "')'") : NONE;
  const result = expressionOf(isCall ? Form.call : Form.name, word, span, args, template, word.local);
  if (word.local < 0 && word.mentionedBy !== p.global) {
    word.mentionedBy = p.global;
    p.mentions.push(result);
  }
  return result;
}

export function typeSpecifier(p: Parser): Expression {
  if (!p.at(Tok.identifier)) p.unexpected('a type');
  const type = named(p, false);
  if (p.word.text === '<') p.fail(p.span, "this template list has no closing '>'");
  if (p.at(Tok.leftBracket)) p.fail(p.span, "expected the end of the type, found '['", "write 'array<type, length>'");
  return type;
}

function primary(p: Parser): Expression {
  const { word, span } = p;
  if (word.kind === Tok.identifier) return named(p, true);
  if (word.kind === Tok.number || word.text === 'true' || word.text === 'false')
    return expressionOf(Form.literal, p.advance(), span, NONE);
  if (!p.accept(Tok.leftParen)) {
    const isList = word.kind === Tok.leftBracket || (word.kind === Tok.leftBrace && p.peek(-1).kind === Tok.assign);
    p.unexpected('an expression', isList ? "construct the value by its type, as in 'array(1, 2)'" : undefined);
  }
  const inner = expression(p);
  p.expect(Tok.rightParen, "')'");
  return inner;
}

/** Reads a primary expression with its indices and members. */
function singular(p: Parser): Expression {
  let result = primary(p);
  let levels = 0;
  for (; p.word.kind === Tok.dot || p.word.kind === Tok.leftBracket; levels++) {
    const { span } = p;
    const opener = p.advance();
    p.descend();
    if (opener.kind === Tok.leftBracket) {
      result = expressionOf(Form.index, opener, span, [result, expression(p)]);
      p.expect(Tok.rightBracket, "']'");
      continue;
    }
    result = expressionOf(Form.member, p.word, p.span, [result]);
    p.expect(Tok.identifier, 'the name of a member');
    if (p.at(Tok.leftParen) && result.word.text === 'length')
      p.fail(result.span, 'WGSL has no methods', "write 'arrayLength(&array)' for a runtime-sized array");
  }
  p.ascend(levels);
  return result;
}

/** The lexer takes `--` for a decrement. That is a statement, so inside an expression WGSL reads two minus signs. */
const MINUS = new Word('-', Tok.additive);

function prefixed(p: Parser, operator: Word, span: Span): Expression {
  p.descend();
  const operand = unary(p);
  p.ascend();
  return expressionOf(Form.unary, operator, span, [operand]);
}

function isPrefix({ kind, text }: Word): boolean {
  return kind === Tok.not || text === '-' || text === '*' || text === '&' || text === '--';
}

export function unary(p: Parser): Expression {
  const { word, span } = p;
  if (word.kind === Tok.identifier || word.kind === Tok.number || !isPrefix(word)) return singular(p);
  p.advance();
  if (word.kind !== Tok.step) return prefixed(p, word, span);
  return expressionOf(Form.unary, MINUS, span, [prefixed(p, MINUS, span + 1)]);
}

/** Reads the operator at the current token and the operand after it. */
function binary(p: Parser, left: Expression, operand: (p: Parser) => Expression): Expression {
  const { span } = p;
  return expressionOf(Form.binary, p.advance(), span, [left, operand(p)]);
}

/** Reads the rest of `a--b`. */
function subtractNegated(p: Parser, left: Expression): Expression {
  const { span } = p;
  p.advance();
  return expressionOf(Form.binary, MINUS, span, [left, productFrom(p, prefixed(p, MINUS, span + 1))]);
}

function productFrom(p: Parser, first: Expression): Expression {
  let result = first;
  while (p.word.kind === Tok.multiplicative) result = binary(p, result, unary);
  return result;
}

function product(p: Parser): Expression {
  return productFrom(p, unary(p));
}

function startsOperand(word: Word): boolean {
  return word.kind === Tok.identifier || word.kind === Tok.number || word.kind === Tok.leftParen || isPrefix(word);
}

/** Reads a shift, or a sum of products. */
function sumFrom(p: Parser, first: Expression): Expression {
  if (p.word.kind === Tok.shift) return binary(p, first, unary);
  let result = productFrom(p, first);
  for (;;) {
    if (p.word.kind === Tok.additive) result = binary(p, result, product);
    else if (p.word.kind === Tok.step && p.word.text === '--' && startsOperand(p.peek(1)))
      result = subtractNegated(p, result);
    else return result;
  }
}

function sum(p: Parser): Expression {
  return sumFrom(p, unary(p));
}

function comparisonFrom(p: Parser, first: Expression): Expression {
  const left = sumFrom(p, first);
  return p.word.kind === Tok.relational ? binary(p, left, sum) : left;
}

function comparison(p: Parser): Expression {
  return comparisonFrom(p, unary(p));
}

export function expression(p: Parser): Expression {
  p.descend();
  let result = unary(p);
  if (p.word.kind >= Tok.step && p.word.kind <= Tok.logical) result = operations(p, result);
  p.ascend();
  return result;
}

/** Reads the binary operators that follow the first operand of an expression. */
function operations(p: Parser, first: Expression): Expression {
  const isBitwise = p.word.kind === Tok.bitwise;
  let result = isBitwise ? first : comparisonFrom(p, first);
  const chained = p.word;
  if (isBitwise || chained.kind === Tok.logical) {
    while (p.word === chained) result = binary(p, result, isBitwise ? unary : comparison);
  }
  if (p.word.kind < Tok.multiplicative || p.word.kind > Tok.logical) return result;
  const message = `'${result.word.text}' and '${p.word.text}' cannot be combined without parentheses`;
  return p.fail(p.span, message, 'put parentheses around the part that is meant to be computed first');
}

function ruleName(p: Parser): Name {
  if (p.at(Tok.keyword)) p.unexpected('the name of a rule');
  return p.contextualName('the name of a rule');
}

/** Reads the severity and the rule of a diagnostic filter. A rule's name may have two parts. */
export function diagnosticControl(p: Parser): Name[] {
  p.expect(Tok.leftParen, "'('");
  const names = [p.contextualName('a severity')];
  p.expect(Tok.comma, "','");
  names.push(ruleName(p));
  if (p.accept(Tok.dot)) names.push(ruleName(p));
  p.accept(Tok.comma);
  p.expect(Tok.rightParen, "')'");
  return names;
}

function attributeWord(p: Parser): Name {
  return p.contextualName('a name');
}

function attribute(p: Parser): Attribute {
  const { span } = p;
  p.advance();
  const { word } = p.contextualName('the name of an attribute');
  let args: readonly Expression[] = NONE;
  let names: readonly Name[] = NONE;
  if (word.text === 'diagnostic') names = diagnosticControl(p);
  else if (p.accept(Tok.leftParen)) {
    if (p.at(Tok.rightParen)) p.fail(p.span, `'@${word.text}' cannot have empty parentheses`);
    if (word.text === 'builtin' || word.text === 'interpolate')
      names = commaList(p, attributeWord, Tok.rightParen, "')'");
    else args = commaList(p, expression, Tok.rightParen, "')'");
  }
  return { word, span, args, names };
}

export function attributes(p: Parser): readonly Attribute[] {
  if (p.word.kind !== Tok.at) return NONE;
  const list: Attribute[] = [];
  while (p.at(Tok.at)) list.push(attribute(p));
  return list;
}
