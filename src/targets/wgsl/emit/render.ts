/** Writes statements as lines of WGSL. */
import { Renderer } from '../../text/renderer.js';
import type { Loop, Switch } from '../../text/statements.js';

export class WgslRenderer extends Renderer {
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

  protected loop({ condition, body, continuing, breakIf }: Loop, indent: string): string {
    if (condition) return `while ${condition.text} ${this.braces(body, indent)}`;
    const inner = `${indent}  `;
    const test = breakIf ? `${inner}  break if ${breakIf.text};\n` : '';
    return `loop ${this.braces(body, indent, test || continuing.length > 0 ? `${inner}continuing ${this.braces(continuing, inner, test)}\n` : '')}`;
  }
}
