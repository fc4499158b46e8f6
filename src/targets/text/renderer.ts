/** Writes a syntax tree as text, in one walk. A language's subclass writes declarations, functions, cases and its own loops. */
import type { Expression } from './expression.js';
import type { Output } from './output.js';
import { infixOperator, Precedence, precedenceOf } from './precedence.js';
import { type Case, type Declaration, elseIf, type If, type Loop, type Simple, type Statement } from './statements.js';
import type { FunctionDefinition, Item, Struct, SyntaxTree } from './tree.js';

export type RendererClass = new (out: Output) => Renderer;

export abstract class Renderer {
  /** A line break with the current indentation. */
  private lineBreak = '\n';

  /** With `mixesOperators`, only the parentheses that C needs are written. */
  constructor(
    protected readonly out: Output,
    private readonly mixesOperators = false,
  ) {}

  /** Writes a variable, constant, parameter or member, without a semicolon or comma. */
  protected abstract declaration(declaration: Declaration): void;
  protected abstract struct(struct: Struct): void;
  protected abstract function(definition: FunctionDefinition): void;
  /** Writes the expression after `if`, `while` or `switch`. */
  protected abstract condition(condition: Expression): void;
  protected abstract case(clause: Case): void;
  /** Writes a loop that has no test at its start. */
  protected abstract loop(loop: Loop): void;

  module(tree: SyntaxTree): void {
    const { out } = this;
    for (const section of tree) {
      if (section.length > 0 && out.text !== '') out.write('\n');
      for (const item of section) {
        this.statement(item);
        if (item.kind === 'preprocessor') out.endLine();
        else out.write('\n');
      }
    }
  }

  protected statement(node: Statement | Item): void {
    const { out } = this;
    const outer = out.enter(node.span);
    switch (node.kind) {
      case 'if':
        this.if(node);
        break;
      case 'switch':
        this.headed('switch ', node.selector);
        this.open('{');
        for (const clause of node.cases) {
          this.nextLine();
          this.case(clause);
        }
        this.close('}');
        break;
      case 'loop':
        if (node.step || node.condition) this.testedLoop(node);
        else this.loop(node);
        break;
      case 'struct':
        this.struct(node);
        break;
      case 'function':
        this.function(node);
        break;
      case 'directive':
      case 'preprocessor':
        this.list(node.words, ' ');
        if (node.kind === 'directive') out.write(';');
        break;
      default:
        this.simple(node);
        out.write(';');
    }
    out.span = outer;
  }

  private simple(node: Simple | Declaration): void {
    if (node.kind === 'declare') this.declaration(node);
    else {
      if (node.kind !== 'assign' && node.kind !== 'evaluate') this.out.write(node.kind);
      if (node.kind === 'return' && node.expression) this.out.write(' ');
      if (node.expression) this.expression(node.expression);
    }
  }

  /** Writes a statement or declaration that is part of another construct, and so has no semicolon. */
  protected part(node: Simple | Declaration): void {
    const outer = this.out.enter(node.span);
    this.simple(node);
    this.out.span = outer;
  }

  private headed(keyword: string, condition: Expression): void {
    this.out.write(keyword);
    this.condition(condition);
    this.out.write(' ');
  }

  private if(statement: If): void {
    const { condition, consequent, otherwise } = statement;
    this.headed('if ', condition);
    this.body(consequent, otherwise.length > 0);
    if (otherwise.length === 0) return;
    this.out.write(' else ');
    const next = elseIf(statement);
    if (next) this.statement(next);
    else this.body(otherwise);
  }

  private testedLoop({ init, condition, step, body }: Loop): void {
    const { out } = this;
    if (step) {
      out.write('for ');
      out.write('(');
      if (init) this.part(init);
      out.write('; ');
      if (condition) this.expression(condition);
      out.write('; ');
      this.part(step);
      out.write(') ');
    } else if (condition) this.headed('while ', condition);
    this.body(body);
  }

  /** Writes the body of a branch or loop, which some languages let go without braces. */
  protected body(statements: readonly Statement[], _isBeforeElse = false): void {
    this.block(statements);
  }

  protected block(statements: readonly Statement[]): void {
    if (statements.length === 0) this.out.write('{}');
    else {
      this.open('{');
      this.lines(statements);
      this.close('}');
    }
  }

