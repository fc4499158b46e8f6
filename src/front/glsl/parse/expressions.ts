/** Parses expressions by precedence climbing. A chain of operators is parsed in a loop, without recursion. */
import { BOOL, type Type } from '../../../ir/types.js';
import { index, lengthOf, select } from '../check/access.js';
import { call, print } from '../check/calls.js';
import { construct } from '../check/constructors.js';
import { findType, reference } from '../check/names.js';
import { assign, binary, conditional, sequence, step, unary, update } from '../check/operators.js';
import { arrayType, dimension } from '../check/structs.js';
import type { Dimension } from '../check/types.js';
import { Tok, type Word } from '../language/words.js';
import { constant, type Expr, SPELLER } from '../tree/tree.js';
import { numberLiteral } from './literals.js';
import type { Parser } from './parser.js';

export function parseExpression(p: Parser): Expr {
  const first = parseAssignment(p);
  if (!p.at(Tok.comma)) return first;
  const parts = [first];
  while (p.accept(Tok.comma)) parts.push(parseAssignment(p));
  return sequence(p.c, parts, first.span);
}

export function parseAssignment(p: Parser): Expr {
  p.descend();
  const first = parseBinary(p, 1);
  const result = p.at(Tok.question) ? parseConditional(p, first) : parseAssignmentTo(p, first);
  p.ascend();
  return result;
}

/** Parses an assignment to `target`, or returns `target` if no assignment operator follows. */
function parseAssignmentTo(p: Parser, target: Expr): Expr {
  const { kind, text } = p.word;
  if (kind !== Tok.assign && kind !== Tok.compoundAssign) return target;
  const span = p.span;
  p.advance();
  const value = parseAssignment(p);
  return kind === Tok.assign ? assign(p.c, target, value, span) : update(p.c, text.slice(0, -1), target, value, span);
}

function parseConditional(p: Parser, first: Expr): Expr {
  const arms: { test: Expr; value: Expr; span: number }[] = [];
  let last = first;
  while (p.at(Tok.question)) {
    const span = p.span;
    p.advance();
    arms.push({ test: last, value: parseExpression(p), span });
    p.expect(Tok.colon, "':'");
    last = parseBinary(p, 1);
  }
  return arms.reduceRight(
    (rest, { test, value, span }) => conditional(p.c, test, value, rest, span),
    parseAssignmentTo(p, last),
  );
}

function parseBinary(p: Parser, minimum: number): Expr {
  let left = parseUnary(p);
  while (p.word.precedence >= minimum) {
    const span = p.span;
    const { text, precedence } = p.advance();
    const right = parseBinary(p, precedence + 1);
    const result = binary(p.c, text, left, right, span);
    left = left.spelling || right.spelling ? SPELLER.folded(result, 'operator', text, [left, right]) : result;
  }
  return left;
}

function parseUnary(p: Parser): Expr {
  const { word } = p;
  const { kind, text } = word;
  if (kind >= Tok.identifier || kind === Tok.number) return parsePostfix(p, fromMacro(word, parsePrimary(p)));
  const steps = kind === Tok.increment || kind === Tok.decrement;
  const isSign = kind === Tok.binary && (text === '-' || text === '+');
  if (!steps && !isSign && kind !== Tok.bang && kind !== Tok.tilde)
    return parsePostfix(p, fromMacro(word, parsePrimary(p)));
  const span = p.span;
  p.advance();
  p.descend();
  const operand = parseUnary(p);
  p.ascend();
  if (steps) return step(p.c, text, operand, span, false);
  return fromMacro(word, SPELLER.folded(unary(p.c, text, operand, span), 'operator', text, [operand]));
}

/** Names a constant after the macro whose whole body it is. `first` is the constant's first token. */
function fromMacro({ starts }: Word, operand: Expr): Expr {
  if (starts) operand.spelling = SPELLER.named(starts.name, operand, starts.span, false);
  return operand;
}

function parsePostfix(p: Parser, primary: Expr): Expr {
  let result = primary;
  for (let steps = 0; ; steps++) {
    const { kind, text } = p.word;
    const span = p.span;
    if (kind === Tok.dot) {
      p.advance();
      result = parseSelection(p, result);
    } else if (kind === Tok.leftBracket) {
      p.advance();
      const position = parseExpression(p);
      p.expect(Tok.rightBracket, "']'");
      result = index(p.c, result, position, span);
    } else if (kind === Tok.increment || kind === Tok.decrement) {
      p.advance();
      result = step(p.c, text, result, span, true);
    } else {
      p.ascend(steps);
      return result;
    }
    p.descend();
  }
}

