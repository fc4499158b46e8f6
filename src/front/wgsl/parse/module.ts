/** Parses a whole module: its directives, and then its declarations. */
import { NONE } from '../../../ir/nodes.js';
import type { Diagnostics } from '../../../source/diagnostics.js';
import type { SourceFile } from '../../../source/files.js';
import { attributes, commaList, diagnosticControl, typeSpecifier } from './expressions.js';
import { tokenize } from './lexer.js';
import { Parser } from './parser.js';
import { assertion, refuseForeignDeclaration, unscopedBlock, variable } from './statements.js';
import type { Alias, Attribute, Declaration, Directive, Field, Func, Global, Module, Struct } from './syntax.js';
import { END, Tok } from './words.js';

function atDirective(p: Parser): boolean {
  return p.atKeyword('enable') || p.atKeyword('requires') || p.atKeyword('diagnostic');
}

function directive(p: Parser): Directive {
  const kind = p.advance().text as Directive['kind'];
  if (kind === 'diagnostic') {
    const names = diagnosticControl(p);
    p.endStatement();
    return { kind, names };
  }
  const what = kind === 'enable' ? 'the name of an extension' : 'the name of a language feature';
  if (p.at(Tok.semicolon)) p.unexpected(what);
  return { kind, names: commaList(p, () => p.contextualName(what), Tok.semicolon, "';'") };
}

function field(p: Parser): Field {
  const list = attributes(p);
  const { word, span } = p.name();
  p.expect(
    Tok.colon,
    "':'",
    p.at(Tok.identifier) ? `the type comes after the name: '${p.word.text}: type'` : undefined,
  );
  return { word, span, attributes: list, type: typeSpecifier(p) };
}

function member(p: Parser): Field {
  const result = field(p);
  if (p.at(Tok.semicolon)) p.unexpected("',' or '}'", 'the members of a struct are separated by commas');
  return result;
}

function struct(p: Parser): Struct {
  const { word, span } = p.name();
  p.expect(Tok.leftBrace, "'{'");
  return { kind: 'struct', word, span, members: commaList(p, member, Tok.rightBrace, "'}'") };
}

function alias(p: Parser): Alias {
  const { word, span } = p.name();
  p.expect(Tok.assign, "'='");
  return { kind: 'alias', word, span, type: typeSpecifier(p) };
}

function func(p: Parser, list: readonly Attribute[]): Func {
  const { word, span } = p.name();
  p.expect(Tok.leftParen, "'('");
  const parameters = commaList(p, field, Tok.rightParen, "')'");
  const returns = p.accept(Tok.arrow);
  const resultAttributes = returns ? attributes(p) : NONE;
  const result = returns ? typeSpecifier(p) : undefined;
  if (p.at(Tok.colon)) p.unexpected("'{'", "the return type comes after '->'");
  if (p.at(Tok.semicolon)) p.unexpected("'{'", 'WGSL needs no prototypes, since declarations may come in any order');
  const bodyAttributes = attributes(p);
  const outer = p.openScope();
  for (const parameter of parameters) p.bind(parameter);
  const body = unscopedBlock(p, bodyAttributes);
  p.closeScope(outer);
  return { kind: 'fn', word, span, attributes: list, parameters, result, resultAttributes, body, locals: p.locals };
}

/** Reads a declaration that ends in a semicolon, without the semicolon. */
function plainDeclaration(p: Parser, list: readonly Attribute[]): Declaration {
  if (p.atKeyword('var') || p.atKeyword('const') || p.atKeyword('override')) return variable(p, list);
  if (p.acceptKeyword('alias')) return alias(p);
  if (p.atKeyword('const_assert')) return assertion(p);
  if (atDirective(p)) p.fail(p.span, `'${p.word.text}' must come before all declarations`);
  if (p.atKeyword('let')) p.fail(p.span, "'let' can only stand in a function", "write 'const'");
  refuseForeignDeclaration(p);
  return p.unexpected('a declaration');
}

function declaration(p: Parser): Declaration {
  const list = attributes(p);
  if (p.acceptKeyword('fn')) return func(p, list);
  if (list.length > 0 && /^(const|const_assert|alias|struct)$/.test(p.word.text))
    p.fail(list[0].span, `'${p.word.text}' cannot have attributes`);
  if (p.acceptKeyword('struct')) return struct(p);
  const result = plainDeclaration(p, list);
  p.endStatement();
  return result;
}

/** Throws `CompileError` with all the errors of syntax, if there are any. */
export function parseModule(file: SourceFile, diagnostics: Diagnostics): Module {
  const tokens = tokenize(file, diagnostics);
  const p = new Parser(tokens, diagnostics);
  const directives: Directive[] = [];
  const globals: Global[] = [];
  while (atDirective(p)) {
    const parsed = p.attempt(directive);
    if (parsed) directives.push(parsed);
  }
  for (; p.word !== END; p.global++) {
    if (p.accept(Tok.semicolon)) continue;
    p.mentions = [];
    p.locals = [];
    const parsed = p.attempt(declaration);
    if (parsed) globals.push({ declaration: parsed, mentions: p.mentions });
  }
  diagnostics.throwIfFailed();
  return { directives, globals, wordCount: tokens.wordCount, comments: tokens.comments };
}
