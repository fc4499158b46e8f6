/** Parses statements. Each is appended to the caller's list, so that a compound statement needs no node. */

import type { Hint } from '../../../ir/op.js';
import { scalarOf } from '../../../ir/type-queries.js';
import { BOOL, I32, U32 } from '../../../ir/types.js';
import type { Span } from '../../../source/files.js';
import { convert, converts } from '../check/conversions.js';
import { returnStatement } from '../check/functions.js';
import { mention } from '../check/names.js';
import { assign, condition } from '../check/operators.js';
import { isIntegerScalar } from '../check/types.js';
import { reportWriteonlyReads } from '../check/uses.js';
import { declareVariable } from '../check/variables.js';
import { spell } from '../language/type-names.js';
import { Tok } from '../language/words.js';
import {
  type Branch,
  constant,
  type Expr,
  Kind,
  type Statement,
  type SwitchCase,
  type VariableSymbol,
} from '../tree/tree.js';
import {
  atDeclaration,
  parseAttributes,
  parseDeclaration,
  parseDeclarator,
  parseQualifiers,
  parseType,
} from './declarations.js';
import { parseAssignment, parseExpression, parseParenthesized } from './expressions.js';
import { type Parser, skipParentheses, skipStatement } from './parser.js';

/** Parses a compound statement in the current scope. */
export function parseBraces(p: Parser, out: Statement[]): void {
  p.expect(Tok.leftBrace, "'{'");
  while (!p.at(Tok.rightBrace) && !p.at(Tok.end)) parseStatement(p, out);
  p.expect(Tok.rightBrace, "'}'");
}

function parseStatement(p: Parser, out: Statement[]): void {
  p.applyExtensions();
  p.descend();
  p.attempt(parseAnyStatement, out, skipStatement);
  p.ascend();
  reportWriteonlyReads(p.c);
}

function parseScoped(p: Parser): Statement[] {
  const body: Statement[] = [];
  p.c.scopes.enter();
  if (p.at(Tok.leftBrace)) parseBraces(p, body);
  else parseStatement(p, body);
  p.c.scopes.leave();
  return body;
}

function parseAnyStatement(p: Parser, out: Statement[]): void {
  const hint = parseAttributes(p);
  const { c, span } = p;
  switch (p.word.kind) {
    case Tok.leftBrace:
      c.scopes.enter();
      parseBraces(p, out);
      c.scopes.leave();
      break;
    case Tok.if:
      out.push(parseIf(p, span, hint));
      break;
    case Tok.for:
    case Tok.while:
      parseLoop(p, out, span, hint);
      break;
    case Tok.do:
      out.push(parseDoWhile(p, span, hint));
      break;
    case Tok.switch:
      out.push(parseSwitch(p, span));
      break;
    case Tok.case:
    case Tok.default:
      c.fail(span, `'${p.word.text}' belongs directly in a switch`);
      break;
    case Tok.break:
    case Tok.continue:
    case Tok.discard:
    case Tok.return:
      out.push(parseJump(p, span));
      break;
    default:
      if (isDiscardSynonym(p)) out.push(parseJump(p, span));
      else parseSimple(p, out);
  }
}

function isDiscardSynonym({ word: { text }, c }: Parser): boolean {
  if (text === 'demote') return c.has('EXT_demote_to_helper_invocation');
  return text === 'terminateInvocation' && c.has('EXT_terminate_invocation');
}

/** Parses a declaration, an expression statement or an empty statement. */
function parseSimple(p: Parser, out: Statement[]): void {
  if (atDeclaration(p)) {
    parseDeclaration(p, out);
    return;
  }
  const span = p.span;
  if (!p.at(Tok.semicolon)) out.push({ kind: 'evaluate', span, value: parseExpression(p) });
  p.expectSemicolon();
}

function parseJump(p: Parser, span: Span): Statement {
  const { c } = p;
  const { kind, text } = p.advance();
  let statement: Statement;
  const hasValue = !p.at(Tok.semicolon) && !p.at(Tok.rightBrace);
  if (kind === Tok.return) statement = returnStatement(c, hasValue ? parseExpression(p) : undefined, span);
  else if (kind === Tok.break || kind === Tok.continue) {
    if ((kind === Tok.break ? p.breakables : p.loops) === 0)
      c.error(span, `'${text}' belongs in a loop${kind === Tok.break ? ' or a switch' : ''}`);
    statement = { kind: kind === Tok.break ? 'break' : 'continue', span };
  } else {
    c.require('fragment', span, `'${text}'`);
    statement = { kind: text === 'demote' ? text : 'discard', span };
  }
  p.expectSemicolon();
  return statement;
}

/** Parses a parenthesized condition. It recovers from an error there, so that the body is still checked. */
function parseCondition(p: Parser): Expr {
  const span = p.span;
  return (
    p.attempt(() => condition(p.c, parseParenthesized(p)), undefined, skipParentheses) ?? constant(BOOL, false, span)
  );
}

function parseIf(p: Parser, span: Span, first: Hint): Statement {
  const branches: Branch[] = [];
  for (let hint = first; ; ) {
    p.advance();
    branches.push({ condition: parseCondition(p), body: parseScoped(p), hint });
    if (!p.accept(Tok.else)) return { kind: 'if', span, branches, otherwise: [] };
    hint = parseAttributes(p);
    if (!p.at(Tok.if)) return { kind: 'if', span, branches, otherwise: parseScoped(p) };
  }
}

