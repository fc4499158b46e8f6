/** Writes a syntax tree as text, in one walk. A language's subclass writes declarations, functions, cases and loops. */
import { NO_SPAN } from '../../source/files.js';
import type { Expression } from './expression.js';
import type { Output } from './output.js';
import { infixOperator, Precedence } from './precedence.js';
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
        for (const line of out.remarks?.get(item)?.above ?? []) this.write(line, '\n');
        this.statement(item);
        this.remarkAfter(item);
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
    else if (node.kind === 'assign' || node.kind === 'evaluate') this.expression(node.expression as Expression);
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
    for (let i = 0; i < statements.length; i++) {
      const statement = statements[i];
      this.startLine(statement, i === 0);
      this.statement(statement);
      this.remarkAfter(statement);
    }
  }

  /** Starts a line for a node, below its comments. A block does not start with an empty line. */
  protected startLine(node: Statement, isFirst: boolean): void {
    const above = this.out.remarks?.get(node)?.above;
    if (above) this.commentLines(isFirst && above[0] === '' ? above.slice(1) : above);
    this.out.write(this.lineBreak);
  }

  protected remarkAfter(node: Statement | Item): void {
    const remark = this.out.remarks?.get(node);
    if (!remark) return;
    if (remark.beside) this.write(' ', remark.beside);
    this.commentLines(remark.below);
  }

  private commentLines(lines: readonly string[]): void {
    for (const line of lines) this.write(line ? this.lineBreak : '\n', line);
  }

  /** Writes a bracket, and indents the lines up to the matching `close`. */
  protected open(bracket: string): void {
    this.out.write(bracket);
    this.lineBreak += '  ';
  }

  protected close(bracket: string, isOnNewLine = true): void {
    this.lineBreak = this.lineBreak.slice(0, -2);
    if (isOnNewLine) this.out.write(this.lineBreak);
    this.out.write(bracket);
  }

  protected parameters(parameters: readonly Declaration[]): void {
    this.write('(');
    this.list(parameters, ', ');
    this.write(')');
  }

  /** Writes a token and an expression, or neither. It is quicker than `write`, for the commonest nodes. */
  protected after(token: string, expression: Expression | undefined): void {
    if (!expression) return;
    this.out.write(token);
    this.expression(expression);
  }

  protected qualifiers(qualifiers: readonly Expression[]): void {
    for (let i = 0; i < qualifiers.length; i++) {
      this.expression(qualifiers[i]);
      this.out.write(' ');
    }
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

  /** Writes an expression, in parentheses if it binds more loosely than `loosest`. Most of the time is spent here. */
  protected expression(expression: Expression, loosest = Precedence.assignment): void {
    const { out, mixesOperators } = this;
    const { kind, text, operands, precedence, span } = expression;
    if (precedence > loosest) out.write('(');
    const outer = span === NO_SPAN ? out.span : out.enter(span);
    if (operands.length === 0) out.leaf(expression);
    else if (kind === 'infix') {
      const { loosestUnmixed, chains, spaced } = infixOperator(text);
      const inner = mixesOperators ? precedence - 1 : loosestUnmixed;
      const isChain = (chains || mixesOperators) && operands[0].precedence === precedence;
      this.expression(operands[0], isChain ? precedence : inner);
      out.write(spaced);
      this.expression(operands[1], inner);
    } else if (kind === 'prefix') {
      out.write(text);
      this.expression(operands[0], mixesOperators ? Precedence.unary : Precedence.primary);
    } else if (kind === 'conditional') {
      this.expression(operands[0], Precedence.or);
      out.write(' ? ');
      this.expression(operands[1], mixesOperators ? Precedence.conditional : Precedence.or);
      this.after(' : ', operands[2]);
    } else {
      this.expression(operands[0], Precedence.primary);
      out.write(text);
      for (let i = 1; i < operands.length - 1; i++) {
        const isAmbiguous = !mixesOperators && mayOpenTemplate(operands[i]);
        this.expression(operands[i], isAmbiguous ? Precedence.primary : Precedence.assignment);
        out.write(', ');
      }
      if (operands.length > 1) this.expression(operands[operands.length - 1]);
      if (kind !== 'member' && kind !== 'postfix') out.write(kind === 'call' ? ')' : kind === 'index' ? ']' : '>');
    }
    out.span = outer;
    if (precedence > loosest) out.write(')');
  }
}

/** `f(a < b, c > d)` could be read as a template, so an argument like the first gets parentheses. */
function mayOpenTemplate(argument: Expression): boolean {
  return argument.precedence >= Precedence.relation && hasLessThan(argument);
}

function hasLessThan({ kind, text, operands }: Expression): boolean {
  return (kind === 'infix' && text === '<') || operands.some(hasLessThan);
}
