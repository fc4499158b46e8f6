/** Writes a syntax tree as WGSL. Its grammar forbids mixtures of operators, so minified code keeps those parentheses. */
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
    this.after('struct ', name);
    this.onePerLine(' {', members, '}');
  }

  protected function({ attributes, name, parameters, result, body }: FunctionDefinition): void {
    if (attributes) {
      this.list(attributes, ' ');
      this.nextLine();
    }
    this.after('fn ', name);
    if (attributes && parameters.length > 1) this.onePerLine('(', parameters, ')');
    else this.parameters(parameters);
    if (result) {
      this.out.write(' -> ');
      this.list([...result.qualifiers, result.type], ' ');
    }
    this.open(' {');
    this.lines(body);
    this.close('}');
  }

  private onePerLine(open: string, declarations: readonly Declaration[], close: string): void {
    this.open(open);
    for (const declaration of declarations) {
      this.nextLine();
      this.part(declaration);
      if (!this.out.isCompact || declaration !== declarations.at(-1)) this.out.write(',');
    }
    this.close(close);
  }

  protected condition(condition: Expression): void {
    this.expression(condition);
  }

  protected case({ labels, body }: Case): void {
    if (labels.length > 1 || labels[0].text !== 'default') this.out.write('case ');
    this.list(labels, ', ');
    if (!this.out.isCompact) this.out.write(': ');
    this.block(body);
  }

  protected loop({ body, continuing, breakIf }: Loop): void {
    this.out.write('loop ');
    if (!breakIf && continuing.length === 0) {
      this.block(body);
      return;
    }
    this.open('{');
    this.lines(body);
    this.nextLine();
    this.out.write('continuing ');
    this.open('{');
    this.lines(continuing);
    if (breakIf) {
      this.nextLine();
      this.after('break if ', breakIf);
      this.out.write(';');
    }
    this.close('}');
    this.close('}');
  }
}
