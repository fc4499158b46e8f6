/** A program as a tree of text, so that it can be made smaller without being understood. */

export interface Node {
  /** Nodes of one kind may stand for each other. A guard, such as the mask on an index, has none and so stays. */
  readonly kind?: string;
  /** The simplest text of that kind. */
  readonly least?: string;
  parts: readonly Part[];
}

export type Part = Node | string;

/** A template tag that keeps the nodes in it. */
export function code(strings: TemplateStringsArray, ...holes: (Part | number)[]): Node {
  const parts: Part[] = [strings[0]];
  for (const [i, hole] of holes.entries()) parts.push(typeof hole === 'number' ? String(hole) : hole, strings[i + 1]);
  return { parts };
}

export function joined(parts: readonly Part[], separator = ''): Node {
  const all: Part[] = [];
  for (const part of parts) all.push(all.length > 0 ? separator : '', part);
  return { parts: all };
}

export function statement(line: Part): Node {
  return { kind: 'statement', least: '', parts: [line, '\n'] };
}

export function textOf(part: Part): string {
  if (typeof part === 'string') return part;
  let text = '';
  for (const inner of part.parts) text += textOf(inner);
  return text;
}

export function indented(text: string): string {
  let depth = 0;
  const lines = text.split('\n').filter(Boolean);
  return lines
    .map((line) => {
      if (line.startsWith('}')) depth--;
      const indent = '  '.repeat(depth);
      if (line.endsWith('{')) depth++;
      return `${indent}${line}\n`;
    })
    .join('');
}

const childrenOf = (node: Node): Node[] => node.parts.filter((part) => typeof part !== 'string');

function nearestOfKind(node: Node, kind: string): Node[] {
  return childrenOf(node).flatMap((child) => (child.kind === kind ? [child] : nearestOfKind(child, kind)));
}

/**
 * Cuts a program down, in place, for as long as it `stillFails`. A node gives way to the simplest of its kind, or to
 * those of its kind inside it. What is left may use a name that is gone; `stillFails` must say no to that.
 */
export async function shrink(root: Node, stillFails: () => Promise<boolean>): Promise<void> {
  const visit = async (node: Node, onlyStatements: boolean): Promise<void> => {
    const { kind, least = '', parts } = node;
    if (kind && (kind === 'statement' || !onlyStatements)) {
      const { length } = textOf(node);
      const inner = nearestOfKind(node, kind);
      const candidates = kind === 'statement' ? [[least], inner] : [[least], ...inner.map((child) => child.parts)];
      for (const candidate of candidates) {
        node.parts = candidate;
        if (candidate.length > 0 && textOf(node).length < length && (await stillFails())) break;
        node.parts = parts;
      }
    }
    // Backwards, so that uses go before their declarations.
    for (const child of childrenOf(node).reverse()) await visit(child, onlyStatements);
  };
  for (let before = Infinity; textOf(root).length < before; ) {
    before = textOf(root).length;
    await visit(root, true);
    await visit(root, false);
  }
}
