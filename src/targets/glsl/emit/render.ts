/** Writes statements as lines of GLSL. */
import { type Expression, prefix, primary } from '../../text/expression.js';
import { Renderer } from '../../text/renderer.js';
import { completes, ifStatement, type Loop, type Statement, type Switch, simple } from '../../text/statements.js';
import type { Style } from '../../text/style.js';

const BREAK: Statement = simple('break', 'break');

export class GlslRenderer extends Renderer {
  /** `resumedName` gives a name that nothing else has. */
  constructor(
    style: Style,
    private readonly resumedName: () => string,
  ) {
    super(style);
  }

  protected condition(text: string): string {
    return `(${text})`;
  }

  protected switch({ selector, unsigned, cases }: Switch, indent: string): string {
    const inner = `${indent}  `;
    const clauses = cases.map(({ labels, body }) => {
      const heads = labels.map((label) => (label === 'default' ? 'default:' : `case ${label}${unsigned ? 'u' : ''}:`));
      return `${inner}${heads.join(' ')} ${this.braces(completes(body) ? [...body, BREAK] : body, inner)}\n`;
    });
    return `switch (${selector.text}) ${this.braces([], indent, clauses.join(''))}`;
  }

  protected loop({ span, condition, body, continuing, breakIf }: Loop, indent: string): string {
    if (continuing.length === 0) {
      if (breakIf) return `do ${this.braces(body, indent)} while (${prefix('!', breakIf).text});`;
      return `while (${condition?.text ?? 'true'}) ${this.braces(body, indent)}`;
    }
    // Statements that a `continue` must not skip run at the start of the next round.
    const resumed = primary(this.resumedName());
    const when = (test: Expression, then: Statement[]): Statement =>
      ifStatement(span, test, () => prefix('!', test), then, []);
    const tail = breakIf ? [...continuing, when(breakIf, [BREAK])] : continuing;
    const rounds = this.braces([when(resumed, tail), ...body], indent);
    return `for (bool ${resumed.text} = false; ; ${resumed.text} = true) ${rounds}`;
  }
}