function parseSelection(p: Parser, base: Expr): Expr {
  const span = p.span;
  const { text } = p.word;
  p.expect(Tok.identifier, 'the name of a member');
  if (!p.accept(Tok.leftParen)) {
    const part = select(p.c, base, text, span);
    return base.spelling ? SPELLER.folded(part, 'swizzle', text, [base]) : part;
  }
  if (text !== 'length') p.c.fail(span, `there is no method '${text}'`);
  p.expect(Tok.rightParen, "')'");
  return lengthOf(p.c, base, span);
}

function parsePrimary(p: Parser): Expr {
  const { word, span, c } = p;
  switch (word.kind) {
    case Tok.identifier: {
      const next = p.peek(1).kind;
      const type = next === Tok.leftParen || next === Tok.leftBracket ? findType(c, word, span) : undefined;
      // Only declared types are constructed here: `texture2D` is a type in Vulkan, but a call of it means the function.
      if (type?.kind === 'struct' || type?.kind === 'address') return parseConstructor(p, type);
      p.advance();
      if (next !== Tok.leftParen) return reference(c, word, span, p.depth);
      return p.peek(1).kind === Tok.string && word.text === 'debugPrintfEXT'
        ? parsePrint(p, span)
        : call(c, word, parseArguments(p), span);
    }
    case Tok.number: {
      p.advance();
      const literal = p.literals[word.id] ?? numberLiteral(c, word.text, span);
      p.literals[word.id] = literal;
      return constant(literal.type, literal.detail as number, span);
    }
    case Tok.leftParen:
      return parseParenthesized(p);
    case Tok.type:
      return parseConstructor(p, p.builtinType);
    case Tok.true:
    case Tok.false:
      return constant(BOOL, p.advance().kind === Tok.true, span);
    default:
      if (word.kind !== Tok.qualifier || word.text !== 'nonuniformEXT') p.unexpected('an expression');
      p.advance();
      c.unit.modes.nonUniformResources = true;
      return parseParenthesized(p);
  }
}

export function parseParenthesized(p: Parser): Expr {
  p.expect(Tok.leftParen, "'('");
  const inner = parseExpression(p);
  p.expect(Tok.rightParen, "')'");
  return inner;
}

/** Reads the name of the type `named`. That of a cooperative matrix has parameters, which decide the type. */
export function parseTypeName(p: Parser, named: Type): Type {
  const { span, c } = p;
  const hasParameters = p.atTemplate;
  p.skipTypeName();
  if (!hasParameters) return named;
  // The parameters bind more tightly than the closing `>`.
  const { precedence } = p.word;
  p.expectText('<');
  if (!p.at(Tok.type)) p.unexpected('a type');
  const element = p.builtinType;
  const parameters: Expr[] = [];
  p.skipTypeName();
  p.descend();
  while (p.accept(Tok.comma)) parameters.push(parseBinary(p, precedence + 1));
  p.ascend();
  p.expectText('>');
  return c.matrices.typeOf(c, element, parameters, span);
}

function parseConstructor(p: Parser, named: Type): Expr {
  const span = p.span;
  const type = parseDimensions(p, parseTypeName(p, named));
  const parenthesis = p.word;
  const args = parseArguments(p);
  const result = construct(p.c, type, args, span);
  return fromMacro(parenthesis, SPELLER.folded(result, 'construct', '', args));
}

function parseArguments(p: Parser): Expr[] {
  p.expect(Tok.leftParen, "'('");
  p.skipVoid();
  if (p.accept(Tok.rightParen)) return [];
  // Most calls have one or two arguments, and an array that grows takes room for 17.
  const first = parseAssignment(p);
  return parseMoreArguments(p, p.accept(Tok.comma) ? [first, parseAssignment(p)] : [first]);
}

/** Parses the rest of an argument list into `args`, up to and including the closing parenthesis. */
function parseMoreArguments(p: Parser, args: Expr[]): Expr[] {
  while (p.accept(Tok.comma)) args.push(parseAssignment(p));
  p.expect(Tok.rightParen, "',' or ')'");
  return args;
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

function parsePrint(p: Parser, span: number): Expr {
  p.advance();
  const quoted = p.advance().text;
  const format = quoted.slice(1, -1).replace(/\\(.)/g, (_, char) => ESCAPES[char] ?? char);
  return print(p.c, format, parseMoreArguments(p, []), span);
}

/** Parses the array dimensions, if any, after a type or a name. */
export function parseDimensions(p: Parser, element: Type): Type {
  if (!p.at(Tok.leftBracket)) return element;
  const { span, c } = p;
  const dimensions: Dimension[] = [];
  while (p.at(Tok.leftBracket) && p.peek(1).kind !== Tok.leftBracket) {
    p.advance();
    const commas = c.commas;
    dimensions.push(p.at(Tok.rightBracket) ? { length: 0 } : dimension(c, parseAssignment(p)));
    if (c.commas !== commas) c.require('<120 <es300', span, "a comma in an array's length");
    p.expect(Tok.rightBracket, "']'");
  }
  return dimensions.length > 0 ? arrayType(c, element, dimensions, span) : element;
}