  protected lines(statements: readonly Statement[]): void {
    for (const statement of statements) {
      this.nextLine();
      this.statement(statement);
    }
  }

  /** Writes a bracket, and indents the lines up to the matching `close`. */
  protected open(bracket: string): void {
    this.out.write(bracket);
    this.lineBreak += '  ';
  }

  protected close(bracket: string): void {
    this.lineBreak = this.lineBreak.slice(0, -2);
    this.nextLine();
    this.out.write(bracket);
  }

  protected nextLine(): void {
    this.out.write(this.lineBreak);
  }

  protected parameters(parameters: readonly Declaration[]): void {
    this.out.write('(');
    for (let i = 0; i < parameters.length; i++) {
      if (i > 0) this.out.write(', ');
      this.part(parameters[i]);
    }
    this.out.write(')');
  }

  /** Writes each expression with a space after it. */
  protected qualifiers(qualifiers: readonly Expression[]): void {
    for (const qualifier of qualifiers) {
      this.expression(qualifier);
      this.out.write(' ');
    }
  }

  protected list(expressions: readonly Expression[], separator: string): void {
    for (let i = 0; i < expressions.length; i++) {
      if (i > 0) this.out.write(separator);
      this.expression(expressions[i]);
    }
  }

  /** Writes `token` and then the expression, if there is one. */
  protected after(token: string, expression: Expression | undefined): void {
    if (!expression) return;
    this.out.write(token);
    this.expression(expression);
  }

  protected expression(expression: Expression): void {
    const { out, mixesOperators } = this;
    const { kind, text, operands } = expression;
    const outer = out.enter(expression.span);
    if (operands.length === 0) out.leaf(expression);
    else if (kind === 'infix') this.infix(expression);
    else if (kind === 'prefix') {
      out.write(text);
      this.operand(operands[0], mixesOperators ? Precedence.unary : Precedence.primary);
    } else if (kind === 'conditional') {
      this.operand(operands[0], Precedence.or);
      out.write(' ? ');
      this.operand(operands[1], mixesOperators ? Precedence.conditional : Precedence.or);
      this.after(' : ', operands[2]);
    } else {
      this.operand(operands[0], Precedence.primary);
      if (kind === 'member') this.after('.', operands[1]);
      else if (kind === 'call') this.arguments('(', operands, ')');
      else if (kind === 'index') this.arguments('[', operands, ']');
      else if (kind === 'template') this.arguments('<', operands, '>');
      else out.write(text);
    }
    out.span = outer;
  }

  private infix({ text, operands }: Expression): void {
    const { precedence, loosestUnmixed, chains, spaced } = infixOperator(text);
    const loosest = this.mixesOperators ? precedence - 1 : loosestUnmixed;
    const isChain = (chains || this.mixesOperators) && precedenceOf(operands[0]) === precedence;
    this.operand(operands[0], isChain ? precedence : loosest);
    this.out.write(spaced);
    this.operand(operands[1], loosest);
  }

  /** Writes the operands after the first. `f(a < b, c > d)` could be read as a template, so `a < b` gets parentheses. */
  private arguments(open: string, operands: readonly Expression[], close: string): void {
    this.out.write(open);
    for (let i = 1; i < operands.length; i++) {
      const isLast = i === operands.length - 1;
      if (isLast || this.mixesOperators || !mayOpenTemplate(operands[i])) this.expression(operands[i]);
      else this.parenthesized(operands[i]);
      if (!isLast) this.out.write(', ');
    }
    this.out.write(close);
  }

  /** Writes an expression, in parentheses if it binds more loosely than `loosest`. */
  private operand(expression: Expression, loosest: Precedence): void {
    if (precedenceOf(expression) <= loosest) this.expression(expression);
    else this.parenthesized(expression);
  }

  protected parenthesized(expression: Expression): void {
    this.after('(', expression);
    this.out.write(')');
  }
}

function mayOpenTemplate(argument: Expression): boolean {
  return precedenceOf(argument) >= Precedence.relation && hasLessThan(argument);
}

function hasLessThan({ text, operands }: Expression): boolean {
  return text === '<' || operands.some(hasLessThan);
}
