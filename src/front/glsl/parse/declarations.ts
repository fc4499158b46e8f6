/** Parses declarations, up to the body of a function. */
import { Hint } from '../../../ir/op.js';
import { I32, type Type } from '../../../ir/types.js';
import { NO_SPAN, type Span } from '../../../source/files.js';
import { declareBlock } from '../check/blocks.js';
import type { Initializer } from '../check/constructors.js';
import { declareFunction, type ParameterDeclarator } from '../check/functions.js';
import { addLayoutQualifier } from '../check/layout-qualifiers.js';
import { declareDefaults } from '../check/modes.js';
import { findType, undeclared } from '../check/names.js';
import { setDefaultPrecision } from '../check/precision.js';
import { addQualifier, Qualifiers } from '../check/qualifiers.js';
import { requalify } from '../check/redeclarations.js';
import { type Declarator, declareStruct } from '../check/structs.js';
import { declareVariable, placeCounter } from '../check/variables.js';
import { ANY_QUALIFIER_ORDER } from '../language/gates.js';
import { Tok } from '../language/words.js';
import type { FunctionSymbol, Statement } from '../tree/tree.js';
import { parseAssignment, parseDimensions, parseTypeName } from './expressions.js';
import type { Parser } from './parser.js';

/** A function whose body comes next. */
export interface FunctionHead {
  readonly fn: FunctionSymbol;
  readonly parameters: readonly ParameterDeclarator[];
  readonly span: Span;
}

/** The number of tokens in the name of the type that starts here. */
function typeNameLength(p: Parser): number {
  if (!p.atTemplate) return p.word.text === 'unsigned' ? 2 : 1;
  for (let length = 1, depth = 0; ; ) {
    const { kind, text } = p.peek(length++);
    depth += Number(kind === Tok.leftParen) - Number(kind === Tok.rightParen);
    if (kind === Tok.end || kind === Tok.semicolon || (text === '>' && depth <= 0)) return length;
  }
}

/** Whether a declaration starts here, and not an expression such as a constructor. */
export function atDeclaration(p: Parser): boolean {
  const { kind } = p.word;
  const next = p.peek(1).kind;
  if (kind === Tok.qualifier) return next !== Tok.leftParen;
  if (kind === Tok.identifier) {
    if (next >= Tok.identifier) return true;
    if ((next !== Tok.leftBracket && next !== Tok.semicolon) || !findType(p.c, p.word, p.span)) return false;
  } else if (kind !== Tok.type) return kind === Tok.layout || kind === Tok.precision || kind === Tok.struct;
  let distance = typeNameLength(p);
  for (let depth = 0; depth > 0 || p.peek(distance).kind === Tok.leftBracket; distance++) {
    const inner = p.peek(distance).kind;
    if (inner === Tok.end) break;
    depth += Number(inner === Tok.leftBracket) - Number(inner === Tok.rightBracket);
  }
  return p.peek(distance).kind !== Tok.leftParen;
}

const ATTRIBUTES =
  'EXT_control_flow_attributes EXT_subgroup_uniform_control_flow EXT_maximal_reconvergence EXT_function_control_attributes';
const HINTS = new Map([
  ['unroll', Hint.expand],
  ['flatten', Hint.expand],
  ...['dont_unroll', 'loop', 'dont_flatten', 'branch'].map((name) => [name, Hint.keep] as const),
]);

/** The attributes of `main` that set an execution mode. */
const MODES = new Map<string, 'maximalReconvergence' | 'subgroupUniformControlFlow'>([
  ['maximally_reconverges', 'maximalReconvergence'],
  ['subgroup_uniform_control_flow', 'subgroupUniformControlFlow'],
]);

