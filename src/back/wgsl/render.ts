/** Writes statements as lines of WGSL. */
import type { Expression } from '../text/expression.js';
import { Renderer } from '../text/renderer.js';
import type { Loop, Switch } from '../text/statements.js';

class WgslRenderer extends Renderer {
  protected condition(text: string): string {
    return text;
  }

  protected switch({ selector, unsigned, cases }: Switch, indent: string): string {
    const inner = `${indent}  `;
    const clauses = cases.map(({ labels, body }) => {
      const list = labels.map((label) => (unsigned && label !== 'default' ? `${label}u` : label)).join(', ');
      return `${inner}${list === 'default' ? list : `case ${list}`}: ${this.braces(body, inner)}\n`;
    });
    return `switch ${selector.text} ${this.braces([], indent, clauses.join(''))}`;
  }

  protected loop({ init, condition, step, body, continuing, breakIf }: Loop, indent: string): string {
    if (step)
      return `for (${init?.text ?? ''}; ${(condition as Expression).text}; ${step.text}) ${this.braces(body, indent)}`;
    if (condition) return `while ${condition.text} ${this.braces(body, indent)}`;
    const inner = `${indent}  `;
    const test = breakIf ? `${inner}  break if ${breakIf.text};\n` : '';
    return `loop ${this.braces(body, indent, test || continuing.length > 0 ? `${inner}continuing ${this.braces(continuing, inner, test)}\n` : '')}`;
  }
}

export const RENDERER = new WgslRenderer();
