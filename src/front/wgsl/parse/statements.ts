/** Parses statements, and the declarations of variables and values, which also stand at module scope. */
import { NONE } from '../../../ir/nodes.js';
import { attributes, expression, templateList, typeSpecifier, unary } from './expressions.js';
import { hintAtDeclaration } from './habits.js';
import type { Parser } from './parser.js';
import {
  type Assertion,
  type Attribute,
  type Block,
  type Clause,
  type Expression,
  type For,
  Form,
  type If,
  type Loop,
  type Statement,
  type Switch,
  type Variable,
} from './syntax.js';
import { END, Tok } from './words.js';

/** Reads a `var`, `let`, `const` or `override`, without its semicolon. */
export function variable(p: Parser, attributes: readonly Attribute[]): Variable {
  const kind = p.advance().text as Variable['kind'];
  const template = kind === 'var' ? templateList(p) : NONE;
  const { word, span } = p.name();
  if (p.at(Tok.identifier)) p.unexpected("':' or '='", `the type comes after the name: '${kind} ${p.word.text}: type'`);
  const type = p.accept(Tok.colon) ? typeSpecifier(p) : undefined;
  const initializer = p.accept(Tok.assign) ? expression(p) : undefined;
  if (!initializer && (kind === 'let' || kind === 'const')) p.unexpected("'='", `a '${kind}' needs a value`);
  if (p.at(Tok.comma)) p.unexpected("';'", 'each name needs a declaration of its own');
  return { kind, word, span, attributes, template, type, initializer };
}

export function assertion(p: Parser): Assertion {
  const { span } = p;
  p.advance();
  return { kind: 'const_assert', span, condition: expression(p) };
}

/** Reports two names in a row, which is a declaration in the manner of GLSL. */
export function refuseForeignDeclaration(p: Parser): void {
  const hint = hintAtDeclaration(p.word, p.peek(1), p.peek(2));
  if (hint) p.fail(p.span, `a declaration cannot start with '${p.word.text}'`, hint);
}

/** Reads an assignment, an increment, a decrement or a call. */
function update(p: Parser): Statement {
  const { word, span } = p;
  if (p.accept(Tok.underscore)) {
    p.expect(Tok.assign, "'='");
    return { kind: 'phony', span, value: expression(p) };
  }
  if (word.kind === Tok.identifier) refuseForeignDeclaration(p);
  else if (word.kind !== Tok.leftParen && word.text !== '*' && word.text !== '&') p.unexpected('a statement');
  const target = unary(p);
  const { word: operator, span: at } = p;
  if (p.accept(Tok.step)) return { kind: 'assign', operator, span: at, target, value: undefined };
  if (p.accept(Tok.assign) || p.accept(Tok.compoundAssign))
    return { kind: 'assign', operator, span: at, target, value: expression(p) };
  if (target.form !== Form.call || word.kind !== Tok.identifier) p.unexpected("'='");
  return { kind: 'call', span, value: target };
}

/** Reads what may start a `for` loop: a declaration, or an update. */
function simpleStatement(p: Parser): Statement {
  const { word, span } = p;
  if (word.kind !== Tok.keyword || (word.text !== 'let' && word.text !== 'var' && word.text !== 'const'))
    return update(p);
  const declared = variable(p, NONE);
  return { kind: 'declare', span, variable: declared, local: p.bind(declared) };
}

function openBrace(p: Parser): void {
  p.expect(Tok.leftBrace, "'{'", p.word.kind >= Tok.keyword ? 'WGSL needs braces around every body' : undefined);
  p.descend();
}

function closeBrace(p: Parser): void {
  p.expect(Tok.rightBrace, "'}'");
  p.ascend();
}

const atContinuing = (p: Parser): boolean => p.atKeyword('continuing');
const atBreakIf = (p: Parser): boolean => p.atKeyword('break') && p.peek(1).text === 'if';

/** Reads an opening brace and statements, up to the closing brace or to where `stops` holds. */
function openBlock(p: Parser, attributes: readonly Attribute[], stops?: (p: Parser) => boolean): Block {
  const { span } = p;
  const statements: Statement[] = [];
  openBrace(p);
  while (p.word.kind !== Tok.rightBrace && p.word !== END && !stops?.(p)) {
    const parsed = p.accept(Tok.semicolon) ? undefined : p.attempt(statement);
    if (parsed) statements.push(parsed);
  }
  return { kind: 'block', span, attributes, statements, end: p.span };
}

/** Reads a block in the current scope, as a function's body shares that of its parameters. */
export function unscopedBlock(p: Parser, list: readonly Attribute[]): Block {
  const result = openBlock(p, list);
  closeBrace(p);
  return result;
}

function block(p: Parser, list = attributes(p)): Block {
  const outer = p.openScope();
  const result = unscopedBlock(p, list);
  p.closeScope(outer);
  return result;
}

