/** Writes a syntax tree as GLSL. Minified code has only the parentheses and braces that the grammar needs. */
import type { Expression } from '../../text/expression.js';
import type { Output } from '../../text/output.js';
import { Renderer } from '../../text/renderer.js';
import type { Case, Declaration, Loop, Simple, Statement } from '../../text/statements.js';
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
      this.write(',');
      this.out.enter(next.span);
      this.declarator(next);
    }
  }

  private declarator({ name, length, value }: Declaration): void {
    this.after(' ', name);
    if (length !== undefined) this.write(`[${length}]`);
    this.after(' = ', value);
  }

  protected struct({ qualifiers, name, members, instance }: Struct): void {
    this.qualifiers([...qualifiers, name]);
    this.block(members);
    this.after(' ', instance);
    this.write(';');
  }

  protected function({ name, parameters, result, body, isOneLine }: FunctionDefinition): void {
    this.list([...(result?.qualifiers ?? []), result?.type, name], ' ');
    this.parameters(parameters);
    this.write(' ');
    if (isOneLine) this.write('{ ', body[0] as Simple, '; ', '}');
    else this.block(body);
  }

  protected head(keyword: string, expression: Expression): void {
    this.write(keyword, '(', expression, ') ');
  }

  protected case({ labels, body }: Case): void {
    this.write(this.lineBreak);
    for (const label of labels) this.write(label.text === 'default' ? '' : 'case ', label, ': ');
    if (this.out.isCompact && body.every(({ kind }) => kind !== 'declare')) this.lines(body);
    else this.block(body);
  }

  protected loop({ body, repeatIf }: Loop): void {
    this.write('do ');
    this.body(body);
    this.write(' while ', '(', repeatIf, ')', ';');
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