/** A variable that the condition declares is declared before the loop, where the step sees it too. */
function parseLoopCondition(p: Parser, out: Statement[]): Expr {
  if (!atDeclaration(p)) return condition(p.c, parseExpression(p));
  const qualifiers = parseQualifiers(p);
  const declarator = parseDeclarator(p, qualifiers, parseType(p));
  const { span } = declarator;
  p.expect(Tok.assign, "'='");
  const value = parseAssignment(p);
  const variable = declareVariable(p.c, declarator, undefined, out) as VariableSymbol;
  return condition(p.c, assign(p.c, mention(variable, span), value, span));
}

function parseLoopHead(p: Parser, out: Statement[]): { condition?: Expr; step?: Expr } {
  const isFor = p.peek(-1).kind === Tok.for;
  p.expect(Tok.leftParen, "'('");
  if (isFor) parseSimple(p, out);
  const condition = isFor && p.at(Tok.semicolon) ? undefined : parseLoopCondition(p, out);
  if (isFor) p.expectSemicolon();
  const step = isFor && !p.at(Tok.rightParen) ? parseExpression(p) : undefined;
  p.expect(Tok.rightParen, "')'");
  return { condition, step };
}

function inLoop(p: Parser, parseBody: () => Statement[]): Statement[] {
  p.loops++;
  p.breakables++;
  const body = parseBody();
  p.loops--;
  p.breakables--;
  return body;
}

function parseLoop(p: Parser, out: Statement[], span: Span, hint: Hint): void {
  const { c } = p;
  p.advance();
  c.scopes.enter();
  const { condition, step } = p.attempt(parseLoopHead, out, skipParentheses) ?? {};
  const body = inLoop(p, () => {
    // The head and the body are one scope, but desktop drivers let the body hide the counter.
    if (!c.language.es && p.at(Tok.leftBrace)) return parseScoped(p);
    const statements: Statement[] = [];
    (p.at(Tok.leftBrace) ? parseBraces : parseStatement)(p, statements);
    return statements;
  });
  c.scopes.leave();
  out.push({ kind: 'loop', span, condition, testsFirst: true, body, step, hint });
}

function parseDoWhile(p: Parser, span: Span, hint: Hint): Statement {
  p.advance();
  const body = inLoop(p, () => parseScoped(p));
  p.expect(Tok.while, "'while'");
  const condition = parseCondition(p);
  p.expectSemicolon();
  return { kind: 'loop', span, condition, testsFirst: false, body, step: undefined, hint };
}

function parseSelector(p: Parser): Expr {
  const selector = parseParenthesized(p);
  if (!isIntegerScalar(selector.type) || scalarOf(selector.type).bits > 32) {
    p.c.fail(selector.span, `a switch needs an 'int' or a 'uint', not '${spell(selector.type)}'`);
  }
  return convert(selector, scalarOf(selector.type).class === 'int' ? I32 : U32);
}

function parseLabel(p: Parser, selector: Expr | undefined): number | 'default' {
  const { c } = p;
  const value = p.advance().kind === Tok.case ? parseExpression(p) : undefined;
  p.expect(Tok.colon, "':'");
  if (!value) return 'default';
  if (value.kind !== Kind.constant || !isIntegerScalar(value.type))
    c.fail(value.span, 'a case needs a constant integer');
  const type = selector?.type ?? value.type;
  if (scalarOf(value.type).bits > 32 || !(converts(c, value.type, type) || converts(c, type, value.type))) {
    c.fail(value.span, `a case of type '${spell(value.type)}' cannot be compared with '${spell(type)}'`);
  }
  return convert(value, type).detail as number;
}

function skipLabel(p: Parser): void {
  while (!p.at(Tok.end) && !p.at(Tok.rightBrace) && p.advance().kind !== Tok.colon);
}

function parseSwitch(p: Parser, span: Span): Statement {
  const { c } = p;
  p.advance();
  const selector = p.attempt(parseSelector, undefined, skipParentheses);
  const cases: SwitchCase[] = [];
  const seen = new Set<number | 'default'>();
  /** The variables of earlier cases, with their use counts. One that a later case uses is hoisted out of its case. */
  const declared = new Map<VariableSymbol, number>();
  const atLabel = (): boolean => p.at(Tok.case) || p.at(Tok.default);
  p.expect(Tok.leftBrace, "'{'");
  c.scopes.enter();
  p.breakables++;
  while (!p.at(Tok.rightBrace) && !p.at(Tok.end)) {
    const section: SwitchCase = { labels: [], body: [] };
    if (!atLabel()) c.error(p.span, 'a switch must start with a case');
    while (atLabel()) {
      const at = p.span;
      const label = p.attempt(parseLabel, selector, skipLabel);
      if (label === undefined) continue;
      if (seen.has(label))
        c.error(at, `the switch already has ${label === 'default' ? 'a default' : `a case ${label}`}`);
      seen.add(label);
      section.labels.push(label);
    }
    if (p.at(Tok.rightBrace)) c.pedantic(p.span, 'the last case needs a statement');
    while (!atLabel() && !p.at(Tok.rightBrace) && !p.at(Tok.end)) parseStatement(p, section.body);
    for (const statement of section.body)
      if (statement.kind === 'declare') declared.set(statement.variable, statement.variable.uses);
    cases.push(section);
  }
  p.expect(Tok.rightBrace, "'}'");
  p.breakables--;
  c.scopes.leave();
  for (const [variable, uses] of declared) variable.hoisted = variable.uses > uses;
  return { kind: 'switch', span, selector: selector ?? constant(I32, 0, span), cases };
}
