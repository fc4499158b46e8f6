/** Writes a syntax tree as text, in one walk. A language's subclass writes declarations, functions, cases and its own loops. */
import type { Expression } from './expression.js';
import type { Output } from './output.js';
import { infixOperator, Precedence, precedenceOf } from './precedence.js';
import { type Case, type Declaration, elseIf, type If, type Loop, type Simple, type Statement } from './statements.js';
import type { FunctionDefinition, Item, Struct, SyntaxTree } from './tree.js';

export type RendererClass = new (out: Output) => Renderer;

/** A token with its white space, or a node that has no semicolon of its own. One that is absent is skipped. */
type Part = string | Expression | Simple | Declaration | undefined;

export abstract class Renderer {
  /** A line break with the current indentation. */
  protected lineBreak = '\n';

  /** With `mixesOperators`, only the parentheses that C needs are written. */
  constructor(
    protected readonly out: Output,
    private readonly mixesOperators = false,
  ) {}

  /** Writes a variable, constant, parameter or member, without a semicolon or comma. */
  protected abstract declaration(declaration: Declaration): void;
  protected abstract struct(struct: Struct): void;
  protected abstract function(definition: FunctionDefinition): void;
  /** Writes `if`, `while` or `switch` with the expression after it. */
  protected abstract head(keyword: string, expression: Expression): void;
  /** Writes a case on a new line. */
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
        this.head('switch ', node.selector);
        this.open('{');
        for (const clause of node.cases) this.case(clause);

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
        this.list(node.words, ' ', node.kind === 'directive' ? ';' : '');
        break;
      default:
        this.simple(node);
        out.write(';');
    }
    out.span = outer;
  }

  private simple(node: Simple | Declaration): void {
    if (node.kind === 'declare') this.declaration(node);
    else if (node.kind === 'assign' || node.kind === 'evaluate') this.write(node.expression);
    else this.write(node.kind, node.expression && ' ', node.expression);
  }

  private if(statement: If): void {
    const { condition, consequent, otherwise } = statement;
    this.head('if ', condition);
    this.body(consequent, otherwise.length > 0);
    if (otherwise.length === 0) return;
    this.out.write(' else ');
    if (elseIf(statement)) this.statement(otherwise[0]);
    else this.body(otherwise);
  }

  private testedLoop({ init, condition, step, body }: Loop): void {
    if (step) this.write('for ', '(', init, '; ', condition, '; ', step, ') ');
    else if (condition) this.head('while ', condition);
    this.body(body);
  }

  /** Writes the body of a branch or loop, which some languages let go without braces. */
  protected body(statements: readonly Statement[], _isBeforeElse = false): void {
    this.block(statements);
  }

  protected block(statements: readonly Statement[]): void {
    this.open('{');
    this.lines(statements);
    this.close('}', statements.length > 0);
  }

  protected lines(statements: readonly Statement[]): void {
    for (const statement of statements) {
      this.out.write(this.lineBreak);
      this.statement(statement);
    }
  }

  /** Writes a bracket, and indents the lines up to the matching `close`. */
  protected open(bracket: string): void {
    this.out.write(bracket);
    this.lineBreak += '  ';
  }

  protected close(bracket: string, isOnNewLine = true): void {
    this.lineBreak = this.lineBreak.slice(0, -2);
    this.write(isOnNewLine ? this.lineBreak : '', bracket);
  }

  protected parameters(parameters: readonly Declaration[]): void {
    this.write('(');
    this.list(parameters, ', ');
    this.write(')');
  }

  protected write(...parts: Part[]): void {
    for (let i = 0; i < parts.length; i++) this.part(parts[i]);
  }

  /** Writes `end` after the last part, if there is any. */
  protected list(parts: readonly Part[], separator: string, end = ''): void {
    for (let i = 0; i < parts.length; i++) {
      this.part(parts[i]);
      this.part(i < parts.length - 1 ? separator : end);
    }
  }

  private part(part: Part): void {
    if (!part) return;
    if (typeof part === 'string') this.out.write(part);
    else if ('operands' in part) this.expression(part);
    else {
      const outer = this.out.enter(part.span);
      this.simple(part);
      this.out.span = outer;
    }
  }

  private expression(expression: Expression): void {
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
      this.write(' : ', operands[2]);
    } else {
      this.operand(operands[0], Precedence.primary);
      if (kind === 'member') this.write('.', operands[1]);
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
      else this.write('(', operands[i], ')');
      if (!isLast) this.out.write(', ');
    }
    this.out.write(close);
  }

  /** Writes an expression, in parentheses if it binds more loosely than `loosest`. */
  private operand(expression: Expression, loosest: Precedence): void {
    if (precedenceOf(expression) <= loosest) this.expression(expression);
    else this.write('(', expression, ')');
  }
}

function mayOpenTemplate(argument: Expression): boolean {
  return precedenceOf(argument) >= Precedence.relation && hasLessThan(argument);
}

function hasLessThan({ text, operands }: Expression): boolean {
  return text === '<' || operands.some(hasLessThan);
}
