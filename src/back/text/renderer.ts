/** Writes statements as lines. A language says how it writes conditions, switches and loops. */
import type { If, Loop, Statement, Switch } from './statements.js';

export abstract class Renderer {
  protected abstract condition(text: string): string;
  protected abstract switch(statement: Switch, indent: string): string;
  protected abstract loop(statement: Loop, indent: string): string;

  lines(statements: readonly Statement[], indent: string): string {
    let text = '';
    for (const statement of statements) {
      if (statement.kind === 'if') text += `${indent}${this.if(statement, indent)}\n`;
      else if (statement.kind === 'switch') text += `${indent}${this.switch(statement, indent)}\n`;
      else if (statement.kind === 'loop') text += `${indent}${this.loop(statement, indent)}\n`;
      else text += `${indent}${statement.text};\n`;
    }
    return text;
  }

  /** `tail` is whole lines, which follow the statements. */
  braces(statements: readonly Statement[], indent: string, tail = ''): string {
    const lines = this.lines(statements, `${indent}  `) + tail;
    return lines === '' ? '{}' : `{\n${lines}${indent}}`;
  }

  private if({ condition, consequent, otherwise }: If, indent: string): string {
    const head = `if ${this.condition(condition.text)} ${this.braces(consequent, indent)}`;
    if (otherwise.length === 0) return head;
    const [first] = otherwise;
    return `${head} else ${otherwise.length === 1 && first.kind === 'if' ? this.if(first, indent) : this.braces(otherwise, indent)}`;
  }
}