/** Parses `[[…]]` attributes. An attribute that sets no mode is only a hint, so unknown ones are ignored. */
export function parseAttributes(p: Parser): Hint {
  let hint = Hint.none;
  while (p.at(Tok.leftBracket) && p.peek(1).kind === Tok.leftBracket) {
    p.c.require(ATTRIBUTES, p.span, 'an attribute');
    while (!p.at(Tok.end) && !(p.at(Tok.rightBracket) && p.peek(1).kind === Tok.rightBracket)) {
      const { text } = p.advance();
      const mode = MODES.get(text);
      if (mode) p.c.unit.modes[mode] = true;
      hint = HINTS.get(text) ?? hint;
    }
    p.advance();
    p.expect(Tok.rightBracket, "']]'");
  }
  return hint;
}

function parseLayout(p: Parser, q: Qualifiers): void {
  if (q.layout) p.c.require(ANY_QUALIFIER_ORDER, p.span, "a second 'layout'");
  if (q.storage || q.auxiliary) p.c.require(ANY_QUALIFIER_ORDER, p.span, "'layout' at this place among the qualifiers");
  p.advance();
  p.expect(Tok.leftParen, "'('");
  do {
    const span = p.span;
    if (p.word.kind < Tok.identifier) p.unexpected('a layout qualifier');
    const { text } = p.advance();
    addLayoutQualifier(p.c, q, text, p.accept(Tok.assign) ? parseAssignment(p) : undefined, span);
  } while (p.accept(Tok.comma));
  p.expect(Tok.rightParen, "',' or ')'");
}

/** Shared by all declarations that have no qualifiers, which are the majority. */
const NO_QUALIFIERS = new Qualifiers(NO_SPAN);

export function parseQualifiers(p: Parser): Qualifiers {
  if (!p.at(Tok.layout) && !p.at(Tok.qualifier)) return NO_QUALIFIERS;
  const q = new Qualifiers(p.span);
  for (;;) {
    const span = p.span;
    if (p.at(Tok.layout)) parseLayout(p, q);
    else if (p.at(Tok.qualifier)) addQualifier(p.c, q, p.advance().text, span);
    else return q;
  }
}

/** Parses a type. If the context may not define a struct, `inside` names that context for the error message. */
export function parseType(p: Parser, inside?: string): Type {
  const { word, span, c } = p;
  let type: Type;
  if (word.kind === Tok.struct) {
    if (inside) c.require('<120', span, `defining a struct inside ${inside}`);
    p.advance();
    const name = p.at(Tok.leftBrace) ? undefined : p.name();
    type = declareStruct(c, name, parseMembers(p), span);
  } else {
    if (word.kind !== Tok.type && word.kind !== Tok.identifier) p.unexpected('a type');
    type = parseTypeName(p, word.kind === Tok.type ? p.builtinType : (findType(c, word, span) ?? notAType(p)));
  }
  if (p.at(Tok.leftBracket)) c.require('120 es100', p.span, 'a length after the type');
  return parseDimensions(p, type);
}

function notAType({ c, word, span }: Parser): never {
  return c.scopes.find(word) ? c.fail(span, `'${word.text}' is not a type`) : undeclared(c, word, span, 'the type ');
}

export function parseDeclarator(p: Parser, qualifiers: Qualifiers, base: Type): Declarator {
  const { word, span } = p;
  p.expect(Tok.identifier, 'a name');
  return { word, span, qualifiers, type: parseDimensions(p, base) };
}

function parseMembers(p: Parser): Declarator[] {
  const members: Declarator[] = [];
  p.expect(Tok.leftBrace, "'{'");
  p.descend();
  while (!p.accept(Tok.rightBrace)) {
    const qualifiers = parseQualifiers(p);
    const type = parseType(p, 'a struct or block');
    do members.push(parseDeclarator(p, qualifiers, type));
    while (p.accept(Tok.comma));
    p.expectSemicolon();
  }
  p.ascend();
  return members;
}

