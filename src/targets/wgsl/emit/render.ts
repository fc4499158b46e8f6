/**
 * Writes a syntax tree as WGSL. Its grammar forbids mixtures of operators, so minified code keeps those parentheses.
 */
import type { Expression } from '../../text/expression.js';
import { Renderer } from '../../text/renderer.js';
import type { Case, Declaration, Loop } from '../../text/statements.js';
import type { FunctionDefinition, Struct } from '../../text/tree.js';

export class WgslRenderer extends Renderer {
  protected declaration({ qualifiers, name, type, value }: Declaration): void {
    this.qualifiers(qualifiers);
    this.expression(name);
    this.after(': ', type);
    this.after(' = ', value);
  }

  protected struct({ name, members }: Struct): void {
    this.write('struct ', name);
    this.onePerLine(' {', members, '}');
  }

  protected function({ attributes = [], name, parameters, result, body }: FunctionDefinition): void {
    this.list(attributes, ' ', '\n');
    this.write('fn ', name);
    if (attributes.length > 0 && parameters.length > 1) this.onePerLine('(', parameters, ')');
    else this.parameters(parameters);
    if (result) this.list([' ->', ...result.qualifiers, result.type], ' ');
    this.open(' {');
    this.lines(body);
    this.close('}');
  }

  /** Minified code has no comma after the last. */
  private onePerLine(open: string, declarations: readonly Declaration[], close: string): void {
    const last = this.out.isCompact ? declarations.at(-1) : undefined;
    this.open(open);
    for (const declaration of declarations) {
      this.startLine(declaration, declaration === declarations[0]);
      this.write(declaration, declaration === last ? '' : ',');
      this.remarkAfter(declaration);
    }
    this.close(close);
  }

  protected head(keyword: string, expression: Expression): void {
    this.write(keyword, expression, ' ');
  }

  protected case({ labels, body }: Case): void {
    this.write(this.lineBreak, labels.length === 1 && labels[0].text === 'default' ? '' : 'case ');
    this.list(labels, ', ', this.out.isCompact ? '' : ': ');
    this.block(body);
  }

  protected loop({ body, continuing, breakIf }: Loop): void {
    const continues = breakIf !== undefined || continuing.length > 0;
    this.write('loop ');
    this.open('{');
    this.lines(body);
    if (continues) {
      this.write(this.lineBreak, 'continuing ');
      this.open('{');
      this.lines(continuing);
      if (breakIf) this.write(this.lineBreak, 'break ', 'if ', breakIf, ';');
      this.close('}');
    }
    this.close('}', continues || body.length > 0);
  }
}
