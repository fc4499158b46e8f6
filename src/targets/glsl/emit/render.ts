/** Writes a syntax tree as GLSL. Minified code has only the parentheses and braces that the grammar needs. */
import type { Expression } from '../../text/expression.js';
import type { Output } from '../../text/output.js';
import { Renderer } from '../../text/renderer.js';
import type { Case, Declaration, Loop, Statement } from '../../text/statements.js';
import type { FunctionDefinition, Struct } from '../../text/tree.js';

export class GlslRenderer extends Renderer {
  constructor(out: Output) {
    super(out, out.isCompact);
  }

  protected declaration(declaration: Declaration): void {
    this.qualifiers(declaration.qualifiers);
    if (declaration.type) this.expression(declaration.type);
    this.declarator(declaration);
    for (const next of declaration.joined) {
      this.out.write(',');
      this.out.enter(next.span);
      this.declarator(next);
    }
  }

  private declarator({ name, length, value }: Declaration): void {
    this.after(' ', name);
    if (length !== undefined) this.out.write(`[${length}]`);
    this.after(' = ', value);
  }

  protected struct({ qualifiers, name, members, instance }: Struct): void {
    this.qualifiers([...qualifiers, name]);
    this.block(members);
    this.after(' ', instance);
    this.out.write(';');
  }

  protected function({ name, parameters, result, body, isOneLine }: FunctionDefinition): void {
    if (result) this.qualifiers([...result.qualifiers, result.type]);
    this.expression(name);
    this.parameters(parameters);
    this.out.write(' ');
    if (isOneLine) {
      this.out.write('{ ');
      this.statement(body[0]);
      this.out.write(' }');
    } else this.block(body);
  }

  protected condition(condition: Expression): void {
    this.parenthesized(condition);
  }

  protected case({ labels, body }: Case): void {
    for (const label of labels) {
      if (label.text !== 'default') this.out.write('case ');
      this.expression(label);
      this.out.write(': ');
    }
    if (this.out.isCompact && body.every(({ kind }) => kind !== 'declare')) this.lines(body);
    else this.block(body);
  }

  protected loop({ body, repeatIf }: Loop): void {
    this.out.write('do ');
    this.body(body);
    this.out.write(' while ');
    this.parenthesized(repeatIf as Expression);
    this.out.write(';');
  }

  protected override body(statements: readonly Statement[], isBeforeElse = false): void {
    if (this.out.isCompact && needsNoBraces(statements) && !(isBeforeElse && takesElse(statements)))
      this.lines(statements);
    else this.block(statements);
  }
}

function needsNoBraces(body: readonly Statement[]): boolean {
  const [only] = body;
  return body.length === 1 && only.kind !== 'declare' && !(only.kind === 'loop' && only.repeatIf);
}

/** Whether an `else` after this body would be read as part of it. */
function takesElse(body: readonly Statement[]): boolean {
  if (!needsNoBraces(body)) return false;
  const [only] = body;
  if (only.kind === 'if') return only.otherwise.length === 0 || takesElse(only.otherwise);
  return only.kind === 'loop' && takesElse(only.body);
}