function parseInitializer(p: Parser): Initializer {
  const span = p.span;
  if (!p.accept(Tok.leftBrace)) return parseAssignment(p);
  const items: Initializer[] = [];
  p.descend();
  while (!p.at(Tok.rightBrace)) {
    items.push(parseInitializer(p));
    if (!p.accept(Tok.comma)) break;
  }
  p.ascend();
  p.expect(Tok.rightBrace, "',' or '}'");
  return { kind: 'list', span, items };
}

function parseParameters(p: Parser): ParameterDeclarator[] {
  const parameters: ParameterDeclarator[] = [];
  p.advance();
  p.skipVoid();
  if (p.accept(Tok.rightParen)) return parameters;
  do {
    const span = p.span;
    const qualifiers = parseQualifiers(p);
    const type = parseType(p, 'a parameter list');
    const unnamed = p.at(Tok.comma) || p.at(Tok.rightParen);
    parameters.push(unnamed ? { word: undefined, span, qualifiers, type } : parseDeclarator(p, qualifiers, type));
  } while (p.accept(Tok.comma));
  p.expect(Tok.rightParen, "',' or ')'");
  return parameters;
}

/** Whether the members of a struct or block have just ended, and the next declaration has already begun. */
function lacksSemicolon(p: Parser): boolean {
  return p.peek(-1).kind === Tok.rightBrace && !p.at(Tok.identifier) && p.endOfPreviousLine() !== undefined;
}

function parseBlock(p: Parser, q: Qualifiers): void {
  const name = p.name();
  const members = parseMembers(p);
  declareBlock(
    p.c,
    q,
    name,
    members,
    p.at(Tok.semicolon) || lacksSemicolon(p) ? undefined : parseDeclarator(p, q, I32),
  );
}

function parseVariables(p: Parser, q: Qualifiers, type: Type, out: Statement[]): void {
  do {
    const declarator = parseDeclarator(p, q, type);
    p.c.constantDepth = 0;
    declareVariable(p.c, declarator, p.accept(Tok.assign) ? parseInitializer(p) : undefined, out);
  } while (p.accept(Tok.comma));
}

export function parseDeclaration(p: Parser, out: Statement[]): FunctionHead | undefined {
  const { c } = p;
  const setsPrecision = p.accept(Tok.precision);
  const span = p.span;
  const q = parseQualifiers(p);
  const qualified = q !== NO_QUALIFIERS;
  const afterName = p.at(Tok.identifier) && qualified ? p.peek(1).kind : undefined;
  if (setsPrecision) {
    if (!q.precision) p.unexpected("'lowp', 'mediump' or 'highp'");
    setDefaultPrecision(c, q, parseType(p));
  } else if (qualified && p.at(Tok.semicolon)) declareDefaults(c, q);
  else if (q.layout && p.word.text === 'void') p.expectSemicolon();
  else if (afterName === Tok.leftBrace) parseBlock(p, q);
  else if (afterName === Tok.semicolon && q.storage === 'buffer' && q.layout?.buffer_reference)
    c.references.declare(c, p.name());
  else if ((afterName === Tok.semicolon || afterName === Tok.comma) && !findType(c, p.word, p.span)) {
    do requalify(c, q, p.name());
    while (p.accept(Tok.comma));
  } else {
    const type = parseType(p);
    if (p.at(Tok.identifier) && p.peek(1).kind === Tok.leftParen) {
      const head = parseDeclarator(p, q, type);
      const parameters = parseParameters(p);
      parseAttributes(p);
      const defines = p.at(Tok.leftBrace);
      const fn = declareFunction(c, head, parameters, defines);
      if (defines) return { fn, parameters, span: head.span };
    } else if (!p.at(Tok.semicolon) && !lacksSemicolon(p)) parseVariables(p, q, type, out);
    else if (type.kind === 'atomic') placeCounter(c, q, 0, span);
    else if (type.kind === 'struct' && q.precision) c.error(q.span, 'a struct cannot have a precision');
    else if (type.kind === 'array' && type.length === 0) c.require('110', span, 'an array with no length');
  }
  p.expectSemicolon();
  return undefined;
}