function ifStatement(p: Parser, attributes: readonly Attribute[]): If {
  const { span } = p;
  const branches: If['branches'][number][] = [];
  let otherwise: Block | undefined;
  while (p.acceptKeyword('if')) {
    branches.push({ condition: expression(p), body: block(p) });
    if (!p.acceptKeyword('else')) break;
    if (p.atKeyword('if')) continue;
    otherwise = block(p);
    break;
  }
  return { kind: 'if', span, attributes, branches, otherwise };
}

function clause(p: Parser): Clause {
  const labels: Clause['labels'][number][] = [];
  const label = (): void => {
    const { span } = p;
    labels.push(p.acceptKeyword('default') ? span : expression(p));
  };
  if (p.atKeyword('default')) label();
  else {
    if (!p.acceptKeyword('case')) p.unexpected("'case' or 'default'");
    do label();
    while (p.accept(Tok.comma) && !p.at(Tok.colon) && !p.at(Tok.leftBrace) && !p.at(Tok.at));
  }
  p.accept(Tok.colon);
  if (p.atKeyword('case')) p.unexpected("'{'", "clauses do not fall through: write 'case 1, 2:'");
  return { labels, body: block(p) };
}

function switchStatement(p: Parser, list: readonly Attribute[]): Switch {
  const { span } = p;
  p.advance();
  const selector = expression(p);
  const bodyAttributes = attributes(p);
  const clauses: Clause[] = [];
  openBrace(p);
  while (!p.at(Tok.rightBrace)) clauses.push(clause(p));
  closeBrace(p);
  return { kind: 'switch', span, attributes: list, selector, bodyAttributes, clauses };
}

function loop(p: Parser, list: readonly Attribute[]): Loop {
  const { span } = p;
  p.advance();
  const outer = p.openScope();
  const body = openBlock(p, attributes(p), atContinuing);
  let continuing: Block | undefined;
  let breakIf: Expression | undefined;
  if (p.acceptKeyword('continuing')) {
    const inner = p.openScope();
    continuing = openBlock(p, attributes(p), atBreakIf);
    if (p.acceptKeyword('break') && p.acceptKeyword('if')) {
      breakIf = expression(p);
      p.endStatement();
      if (!p.at(Tok.rightBrace)) p.unexpected("'}'", "'break if' must end its 'continuing' block");
    }
    closeBrace(p);
    p.closeScope(inner);
    if (!p.at(Tok.rightBrace)) p.unexpected("'}'", "'continuing' must end its loop");
  }
  closeBrace(p);
  p.closeScope(outer);
  return { kind: 'loop', span, attributes: list, body, continuing, breakIf };
}

function forLoop(p: Parser, attributes: readonly Attribute[]): For {
  const { span } = p;
  p.advance();
  p.expect(Tok.leftParen, "'('");
  const outer = p.openScope();
  const initializer = p.at(Tok.semicolon) ? undefined : simpleStatement(p);
  p.endStatement();
  const condition = p.at(Tok.semicolon) ? undefined : expression(p);
  p.endStatement();
  const step = p.at(Tok.rightParen) ? undefined : update(p);
  p.expect(Tok.rightParen, "')'");
  const body = block(p);
  p.closeScope(outer);
  return { kind: 'for', span, attributes, initializer, condition, update: step, body };
}

function whileLoop(p: Parser, attributes: readonly Attribute[]): For {
  const { span } = p;
  p.advance();
  const condition = expression(p);
  return { kind: 'while', span, attributes, initializer: undefined, condition, update: undefined, body: block(p) };
}

/** The statements that end in a brace, and may have attributes, by their first token. */
const COMPOUND_STATEMENTS = new Map<string, (p: Parser, attributes: readonly Attribute[]) => Statement>([
  ['{', block],
  ['if', ifStatement],
  ['switch', switchStatement],
  ['loop', loop],
  ['for', forLoop],
  ['while', whileLoop],
]);

/** Reads a statement that ends in a semicolon, without the semicolon. */
function plainStatement(p: Parser): Statement {
  const { word, span } = p;
  if (word.kind !== Tok.keyword) return update(p);
  const kind = word.text;
  if (kind === 'const_assert') return assertion(p);
  if (p.acceptKeyword('return'))
    return { kind: 'return', span, value: p.at(Tok.semicolon) ? undefined : expression(p) };
  if (atBreakIf(p)) p.fail(span, "'break if' can only be the last statement of a 'continuing' block");
  if (kind === 'continuing') p.fail(span, "'continuing' can only be the last statement of a 'loop'");
  if (/^(fn|struct|alias|override)$/.test(kind))
    p.diagnostics.fatal(span, `'${kind}' can only stand at module scope`, "is a '}' missing before it?");
  if (kind !== 'break' && kind !== 'continue' && kind !== 'discard') return simpleStatement(p);
  p.advance();
  return { kind, span };
}

function statement(p: Parser): Statement {
  const list = attributes(p);
  const compound = p.word.kind === Tok.identifier ? undefined : COMPOUND_STATEMENTS.get(p.word.text);
  if (compound) return compound(p, list);
  if (list.length > 0) p.fail(list[0].span, 'this statement cannot have attributes');
  const result = plainStatement(p);
  p.endStatement();
  return result;
}
