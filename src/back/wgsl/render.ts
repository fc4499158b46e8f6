/** Writes statements as lines of WGSL. */
import type { Expression } from '../text/expression.js';
import type { If, Loop, Statement, Switch } from '../text/statements.js';

export function renderStatements(statements: readonly Statement[], indent: string): string {
  let text = '';
  for (const statement of statements) {
    if (statement.kind === 'if') text += `${indent}${renderIf(statement, indent)}\n`;
    else if (statement.kind === 'switch') text += `${indent}${renderSwitch(statement, indent)}\n`;
    else if (statement.kind === 'loop') text += `${indent}${renderLoop(statement, indent)}\n`;
    else text += `${indent}${statement.text};\n`;
  }
  return text;
}

function braces(statements: readonly Statement[], indent: string, tail = ''): string {
  const lines = renderStatements(statements, `${indent}  `) + tail;
  return lines === '' ? '{}' : `{\n${lines}${indent}}`;
}

function renderIf({ condition, consequent, otherwise }: If, indent: string): string {
  const head = `if ${condition.text} ${braces(consequent, indent)}`;
  if (otherwise.length === 0) return head;
  const [first] = otherwise;
  return `${head} else ${otherwise.length === 1 && first.kind === 'if' ? renderIf(first, indent) : braces(otherwise, indent)}`;
}

function renderSwitch({ selector, unsigned, cases }: Switch, indent: string): string {
  const inner = `${indent}  `;
  const clauses = cases.map(({ labels, body }) => {
    const list = labels.map((label) => (unsigned && label !== 'default' ? `${label}u` : label)).join(', ');
    return `${inner}${list === 'default' ? list : `case ${list}`}: ${braces(body, inner)}\n`;
  });
  return `switch ${selector.text} ${braces([], indent, clauses.join(''))}`;
}

function renderLoop({ init, condition, step, body, continuing, breakIf }: Loop, indent: string): string {
  if (step) return `for (${init?.text ?? ''}; ${(condition as Expression).text}; ${step.text}) ${braces(body, indent)}`;
  if (condition) return `while ${condition.text} ${braces(body, indent)}`;
  const inner = `${indent}  `;
  const test = breakIf ? `${inner}  break if ${breakIf.text};\n` : '';
  return `loop ${braces(body, indent, test || continuing.length > 0 ? `${inner}continuing ${braces(continuing, inner, test)}\n` : '')}`;
}
