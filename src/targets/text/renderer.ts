/** Writes statements as lines. A language says how it writes conditions, switches and loops. */
import type { If, Loop, Simple, Statement, Switch } from './statements.js';
import { marked, type Style } from './style.js';

export abstract class Renderer {
  constructor(private readonly style: Style) {}

  protected abstract condition(text: string): string;
  protected abstract switch(statement: Switch, indent: string): string;
  /** A loop that is no `for`. */
  protected abstract loop(statement: Loop, indent: string): string;

  lines(statements: readonly Statement[], indent: string): string {
    let text = '';
    for (const statement of statements) text += `${indent}${this.statement(statement, indent)}\n`;
    return text;
  }

  /** `tail` is whole lines, which follow the statements. */
  braces(statements: readonly Statement[], indent: string, tail = ''): string {
    const lines = this.lines(statements, `${indent}  `) + tail;
    return lines === '' ? '{}' : `{\n${lines}${indent}}`;
  }

  private for({ init, condition, step, body }: Loop, indent: string): string {
    const clause = (part?: Simple): string => (part ? marked(this.style, part.span, part.text) : '');
    return `for (${clause(init)}; ${condition?.text}; ${clause(step)}) ${this.braces(body, indent)}`;
  }

  private statement(statement: Statement, indent: string): string {
    let text: string;
    if (statement.kind === 'if') text = this.if(statement, indent);
    else if (statement.kind === 'switch') text = this.switch(statement, indent);
    else if (statement.kind !== 'loop') text = `${statement.text};`;
    else text = statement.step ? this.for(statement, indent) : this.loop(statement, indent);
    return marked(this.style, statement.span, text);
  }

  private if({ condition, consequent, otherwise }: If, indent: string): string {
    const head = `if ${this.condition(condition.text)} ${this.braces(consequent, indent)}`;
    if (otherwise.length === 0) return head;
    const [first] = otherwise;
    return `${head} else ${otherwise.length === 1 && first.kind === 'if' ? this.statement(first, indent) : this.braces(otherwise, indent)}`;
  }
}
